"""Numbering the positions of an ending, for databases.

The board is turned so that the mover is White, and then mirrored so that White's king is on files
a to d. With no pawns it also comes to lie in the triangle a1-d1-d4. An index has that king's place
there, and then six bits for the square of each other piece.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import Final

from plywise import Bits
from plywise.games.chess.attacks import BACK_RANKS, NOWHERE, bit
from plywise.games.chess.board import Board
from plywise.games.chess.pieces import BLACK, EMPTY, KING, LETTERS, PAWN, WHITE, piece_of

Slice = tuple[int, int, int]
"""The mover's material and the other side's, at four bits a kind. Then which of the other side's
pawns can be taken in passing, counting from 1, or 0."""

MOST_PIECES: Final = 7

_HALF: Final = tuple(square for square in range(64) if square & 7 < 4)
_TRIANGLE: Final = tuple(square for square in _HALF if square >> 3 <= square & 7)
_PLACE_IN_TRIANGLE: Final = tuple(_TRIANGLE.index(s) if s in _TRIANGLE else 0 for s in range(64))
_TRANSPOSED: Final = 64


def slice_of(board: Board) -> Slice | None:
    if board.occupied().bit_count() > MOST_PIECES or board.castling:
        return None
    own, other, passing = board.sides[board.player], board.sides[1 - board.player], 0
    if board.en_passant:
        symmetry = _symmetry(board)
        victim = bit(_square(board.en_passant ^ 8, symmetry))
        passing = 1 + (_seen(board.kinds[PAWN] & other, symmetry) & victim - 1).bit_count()
    return _material(board, own), _material(board, other), passing


def index_of(board: Board) -> int:
    symmetry = _symmetry(board)
    king = _square(board.king(board.player), symmetry)
    index = (king >> 3) * 4 + (king & 7) if board.kinds[PAWN] else _PLACE_IN_TRIANGLE[king]
    index = index << 6 | _square(board.king(1 - board.player), symmetry)
    for side in (board.player, 1 - board.player):
        for kind in range(PAWN, KING):
            for square in _seen(board.kinds[kind] & board.sides[side], symmetry).indices():
                index = index << 6 | square
    return index


def set_up(board: Board, slice: Slice, index: int) -> bool:
    board.squares, board.castling = [EMPTY] * 64, 0
    for side in (BLACK, WHITE):
        for kind in range(KING - 1, PAWN - 1, -1):
            for _ in range(_count(slice[side], kind)):
                board.squares[index & 63], index = piece_of(kind, side), index >> 6
    board.squares[index & 63] = piece_of(KING, BLACK)
    king = _HALF[index >> 6] if _has_pawns(slice) else _TRIANGLE[index >> 6]
    board.squares[king] = piece_of(KING, WHITE)
    pawns = 0
    for square in range(64 if slice[2] else 0):
        if board.squares[square] == piece_of(PAWN, BLACK) and (pawns := pawns + 1) == slice[2]:
            if square >> 3 != 4 or board.squares[square + 8] or board.squares[square + 16]:
                return False
            board.en_passant = square + 8
    board.__post_init__()
    is_whole = board.kinds[KING].bit_count() == 2 and not board.kinds[PAWN] & BACK_RANKS
    return is_whole and not board.checks_on(BLACK)


def size_of(slice: Slice) -> int:
    others = 1 + sum(_count(side, kind) for side in slice[:2] for kind in range(PAWN, KING))
    return len(_HALF if _has_pawns(slice) else _TRIANGLE) << 6 * others


def slices(pieces: int) -> Iterator[Slice]:
    men = [(side, kind) for side in (WHITE, BLACK) for kind in range(PAWN, KING)]
    for count in range(1, min(pieces, MOST_PIECES) - 1):
        for chosen in combinations_with_replacement(men, count):
            own, other = (sum(1 << 4 * k for s, k in chosen if s == side) for side in (0, 1))
            yield own, other, 0


def name_of(slice: Slice) -> str:
    """`KQvKR`: the mover comes first."""
    kinds = range(KING - 1, PAWN - 1, -1)
    sides = ["K" + "".join(LETTERS[k] * _count(side, k) for k in kinds) for side in slice[:2]]
    return "v".join(sides) + f" e.p. {slice[2]}" * bool(slice[2])


def _material(board: Board, side: Bits) -> int:
    return sum((board.kinds[kind] & side).bit_count() << 4 * kind for kind in range(PAWN, KING))


def _count(material: int, kind: int) -> int:
    return material >> 4 * kind & 15


def _has_pawns(slice: Slice) -> bool:
    return _count(slice[0] | slice[1], PAWN) > 0


def _symmetry(board: Board) -> int:
    """The bits to flip in a square, and `_TRANSPOSED` if its rank and file are then swapped."""
    king = board.king(board.player)
    symmetry = 7 if king & 4 else 0
    if board.kinds[PAWN]:
        return symmetry | 56 * board.player
    symmetry |= 56 if king & 32 else 0
    king ^= symmetry
    return symmetry | _TRANSPOSED if king >> 3 > king & 7 else symmetry


def _square(square: int, symmetry: int) -> int:
    square ^= symmetry & 63
    return (square >> 3 | square << 3) & 63 if symmetry & _TRANSPOSED else square


def _seen(pieces: Bits, symmetry: int) -> Bits:
    seen = NOWHERE
    for square in pieces.indices():
        seen |= bit(_square(square, symmetry))
    return seen
