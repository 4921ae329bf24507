"""Sets that are looped over in CPython's order.

The table probes, grows and merges as CPython's does, so a set of integers that the rules build for
themselves has its order. Any other has some fixed order, and `in_some_order` notes where it shows.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from plywise.compiler.directives import inline, noinline
from plywise.compiler.prelude.hashing import hash_of
from plywise.compiler.prelude.primitives import blank, fail, in_some_order, item, push, put
from plywise.compiler.prelude.set_changes import SetChanges, operand
from plywise.core.bits import Bits

_SMALLEST = 8
_MOST_LISTED = 8
_NEIGHBOURS = 9
"""Slots that are tried in a row before the search jumps."""

_EMPTY, _REMOVED = -1, -2
"""What a slot holds if not the index of a key."""


def in_any_order(items: Any) -> Any:
    """For a loop whose result is the same in every order."""
    if isinstance(items, HashSet):
        return items.listed()
    return items.members() if hasattr(items, "issubset") else items


def _hashable(key: Any) -> Any:
    if isinstance(key, list | set | dict | bytearray):
        raise TypeError
    return key


def _is_same(one: Any, other: Any) -> bool:
    return isinstance(one, HashSet) and isinstance(other, HashSet) and one is other


def _as_set(items: Any) -> Any:
    return items if isinstance(items, set | frozenset) else Set(items)


class SetAlgebra:
    """What every set can do, given `members`, `__len__` and `__contains__`."""

    members: Any
    __len__: Any
    __contains__: Any

    @inline
    def __iter__(self) -> Any:
        return list(self.members())[::-1] if in_some_order() else self.members()

    @inline
    def empty(self) -> Any:
        return FrozenSet() if isinstance(self, frozenset) else Set()

    @inline
    def copy(self) -> Any:
        return self if isinstance(self, frozenset) else Set(self)

    @inline
    def union(self, *others: Any) -> Any:
        result = self.empty()
        result.absorb(self)
        for other in others:
            if not _is_same(other, self):
                result.absorb(other)
        return result

    @inline
    def intersection(self, *others: Any) -> Any:
        if len(others) == 0:
            return self.union()
        result = self.common_with(others[0])
        for another in others[1:]:
            result = result.common_with(another)
        return result

    @inline
    def common_with(self, other: Any) -> Any:
        result = self.empty()
        if not isinstance(other, set | frozenset):
            for key in other:
                if key in self:
                    result.insert(key)
                    if len(result) == len(self):
                        break  # Python reads no further either.
        elif _is_same(self, other):
            result.absorb(self)
        elif len(other) > len(self):
            result.take(self, other, True)
        else:
            result.take(other, self, True)
        return result

    @inline
    def difference(self, other: Any, *others: Any) -> Any:
        result = self.empty()
        if isinstance(other, set | frozenset | dict) and len(self) >> 2 <= len(other):
            result.take(self, other, False)
        else:
            result.absorb(self)
            result.subtract(other)
        for another in others:
            result.subtract(another)
        return result

    @inline
    def symmetric_difference(self, other: Any) -> Any:
        theirs = _as_set(other)
        result = self.empty()
        result.take(self, theirs, False)
        result.take(theirs, self, False)
        return result

    @inline
    def isdisjoint(self, other: Any) -> bool:
        return not any(key in self for key in in_any_order(other))

    @inline
    def issubset(self, other: Any) -> bool:
        theirs = _as_set(other)
        return all(key in theirs for key in self.members())

    @inline
    def issuperset(self, other: Any) -> bool:
        return all(key in self for key in in_any_order(other))

    @inline
    def __or__(self, other: Any) -> Any:
        return self.union(operand(other))

    @inline
    def __and__(self, other: Any) -> Any:
        return self.intersection(operand(other))

    @inline
    def __sub__(self, other: Any) -> Any:
        return self.difference(operand(other))

    @inline
    def __xor__(self, other: Any) -> Any:
        return self.symmetric_difference(operand(other))

    def __eq__(self, other: Any) -> bool:
        if hasattr(other, "mapping"):
            fail("a set was compared with a dict's view")
        return isinstance(other, set | frozenset) and len(self) == len(other) and self <= other

    def __le__(self, other: Any) -> bool:
        return self.issubset(operand(other))

    def __ge__(self, other: Any) -> bool:
        return self.issuperset(operand(other))

    def __lt__(self, other: Any) -> bool:
        return len(self) < len(other) and self <= other

    def __gt__(self, other: Any) -> bool:
        return len(self) > len(other) and self >= other


class HashSet(SetAlgebra):
    """Keys lie in the order they came, removed ones included, and the slots index them.

    A small set has no slots until its order is needed, or a key is removed.
    """

    @inline
    def __init__(self, items: Any = None, /) -> None:
        self.slots: list[int] = blank(0)
        self.keys: list[Any] = []
        self.hashes: list[Bits] = []
        self.used = 0
        self.filled = 0
        self.finger = 0
        if items is not None:
            self.absorb(items)

    @inline
    def __len__(self) -> int:
        return self.used

    def __contains__(self, key: Any) -> bool:
        if not self.slots:
            return _hashable(key) in self.keys
        return self.find(key, hash_of(key)) >= 0

    @noinline
    def tabulate(self) -> None:
        """Give the keys the slots that they would have had all along."""
        count, self.used, self.slots = self.used, 0, [_EMPTY] * _SMALLEST
        for index in range(count):
            push(self.hashes, hash_of(item(self.keys, index)))
            self.used = self.filled = index + 1
            self.place(index)
            if self.filled * 5 >= (len(self.slots) - 1) * 3:
                self.grow()

    @inline
    def need_slots(self) -> None:
        if not self.slots:
            self.tabulate()

    def members(self) -> Iterator[Any]:
        self.need_slots()
        slots, used, filled = self.slots, self.used, self.filled
        for index in slots:
            if index >= 0:
                yield item(self.keys, index)
                if self.used != used or self.filled != filled or self.slots is not slots:
                    fail("a set changed during a loop over it")

    @inline
    def listed(self) -> Any:
        """Its keys, in any order. The list may be its own."""
        return self.keys if self.used == len(self.keys) else self.in_order()

    @noinline
    def in_order(self) -> list[Any]:
        return list(self.members())

    def find(self, key: Any, hashed: Bits) -> int:
        """The slot that holds a key; or, inverted, the one where it would go."""
        slots, mask, jump, free = self.slots, len(self.slots) - 1, hashed, -1
        start = (hashed & mask).signed()
        while start >= 0:
            for slot in range(
                start, start + 1 + (_NEIGHBOURS if start + _NEIGHBOURS <= mask else 0)
            ):
                index = item(slots, slot)
                if index == _EMPTY:
                    return ~(slot if free < 0 else free)
                if index == _REMOVED:
                    free = slot
                elif item(self.hashes, index) == hashed and item(self.keys, index) == key:
                    return slot
            jump >>= 5
            start = ((jump + 5 * start + 1) & mask).signed()
        raise AssertionError

    def place(self, index: int) -> None:
        """Give a slot to a key that has none, in a table from which nothing has been removed."""
        slots, mask = self.slots, len(self.slots) - 1
        jump = item(self.hashes, index)
        start = (jump & mask).signed()
        while start >= 0:
            for slot in range(
                start, start + 1 + (_NEIGHBOURS if start + _NEIGHBOURS <= mask else 0)
            ):
                if item(slots, slot) == _EMPTY:
                    put(slots, slot, index)
                    return
            jump >>= 5
            start = ((jump + 5 * start + 1) & mask).signed()

    @noinline
    def resize(self, above: int) -> None:
        old = self.slots
        self.slots = [_EMPTY] * max(_SMALLEST, 1 << above.bit_length())
        self.filled = self.used
        for index in old:
            if index >= 0:
                self.place(index)

    @inline
    def grow(self) -> None:
        self.resize(self.used * (2 if self.used > 50_000 else 4))

    @inline
    def enrol(self, key: Any, hashed: Bits) -> int:
        push(self.keys, key)
        push(self.hashes, hashed)
        self.used += 1
        return len(self.keys) - 1

    def insert(self, key: Any) -> None:
        if self.slots or self.used == _MOST_LISTED:
            self.insert_hashed(key)
        elif _hashable(key) not in self.keys:
            push(self.keys, key)
            self.used += 1

    @noinline
    def insert_hashed(self, key: Any) -> None:
        self.need_slots()
        hashed = hash_of(key)
        slot = ~self.find(key, hashed)
        if slot < 0:
            return
        was_empty = item(self.slots, slot) == _EMPTY
        put(self.slots, slot, self.enrol(key, hashed))
        if was_empty:
            self.filled += 1
            if self.filled * 5 >= (len(self.slots) - 1) * 3:
                self.grow()

    def evict(self, key: Any) -> bool:
        self.need_slots()
        slot = self.find(key, hash_of(key))
        if slot >= 0:
            put(self.slots, slot, _REMOVED)
            self.used -= 1
        return slot >= 0

    @inline
    def absorb(self, items: Any) -> None:
        if isinstance(items, HashSet):
            self.merge(items)
            return
        if type(items) is dict:
            self.make_room(len(items))
        for key in in_any_order(items):
            self.insert(key)

    @inline
    def make_room(self, more: int) -> None:
        self.need_slots()
        if (self.filled + more) * 5 >= (len(self.slots) - 1) * 3:
            self.resize((self.used + more) * 2)

    @noinline
    def merge(self, other: HashSet) -> None:
        if other is self or not other.used:
            return
        self.make_room(other.used)
        other.need_slots()
        if self.filled:
            for key in other.members():
                self.insert(key)
            return
        is_same_table = len(self.slots) == len(other.slots) and other.filled == other.used
        for slot, theirs in enumerate(other.slots):
            if theirs >= 0:
                index = self.enrol(item(other.keys, theirs), item(other.hashes, theirs))
                if is_same_table:
                    put(self.slots, slot, index)
                else:
                    self.place(index)
        self.filled = self.used

    @noinline
    def take(self, source: Any, other: Any, if_in_other: bool) -> None:
        for key in source.members():
            if (key in other) == if_in_other:
                self.insert(key)

    def clear(self) -> None:
        self.need_slots()
        self.slots = [_EMPTY] * _SMALLEST
        self.used = self.filled = 0

    @inline
    def subtract(self, items: Any) -> None:
        if _is_same(items, self):
            self.clear()
        for key in in_any_order(items):
            self.evict(key)
        if self.slots and self.filled - self.used > (len(self.slots) - 1) // 4:
            self.grow()


class FrozenSet(HashSet):
    stands_for = frozenset


class Set(HashSet, SetChanges):
    stands_for = set

    def pop(self) -> Any:
        if not self.used:
            raise KeyError
        self.need_slots()
        if in_some_order():
            self.finger = max(slot for slot, index in enumerate(self.slots) if index >= 0)
        slot = self.finger % len(self.slots)
        while self.slots[slot] < 0:
            slot = (slot + 1) % len(self.slots)
        key = self.keys[self.slots[slot]]
        self.slots[slot] = _REMOVED
        self.used -= 1
        self.finger = slot + 1
        return key

    @inline
    def become(self, other: Set) -> None:
        self.slots, self.keys, self.hashes = other.slots, other.keys, other.hashes
        self.used, self.filled = other.used, other.filled
