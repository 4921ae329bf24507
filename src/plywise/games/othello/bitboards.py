"""Othello's geometry. Bit 0 is a1, bit 7 is h1 and bit 63 is h8."""

from itertools import product

from plywise import Bits

FILE_A = Bits(0x0101010101010101)
FILE_H = FILE_A << 7
INNER_FILES = ~(FILE_A | FILE_H)
INNER_RANKS = Bits(0x00FFFFFFFFFFFF00)
INTERIOR = INNER_FILES & INNER_RANKS
CORNERS = ~(INNER_FILES | INNER_RANKS)
DIAGONAL = Bits(0x8040201008040201)


def _ray(square: int, down: int, across: int) -> Bits:
    row, column = divmod(square, 8)
    cells = ((row + step * down, column + step * across) for step in range(1, 8))
    return Bits(sum(1 << 8 * r + c for r, c in cells if 0 <= r < 8 and 0 <= c < 8))


_RISING = ((0, 1), (1, -1), (1, 0), (1, 1))
_RAYS_UP = tuple(tuple(_ray(square, *way) for way in _RISING) for square in range(64))
_RAYS_DOWN = tuple(tuple(_ray(square, -d, -a) for d, a in _RISING) for square in range(64))

QUADRANTS = tuple(
    Bits(0x0F0F0F0F) << (row & 4) * 8 + (column & 4) for row, column in product(range(8), repeat=2)
)
"""For each square, its quarter of the board."""


def placements(mine: Bits, theirs: Bits) -> Bits:
    """The empty squares where a disc of mine would flip some of theirs."""
    inner = theirs & INNER_FILES  # A run that touched a side could wrap round into the next row.
    ends = _beyond_runs(mine, inner, 1) | _beyond_runs(mine, theirs, 8)
    ends |= _beyond_runs(mine, inner, 7) | _beyond_runs(mine, inner, 9)
    return ends & ~(mine | theirs)


def _beyond_runs(mine: Bits, theirs: Bits, step: int) -> Bits:
    """One step on from each disc in a run of theirs that starts beside mine, both ways."""
    pairs = theirs & theirs << step
    up = theirs & mine << step
    up |= theirs & up << step
    up |= pairs & up << 2 * step
    up |= pairs & up << 2 * step
    pairs >>= step
    down = theirs & mine >> step
    down |= theirs & down >> step
    down |= pairs & down >> 2 * step
    down |= pairs & down >> 2 * step
    return up << step | down >> step


def flips(mine: Bits, theirs: Bits, square: int) -> Bits:
    """The discs that one of mine on this square turns over. Masks stand in for branches."""
    flipped = Bits(0)
    for way in range(4):
        ray = _RAYS_UP[square][way]
        stops = ray & ~theirs
        anchor = stops & -stops & mine
        flipped |= ray & anchor - (anchor != 0)

        ray = _RAYS_DOWN[square][way]
        anchor = Bits(1) << (ray & ~theirs | 1).highest() & ray & mine
        flipped |= ray & -(anchor << 1)
    return flipped


def neighbours(squares: Bits) -> Bits:
    """These squares, and all that touch them."""
    squares |= (squares & ~FILE_H) << 1 | (squares & ~FILE_A) >> 1
    return squares | squares << 8 | squares >> 8


def stable(mine: Bits, theirs: Bits) -> Bits:
    """Discs of either colour that can never be flipped; not always all of them.

    On each of its four lines, such a disc has the border or a stable disc of its own colour
    beside it, or else the line is full.
    """
    empty = ~(mine | theirs)
    across = ~(_along(empty, 1, ~FILE_H, ~FILE_A) & INNER_FILES)
    down = ~(_along(empty, 8, ~Bits(0), ~Bits(0)) & INNER_RANKS)
    slash = ~(_along(empty, 7, ~FILE_A, ~FILE_H) & INTERIOR)
    backslash = ~(_along(empty, 9, ~FILE_H, ~FILE_A) & INTERIOR)
    found, known = ~empty & across & down & slash & backslash, Bits(0)
    while found != known:
        known = found
        found = Bits(0)
        for discs in (mine, theirs):
            safe = known & discs
            found |= (
                discs
                & (across | safe << 1 | safe >> 1)
                & (down | safe << 8 | safe >> 8)
                & (slash | safe << 7 | safe >> 7)
                & (backslash | safe << 9 | safe >> 9)
            )
    return found


def _along(squares: Bits, step: int, can_rise: Bits, can_fall: Bits) -> Bits:
    """The whole lines through these squares, given the squares from which a step does not wrap."""
    for stride in (step, 2 * step, 4 * step):
        squares |= (squares & can_rise) << stride | (squares & can_fall) >> stride
        can_rise &= can_rise >> stride
        can_fall &= can_fall << stride
    return squares


def mirrored(squares: Bits) -> Bits:
    """With the a-file and the h-file changing places."""
    squares = _swap(squares, 0x5555555555555555, 1)
    return _swap(_swap(squares, 0x3333333333333333, 2), 0x0F0F0F0F0F0F0F0F, 4)


def upturned(squares: Bits) -> Bits:
    """With the first row and the last changing places."""
    squares = _swap(squares, 0x00FF00FF00FF00FF, 8)
    return _swap(_swap(squares, 0x0000FFFF0000FFFF, 16), 0x00000000FFFFFFFF, 32)


def _swap(squares: Bits, lower: int, distance: int) -> Bits:
    return (squares & lower) << distance | squares >> distance & lower
