"""python-chess's boards. White is player 0, as it is first in `chess.COLORS`.

Chess and Chess960 are handed to our own compiled rules. Any other board runs its own.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any, Final

import chess

from plywise.adapters.library import Library, Node
from plywise.adapters.objects import hashed
from plywise.adapters.own_code import crossing
from plywise.adapters.surroundings import Surroundings
from plywise.core.errors import IllegalMove, PlywiseError
from plywise.core.foreign import Bridge, Crossing
from plywise.games.chess import Chess
from plywise.games.chess.notation import format_uci
from plywise.games.chess.pieces import VALUES

_GRACE: Final = 50  # plies from the draw that may be claimed to the one that needs no claim
_NOT_RULES: Final = frozenset({"starting_fen", "copy", "unicode", "_repr_svg_"})
_MATERIAL_MISLEADS: Final = frozenset({"antichess", "giveaway", "suicide", "racingkings"})


def adapt(board: chess.Board, _may_compile: bool) -> Crossing:
    if (state := _as_ours(board)) is not None:
        return Standard(board.chess960), state
    return crossing(Variant(board), board)


class Standard(Bridge):
    def __init__(self, chess960: bool) -> None:
        self._chess960 = chess960

    def position(self, subject: Any) -> Chess | None:
        is_alike = isinstance(subject, chess.Board) and subject.chess960 == self._chess960
        return _as_ours(subject) if is_alike else None

    def their_position(self, state: Chess) -> chess.Board:
        return chess.Board(state.format_position(), chess960=self._chess960)

    def their_move(self, move: int) -> chess.Move:
        return chess.Move.from_uci(format_uci(move))

    def our_move(self, state: Chess, move: Any) -> int:
        legal = {self.their_move(ours): ours for ours in state.moves()}
        if not isinstance(move, chess.Move) or move not in legal:
            raise IllegalMove(f"{move!r} is no legal chess.Move in {state.format_position()}.")
        return legal[move]


class Variant(Library):
    """A subject is a board, with as much of its past as could still be repeated."""

    player_names = ("White", "Black")
    utility_range = -1, 1
    transposes = False

    def __init__(self, board: chess.Board) -> None:
        super().__init__()
        self._kind = type(board), board.chess960
        self.name = "Chess960" if board.chess960 else type(board).__name__
        self.has_estimate = board.uci_variant not in _MATERIAL_MISLEADS
        self._ignores_draws = False

    def adopt(self, given: Any) -> chess.Board | None:
        is_ours = isinstance(given, chess.Board) and (type(given), given.chess960) == self._kind
        return given.copy() if is_ours and _as_ours(given) is None else None

    def surroundings_of(self, board: chess.Board) -> Surroundings:
        if type(board).__module__ in ("chess", "chess.variant"):  # There is nothing to watch.
            return Surroundings(None, None, (), {})
        return Surroundings(board, None, _additions(board), {})

    def key(self, board: chess.Board) -> int:
        quiet = board.move_stack[len(board.move_stack) - _quiet_plies(board) :]
        return hashed(f"{board.epd()} {board.halfmove_clock} {quiet}".encode())

    def mover(self, board: chess.Board) -> int:
        return int(board.turn == chess.BLACK)

    def moves(self, board: chess.Board) -> Iterable[chess.Move]:
        return board.legal_moves

    def after(self, board: chess.Board, move: chess.Move, place: int) -> chess.Board:
        child = board.copy(stack=_quiet_plies(board))
        child.push(move)
        return child

    def outcome(self, node: Node) -> int | None:
        if self._ignores_draws:
            return None if node.codes() else 0
        if (outcome := node.subject.outcome()) is None:
            return None
        return {chess.WHITE: 1, chess.BLACK: -1, None: 0}[outcome.winner]

    def estimate(self, board: chess.Board) -> int:
        return sum(
            VALUES[kind] * sign * board.pieces_mask(kind, colour).bit_count()
            for kind in chess.PIECE_TYPES
            for colour, sign in ((chess.WHITE, 1), (chess.BLACK, -1))
        )

    def count_only(self) -> None:
        self._ignores_draws = True

    def shown(self, board: chess.Board) -> chess.Board:
        return board.copy()

    def spell(self, board: chess.Board, move: chess.Move) -> str:
        return board.uci(move)

    def code(self, move: chess.Move, place: int) -> int:
        pieces = (move.promotion or 0) << 12 | (move.drop or 0) << 15
        return move.from_square | move.to_square << 6 | pieces

    def move(self, code: int) -> chess.Move:
        return chess.Move(code & 63, code >> 6 & 63, code >> 12 & 7 or None, code >> 15 or None)


def _as_ours(board: chess.Board) -> Chess | None:
    """The board with its history, or None if our rules would not agree with its own."""
    if any(hasattr(chess.Board, name) for name in _additions(board) - _NOT_RULES):
        return None
    if (state := _parsed(board)) is None:
        return None
    is_over = board.is_game_over()
    # Our rules take a draw as claimed. Players who have let one pass play on, as far as they may.
    if state.idle >= state.patience and not is_over:
        state.idle -= _GRACE
    if state.idle < state.patience:
        _recall(state, board)
    if not is_over:
        state.repetitions = min(state.repetitions, 1)
    return state if (state.outcome() is not None) == is_over else None


def _additions(board: chess.Board) -> set[str]:
    """The names that subclasses of `chess.Board` define."""
    bases = (base for base in type(board).__mro__ if base not in chess.Board.__mro__)
    return {name for base in bases for name in vars(base) if not name.startswith("__")}


def _recall(state: Chess, board: chess.Board) -> None:
    """Note the earlier positions themselves, since the moves between them may include null ones."""
    past, keys = board.copy(stack=min(_quiet_plies(board), state.idle)), [state.key]
    while past.move_stack:
        past.pop()
        # A null move may have left a king in check. No legal play comes back to that.
        earlier = _parsed(past)
        keys.append(keys[-1] + 1 if earlier is None else earlier.key)
    state.idle -= len(keys) - 1
    for before, after in pairwise(reversed(keys)):
        state.note(before, after, progress=False)


def _parsed(board: chess.Board) -> Chess | None:
    try:
        return Chess.parse_position(board.fen(promoted=False, shredder=board.chess960))
    except PlywiseError:
        return None


def _quiet_plies(board: chess.Board) -> int:
    return min(board.halfmove_clock, len(board.move_stack))
