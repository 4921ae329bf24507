"""How values lie in flat memory, and how Python reads and writes them there.

Unused bytes are always zero, so equal values have equal bytes and can be hashed as such.
"""

from __future__ import annotations

import dataclasses
import struct
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, Flag
from functools import cache, cached_property
from typing import Any

from plywise.compiler.fingerprint import Description
from plywise.core.bits import Bits
from plywise.core.values import attributes_of, duplicate, freeze

ASCII = 128
Buffer = bytearray | memoryview


class Misfit(ValueError):
    """A value that a shape cannot hold."""


class Shape(Description):
    """The layout of one kind of value."""

    examples: list[Any]
    """What `shape_of` derived this shape from, so that it can widen it."""

    @cached_property
    def size(self) -> int:
        return 0

    @cached_property
    def alignment(self) -> int:
        return max(part.alignment for part in self.parts) if self.parts else self.size or 1

    @property
    def parts(self) -> tuple[Shape, ...]:
        """The shapes laid out directly inside this one."""
        return ()

    def contains(self, other: Shape) -> bool:
        return self == other or any(part.contains(other) for part in self.parts)

    def write(self, buffer: Buffer, offset: int, value: Any) -> None:
        """Write into zeroed bytes, or raise `Misfit`."""
        raise Misfit

    def decode(self, buffer: Buffer, offset: int) -> Any:
        raise NotImplementedError

    def encode(self, value: Any) -> bytearray:
        buffer = bytearray(self.size)
        self.write(buffer, 0, value)
        return buffer

    def fits(self, value: Any) -> bool:
        try:
            self.encode(value)
        except Misfit:
            return False
        return True


@dataclass(frozen=True)
class EmptyShape(Shape):
    """The items of a list that has never had any."""


@dataclass(frozen=True, eq=False)
class ConstantShape(Shape):
    """One value known at compile time, which takes no room: None, a function, a setting."""

    value: Any

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ConstantShape) and same_constant(self.value, other.value)

    def __hash__(self) -> int:
        return hash(type(self.value))

    def write(self, buffer: Buffer, offset: int, value: Any) -> None:
        if not same_constant(value, self.value):
            raise Misfit

    def decode(self, buffer: Buffer, offset: int) -> Any:
        return self.value


@dataclass(frozen=True, eq=False)
class SettingShape(ConstantShape):
    """A table that every position has a copy of, and that play leaves as it is."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SettingShape) and self.holds(other.value)

    def __hash__(self) -> int:
        return hash(type(self.value))

    def holds(self, value: Any) -> bool:
        if value is self.value:
            return True
        return type(value) is type(self.value) and freeze(value, True) == self._frozen

    @cached_property
    def _frozen(self) -> object:
        return freeze(self.value, ordered=True)

    def write(self, buffer: Buffer, offset: int, value: Any) -> None:
        if not self.holds(value):
            raise Misfit

    def decode(self, buffer: Buffer, offset: int) -> Any:
        return duplicate(self.value)


@dataclass(frozen=True)
class NumberShape(Shape):
    """An int, bool, float or `Bits`. `code` is its format in the `struct` module."""

    kind: type
    code: str

    @cached_property
    def size(self) -> int:
        return struct.calcsize(self.code)

    def write(self, buffer: Buffer, offset: int, value: Any) -> None:
        self.write_many(buffer, offset, (value,))

    def write_many(self, buffer: Buffer, offset: int, values: Any) -> None:
        if not {self.kind}.issuperset(map(type, values)):
            raise Misfit
        try:
            struct.pack_into(f"={len(values)}{self.code}", buffer, offset, *values)
        except struct.error:
            raise Misfit from None

    def decode(self, buffer: Buffer, offset: int) -> Any:
        return self.kind(struct.unpack_from(self.code, buffer, offset)[0])


@dataclass(frozen=True)
class ChoiceShape(Shape):
    """One of a few values, stored as its index: an enum's member, or a string.

    For strings, the choices are the ASCII characters and then `words`.
    """

    kind: type
    words: tuple[str, ...] = ()

    @cached_property
    def choices(self) -> tuple[Any, ...]:
        if issubclass(self.kind, Enum):
            return members_of(self.kind)
        return (*map(chr, range(ASCII)), *self.words)

    @cached_property
    def code(self) -> str:
        return "B" if len(self.choices) <= 256 else "I"

    @cached_property
    def size(self) -> int:
        return struct.calcsize(self.code)

    @cached_property
    def _indices(self) -> dict[Any, int]:
        return {choice: index for index, choice in enumerate(self.choices)}

    def write(self, buffer: Buffer, offset: int, value: Any) -> None:
        if type(value) is not self.kind or value not in self._indices:
            raise Misfit
        struct.pack_into(self.code, buffer, offset, self._indices[value])

    def decode(self, buffer: Buffer, offset: int) -> Any:
        return self.choices[struct.unpack_from(self.code, buffer, offset)[0]]


class _Struct(Shape):
    """Parts side by side, the widest first so that none needs padding."""

    @cached_property
    def offsets(self) -> tuple[int, ...]:
        offsets, end = [0] * len(self.parts), 0
        for index, part in sorted(enumerate(self.parts), key=lambda pair: -pair[1].alignment):
            offsets[index] = end
            end += part.size
        return tuple(offsets)

    @cached_property
    def size(self) -> int:
        total = sum(part.size for part in self.parts)
        return total and _round_up(total, self.alignment)

    def _write_parts(self, buffer: Buffer, offset: int, values: Iterable[Any]) -> None:
        for part, start, value in zip(self.parts, self.offsets, values):
            part.write(buffer, offset + start, value)

    def _decode_parts(self, buffer: Buffer, offset: int) -> list[Any]:
        return [part.decode(buffer, offset + at) for part, at in zip(self.parts, self.offsets)]


@dataclass(frozen=True)
class TupleShape(_Struct):
    """A short tuple, a named tuple or a frozen dataclass."""

    kind: type
    items: tuple[Shape, ...]

    @property
    def parts(self) -> tuple[Shape, ...]:
        return self.items

    def write(self, buffer: Buffer, offset: int, value: Any) -> None:
        if type(value) is not self.kind or len(items_of(value)) != len(self.items):
            raise Misfit
        self._write_parts(buffer, offset, items_of(value))

    def decode(self, buffer: Buffer, offset: int) -> Any:
        items = self._decode_parts(buffer, offset)
        if issubclass(self.kind, tuple):
            return tuple.__new__(self.kind, items)
        return assemble(self.kind, field_names(self.kind), items)


@dataclass(frozen=True)
class RecordShape(_Struct):
    """An object with attributes, such as a position."""

    kind: type
    names: tuple[str, ...]
    fields: tuple[Shape, ...]
    long_integers: bool = False
    """Whether the code that works on it shifts integers beyond 64 bits."""

    @property
    def parts(self) -> tuple[Shape, ...]:
        return self.fields

    @cached_property
    def alignment(self) -> int:
        return 8  # so that it is hashed in whole words

    def write(self, buffer: Buffer, offset: int, value: Any) -> None:
        attributes = attributes_of(value)
        if type(value) is not self.kind or attributes.keys() != set(self.names):
            raise Misfit
        self._write_parts(buffer, offset, map(attributes.get, self.names))

    def decode(self, buffer: Buffer, offset: int) -> Any:
        return assemble(self.kind, self.names, self._decode_parts(buffer, offset))


@dataclass(frozen=True)
class UnionShape(_Struct):
    """One of several shapes. The options do not overlap, and a byte says which is in use."""

    options: tuple[Shape, ...]

    @property
    def parts(self) -> tuple[Shape, ...]:
        return (*self.options, NumberShape(int, "B"))

    def write(self, buffer: Buffer, offset: int, value: Any) -> None:
        for index, option in enumerate(self.options):
            try:
                encoded = option.encode(value)
            except Misfit:
                continue
            start = offset + self.offsets[index]
            buffer[start : start + option.size] = encoded
            buffer[offset + self.offsets[-1]] = index
            return
        raise Misfit

    def decode(self, buffer: Buffer, offset: int) -> Any:
        index = buffer[offset + self.offsets[-1]]
        return self.options[index].decode(buffer, offset + self.offsets[index])


@dataclass(frozen=True)
class SequenceShape(Shape):
    """A list, deque or long tuple. Unless it is always full, its length follows the items."""

    kind: type
    item: Shape
    capacity: int
    always_full: bool

    @property
    def parts(self) -> tuple[Shape, ...]:
        return (self.item,) if self.always_full else (self.item, self.length)

    @cached_property
    def length(self) -> NumberShape:
        return NumberShape(int, "B" if self.capacity < 256 else "I")

    @cached_property
    def length_offset(self) -> int:
        return _round_up(self.capacity * self.item.size, self.length.size)

    @cached_property
    def size(self) -> int:
        if self.always_full:
            return self.capacity * self.item.size
        return _round_up(self.length_offset + self.length.size, self.alignment)

    def write(self, buffer: Buffer, offset: int, value: Any) -> None:
        kind: Any = self.kind
        if type(value) is not kind or getattr(value, "maxlen", None) is not None:
            raise Misfit
        if len(value) > self.capacity or (self.always_full and len(value) < self.capacity):
            raise Misfit
        if isinstance(self.item, NumberShape):
            self.item.write_many(buffer, offset, value)
        else:
            for index, item in enumerate(value):
                self.item.write(buffer, offset + index * self.item.size, item)
        if not self.always_full:
            self.length.write(buffer, offset + self.length_offset, len(value))

    def decode(self, buffer: Buffer, offset: int) -> Any:
        count = self.capacity
        if not self.always_full:
            count = self.length.decode(buffer, offset + self.length_offset)
        return self.kind(
            self.item.decode(buffer, offset + i * self.item.size) for i in range(count)
        )


class _Borrowed(Shape):
    """Memory that lies elsewhere: its address, then its length."""

    @cached_property
    def size(self) -> int:
        return 16

    @cached_property
    def alignment(self) -> int:
        return 8


@dataclass(frozen=True)
class ArrayShape(_Borrowed):
    item: NumberShape
    shared: bool


@dataclass(frozen=True)
class SlotsShape(_Borrowed):
    item: Shape


NUMBERS: dict[type, NumberShape] = {
    kind: NumberShape(kind, code)
    for kind, code in {int: "q", bool: "?", float: "d", Bits: "Q"}.items()
}


_NUMPY_CODES = {"bool": "?", "float64": "d", "float32": "f", "int64": "q", "longlong": "q"}
_NUMPY_CODES |= {"uint64": "Q", "ulonglong": "Q"}
_NUMPY_CODES |= {
    "int8": "b",
    "int16": "h",
    "int32": "i",
    "uint8": "B",
    "uint16": "H",
    "uint32": "I",
}


def numpy_code(kind: Any) -> str | None:
    """The `struct` format of a NumPy scalar that compiles. NumPy 1 had other rules for types."""
    if getattr(kind, "__module__", None) != "numpy" or sys.modules["numpy"].__version__ < "2":
        return None
    return _NUMPY_CODES.get(getattr(kind, "__name__", ""))


def is_array_class(kind: Any) -> bool:
    return "numpy" in sys.modules and kind is sys.modules["numpy"].ndarray


@cache
def members_of(kind: type[Enum]) -> tuple[Enum, ...]:
    """Every value of an enum, with each combination of a `Flag`; none if there are too many."""
    if not issubclass(kind, Flag):
        return tuple(kind)
    masks = {0}
    for member in kind.__members__.values():
        if not 0 <= member.value < 256:
            return ()
        masks |= {mask | member.value for mask in masks}
    return tuple(map(kind, sorted(masks)))


def is_value_class(kind: type) -> bool:
    """Whether instances are immutable bundles of named fields, with no identity to keep."""
    if issubclass(kind, tuple):
        return hasattr(kind, "_fields")
    options = vars(kind).get("__dataclass_params__")
    return options is not None and options.frozen and options.eq


def field_names(kind: Any) -> tuple[str, ...]:
    if issubclass(kind, tuple):
        return getattr(kind, "_fields", ())
    return tuple(field.name for field in dataclasses.fields(kind))


def items_of(value: Any) -> tuple[Any, ...]:
    """The items of a tuple, or the fields of an instance of a value class."""
    if isinstance(value, tuple):
        return value
    return tuple(getattr(value, name) for name in field_names(type(value)))


def same_constant(one: Any, other: Any) -> bool:
    """Whether no program could tell two constants apart, as it can 1 and True, or two lists."""
    if one is other:
        return True
    if type(one) is not type(other):
        return False
    if isinstance(one, tuple):
        return len(one) == len(other) and all(map(same_constant, one, other))
    if isinstance(one, float):
        return one.hex() == float.hex(other)
    by_value = isinstance(one, int | str | range) or hasattr(type(one), "compares_by_value")
    by_value |= numpy_code(type(one)) is not None
    return by_value and bool(one == other)


def assemble(kind: type, names: Iterable[str], values: Iterable[Any]) -> Any:
    instance: Any = object.__new__(kind)
    for name, value in zip(names, values):
        object.__setattr__(instance, name, value)
    return instance


def _round_up(size: int, multiple: int) -> int:
    return size + -size % multiple
