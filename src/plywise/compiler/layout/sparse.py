"""Flat layouts for sets and dicts whose keys are too many to each have a place."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import Enum
from numbers import Integral
from typing import Any

from plywise.compiler.layout.shapes import (
    NUMBERS,
    Buffer,
    ConstantShape,
    Misfit,
    NumberShape,
    RecordShape,
    SequenceShape,
    Shape,
    assemble,
    items_of,
)
from plywise.compiler.layout.stand_ins import MappingShape, is_plain_value_class
from plywise.compiler.prelude import sparse, stored
from plywise.core.bits import Bits
from plywise.core.keys import stable_key

_KINDS: dict[type, type] = {
    set: sparse.SparseSet,
    frozenset: sparse.SparseFrozenSet,
    dict: sparse.SparseDict,
    defaultdict: sparse.SparseDefaultDict,
    Counter: sparse.SparseCounter,
}
_LARGE_BOARD = 256


def coordinates(key: Any) -> tuple[Any, ...]:
    return items_of(key) if type(key) is tuple or is_plain_value_class(type(key)) else (key,)


def _are_coordinates(keys: list[Any]) -> bool:
    numbers = (number for key in keys for number in coordinates(key))
    return len(set(map(type, keys))) == 1 and all(isinstance(n, Integral) for n in numbers)


def _is_plain_key(key: Any) -> bool:
    """Whether `==` alone says if a set holds it."""
    if type(key) is frozenset:
        return all(map(_is_plain_key, key))
    if type(key) is tuple or is_plain_value_class(type(key)):
        return all(map(_is_plain_key, items_of(key)))
    return key is None or isinstance(key, Integral | str | Enum)


def is_sparse(keys: list[Any], most: int, places: int | None, is_widening: bool) -> bool:
    """Whether to keep only the keys in use, of which there have been at `most` so many at once.

    `places` is how many a dense layout would need. Negative numbers are a sign of an endless board.
    """
    if places is None:
        return all(map(_is_plain_key, keys))
    if not _are_coordinates(keys):
        return False
    if min((number for key in keys for number in coordinates(key)), default=0) < -1:
        return places > 2 * most
    return is_widening and places > max(4 * most, _LARGE_BOARD)


@dataclass(frozen=True)
class SparseShape(RecordShape):
    """Its constants come first."""

    kind: Any

    def keys_of(self, value: Any) -> list[Any]:
        try:
            if type(value) is self.kind.stands_for:
                is_hashed = self.fields[0].decode(bytearray(), 0) is object
                return sorted(value, key=stable_key if is_hashed else coordinates)
        except TypeError:
            pass
        raise Misfit

    def write(self, buffer: Buffer, offset: int, value: Any) -> None:
        self._write_parts(buffer, offset, (self.fields[0].decode(buffer, 0), self.keys_of(value)))

    def decode(self, buffer: Buffer, offset: int) -> Any:
        return self.kind.stands_for(self._decode_parts(buffer, offset)[1])


@dataclass(frozen=True)
class SparseDictShape(SparseShape, MappingShape):
    def write(self, buffer: Buffer, offset: int, value: Any) -> None:
        keys = self.keys_of(value)
        ranks = {key: rank for rank, key in enumerate(keys)}
        order = [ranks[key] for key in value]
        arrivals = assemble(stored.Arrivals, ("order", "changes"), (order, Bits(0)))
        constants = self.fields[0].decode(buffer, 0), getattr(value, "default_factory", None)
        self._write_parts(buffer, offset, (*constants, keys, [value[k] for k in keys], arrivals))

    def decode(self, buffer: Buffer, offset: int) -> Any:
        _, factory, keys, held, arrivals = self._decode_parts(buffer, offset)
        kind, pairs = self.kind.stands_for, {keys[i]: held[i] for i in arrivals.order}
        return kind(factory, pairs) if kind is defaultdict else kind(pairs)


def sparse_shape(
    kind: type, seen: list[Any], keys: SequenceShape, item: Shape | None, factory: object
) -> SparseShape:
    """A dict has an `item`."""
    own: Any = getattr(keys.item, "kind", int)
    base = tuple if issubclass(own, tuple) else int if issubclass(own, Integral) else own
    base = base if _are_coordinates(seen) else object
    if item is None:
        return SparseShape(_KINDS[kind], ("key_class", "named"), (ConstantShape(base), keys))
    order = SequenceShape(list, NumberShape(int, keys.length.code), keys.capacity, False)
    fields = {
        "key_class": ConstantShape(base),
        "default_factory": ConstantShape(factory),
        "named": keys,
        "held": SequenceShape(list, item, keys.capacity, False),
        "arrivals": RecordShape(stored.Arrivals, ("order", "changes"), (order, NUMBERS[Bits])),
    }
    return SparseDictShape(_KINDS[kind], tuple(fields), tuple(fields.values()))
