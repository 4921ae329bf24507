"""Trying the most promising moves first."""

import math
from typing import Any, Final

from plywise.compiler import Array, digest
from plywise.core.bits import Bits
from plywise.core.keys import MIXER
from plywise.core.limits import MAX_PLY
from plywise.runtime.rules import MOVE_STACK

FIRST: Final = math.inf
PASS: Final = -1
"""In place of a move's index, for a null move."""

_HISTORY: Final = 4093  # A prime, so that moves which are single bits spread out too.
_SORTED: Final = 12  # A cut later than this is too rare to repay the sorting.
_BEST_RECORD: Final = 0.5
_FULL_CREDIT: Final = 4096.0

_INDEX_BITS: Final = 14
_REPLIES: Final = 1 << 20
_PERFECT: Final = 1 << 14  # the record of a move that always cuts


class Queue:
    """The moves of each position on the path, as indices to be taken best first."""

    sorted_places: Final[int]

    def __init__(self, thorough: bool = False) -> None:
        """A search that treats late moves differently needs them `thorough`ly sorted."""
        self.sorted_places = 4 * _SORTED if thorough else _SORTED
        self.items: Array[int] = Array("int64", MOVE_STACK)
        self.merits: Array[float] = Array("float64", MOVE_STACK)

    def put(self, place: int, item: int, merit: float) -> None:
        self.items[place] = item
        self.merits[place] = merit

    def take(self, start: int, place: int, end: int) -> int:
        """The best item from `place` to `end`, in a list that began at `start`."""
        item = self.items[place]
        if place - start >= self.sorted_places:
            return item
        best, most = place, self.merits[place]
        for other in range(place + 1, end):
            if self.merits[other] > most:
                best, most = other, self.merits[other]
        chosen = self.items[best]
        self.put(best, item, self.merits[place])
        self.put(place, chosen, most)
        return chosen


class History:
    """How well each move has done elsewhere in the tree, as a merit from 0 to a half.

    Being below 1, it only breaks ties between a game's whole-number priorities.
    """

    def __init__(self) -> None:
        self.records: Array[float] = Array("float64", 2 * _HISTORY)

    def clear(self) -> None:
        self.records.clear()

    def index(self, side: int, move: Any) -> int:
        code = int(move % _HISTORY) if isinstance(move, int) else int(digest(move) % _HISTORY)
        return 2 * code + (side < 0)

    def merit(self, index: int, ply: int) -> float:
        return self.records[index]

    def reward(self, index: int, ply: int, depth: int) -> None:
        self.records[index] += (_BEST_RECORD - self.records[index]) * _credit(depth)

    def penalise(self, index: int, ply: int, depth: int) -> None:
        self.records[index] -= self.records[index] * _credit(depth)


class Killers(History):
    """`History` for proofs, where the move that made the last cut at a ply comes before all."""

    def __init__(self) -> None:
        super().__init__()
        self.killers: Array[int] = Array("int64", MAX_PLY + 1)

    def clear(self) -> None:
        super().clear()
        self.killers.clear()

    def merit(self, index: int, ply: int) -> float:
        return self.records[index] + (_BEST_RECORD if self.killers[ply] == index else 0.0)

    def reward(self, index: int, ply: int, depth: int) -> None:
        super().reward(index, ply, depth)
        self.killers[ply] = index


class Replies:
    """`History` for a selective search, which also asks how a move did after the last two moves.

    That is slower, and tells good moves from bad well enough to search them to different depths.
    """

    def __init__(self) -> None:
        self.records: Array[int] = Array("int16", 1 << _INDEX_BITS)
        self.replies: Array[int] = Array("int16", _REPLIES, huge_pages=True)
        self.trail: Array[int] = Array("int64", MAX_PLY + 3)
        """The index of each move on the path. The move at ply 0 has place 2."""

    def clear(self) -> None:
        for array in self.records, self.replies, self.trail:
            array.clear()

    def index(self, side: int, move: Any) -> int:
        """Moves that are nearly the same number stay near, and so share lines of the cache."""
        if isinstance(move, int):
            code = ((Bits(move) >> 6) * 2 + (side < 0)) * MIXER >> (64 - _INDEX_BITS)
            code += move & 63
        else:
            code = digest((side, move))
        return int(code & ((1 << _INDEX_BITS) - 1))

    def follow(self, ply: int, index: int) -> None:
        self.trail[ply + 2] = index

    def prefetch(self, index: int, ply: int) -> None:
        for place in self._places(index, ply):
            self.replies.prefetch(place)

    def record(self, index: int, ply: int) -> float:
        """From -1 for a move that always fails here, to 1 for one that always cuts."""
        answer, sequel = self._places(index, ply)
        return (self.records[index] + self.replies[answer] + self.replies[sequel]) * (
            1 / (3 * _PERFECT)
        )

    def merit(self, index: int, ply: int) -> float:
        return 0.5 + 0.49 * self.record(index, ply)

    def reward(self, index: int, ply: int, depth: int) -> None:
        self._shift(index, ply, _step(depth))

    def penalise(self, index: int, ply: int, depth: int) -> None:
        self._shift(index, ply, -_step(depth))

    def _shift(self, index: int, ply: int, step: int) -> None:
        """Move each record part of the way towards the best or the worst."""
        self.records[index] += step - self.records[index] * abs(step) // _PERFECT
        for place in self._places(index, ply):
            self.replies[place] += step - self.replies[place] * abs(step) // _PERFECT

    def _places(self, index: int, ply: int) -> tuple[int, int]:
        """Each earlier move picks a stretch of the table. Stretches overlap, since few are full."""
        answer, sequel = self.trail[ply + 1] * 40_503, self.trail[ply] * 68_111
        return (answer + index) % _REPLIES, (sequel + index) % _REPLIES


def _step(depth: int) -> int:
    return min(_PERFECT * (2 * depth - 1) // 128, _PERFECT // 8)


def _credit(depth: int) -> float:
    """How far one result moves a record. Deep results are rarer and say more."""
    return min(depth * depth / _FULL_CREDIT, 0.25)
