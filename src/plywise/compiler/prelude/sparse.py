"""Sets and dicts in flat memory whose keys cannot each have a place: whole boards, say.

They keep the keys that they hold in order, so equal ones have equal bytes.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from plywise.compiler.abi import MISFIT
from plywise.compiler.directives import inline
from plywise.compiler.prelude import counters, dicts
from plywise.compiler.prelude.primitives import changing, fail, fields_of, item, plain, put
from plywise.compiler.prelude.sets import in_any_order
from plywise.compiler.prelude.stored import Arrivals, FlatChanges, FlatSet
from plywise.core.bits import Bits
from plywise.core.keys import stable_key


def _coordinates(key: Any) -> Any:
    """A number, or a tuple of them that compares in the usual way."""
    if isinstance(key, tuple):
        return key[:]
    return fields_of(key) if hasattr(key, "__dataclass_fields__") else plain(key)


def _rank(key: Any, key_class: type) -> Any:
    return stable_key(key) if key_class is object else _coordinates(key)


class _SortedKeys:
    key_class: type
    """Of coordinates: `int`, `tuple` or a frozen dataclass. Of any other keys: `object`."""
    named: list[Any]

    @inline
    def __len__(self) -> int:
        return len(self.named)

    @inline
    def find(self, key: Any) -> int:
        """The index of a key. If there is none it is negative, and `vacancy` takes it."""
        if isinstance(key, list | set | dict):
            raise TypeError
        if self.key_class is object:
            return self.scan(key)
        if isinstance(key, self.key_class) or (
            self.key_class is int and isinstance(plain(key), int | float)
        ):
            return self.bisect(_coordinates(key))
        return -1

    def scan(self, key: Any) -> int:
        """Two boards soon differ, so comparing them costs less than hashing one."""
        for index, own in enumerate(self.named):
            if own == key:
                return index
        return -1

    @inline
    def vacancy(self, key: Any, missed: int) -> int:
        """Where a key that `find` has missed belongs."""
        index = self.bisect(stable_key(key)) if self.key_class is object else missed
        return ~index if index < 0 else index

    def bisect(self, wanted: Any) -> int:
        low, high = 0, len(self.named)
        while low < high:
            middle = (low + high) >> 1
            if _rank(item(self.named, middle), self.key_class) < wanted:
                low = middle + 1
            else:
                high = middle
        is_there = low < len(self.named) and _rank(item(self.named, low), self.key_class) == wanted
        return low if is_there else ~low


class SparseFrozenSet(_SortedKeys, FlatSet):
    stands_for: type = frozenset

    @inline
    def __contains__(self, key: Any) -> bool:
        return self.find(key) >= 0

    @inline
    def members(self) -> Any:
        return self.named

    @staticmethod
    def parts(members: Any, key_class: type) -> Any:
        """Any set's fields, as one of these would have them."""
        return key_class, sorted(in_any_order(members), key=lambda key: _rank(key, key_class))


class SparseSet(SparseFrozenSet, FlatChanges):
    stands_for = set

    def insert(self, key: Any) -> None:
        if (index := self.find(key)) < 0:
            self.named.insert(self.vacancy(key, index), key)

    def evict(self, key: Any) -> bool:
        if (index := self.find(key)) >= 0:
            self.named.pop(index)
        return index >= 0

    @inline
    def clear(self) -> None:
        self.named.clear()


class SparseDict(_SortedKeys, dicts.DictChanges):
    stands_for: type = dict
    arrivals: Arrivals

    def pairs(self) -> Iterator[Any]:
        changes = self.arrivals.changes
        for index in self.arrivals.order:
            yield item(self.named, index), item(self.held, index)
            if self.arrivals.changes != changes:
                fail("a dict changed during a loop over it")

    def __setitem__(self, key: Any, value: Any) -> None:
        if (index := self.find(key)) >= 0:
            self.held[index] = value
            return
        place = self.vacancy(key, index)
        self.named.insert(place, key)
        self.held.insert(place, value)
        self._renumber(place, 1)
        self.arrivals.order.append(place)

    def evict(self, index: int) -> None:
        self.named.pop(index)
        self.held.pop(index)
        self.arrivals.order.remove(index)
        self._renumber(index, -1)

    def clear(self) -> None:
        while self.named:
            self.evict(len(self.named) - 1)

    def _renumber(self, first: int, step: int) -> None:
        order = self.arrivals.order
        changing(order)
        for place in range(len(order)):
            put(order, place, item(order, place) + step * (item(order, place) >= first))
        self.arrivals.changes += 1

    @staticmethod
    def parts(mapping: Any, key_class: type, factory: Any) -> Any:
        """Any dict's fields, as one of these would have them."""
        if isinstance(mapping, defaultdict) and mapping.default_factory != factory:
            fail(MISFIT)
        arrivals = Arrivals()
        arrivals.changes = Bits(0)
        if isinstance(mapping, SparseDict):
            arrivals.order = mapping.arrivals.order
            return key_class, factory, mapping.named, mapping.held, arrivals
        keys, values = list(mapping), list(mapping.values())
        ranks = sorted(range(len(keys)), key=lambda index: _rank(keys[index], key_class))
        arrivals.order = sorted(range(len(keys)), key=lambda rank: ranks[rank])
        return key_class, factory, [keys[i] for i in ranks], [values[i] for i in ranks], arrivals


class SparseDefaultDict(dicts.Defaults, SparseDict):
    stands_for = defaultdict


class SparseCounter(counters.Counts, SparseDict):
    stands_for = Counter
