"""Checkers as text: PDN's moves and FEN, and a diagram."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from plywise import Bits, IllegalMove, PlywiseError
from plywise.games.checkers.board import (
    BIT_OF,
    BLACK,
    KINGS_ROW,
    NUMBER_OF,
    WHITE,
    captured_by,
    jumps_backwards,
    origin_of,
    route_of,
    squares,
    target_of,
)

NAMES = ("Black", "White")
MOST_PIECES = 12

_LETTERS = "BW"
_SEPARATOR = r"\s*[-x:\N{MULTIPLICATION SIGN}\N{EN DASH}]\s*"
_MOVE = re.compile(rf"([0-9]{{1,9}}(?:{_SEPARATOR}[0-9]{{1,9}})+)[!?*]*")
_PIECES = re.compile(r"(K?)([0-9]{1,9})(?:-K?([0-9]{1,9}))?")
_COUNTER = re.compile(r"([HF])([0-9]{1,9})")


class Setting(NamedTuple):
    """What a FEN says, by the names of a position's fields."""

    black: Bits
    white: Bits
    kings: Bits
    player: int
    idle: int = 0


def format_move(move: int, legal: Sequence[int]) -> str:
    """A move's ends, or its whole path where another legal move has the same ends."""
    path = _path(move)
    if sum(_ends(_path(other)) == _ends(path) for other in legal) <= 1:
        path = _ends(path)
    return ("x" if route_of(move) else "-").join(map(str, path))


def parse_move(text: str, legal: Sequence[int]) -> int:
    """The move with these ends that lands on any squares named between them, in that order."""
    found = _MOVE.fullmatch(text.strip().lower())
    if found is None:
        raise IllegalMove(f"{text!r} is invalid: write a move as 11-15, 15x22 or 15x22x31.")
    named = [int(number) for number in re.split(_SEPARATOR, found[1])]
    if not all(number in BIT_OF for number in named):
        raise IllegalMove(f"{text!r} is invalid: the squares run from 1 to 32.")
    matches = [move for move in legal if _path(move) == named] or [
        move for move in legal if _visits(_path(move), named)
    ]
    if not matches:
        raise IllegalMove(f"{text!r} is illegal{_obstacle(named, legal)}.")
    # Going round a ring one way or the other makes no difference, so a record need not say.
    if len({captured_by(move) for move in matches}) > 1:
        choices = " or ".join(format_move(move, legal) for move in matches)
        raise IllegalMove(f"{text!r} is ambiguous: it may be {choices}.")
    return matches[0]


def format_fen(setting: Setting) -> str:
    def listed(pieces: Bits) -> str:
        return ",".join(
            "K" * (setting.kings >> i & 1) + str(NUMBER_OF[i]) for i in pieces.indices()
        )

    return f"{_LETTERS[setting.player]}:W{listed(setting.white)}:B{listed(setting.black)}"


def parse_fen(text: str) -> Setting:
    """Read `B:W21-32:B1-12`. A further `:H7` counts plies without progress; `:F30` is ignored."""
    try:
        return _read_fen("".join(text.upper().split()))
    except PlywiseError as error:
        raise PlywiseError(f"{text!r} is not a checkers position: {error}.") from None


def diagram(setting: Setting) -> str:
    """The pieces, with kings in capitals, beside the numbers of the squares."""

    def piece(number: int) -> str:
        here = squares([number])
        letter = "b" if setting.black & here else "w" if setting.white & here else "."
        return letter.upper() if setting.kings & here else letter

    lines = []
    for row in range(8):
        numbers, indent = range(4 * row + 1, 4 * row + 5), "  " * (1 - row % 2)
        pieces = indent + "   ".join(map(piece, numbers))
        key = indent + "  ".join(f"{number:>2}" for number in numbers)
        lines.append(f"| {pieces:<15} |   {key}")
    edge = f"+{'-' * 17}+"
    return "\n".join([edge, *lines, edge])


def _path(move: int) -> list[int]:
    """The numbers of the squares that the piece stands on, from first to last."""
    earlier = [square for square, _ in jumps_backwards(move)] or [origin_of(move)]
    return [NUMBER_OF[square] for square in (*reversed(earlier), target_of(move))]


def _ends(path: list[int]) -> list[int]:
    return [path[0], path[-1]]


def _visits(path: list[int], named: list[int]) -> bool:
    stops = iter(path[1:-1])
    return _ends(path) == _ends(named) and all(number in stops for number in named[1:-1])


def _obstacle(named: list[int], legal: Sequence[int]) -> str:
    paths = [_path(move) for move in legal if route_of(move)]
    if any(_visits(path[:end], named) for path in paths for end in range(2, len(path))):
        return ": a piece must jump on for as long as it can"
    if paths and all(path[0] != named[0] for path in paths):
        return ": a capture is compulsory"
    return " here"


def _read_fen(text: str) -> Setting:
    text = re.sub(r'^\[FEN"(.*)"\]$', r"\1", text)
    turn, *sections = text.strip('"').rstrip(".:").split(":")
    if turn not in ("B", "W"):
        raise PlywiseError("it must begin with the side to move, as in B:W21-32:B1-12")
    sides: dict[str, dict[int, bool]] = {}
    counters = {}
    for section in sections:
        if counter := _COUNTER.fullmatch(section):
            counters[counter[1]] = int(counter[2])
        elif section[:1] in ("B", "W") and section[0] not in sides:
            sides[section[0]] = _read_pieces(section[1:])
        else:
            raise PlywiseError(f"{section!r} should be one side's list, such as W21,22,K5")
    for side, letter in enumerate(_LETTERS):
        if letter not in sides:
            raise PlywiseError(f"it has no list of {NAMES[side]}'s pieces")
        _check_side(side, sides[letter])
    black, white = (sides[_LETTERS[side]] for side in (BLACK, WHITE))
    if shared := black.keys() & white.keys():
        raise PlywiseError(f"both sides have a piece on square {min(shared)}")
    if not black and not white:
        raise PlywiseError("the board is empty")
    kings = squares(number for number, is_king in (black | white).items() if is_king)
    return Setting(
        squares(black), squares(white), kings, _LETTERS.index(turn), counters.get("H", 0)
    )


def _read_pieces(text: str) -> dict[int, bool]:
    """For each square's number, whether its piece is a king."""
    pieces = {}
    for item in filter(None, text.split(",")):
        found = _PIECES.fullmatch(item)
        if found is None:
            raise PlywiseError(f"{item!r} is not a square or a range, such as 5, K5 or 1-12")
        first, last = int(found[2]), int(found[3] or found[2])
        if not 1 <= first <= last <= len(BIT_OF):
            raise PlywiseError(f"{item!r} does not fit the squares, which run from 1 up to 32")
        for number in range(first, last + 1):
            if number in pieces:
                raise PlywiseError(f"square {number} is listed twice")
            pieces[number] = bool(found[1])
    return pieces


def _check_side(side: int, pieces: dict[int, bool]) -> None:
    if len(pieces) > MOST_PIECES:
        raise PlywiseError(f"{NAMES[side]} has {len(pieces)} pieces, and {MOST_PIECES} is the most")
    for number, is_king in pieces.items():
        if not is_king and squares([number]) & KINGS_ROW[side]:
            raise PlywiseError(f"{NAMES[side]}'s man on {number} would be a king: write K{number}")
