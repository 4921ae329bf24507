"""Pieces and moves as small integers.

A piece is `kind | side << 3`. A move holds, from its lowest bit: the target and the origin (6 bits
each), then the kind that moves, the kind that it becomes and the kind that it takes (3 bits each).
So a move means the same in any position, and can be ranked without a look at the board.
Castling is the king's move of two squares. In Chess960 it is his move to the rook's square, with
the bit `ONTO_ROOK`.
"""

WHITE, BLACK = 0, 1
EMPTY, PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(7)

ONTO_ROOK = 1 << 21

VALUES = [0, 1, 3, 3, 5, 9, 0]
"""In pawns, by kind."""

LETTERS = ".PNBRQK..pnbrqk"
"""By piece."""


def piece_of(kind: int, side: int) -> int:
    return kind | side << 3


def encode(kind: int, origin: int, target: int, victim: int = EMPTY) -> int:
    return target | (origin & 63) << 6 | (kind & 7) << 12 | (victim & 7) << 18


def promoting(move: int, kind: int) -> int:
    return move | kind << 15


def target_of(move: int) -> int:
    return move & 63


def origin_of(move: int) -> int:
    return move >> 6 & 63


def mover_of(move: int) -> int:
    return move >> 12 & 7


def promotion_of(move: int) -> int:
    return move >> 15 & 7


def victim_of(move: int) -> int:
    return move >> 18 & 7


def is_castling(move: int) -> bool:
    is_stride = mover_of(move) == KING and abs(target_of(move) - origin_of(move)) == 2
    return is_stride or move & ONTO_ROOK != 0
