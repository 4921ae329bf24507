"""Dicts, which keep their keys in the order they came, and their kin in `collections`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from plywise.compiler.directives import inline
from plywise.compiler.prelude.hashing import hash_of
from plywise.compiler.prelude.primitives import Missing, fail, item, push, put, refuse
from plywise.core.bits import Bits

_EMPTY = -1
_SPREAD = Bits(0x9E3779B97F4A7C15)
_FIRST_BITS = 4


class _View:
    """What `keys`, `values` and `items` give: unlike a generator, it can be used again."""

    stands_for: ClassVar[type] = type({}.keys())
    mapping: Any

    @inline
    def __len__(self) -> int:
        return len(self.mapping)

    @inline
    def __ne__(self, other: object) -> bool:
        refuse("comparing a dict's view")


@dataclass(frozen=True)
class Keys(_View):
    mapping: Any
    __eq__ = _View.__ne__

    @inline
    def __iter__(self) -> Any:
        return iter(self.mapping)

    @inline
    def __contains__(self, key: Any) -> bool:
        return key in self.mapping

    @inline
    def __and__(self, other: Any) -> Any:
        return set(self) & set(other)

    @inline
    def __or__(self, other: Any) -> Any:
        return set(self) | set(other)

    @inline
    def __sub__(self, other: Any) -> Any:
        return set(self) - set(other)


@dataclass(frozen=True)
class Values(_View):
    mapping: Any
    __eq__ = _View.__ne__

    def __iter__(self) -> Iterator[Any]:
        for _, value in self.mapping.pairs():
            yield value


@dataclass(frozen=True)
class Items(_View):
    mapping: Any
    __eq__ = _View.__ne__

    @inline
    def __iter__(self) -> Any:
        return self.mapping.pairs()


class Lookups:
    """What every dict can do, given `find`, `pairs`, `__len__` and the list `held` of values."""

    find: Any
    pairs: Any
    held: Any
    __len__: Any

    @inline
    def value_at(self, index: int) -> Any:
        return item(self.held, index)

    @inline
    def __contains__(self, key: Any) -> bool:
        return bool(self.find(key) >= 0)

    @inline
    def __getitem__(self, key: Any) -> Any:
        index = self.find(key)
        return self.value_at(index) if index >= 0 else self.__missing__(key)

    @inline
    def __missing__(self, key: Any) -> Any:
        raise KeyError

    @inline
    def get(self, key: Any, default: Any = None, /) -> Any:
        index = self.find(key)
        return self.value_at(index) if index >= 0 else default

    def __iter__(self) -> Iterator[Any]:
        for key, _ in self.pairs():
            yield key

    @inline
    def keys(self) -> Keys:
        return Keys(self)

    @inline
    def values(self) -> Values:
        return Values(self)

    @inline
    def items(self) -> Items:
        return Items(self)

    @inline
    def copy(self) -> Any:
        return Dict(self)

    @inline
    def __or__(self, other: Any) -> Any:
        merged = self.copy()
        merged.update(other.items())
        return merged

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, dict) or len(self) != len(other):
            return False
        return all(key in other and other[key] == value for key, value in self.pairs())


class DictChanges(Lookups):
    """What every mutable dict can do, given these."""

    __setitem__: Any
    evict: Any

    @inline
    def pop(self, key: Any, default: Any = Missing, /) -> Any:
        index = self.find(key)
        if index < 0:
            if default is Missing:
                raise KeyError
            return default
        value = self.value_at(index)
        self.evict(index)
        return value

    @inline
    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    @inline
    def popitem(self) -> Any:
        key = list(self)[-1]
        return key, self.pop(key)

    @inline
    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    @inline
    def fill(self, source: Any) -> None:
        for key, value in source.items() if isinstance(source, dict) else source:
            self[key] = value

    @inline
    def update(self, source: Any = (), /, **named: Any) -> None:
        self.fill(source)
        self.fill(named)

    @inline
    def __ior__(self, source: Any) -> Any:
        self.update(source)
        return self


class Dict(DictChanges):
    """Entries lie in the order they came, removed ones included, and the slots index them."""

    stands_for: type = dict

    @inline
    def __init__(self, source: Any = (), /, **named: Any) -> None:
        self.start()
        self.fill(source)
        self.fill(named)

    def start(self) -> None:
        self.slots = [_EMPTY] * (1 << _FIRST_BITS)
        self.shift = 64 - _FIRST_BITS
        self.named: list[Any] = []
        self.held = []
        self.hashes: list[Bits] = []
        self.alive: list[bool] = []
        self.used = 0

    @inline
    def __len__(self) -> int:
        return self.used

    def pairs(self) -> Iterator[Any]:
        used, count = self.used, len(self.named)
        for index in range(count):
            if item(self.alive, index):
                yield item(self.named, index), item(self.held, index)
                if self.used != used or len(self.named) != count:
                    fail("a dict changed during a loop over it")

    def find(self, key: Any) -> int:
        """The index of a key's entry, or -1."""
        hashed = hash_of(key) * _SPREAD
        slot = (hashed >> self.shift).signed()
        while (index := item(self.slots, slot)) != _EMPTY:
            is_candidate = item(self.hashes, index) == hashed and item(self.alive, index)
            if is_candidate and item(self.named, index) == key:
                break
            slot = (slot + 1) & (len(self.slots) - 1)
        return index  # type: ignore[no-any-return]

    def place(self, index: int) -> None:
        slot = (item(self.hashes, index) >> self.shift).signed()
        while item(self.slots, slot) != _EMPTY:
            slot = (slot + 1) & (len(self.slots) - 1)
        put(self.slots, slot, index)

    def __setitem__(self, key: Any, value: Any) -> None:
        index = self.find(key)
        if index >= 0:
            self.held[index] = value
            return
        index = len(self.named)
        if 2 * index >= len(self.slots):
            self.slots = [_EMPTY] * (4 * len(self.slots))
            self.shift -= 2
            for earlier in range(index):
                self.place(earlier)
        push(self.named, key)
        push(self.held, value)
        push(self.hashes, hash_of(key) * _SPREAD)
        push(self.alive, True)
        self.used += 1
        self.place(index)

    @inline
    def evict(self, index: int) -> None:
        put(self.alive, index, False)
        self.used -= 1

    @inline
    def clear(self) -> None:
        for index in range(len(self.alive)):
            put(self.alive, index, False)
        self.used = 0


def merge(target: Dict, source: Any) -> None:
    """`{**source}`."""
    target.fill(source.items())


def from_keys(keys: Any, value: Any = None, /) -> Dict:
    return Dict((key, value) for key in keys)


class Defaults:
    """What a `defaultdict` adds to a dict."""

    @inline
    def __missing__(self: Any, key: Any) -> Any:
        value = self[key] = self.default_factory()
        return value

    @inline
    def copy(self: Any) -> Any:
        return DefaultDict(self.default_factory, self)


class DefaultDict(Defaults, Dict):
    stands_for = defaultdict

    @inline
    def __init__(self, factory: Any = None, source: Any = (), /) -> None:
        self.start()
        self.default_factory = factory
        self.fill(source)
