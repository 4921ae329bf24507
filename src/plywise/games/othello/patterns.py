"""Groups of squares whose contents index a table of weights.

The contents are read as a number in base three. A reflection of them has the same weight, and
swapping the colours negates it, so a table needs only a quarter of the entries.
"""

from collections.abc import Sequence

from plywise import Bits
from plywise.games.othello.bitboards import DIAGONAL, FILE_A

_COLUMN_TO_ROW = Bits(0x0102040810204080)


def _numbers(places: Sequence[int], digits: Sequence[int]) -> list[int]:
    """What each number becomes, with its nth digit moved to `places[n]` and read as `digits`."""
    numbers = [0]
    for place in places:
        numbers = [number + digit * 3**place for digit in digits for number in numbers]
    return numbers


def _fold(reflection: Sequence[int]) -> tuple[int, ...]:
    """For each number its entry in a table, negated if the colours are swapped.

    Entry 0 is for contents that favour neither side, being their own opposite.
    """
    reflected = _numbers(reflection, (0, 1, 2))
    opposite = _numbers(range(len(reflection)), (0, 2, 1))
    entries, count = [0] * len(reflected), 0
    for number, (image, swapped) in enumerate(zip(reflected, opposite)):
        if not entries[number] and swapped not in (number, image):
            count += 1
            entries[number] = entries[image] = count
            entries[swapped] = entries[reflected[swapped]] = -count
    return tuple(entries)


_TERNARY = tuple(_numbers(range(9), (0, 1)))
_LINES = _fold(range(7, -1, -1))
_BLOCKS = _fold((0, 3, 6, 1, 4, 7, 2, 5, 8))

LINE_ENTRIES = max(_LINES) + 1
BLOCK_ENTRIES = max(_BLOCKS) + 1


def row(black: Bits, white: Bits, index: int) -> int:
    """The signed entry for a row. The functions below give the same for other shapes."""
    return _line(black >> 8 * index & 0xFF, white >> 8 * index & 0xFF)


def column(black: Bits, white: Bits, index: int) -> int:
    black, white = black >> index & FILE_A, white >> index & FILE_A
    return _line(black * _COLUMN_TO_ROW >> 56, white * _COLUMN_TO_ROW >> 56)


def diagonal(black: Bits, white: Bits) -> int:
    """From a1 to h8."""
    return _line((black & DIAGONAL) * FILE_A >> 56, (white & DIAGONAL) * FILE_A >> 56)


def block(black: Bits, white: Bits) -> int:
    """The three by three squares at a1."""
    return _BLOCKS[_TERNARY[_nine(black)] + 2 * _TERNARY[_nine(white)]]


def _line(black: Bits, white: Bits) -> int:
    return _LINES[_TERNARY[black] + 2 * _TERNARY[white]]


def _nine(discs: Bits) -> Bits:
    return discs & 0o7 | discs >> 5 & 0o70 | discs >> 10 & 0o700


def pair(entry: int, start: int = 0) -> tuple[int, int]:
    """A signed entry as a feature's `(index, amount)`, in a table that begins at `start`."""
    return start + abs(entry), (entry > 0) - (entry < 0)
