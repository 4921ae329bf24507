"""Sets and dicts that lie in flat memory, as a position's fields or as moves.

Each has a place for every key of its `Universe`, so equal ones have equal bytes. A dict also keeps
the order of its keys. A set's order in Python depends on its whole past, and is not kept.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from plywise.compiler.abi import MISFIT, SHORT_TUPLE
from plywise.compiler.directives import inline
from plywise.compiler.prelude import counters, dicts
from plywise.compiler.prelude.constants import ConstantFrozenSet, Keyed
from plywise.compiler.prelude.primitives import (
    Missing,
    by_types,
    changing,
    fail,
    fields_of,
    find_key,
    fixed_length,
    item,
    overwrite,
    push,
    put,
)
from plywise.compiler.prelude.set_changes import SetChanges
from plywise.compiler.prelude.sets import SetAlgebra, in_any_order
from plywise.core.bits import Bits

WORD_BITS = 64


class Universe(Keyed):
    """Every key that a set or a dict has room for."""

    def __init__(self, keys: list[Any]) -> None:
        self.named = keys

    @inline
    def place_for(self, key: Any) -> Any:
        """The index of a key that is to be stored, and must come back as the very same."""
        index = self.find(key)
        if index < 0 or not _has_types_of(key, item(self.named, index)):
            fail(MISFIT)
        return index


class Subsets(Universe):
    """A universe of frozensets. Each is found by a mask with a bit for each of its members."""

    def __init__(self, keys: list[frozenset[Any]], members: list[Any]) -> None:
        self.named = [ConstantFrozenSet(sorted(key, key=repr)) for key in keys]
        self.members = Universe(members)
        self.masks = [Bits(sum(1 << members.index(member) for member in key)) for key in keys]

    def find(self, key: Any) -> Any:
        if isinstance(key, set | list | dict):
            fail("a set was searched for something that can change")
        if not isinstance(key, frozenset):
            return -1
        mask = Bits(0)
        for member in in_any_order(key):
            index = self.members.find(member)
            if index < 0:
                return -1
            mask |= Bits(1) << index
        return find_key(self.masks, mask)

    def place_for(self, key: Any) -> Any:
        index = self.find(key)
        if index < 0:
            fail(MISFIT)
        for member in in_any_order(key):
            self.members.place_for(member)
        return index


def _has_types_of(key: Any, equal: Any) -> bool:
    return bool(by_types(_is_typed_as, key, equal))


def _is_typed_as(key: Any, equal: Any) -> bool:
    if type(key) is not type(equal):
        return False
    if isinstance(key, tuple):
        return _have_types_of(key, equal)
    if not isinstance(key, str) and hasattr(key, "__dataclass_fields__"):
        return _have_types_of(fields_of(key), fields_of(equal))
    return True


def _have_types_of(keys: Any, equals: Any) -> bool:
    if fixed_length(keys) is None or fixed_length(equals) is None or len(keys) > SHORT_TUPLE:
        return all(_has_types_of(key, equal) for key, equal in zip(keys, equals))
    if len(keys) == 0 or len(equals) == 0:
        return True
    return _has_types_of(keys[0], equals[0]) and _have_types_of(keys[1:], equals[1:])


class FlatSet(SetAlgebra):
    def __iter__(self) -> Iterator[Any]:
        count = len(self)
        for key in super().__iter__():
            yield key
            if len(self) != count or key not in self:
                fail("a set changed during a loop over it")


class FlatChanges(SetChanges):
    """What a set in flat memory can do, given `insert`, `evict` and `clear`."""

    clear: Any

    @inline
    def absorb(self, items: Any) -> None:
        for key in in_any_order(items):
            self.insert(key)

    @inline
    def subtract(self, items: Any) -> None:
        for key in list(in_any_order(items)):  # It may be this very set.
            self.evict(key)

    @inline
    def become(self, other: Any) -> None:
        self.clear()
        self.absorb(other)

    @inline
    def pop(self: Any) -> Any:
        for key in self:
            self.evict(key)
            return key
        raise KeyError


class _Members(FlatSet):
    """A bit for each key."""

    universe: Universe
    words: list[Bits]

    @inline
    def __len__(self) -> int:
        count = 0
        for word in self.words:
            count += word.bit_count()
        return count

    @inline
    def __contains__(self, key: Any) -> bool:
        index = self.universe.find(key)
        return index >= 0 and bool(item(self.words, index // WORD_BITS) >> index % WORD_BITS & 1)

    def members(self) -> Iterator[Any]:
        for index, word in enumerate(self.words):
            for bit in word.indices():
                yield item(self.universe.named, WORD_BITS * index + bit)

    @inline
    def mark(self, index: int, is_member: bool) -> None:
        bit, word = Bits(1) << index % WORD_BITS, item(self.words, index // WORD_BITS)
        put(self.words, index // WORD_BITS, word | bit if is_member else word & ~bit)

    @inline
    def load(self, members: Any) -> None:
        """Become a copy of any set, starting from zeroed memory."""
        for key in in_any_order(members):
            self.mark(self.universe.place_for(key), True)


class StoredFrozenSet(_Members):
    stands_for = frozenset


class StoredSet(_Members, FlatChanges):
    stands_for = set

    @inline
    def insert(self, key: Any) -> None:
        changing(self.words)
        self.mark(self.universe.place_for(key), True)

    @inline
    def evict(self, key: Any) -> bool:
        changing(self.words)
        if key not in self:
            return False
        self.mark(self.universe.find(key), False)
        return True

    @inline
    def clear(self) -> None:
        changing(self.words)
        for index in range(len(self.words)):
            put(self.words, index, Bits(0))


class Arrivals:
    """The indices of a dict's keys in the order they came, and a count that shows any change."""

    order: list[int]
    changes: Bits


class StoredDict(dicts.DictChanges):
    """`held` has a value for each key, or else `Missing`."""

    stands_for: type = dict
    universe: Universe
    arrivals: Arrivals

    @inline
    def __len__(self) -> int:
        return len(self.arrivals.order)

    @inline
    def find(self, key: Any) -> Any:
        index = self.universe.find(key)
        return index if index >= 0 and item(self.held, index) is not Missing else -1

    @inline
    def value_at(self, index: int) -> Any:
        value = item(self.held, index)
        if value is Missing:
            raise KeyError
        return value

    def pairs(self) -> Iterator[Any]:
        changes = self.arrivals.changes
        for index in self.arrivals.order:
            yield item(self.universe.named, index), self.value_at(index)
            if self.arrivals.changes != changes:
                fail("a dict changed during a loop over it")

    @inline
    def __setitem__(self, key: Any, value: Any) -> None:
        changing(self.held)
        index = self.find(key)
        if index < 0:
            index = self.universe.place_for(key)
            self.arrivals.order.append(index)
            self.arrivals.changes += 1
        put(self.held, index, value)

    def evict(self, index: int) -> None:
        changing(self.held)
        put(self.held, index, Missing)
        self.arrivals.order.remove(index)
        self.arrivals.changes += 1

    def clear(self) -> None:
        while self.arrivals.order:
            self.evict(self.arrivals.order[-1])

    @inline
    def load(self, mapping: Any) -> None:
        """Become a copy of any dict of the same class, starting from zeroed memory."""
        if isinstance(self, defaultdict) and mapping.default_factory != self.default_factory:
            fail(MISFIT)
        for key, value in mapping.items():
            index = self.universe.place_for(key)
            push(self.arrivals.order, index)
            overwrite(self.held, index, value)


class StoredDefaultDict(dicts.Defaults, StoredDict):
    stands_for = defaultdict


class StoredCounter(counters.Counts, StoredDict):
    stands_for = Counter
