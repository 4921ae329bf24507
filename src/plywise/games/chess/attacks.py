"""The geometry of the board as sets of squares. Square 0 is a1, 7 is h1 and 63 is h8.

Sliders use kindergarten bitboards: one multiplication gathers the six inner squares of a line into
an index. The tables take 8 KB, so they are quick to build and stay in the processor's cache.
"""

from collections.abc import Iterator

from plywise import Bits

EVERYWHERE = ~Bits(0)
NOWHERE = Bits(0)
FILES = [Bits(0x0101010101010101 << file) for file in range(8)]
RANKS = [Bits(0xFF << 8 * rank) for rank in range(8)]
FILE_A, FILE_B, FILE_H = FILES[0], FILES[1], FILES[7]
BACK_RANKS = RANKS[0] | RANKS[7]
DARK_SQUARES = Bits(0xAA55AA55AA55AA55)

_ONE = Bits(1)
_C2_TO_H7 = Bits(0x0080402010080400)

Steps = tuple[tuple[int, int], ...]
_ALONG_RANK: Steps = ((1, 0), (-1, 0))
_ALONG_FILE: Steps = ((0, 1), (0, -1))
_RISING: Steps = ((1, 1), (-1, -1))
_FALLING: Steps = ((1, -1), (-1, 1))
_LINES = (_ALONG_RANK, _ALONG_FILE, _RISING, _FALLING)
_JUMPS: Steps = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))


def _walk(square: int, steps: Steps, blockers: int = 0) -> Iterator[int]:
    """The squares reached by repeating each step, up to and including a blocker."""
    for right, up in steps:
        file, rank = square % 8 + right, square // 8 + up
        while 0 <= file < 8 and 0 <= rank < 8:
            yield 8 * rank + file
            if blockers >> 8 * rank + file & 1:
                break
            file, rank = file + right, rank + up


def _reach(square: int, steps: Steps, blockers: int = 0) -> Bits:
    return Bits(sum(1 << target for target in _walk(square, steps, blockers)))


def _leaps(steps: Steps) -> list[Bits]:
    return [_reach(square, steps, blockers=-1) for square in range(64)]


def _file_index(occupied: Bits) -> Bits:
    return (occupied & FILE_A) * _C2_TO_H7 >> 58


def _file_table() -> list[list[Bits]]:
    patterns = [sum((inner >> n & 1) << 8 * n + 8 for n in range(6)) for inner in range(64)]
    patterns.sort(key=lambda pattern: _file_index(Bits(pattern)))
    return [[_reach(8 * rank, _ALONG_FILE, each) for each in patterns] for rank in range(8)]


def _lines_through(square: int) -> list[Bits]:
    lines = [NOWHERE] * 64
    for steps in _LINES:
        line = _reach(square, steps) | 1 << square
        for other in _walk(square, steps):
            lines[other] = line
    return lines


KNIGHT_ATTACKS = _leaps(_JUMPS)
KING_ATTACKS = _leaps(sum(_LINES, ()))
PAWN_ATTACKS = [_leaps(((-1, 1), (1, 1))), _leaps(((-1, -1), (1, -1)))]
"""By side, then by square."""

_RANK_RAYS, _FILE_RAYS, _RISING_RAYS, _FALLING_RAYS = (
    [_reach(square, steps) for square in range(64)] for steps in _LINES
)
ROOK_RAYS = [rank | file for rank, file in zip(_RANK_RAYS, _FILE_RAYS)]
BISHOP_RAYS = [rising | falling for rising, falling in zip(_RISING_RAYS, _FALLING_RAYS)]
LINE = [_lines_through(square) for square in range(64)]
"""The rank, file or diagonal through two squares, from edge to edge, if there is one."""

_ON_EVERY_RANK = [
    [_reach(file, _ALONG_RANK, inner << 1) * FILE_A for inner in range(64)] for file in range(8)
]
_ON_FILE_A = _file_table()


def _slide(square: int, occupied: Bits, rays: Bits) -> Bits:
    """Attacks along a rank or a diagonal: any line that has one square a file."""
    return _ON_EVERY_RANK[square & 7][(occupied & rays) * FILE_B >> 58] & rays


def bishop_attacks(square: int, occupied: Bits) -> Bits:
    rising = _slide(square, occupied, _RISING_RAYS[square])
    return rising | _slide(square, occupied, _FALLING_RAYS[square])


def rook_attacks(square: int, occupied: Bits) -> Bits:
    file = square & 7
    along_file = _ON_FILE_A[square >> 3 & 7][_file_index(occupied >> file)] << file
    return along_file | _slide(square, occupied, _RANK_RAYS[square])


def bit(square: int) -> Bits:
    return _ONE << (square & 63)


def between(one: int, other: int) -> Bits:
    """The squares strictly between two that share a line."""
    span = LINE[one][other] & (-bit(one) ^ -bit(other))
    return span & (span - 1)


def forward(squares: Bits, side: int) -> Bits:
    """One rank further from a side's own edge."""
    return squares >> 8 if side else squares << 8


def west(squares: Bits) -> Bits:
    return (squares & ~FILE_A) >> 1


def east(squares: Bits) -> Bits:
    return (squares & ~FILE_H) << 1


def distance(one: int, other: int) -> int:
    """In king's moves."""
    return max(abs((one & 7) - (other & 7)), abs((one >> 3) - (other >> 3)))
