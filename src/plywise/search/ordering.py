"""Trying the most promising moves first."""

import math
from typing import Any, Final

from plywise.compiler import Array, digest
from plywise.search.rules import MOVE_STACK
from plywise.search.scores import MAX_PLY

FIRST: Final = math.inf

_HISTORY: Final = 4093  # A prime, so that moves which are single bits spread out too.
_SORTED: Final = 12  # A cut later than this is too rare to repay the sorting.
_KILLER: Final = 0.5
_FULL_CREDIT: Final = 4096.0


class Queue:
    """The moves of each position on the path, as indices to be taken best first."""

    def __init__(self) -> None:
        self.items: Array[int] = Array("int64", MOVE_STACK)
        self.merits: Array[float] = Array("float64", MOVE_STACK)

    def put(self, place: int, item: int, merit: float) -> None:
        self.items[place] = item
        self.merits[place] = merit

    def take(self, start: int, place: int, end: int) -> int:
        """The best item from `place` to `end`, in a list that began at `start`."""
        item = self.items[place]
        if place - start >= _SORTED:
            return item
        best, most = place, self.merits[place]
        for other in range(place + 1, end):
            if self.merits[other] > most:
                best, most = other, self.merits[other]
        chosen = self.items[best]
        self.put(best, item, self.merits[place])
        self.items[place] = chosen
        return chosen


class History:
    """How well each move has done elsewhere in the tree, as a merit from 0 to 1.

    Being below 1, it only breaks ties between a game's whole-number priorities.
    """

    def __init__(self) -> None:
        self.records: Array[float] = Array("float64", 2 * _HISTORY)
        self.killers: Array[int] = Array("int64", MAX_PLY + 1)

    def clear(self) -> None:
        self.records.clear()
        self.killers.clear()

    def index(self, side: int, move: Any) -> int:
        code = int(move % _HISTORY) if isinstance(move, int) else int(digest(move) % _HISTORY)
        return 2 * code + (side < 0)

    def merit(self, index: int, ply: int) -> float:
        """The killer, which made the last cut at this ply, comes before all others."""
        return self.records[index] + (_KILLER if self.killers[ply] == index else 0.0)

    def reward(self, index: int, ply: int, depth: int) -> None:
        self.killers[ply] = index
        self.records[index] += (_KILLER - self.records[index]) * _credit(depth)

    def penalise(self, index: int, depth: int) -> None:
        self.records[index] -= self.records[index] * _credit(depth)


def _credit(depth: int) -> float:
    """How far one result moves a record. Deep results are rarer and say more."""
    return min(depth * depth / _FULL_CREDIT, 0.25)
