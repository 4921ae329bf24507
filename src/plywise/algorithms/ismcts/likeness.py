"""How far one view is from another, knowing nothing of the game but how its view begins.

A view is taken apart into marks. Which marks suit a sequence depends on what it seems to be: a
board keeps its length, a hand is sorted, and anything else is a history.
"""

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, Final, NamedTuple

from plywise.algorithms.hidden.views import View

LACK: Final = 3
"""The cost of a missing mark. A spare one costs 1, as later moves may use it up."""

_LARGEST_COUNT: Final = 255  # A larger number is more likely a set of bits.

Path = tuple[int, ...]


class Gap(NamedTuple):
    """How a view differs from the wanted one."""

    cost: float
    words: frozenset[str] = frozenset()
    """What it has too many or too few of."""
    places: frozenset[str] = frozenset()
    """The indices at which it lacks something, which may be the squares of a board."""


class _Placed(NamedTuple):
    place: int
    path: Path
    item: Hashable


class Likeness:
    """Compares views with a wanted one."""

    def __init__(self, wanted: View, first: View) -> None:
        goal, start = dict(_sequences(wanted[1])), dict(_sequences(first[1]))
        self._boards = {path for path in goal if len(goal[path]) == len(start.get(path, ())) > 0}
        self._hands = {path for path in goal.keys() - self._boards if _is_sorted(goal[path])}
        self._gauges = {
            (path, place): (number, _is_bit_set(initial, number))
            for path in self._boards
            for place, (initial, number) in enumerate(zip(start[path], goal[path]))
            if isinstance(initial, int) and isinstance(number, int)
        }
        self._wanted = self._take_apart(wanted)[0]

    def gap(self, view: View) -> Gap:
        """For a view other than the wanted one."""
        marks, distance = self._take_apart(view)
        lacking, spare = self._wanted - marks, marks - self._wanted
        return Gap(
            max(1, LACK * len(lacking) + len(spare)) + distance,
            frozenset(mark for mark, _ in lacking | spare if isinstance(mark, str)),
            frozenset(str(mark.place) for mark, _ in lacking if isinstance(mark, _Placed)),
        )

    def _take_apart(self, view: View) -> tuple[frozenset[tuple[Hashable, int]], float]:
        """A view's marks, which tell what is right, and how far its numbers are from right."""
        marks: list[Hashable] = [(None, view[0])]
        distance = 0.0
        for path, items in _sequences(view[1]):
            previous = None
            for place, item in enumerate(items):
                marks.append((path, item))
                if _is_nested(item):
                    continue
                if path in self._hands:
                    marks += [(path, item)] * 2 + words(item)
                    continue
                marks.append(_Placed(place, path, item))
                if path not in self._boards:
                    marks += [(path, previous, item), *[(path, None, None, items[: place + 1])] * 2]
                    marks += words(item)
                elif isinstance(item, int) and (gauge := self._gauges.get((path, place))):
                    distance += _distance(item, *gauge)
                previous = item
        counts = Counter(marks).items()
        return frozenset((mark, copy) for mark, count in counts for copy in range(count)), distance


@lru_cache(maxsize=4096)
def words(value: Hashable) -> list[str]:
    return re.findall(r"\w+", repr(value))


def _sequences(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """The value as a sequence, and each one within it, with the indices that lead there."""
    if isinstance(value, frozenset):
        value = tuple(sorted(value, key=repr))
    items = value if isinstance(value, tuple | str) else (value,)
    yield path, items
    for place, item in enumerate(items):
        if _is_nested(item):
            yield from _sequences(item, (*path, place))


def _is_nested(item: object) -> bool:
    return isinstance(item, tuple | frozenset) or (isinstance(item, str) and len(item) > 1)


def _is_sorted(items: Any) -> bool:
    try:
        return all(one <= other for one, other in pairwise(items))
    except TypeError:
        return False


def _is_bit_set(initial: int, wanted: int) -> bool:
    """A hand or a deck that is kept as bits starts full, or else grows large."""
    starts_full = initial >= 7 and initial & (initial + 1) == 0
    return starts_full or wanted > _LARGEST_COUNT


def _distance(number: int, wanted: int, is_bit_set: bool) -> float:
    if is_bit_set:
        return 3 * LACK * (number ^ wanted).bit_count()
    return LACK * math.log1p(abs(number - wanted))
