"""Helpers that number the positions of an ending. They compile with a game's rules.

Saved databases are indexed by these numbers, so they must never change.
"""

import math
from collections.abc import Sequence
from typing import Any, Final

from plywise.core.bits import Bits

_ROWS: Final = 100
_COLUMNS: Final = 16
_PASCAL: Final = tuple(math.comb(n, k) for n in range(_ROWS) for k in range(_COLUMNS))


def placements(cells: int, counts: Sequence[int]) -> int:
    """The ways to put so many pieces of each kind on a board, at most one to a cell."""
    ways = 1
    for count in counts:
        ways, cells = ways * _choose(cells, count), cells - count
    return ways


def placement_index(board: Sequence[Any], pieces: Sequence[Any]) -> int:
    """A number below `placements`. Cells that hold none of the `pieces` count as empty."""
    index, ways = 0, 1
    for kind in range(len(pieces)):
        free = count = 0
        for cell in board:
            if cell == pieces[kind]:
                count += 1
                index += ways * _choose(free, count)
            free += not any(cell == pieces[earlier] for earlier in range(kind))
        ways *= _choose(free, count)
    return index


def placement(
    index: int, cells: int, counts: Sequence[int], pieces: Sequence[Any], empty: Any
) -> list[Any]:
    """The board that has this `placement_index`."""
    board, free = [empty] * cells, list(range(cells))
    for kind in range(len(counts)):
        index, rank = divmod(index, _choose(len(free), counts[kind]))
        for count in range(counts[kind], 0, -1):
            place, rank = _last_place(rank, count)
            board[free.pop(place)] = pieces[kind]
    return board


def bitboards_index(board: Bits, pieces: Sequence[Bits]) -> int:
    """`placement_index` for a bitboard of each kind. `board` has a bit for each cell."""
    index, ways = 0, 1
    for kind in pieces:
        for count, cell in enumerate(kind.indices(), 1):
            index += ways * _choose((board & (Bits(1) << cell) - 1).bit_count(), count)
        ways *= _choose(board.bit_count(), kind.bit_count())
        board &= ~kind
    return index


def bitboards(index: int, board: Bits, counts: Sequence[int]) -> list[Bits]:
    """The bitboards that have this `bitboards_index`."""
    pieces = [Bits(0)] * len(counts)
    for kind in range(len(counts)):
        index, rank = divmod(index, _choose(board.bit_count(), counts[kind]))
        for count in range(counts[kind], 0, -1):
            place, rank = _last_place(rank, count)
            above = board
            for _ in range(place):
                above &= above - 1
            pieces[kind] |= above & -above
        board &= ~pieces[kind]
    return pieces


def distributions(pits: int, seeds: int) -> int:
    """The ways to share out so many like things, any number to a pit."""
    return _choose(seeds + pits - 1, pits - 1)


def distribution_index(pits: Sequence[int]) -> int:
    """A number below `distributions`: the rank of the walls, in a row of seeds and walls."""
    index = seeds = 0
    for wall in range(len(pits) - 1):
        seeds += pits[wall]
        index += _choose(seeds + wall, wall + 1)
    return index


def distribution(index: int, pits: int, seeds: int) -> list[int]:
    """The seeds in each pit, given their `distribution_index`."""
    shares, end = [0] * pits, seeds + pits - 1
    for wall in range(pits - 1, 0, -1):
        place, index = _last_place(index, wall)
        shares[wall], end = end - place - 1, place
    shares[0] = end
    return shares


def _last_place(rank: int, count: int) -> tuple[int, int]:
    """Of the set of so many places with this rank: its highest place, and the rank of the rest."""
    place = count - 1
    while _choose(place + 1, count) <= rank:
        place += 1
    return place, rank - _choose(place, count)


def _choose(things: int, taken: int) -> int:
    if 0 <= things < _ROWS and taken < _COLUMNS:
        return _PASCAL[things * _COLUMNS + taken]
    ways = int(taken <= things)
    for step in range(min(taken, things - taken)):
        ways = ways * (things - step) // (step + 1)
    return ways
