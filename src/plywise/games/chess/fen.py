"""Positions as text: Forsyth-Edwards Notation, and a diagram."""

import re
from collections.abc import Iterator
from typing import TypeVar

from plywise import PlywiseError
from plywise.games.chess.attacks import BACK_RANKS
from plywise.games.chess.board import CASTLING_SQUARES, Board, chess960_right
from plywise.games.chess.pieces import BLACK, KING, LETTERS, PAWN, ROOK, WHITE, piece_of

Position = TypeVar("Position", bound=Board)

SQUARE_NAMES = [file + rank for rank in "12345678" for file in "abcdefgh"]
SIDE_NAMES = ("White", "Black")

_RIGHTS = "KQkq"
_ROOK_FILES = str.maketrans("HAha", _RIGHTS)
_DEFAULTS = ["w", "-", "-", "0", "1"]
_MOST_DIGITS = 9
_LABEL = re.compile(r'^(?:\[?FEN "(.*)"\]?|FEN:? (.*))$', re.IGNORECASE)
_EPD = re.compile(
    r"((?:\S+ ){3}[^ ;]+(?: \d+){0,2})(?: ?; ?| )"
    r"(?:[abdps]m|ac[dns]|c[e\d]|id|pv|hmvc|fmvn|(?-i:D)\d+)\b",
    re.IGNORECASE,
)


class _Flaw(Exception):
    """Why some text is no position."""


def format_fen(board: Board) -> str:
    """The en passant square is given only if a pawn can legally take there."""
    placement = re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(_rows(board)))
    rights = "".join(_right(board, right) for right in range(4) if board.castling >> right & 1)
    passing = SQUARE_NAMES[board.en_passant] if board.en_passant else "-"
    turn = "wb"[board.player]
    return f"{placement} {turn} {rights or '-'} {passing} {board.idle} {board.move_number}"


def parse_fen(
    game: type[Position], text: str, *, lenient: bool = False, chess960: bool = False
) -> Position:
    """Fields may be missing from the end. `startpos`, or no text at all, is the start.

    It may be PGN's tag, or a line of EPD, of whose operations only the clocks count.
    If `lenient`, rights that the board rules out are dropped, and `HAha` stands for `KQkq`.
    Otherwise rights by their rooks' files mean `chess960`, in which `KQkq` are the outermost rooks.
    """
    line = re.sub(" ?/ ?", "/", _LABEL.sub(r"\1\2", " ".join(text.split())))
    fields = (found[1] if (found := _EPD.match(line)) else line).split()
    if len(fields) == 4:
        clocks = dict(re.findall(r"\b(hmvc|fmvn) (\d+)", line))
        fields += [clocks.get("hmvc", "0"), clocks.get("fmvn", "1")] if clocks else []
    if len(fields) > 3 and (joined := re.fullmatch(r"(-)(\d+)", fields[3])):
        fields[3:4] = joined.groups()  # A known test suite lacks the space before the clock.
    if " ".join(fields).lower() in ("", "start", "startpos"):
        if not chess960:
            return game()
        fields = format_fen(game()).split()
    try:
        return _read(game, fields, lenient, chess960)
    except _Flaw as flaw:
        raise PlywiseError(f"The FEN {text.strip()!r} is impossible: {flaw}.") from None


def diagram(board: Board) -> str:
    """White's pieces are capitals, and play up the page."""
    edge = "  +" + "-" * 24 + "+"
    ranks = [f"{8 - n} | {'  '.join(row)} |" for n, row in enumerate(_rows(board))]
    ranks[0 if board.player == BLACK else -1] += f"  {_status(board)}"
    return "\n".join([edge, *ranks, edge, "    " + "  ".join("abcdefgh")])


def _right(board: Board, right: int) -> str:
    if not board.is_chess960():
        return _RIGHTS[right]
    file = SQUARE_NAMES[board.castling_rook(right)][0]
    return file if right >> 1 else file.upper()


def _rows(board: Board) -> Iterator[str]:
    for start in range(56, -1, -8):
        yield "".join(LETTERS[piece] for piece in board.squares[start : start + 8])


def _status(board: Board) -> str:
    mover = SIDE_NAMES[board.player]
    if not board.can_move():
        return f"{mover} is {'checkmated' if board.checkers else 'stalemated'}"
    if board.lacks_material():
        return "Drawn by insufficient material"
    if board.is_drawn():
        return f"Drawn by {'repetition' if board.repetitions >= 2 else 'the fifty-move rule'}"
    return f"{mover} to move" + ", in check" * bool(board.checkers)


def _read(game: type[Position], fields: list[str], lenient: bool, chess960: bool) -> Position:
    squares = _read_placement(fields[0])
    if len(fields) > 6:
        raise _Flaw(f"it has {len(fields)} fields, and a FEN has 6")
    turn, rights, passing, idle, number = fields[1:] + _DEFAULTS[len(fields) - 1 :]
    if turn.lower() not in ("w", "b"):
        raise _Flaw(f"the side to move must be w or b, not {turn!r}")
    player = "wb".index(turn.lower())
    chess960 |= not lenient and re.fullmatch("[KQkq]*[A-Ha-h][A-HKQa-hkq]*", rights) is not None
    board = game(
        squares=squares,
        player=player,
        castling=(_read_chess960_rights if chess960 else _read_rights)(rights, squares, lenient),
        en_passant=_read_en_passant(passing.lower(), squares, player, lenient),
        idle=_read_count(idle, "halfmove clock"),
        move_number=max(1, _read_count(number, "move number")),
    )
    if board.kinds[PAWN] & BACK_RANKS:
        square = SQUARE_NAMES[(board.kinds[PAWN] & BACK_RANKS).lowest()]
        raise _Flaw(f"a pawn cannot stand on {square}")
    if board.checks_on(1 - player):
        raise _Flaw(f"{SIDE_NAMES[1 - player]} is in check, but it is {SIDE_NAMES[player]}'s move")
    if board.checkers.bit_count() > 2:
        raise _Flaw(f"{board.checkers.bit_count()} pieces give check at once")
    return board


def _read_placement(text: str) -> list[int]:
    rows = text.split("/")
    if len(rows) != 8:
        raise _Flaw(f"it needs 8 ranks with / between them, and has {len(rows)}")
    squares: list[int] = []
    for rank, row in enumerate(reversed(rows), 1):
        if stray := re.search(r"[^1-9pnbrqkPNBRQK]", row):
            raise _Flaw(f"{stray[0]!r} on rank {rank} is neither a piece nor a count of squares")
        letters = re.sub(r"\d", lambda gap: "." * int(gap[0]), row)
        if len(letters) != 8:
            raise _Flaw(f"rank {rank} needs 8 squares, and has {len(letters)}")
        squares += map(LETTERS.index, letters)
    for side, name in enumerate(SIDE_NAMES):
        if (kings := squares.count(piece_of(KING, side))) != 1:
            raise _Flaw(f"{name} has {f'{kings} kings' if kings else 'no king'}")
        if (pawns := squares.count(piece_of(PAWN, side))) > 8:
            raise _Flaw(f"{name} has {pawns} pawns")
        if (men := sum(piece >> 3 == side for piece in squares if piece)) > 16:
            raise _Flaw(f"{name} has {men} pieces")
    return squares


def _read_rights(text: str, squares: list[int], lenient: bool) -> int:
    rights, letters = 0, "" if text == "-" else text.translate(_ROOK_FILES if lenient else {})
    for letter in letters:
        if letter not in _RIGHTS or letters.count(letter) > 1:
            raise _Flaw(f"the castling rights must be - or some of KQkq, not {text!r}")
        right = _RIGHTS.index(letter)
        (king, rook), side = CASTLING_SQUARES[right], right // 2
        if (squares[king], squares[rook]) != (piece_of(KING, side), piece_of(ROOK, side)):
            if lenient:
                continue
            raise _Flaw(
                f"the castling right {letter} needs {SIDE_NAMES[side]}'s king on "
                f"{SQUARE_NAMES[king]} and a rook on {SQUARE_NAMES[rook]}. In Chess960, give "
                "the rooks' files, as in HFhf"
            )
        rights |= 1 << right
    return rights


def _read_chess960_rights(text: str, squares: list[int], lenient: bool) -> int:
    rights = 0
    for letter in text.strip("-"):
        side = int(letter.islower())
        king, rank = squares.index(piece_of(KING, side)), range(56 * side, 56 * side + 8)
        rooks = [square for square in rank if squares[square] == piece_of(ROOK, side)]
        named = {SQUARE_NAMES[rook][0]: rook for rook in rooks}
        named |= {"k": max([king, *rooks]), "q": min([king, *rooks])}
        rook = named.get(letter.lower(), king)
        right = 2 * side + (rook < king)
        if king in rank and rook != king and not rights >> right & 1:
            rights |= chess960_right(right, rook)
        elif not lenient:
            raise _Flaw(f"the castling right {letter} has no king and rook on the first rank")
    return rights


def _read_en_passant(text: str, squares: list[int], player: int, lenient: bool) -> int:
    if text == "-":
        return 0
    rank, step = ("6", 8) if player == WHITE else ("3", -8)
    if text not in SQUARE_NAMES or text[1] != rank:
        if lenient and text in SQUARE_NAMES:
            return 0
        raise _Flaw(f"the en passant square must be - or on rank {rank}, not {text!r}")
    square = SQUARE_NAMES.index(text)
    has_arrived = squares[square - step] == piece_of(PAWN, 1 - player)
    if not has_arrived or squares[square] or squares[square + step]:
        if lenient:
            return 0
        raise _Flaw(f"no pawn can just have passed the en passant square {text}")
    return square


def _read_count(text: str, name: str) -> int:
    if not text.isdecimal() or len(text) > _MOST_DIGITS:
        raise _Flaw(f"the {name} must be a number from 0 to {10**_MOST_DIGITS - 1:,}, not {text!r}")
    return int(text)
