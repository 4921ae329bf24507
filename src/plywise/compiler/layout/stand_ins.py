"""Flat layouts for what compiled code sees as a stand-in: sets, dicts, built strings, long ints."""

from __future__ import annotations

import dataclasses
import itertools
import math
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property
from typing import Any
from weakref import WeakValueDictionary

from plywise.compiler.layout.shapes import (
    NUMBERS,
    Buffer,
    ConstantShape,
    Misfit,
    NumberShape,
    RecordShape,
    SequenceShape,
    Shape,
    TupleShape,
    UnionShape,
    assemble,
    field_names,
    is_value_class,
    items_of,
    members_of,
)
from plywise.compiler.positions import Position, sees_order_of
from plywise.compiler.prelude import stored
from plywise.compiler.prelude.constants import ConstantFrozenSet
from plywise.compiler.prelude.longs import Long, split
from plywise.compiler.prelude.primitives import Missing
from plywise.compiler.prelude.text import Text
from plywise.core.bits import Bits

MAX_KEYS = 10_000
_SHORT_WORD = 3

_SETS: dict[type, type] = {set: stored.StoredSet, frozenset: stored.StoredFrozenSet}
_DICTS: dict[type, type] = {
    dict: stored.StoredDict,
    defaultdict: stored.StoredDefaultDict,
    Counter: stored.StoredCounter,
}
_universes: WeakValueDictionary[Hashable, stored.Universe] = WeakValueDictionary()


@dataclass(frozen=True)
class TextShape(TupleShape):
    """A string as its characters."""

    def write(self, buffer: Buffer, offset: int, value: Any) -> None:
        if type(value) is not str:
            raise Misfit
        self._write_parts(buffer, offset, [tuple(value)])

    def decode(self, buffer: Buffer, offset: int) -> Any:
        return "".join(self._decode_parts(buffer, offset)[0])


def text_shape(characters: Shape) -> TextShape:
    return TextShape(Text, (characters,))


@dataclass(frozen=True)
class LongShape(TupleShape):
    """An int of up to 128 bits."""

    kind: type = Long
    items: tuple[Shape, ...] = (NUMBERS[int], NUMBERS[Bits])

    def write(self, buffer: Buffer, offset: int, value: Any) -> None:
        super().write(buffer, offset, split(value) if type(value) is int else None)

    def decode(self, buffer: Buffer, offset: int) -> Any:
        high, low = self._decode_parts(buffer, offset)
        return high << 64 | int(low)


class BoundedDeque:
    """The kind of a deque with a `maxlen`."""

    stands_for = deque
    limit: int


@cache
def bounded_deque(limit: int) -> type:
    return type(f"deque of {limit}", (BoundedDeque,), {"limit": limit, "maxlen": limit})


@dataclass(frozen=True)
class BoundedShape(SequenceShape):
    """A deque whose `maxlen` is the capacity."""

    def write(self, buffer: Buffer, offset: int, value: Any) -> None:
        if type(value) is not deque or value.maxlen != self.capacity:
            raise Misfit
        self._as_list.write(buffer, offset, list(value))

    def decode(self, buffer: Buffer, offset: int) -> Any:
        return deque(self._as_list.decode(buffer, offset), self.capacity)

    @cached_property
    def _as_list(self) -> SequenceShape:
        return SequenceShape(list, self.item, self.capacity, self.always_full)


@dataclass(frozen=True)
class KeyedShape(RecordShape):
    """A set or a dict. Its first field is its `Universe`."""

    kind: Any

    @cached_property
    def keys(self) -> list[Any]:
        universe = self.fields[0].decode(bytearray(), 0)
        return [frozenset(k.named) if type(k) is ConstantFrozenSet else k for k in universe.named]

    @cached_property
    def _places(self) -> dict[Hashable, int]:
        return {_with_types(key): place for place, key in enumerate(self.keys)}

    def places_of(self, value: Any) -> list[int]:
        if type(value) is not self.kind.stands_for:
            raise Misfit
        try:
            return [self._places[_with_types(key)] for key in value]
        except KeyError:
            raise Misfit from None


@dataclass(frozen=True)
class SetShape(KeyedShape):
    def write(self, buffer: Buffer, offset: int, value: Any) -> None:
        mask = sum(1 << place for place in self.places_of(value))
        buffer[offset : offset + self.size] = mask.to_bytes(self.size, "little")

    def decode(self, buffer: Buffer, offset: int) -> Any:
        mask = int.from_bytes(buffer[offset : offset + self.size], "little")
        return self.kind.stands_for(key for i, key in enumerate(self.keys) if mask >> i & 1)


class MappingShape:
    """The layout of any kind of dict."""


@dataclass(frozen=True)
class DictShape(KeyedShape, MappingShape):
    def write(self, buffer: Buffer, offset: int, value: Any) -> None:
        order, held = self.places_of(value), [Missing] * len(self.keys)
        for place, item in zip(order, value.values()):
            held[place] = item
        arrivals = assemble(stored.Arrivals, ("order", "changes"), (order, Bits(0)))
        factory = getattr(value, "default_factory", None)
        universe = self.fields[0].decode(buffer, offset)
        self._write_parts(buffer, offset, (universe, held, arrivals, factory))

    def decode(self, buffer: Buffer, offset: int) -> Any:
        _, held, arrivals, factory = self._decode_parts(buffer, offset)
        kind, pairs = self.kind.stands_for, {self.keys[i]: held[i] for i in arrivals.order}
        return kind(factory, pairs) if kind is defaultdict else kind(pairs)


def set_shape(kind: type, universe: stored.Universe) -> SetShape:
    count = len(universe) // stored.WORD_BITS + bool(len(universe) % stored.WORD_BITS)
    words = SequenceShape(list, NUMBERS[Bits], max(count, 1), True)
    return SetShape(_SETS[kind], ("universe", "words"), (ConstantShape(universe), words))


def dict_shape(kind: type, universe: stored.Universe, item: Shape, factory: object) -> DictShape:
    # `Missing` is the first option, so that zeroed memory is an empty dict.
    options = item.options if isinstance(item, UnionShape) else (item,)
    slot = UnionShape((ConstantShape(Missing), *options)) if len(universe) else item
    held = SequenceShape(list, slot, len(universe), True)
    index = NumberShape(int, "B" if len(universe) <= 256 else "H")
    order = SequenceShape(list, index, len(universe), False)
    arrivals = RecordShape(stored.Arrivals, ("order", "changes"), (order, NUMBERS[Bits]))
    return DictShape(
        _DICTS[kind],
        ("universe", "held", "arrivals", "default_factory"),
        (ConstantShape(universe), held, arrivals, ConstantShape(factory)),
    )


def incidental_spans(
    shape: Shape, offset: int = 0, *, ordered: bool = False, is_mapping: bool = False
) -> Iterator[range]:
    """The bytes in which equal values may differ, which say how each dict came about.

    As in `freeze`, a dict's order counts only in a position, unless that says it `is_mapping`.
    """
    if isinstance(shape, RecordShape) and shape.kind is stored.Arrivals:
        start = offset + shape.offsets[shape.names.index("changes")]
        yield (
            range(start, start + NUMBERS[Bits].size)
            if ordered
            else range(offset, offset + shape.size)
        )
    elif isinstance(shape, RecordShape) and issubclass(shape.kind, Position):
        for name, part, start in zip(shape.names, shape.parts, shape.offsets):
            is_mapping = isinstance(part, MappingShape) and not sees_order_of(shape.kind, name)
            yield from incidental_spans(part, offset + start, ordered=True, is_mapping=is_mapping)
    elif isinstance(shape, RecordShape | TupleShape | UnionShape):
        for part, start in zip(shape.parts, shape.offsets):
            is_own_order = is_mapping and getattr(part, "kind", None) is stored.Arrivals
            yield from incidental_spans(part, offset + start, ordered=ordered and not is_own_order)
    elif isinstance(shape, SequenceShape) and any(incidental_spans(shape.item)):
        for index in range(shape.capacity):
            start = offset + index * shape.item.size
            yield from incidental_spans(shape.item, start, ordered=ordered)


class _Unbounded(Exception):
    """Keys that cannot all be given a place."""


def universe_of(
    seen: list[Any], is_constant: Callable[[str], bool], roomy: bool
) -> stored.Universe | None:
    """The keys that were seen, and all that are like them: a whole board, for a few squares."""
    distinct = list({_with_types(key): key for key in seen}.values())
    filler = _Filler(is_constant, roomy)
    are_sets = {type(key) for key in distinct} == {frozenset}
    try:
        atoms = filler.fill([m for key in distinct for m in key] if are_sets else distinct)
        keys = _subsets(atoms, set(map(len, distinct))) if are_sets else atoms
    except _Unbounded:
        return universe_of(distinct, is_constant, roomy=False) if roomy else None
    if len(set(atoms)) < len(atoms):  # 1 and True
        return None
    # Equal universes are one object, so that shapes compare quickly.
    universe = stored.Subsets(keys, atoms) if are_sets else stored.Universe(keys)
    return _universes.setdefault(tuple(map(_with_types, keys)), universe)


def _subsets(members: list[Any], sizes: set[int]) -> list[Any]:
    if len(members) > stored.WORD_BITS:
        raise _Unbounded
    _check(sum(math.comb(len(members), size) for size in sizes))
    return [frozenset(key) for n in sorted(sizes) for key in itertools.combinations(members, n)]


@dataclass
class _Filler:
    is_constant: Callable[[str], bool]
    roomy: bool

    def fill(self, seen: Sequence[Any]) -> list[Any]:
        groups: dict[tuple[str, int], list[Any]] = {}
        for key in seen:
            size = len(key) if type(key) in (tuple, str) else 0
            groups.setdefault((type(key).__qualname__, size), []).append(key)
        keys: list[Any] = []
        for _, alike in sorted(groups.items()):
            keys += self._one_kind(type(alike[0]), alike)
        _check(len(keys))
        return keys

    def _one_kind(self, kind: Any, seen: list[Any]) -> Sequence[Any]:
        if kind is int:
            low, high = min(seen), max(seen)
            if self.roomy:
                low, high = -_all_ones(-low), _all_ones(high)
            _check(high - low + 1)
            return range(low, high + 1)
        if kind is bool or seen[0] is None:
            return (False, True) if kind is bool else (None,)
        if issubclass(kind, Enum) and set(seen) <= set(members_of(kind)):
            return members_of(kind)
        if kind is str:
            if len(seen[0]) > _SHORT_WORD and all(map(self.is_constant, seen)):
                return sorted(set(seen))
            return [*map("".join, _product([sorted(set(column)) for column in zip(*seen)]))]
        if kind is not tuple and not is_plain_value_class(kind):
            raise _Unbounded
        rows = _product([self.fill(column) for column in zip(*map(items_of, seen))])
        if issubclass(kind, tuple):
            return [tuple.__new__(kind, row) for row in rows]
        return [assemble(kind, field_names(kind), row) for row in rows]


def is_plain_value_class(kind: Any) -> bool:
    """Whether its instances are equal just when their fields are."""
    if not is_value_class(kind):
        return False
    if issubclass(kind, tuple):
        return bool(kind.__eq__ is tuple.__eq__)
    is_generated = kind.__eq__.__code__.co_filename == "<string>"
    return is_generated and all(f.compare and f.hash is None for f in dataclasses.fields(kind))


def _all_ones(number: int) -> int:
    return (1 << max(number, 0).bit_length()) - 1


def _product(columns: list[list[Any]]) -> Iterator[tuple[Any, ...]]:
    _check(math.prod(map(len, columns)))
    return itertools.product(*columns)


def _check(count: int) -> None:
    if count > MAX_KEYS:
        raise _Unbounded


def _with_types(key: Any) -> Hashable:
    """What tells 1 from True, and a named tuple from a plain one."""
    kind: Any = type(key)
    if kind is int or kind is str:
        return key  # type: ignore[no-any-return]
    if kind is frozenset:
        return frozenset(map(_with_types, key))
    if kind is tuple or is_value_class(kind):
        return kind, *map(_with_types, items_of(key))
    return kind, key
