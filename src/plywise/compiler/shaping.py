"""Choosing a shape from examples of the values that it must hold."""

from __future__ import annotations

import types
from collections import deque
from collections.abc import Iterable
from enum import Enum
from typing import Any

from plywise.compiler.errors import NotCompilable, with_article
from plywise.compiler.memory import Array, Slots
from plywise.compiler.shapes import (
    ASCII,
    NUMBERS,
    ArrayShape,
    ChoiceShape,
    ConstantShape,
    EmptyShape,
    NumberShape,
    RecordShape,
    SequenceShape,
    Shape,
    SlotsShape,
    TupleShape,
    UnionShape,
    is_value_class,
    items_of,
    members_of,
)
from plywise.core.bits import Bits
from plywise.core.values import attributes_of, duplicate

MAX_SIZE = 64 * 1024
MAX_NESTING = 12
SHORT_TUPLE = 4
"""Longer tuples of like items lie in memory as lists do, instead of travelling in registers."""

_CONSTANT = (type(None), type, types.FunctionType, types.BuiltinFunctionType)


def shape_of(values: Iterable[Any], *, at_least: Shape | None = None, roomy: bool = False) -> Shape:
    """The narrowest shape that holds the values, and all that `at_least` was made to hold.

    `roomy` leaves headroom for values not yet seen. Sizes are rounded up coarsely, so that similar
    examples give the same shape and share compiled code.
    """
    examples = [*(at_least.examples if at_least else ()), *map(duplicate, values)]
    shape = _Shaper(roomy).shape(examples, "", 0)
    if shape.size > MAX_SIZE:
        raise NotCompilable(f"a value of more than {MAX_SIZE // 1024} KB cannot be compiled")
    shape = type(shape)(**{name: getattr(shape, name) for name in shape.__match_args__})  # type: ignore[attr-defined]
    object.__setattr__(shape, "examples", examples)
    return shape


def table_shape(items: list[Any], kind: type) -> SequenceShape:
    """The exact shape of a constant table, of any size."""
    return SequenceShape(kind, _Shaper(roomy=False).shape(items, "", 0), len(items), True)


def owner_shape(value: Any) -> Shape:
    """The shape of the object whose methods are compiled: full-width numbers and settings."""
    if type(value) in NUMBERS:
        return NUMBERS[type(value)]
    if isinstance(value, Array):
        kind = {"bits": Bits, "float64": float}.get(value.kind, int)
        return ArrayShape(NumberShape(kind, value.items.format), value.shared)
    if isinstance(value, Slots):
        if value.shape is None:
            raise NotCompilable("Slots without a shape cannot be compiled")
        return SlotsShape(value.shape)
    attributes = attributes_of(value)
    if callable(value) or isinstance(value, Enum | types.ModuleType) or not attributes:
        return ConstantShape(value)
    final = {
        name
        for base in type(value).__mro__
        for name, annotation in getattr(base, "__annotations__", {}).items()
        if "Final" in str(annotation)
    }
    fields = (
        ConstantShape(item) if name in final else owner_shape(item)
        for name, item in attributes.items()
    )
    return RecordShape(type(value), tuple(attributes), tuple(fields))


class _Shaper:
    """Works down the columns of the examples: all their first fields together, and so on."""

    def __init__(self, roomy: bool) -> None:
        self.roomy = roomy

    def shape(self, values: list[Any], field: str, depth: int, in_list: bool = False) -> Shape:
        if depth > MAX_NESTING:
            raise self._refusal("data nested so deeply", field)
        options: list[Shape] = []
        for kind in sorted(set(map(type, values)), key=lambda kind: kind.__qualname__):
            alike = [value for value in values if type(value) is kind]
            if issubclass(kind, _CONSTANT):
                options += map(ConstantShape, dict.fromkeys(alike))
            else:
                options.append(self._one_kind(kind, alike, field, depth + 1, in_list))
        if len(options) > 255:
            raise self._refusal("so many kinds of value", field)
        if len(options) > 1:
            return UnionShape(tuple(options))
        return options[0] if options else EmptyShape()

    def _one_kind(
        self, kind: type, values: list[Any], field: str, depth: int, in_list: bool
    ) -> Shape:
        if kind is int:
            return self._integer(min(values), max(values), field, in_list)
        if kind in NUMBERS:
            return NUMBERS[kind]
        if kind is str:
            words = {text for text in values if len(text) != 1 or ord(text) >= ASCII}
            return ChoiceShape(str, tuple(sorted(words)))
        if issubclass(kind, Enum) and set(values) <= set(members_of(kind)):
            return ChoiceShape(kind)
        if is_value_class(kind) or (kind is tuple and _is_short(values)):
            columns = zip(*map(items_of, values))
            return TupleShape(
                kind, tuple(self.shape(list(c), field, depth, in_list) for c in columns)
            )
        if kind in (list, tuple) or (kind is deque and not any(v.maxlen for v in values)):
            return self._sequence(kind, values, field, depth)
        if all(base is object or base.__flags__ & _HEAP_TYPE for base in kind.__mro__):
            return self._record(kind, values, field, depth)
        raise self._refusal(with_article(kind.__name__), field)

    def _integer(self, low: int, high: int, field: str, in_list: bool) -> Shape:
        reach = max(-low - 1, high)
        if low >= 0 and 1 << 63 <= high < 1 << 64:
            return NumberShape(int, "Q")
        if reach >= 1 << 63:
            raise self._refusal("an integer beyond 64 bits (plywise.Bits wraps instead)", field)
        if self.roomy:
            # Narrow cells make a board cheap to copy and hash; a lone counter may as well be wide.
            reach = reach * 3 // 2 if in_list else (reach + 256) * 256
        code = next((c for c, bits in (("b", 7), ("h", 15), ("i", 31)) if reach < 1 << bits), "q")
        return NumberShape(int, code)

    def _sequence(self, kind: type, values: list[Any], field: str, depth: int) -> Shape:
        lengths = set(map(len, values))
        capacity = max(lengths)
        always_full = len(lengths) == 1
        if self.roomy and not always_full:
            capacity = max(8, 1 << (capacity * 3 // 2).bit_length())
        items = [item for value in values for item in value]
        return SequenceShape(kind, self.shape(items, field, depth, True), capacity, always_full)

    def _record(self, kind: type, values: list[Any], field: str, depth: int) -> Shape:
        attributes = [attributes_of(value) for value in values]
        names = sorted(attributes[0])
        if not names or any(other.keys() != attributes[0].keys() for other in attributes):
            raise self._refusal(
                f"{with_article(kind.__name__)} without a fixed set of attributes", field
            )
        fields = []
        for name in names:
            try:
                fields.append(self.shape([each[name] for each in attributes], field or name, depth))
            except NotCompilable as refusal:
                from plywise.compiler.frontend.source import declaration

                refusal.location = declaration(kind, name) or refusal.location
                raise
        return RecordShape(kind, tuple(names), tuple(fields))

    @staticmethod
    def _refusal(what: str, field: str) -> NotCompilable:
        where = f" in the field `{field}`" if field else ""
        return NotCompilable(f"{what}{where} cannot be compiled")


_HEAP_TYPE = 1 << 9  # set for classes written in Python


def _is_short(tuples: list[tuple[Any, ...]]) -> bool:
    first = tuples[0]
    if any(len(other) != len(first) for other in tuples):
        return False
    return len(first) <= SHORT_TUPLE or (len(first) <= 16 and len(set(map(type, first))) > 1)
