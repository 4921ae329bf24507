"""Chess as the engine and its users see it: the rules, with notation, hints and an estimate."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from plywise import Bits, PlywiseError
from plywise.evaluators.weights_file import read_weights
from plywise.games import pictures
from plywise.games.chess import fen, notation, numbering
from plywise.games.chess.board import Board
from plywise.games.chess.evaluation import features, untuned
from plywise.games.chess.exchange import exchange_gain
from plywise.games.chess.pieces import (
    BLACK,
    KING,
    PAWN,
    QUEEN,
    VALUES,
    WHITE,
    mover_of,
    promotion_of,
    victim_of,
)


class Chess(Board):
    """Checkmate the king: attack it so that it has no escape. White moves first.

    A rook moves straight, a bishop diagonally, a queen either way, and a king one step. A knight
    jumps two squares one way and one the other. A pawn steps forward, or twice on its first move,
    captures diagonally, also en passant, and is promoted on the last rank. To castle, move the
    king two squares.

    It is a draw by stalemate, the third repetition, fifty moves each with no capture or pawn move,
    or too few pieces to mate.
    """

    evaluation = "positional"
    player_names = fen.SIDE_NAMES
    zero_sum = True
    network_inputs = ("squares", "castling")
    utility_range = (-1, 1)
    quiet_margin = 0.8
    reduce_late_moves = True
    weights = untuned.WEIGHTS

    @classmethod
    def prepare(cls) -> None:
        super().prepare()
        if cls.evaluation not in ("material", "positional"):
            raise PlywiseError(
                f"evaluation must be material or positional, not {cls.evaluation!r}."
            )
        if vars(cls).get("evaluation") == "material":
            cls.evaluate = cls.material  # type: ignore[method-assign, assignment]

    def material(self) -> int:
        """White's lead, at 9 a queen, 5 a rook, 3 a bishop or a knight, and 1 a pawn."""
        white, black, lead = self.sides[WHITE], self.sides[BLACK], 0
        for kind in range(PAWN, KING):
            men = self.kinds[kind]
            lead += VALUES[kind] * ((men & white).bit_count() - (men & black).bit_count())
        return lead

    def expected_utility(self, estimate: float) -> float:
        """The estimate is in pawns, and a pawn adds 0.42 to the log-odds of a win."""
        return math.tanh(0.42 * estimate / 2)

    def features(self) -> Iterator[Any]:
        return features(self)

    def table_key(self) -> Bits:
        return self.key ^ self.repeated

    def noisy_moves(self) -> Iterator[int]:
        return self.generate(with_quiet=False)

    def must_respond(self) -> bool:
        return self.checkers != 0

    def move_priority(self, move: int) -> int:
        """The most valuable victim first, then the least valuable attacker, then checks."""
        prize = victim_of(move) + (QUEEN - PAWN) * (promotion_of(move) == QUEEN)
        return 8 * prize - mover_of(move) if prize else self.gives_direct_check(move)

    def move_gain(self, move: int) -> int:
        return exchange_gain(self, move)

    def pass_turn(self) -> bool:
        """A side with only pawns is often in zugzwang."""
        if self.checkers or not self.sides[self.player] & ~(self.kinds[PAWN] | self.kinds[KING]):
            return False
        self.hand_over()
        self.note(self.key, self.key, progress=True)
        return True

    def endgame_slice(self) -> numbering.Slice | None:
        return numbering.slice_of(self)

    def endgame_index(self) -> int:
        return numbering.index_of(self)

    def set_endgame(self, slice: numbering.Slice, index: int) -> bool:
        return numbering.set_up(self, slice, index)

    endgame_size = staticmethod(numbering.size_of)
    endgame_slices = staticmethod(numbering.slices)
    format_slice = staticmethod(numbering.name_of)

    def format_move(self, move: int) -> str:
        return notation.format_uci(move)

    def display_move(self, move: int) -> str:
        return notation.format_san(self, move)

    def parse_move(self, text: str) -> int:
        return notation.parse_move(self, text)

    def format_position(self) -> str:
        return fen.format_fen(self)

    @classmethod
    def parse_position(cls, text: str) -> Self:
        return fen.parse_fen(cls, text)

    def book_key(self) -> str:
        """The FEN without its clocks, so that transpositions share it."""
        return self.format_position().rsplit(maxsplit=2)[0]

    def format_ending(self) -> str:
        if not self.can_move():
            return "Checkmate." if self.checkers else "Stalemate."
        if self.lacks_material():
            return "Neither side has the pieces to mate."
        if self.repetitions >= 2:
            return "The position has come up three times."
        return "Fifty moves each, with no capture or pawn move."

    sketch_board = pictures.hook("chess")

    def __str__(self) -> str:
        return fen.diagram(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}.parse_position({self.format_position()!r})"


# The weights that `plywise tune` learned. A copy of this folder, kept elsewhere, uses its own.
if (_learned := Path(__file__).parents[1] / "weights" / "chess.json").exists():
    Chess.weights = read_weights(_learned, Chess)
