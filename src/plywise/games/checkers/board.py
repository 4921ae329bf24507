"""The 32 squares as bits, and moves as integers.

One bit is left unused after every eight squares. A diagonal step is then a shift by 4 or 5 from any
square, and a step off the side of the board lands on an unused bit. Black moves down this picture:

      0   1   2   3
    4   5   6   7       (8)
      9  10  11  12
   13  14  15  16      (17)
     18  19  20  21
   22  23  24  25      (26)
     27  28  29  30
   31  32  33  34

A move is `origin | target << 6 | route << 12`. The route of a plain move is 0. That of a capture is
a 1 followed by two bits for each jump, which index `STEPS`.
"""

from collections.abc import Iterable, Iterator
from typing import Final

from plywise import Bits

BLACK: Final = 0
WHITE: Final = 1

BIT_OF: Final = {number: number - 1 + (number - 1) // 8 for number in range(1, 33)}
NUMBER_OF: Final = {bit: number for number, bit in BIT_OF.items()}
STEPS: Final = (4, 5, -4, -5)
"""Black's two directions, then White's."""

NO_JUMPS_YET: Final = 1


def squares(numbers: Iterable[int]) -> Bits:
    return Bits(sum(1 << BIT_OF[number] for number in set(numbers)))


BOARD: Final = squares(range(1, 33))
KINGS_ROW: Final = (squares(range(29, 33)), squares(range(1, 5)))
"""Where each side's men are crowned."""

_HALVES: Final = tuple((1 << n, ~Bits(0) // ((1 << (1 << n)) + 1)) for n in range(6))
"""Swapping neighbouring runs of bits of each width reverses a word."""


def bit(square: int) -> Bits:
    return Bits(1) << square


def shifted(pieces: Bits, step: int) -> Bits:
    return pieces << step if step > 0 else pieces >> -step


def below(pieces: Bits) -> Bits:
    """One step in Black's directions. Mask the result: it may hold unused bits."""
    return pieces << 4 | pieces << 5


def above(pieces: Bits) -> Bits:
    """One step in White's directions."""
    return pieces >> 4 | pieces >> 5


def turned(pieces: Bits) -> Bits:
    """As seen from the other side of the board: square n becomes square 33 - n."""
    for width, lower in _HALVES:
        pieces = (pieces & lower) << width | pieces >> width & lower
    return pieces >> 63 - BIT_OF[32]


def able_to_jump(down: Bits, up: Bits, prey: Bits, empty: Bits) -> Bits:
    """Those with a capture, among the pieces that move down and those that move up."""
    downwards = (empty >> 4 & prey) >> 4 | (empty >> 5 & prey) >> 5
    upwards = (empty << 4 & prey) << 4 | (empty << 5 & prey) << 5
    return down & downwards | up & upwards


def move_of(origin: int, target: int, route: int = 0) -> int:
    return origin | target << 6 | route << 12


def origin_of(move: int) -> int:
    return move & 63


def target_of(move: int) -> int:
    return move >> 6 & 63


def route_of(move: int) -> int:
    return move >> 12


def jumps_backwards(move: int) -> Iterator[tuple[int, int]]:
    """For each jump, last first: the square that it left, and the one that it passed over."""
    square, route = target_of(move), route_of(move)
    while route > NO_JUMPS_YET:
        step = STEPS[route & 3]
        square -= 2 * step
        route >>= 2
        yield square, square + step


def captured_by(move: int) -> Bits:
    captured = Bits(0)
    for _, square in jumps_backwards(move):
        captured |= bit(square)
    return captured
