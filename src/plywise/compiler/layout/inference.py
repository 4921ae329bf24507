"""Choosing a shape from examples of the values that it must hold."""

from __future__ import annotations

import re
import types
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sized
from dataclasses import replace
from enum import Enum
from functools import cached_property
from typing import Any

from plywise.compiler.abi import SHORT_TUPLE
from plywise.compiler.errors import NotCompilable, declaration, with_article
from plywise.compiler.fingerprint import strings_known_to
from plywise.compiler.layout.memory import Array, Slots
from plywise.compiler.layout.shapes import (
    ASCII,
    NUMBERS,
    ArrayShape,
    ChoiceShape,
    ConstantShape,
    EmptyShape,
    NumberShape,
    RecordShape,
    SequenceShape,
    SettingShape,
    Shape,
    SlotsShape,
    TupleShape,
    UnionShape,
    is_array_class,
    is_value_class,
    items_of,
    members_of,
    numpy_code,
)
from plywise.core.bits import Bits
from plywise.core.constructors import settings_of
from plywise.core.values import annotations_of, attributes_of, duplicate
from plywise.reflection.reach import is_library

MAX_SIZE = 64 * 1024
MAX_NESTING = 12
_LARGE_TABLE = 250  # characters
_CONSTANT = (type(None), type, types.FunctionType, types.BuiltinFunctionType, re.Pattern)


def shape_of(
    values: Iterable[Any],
    *,
    at_least: Shape | None = None,
    roomy: bool = False,
    maker: type | None = None,
    copied: bool = True,
) -> Shape:
    """The narrowest shape that holds the values, and all that `at_least` was made to hold.

    `roomy` leaves headroom for values not yet seen. Sizes are rounded up coarsely, so that similar
    examples give the same shape and share compiled code. `maker` is the class whose code makes the
    values: a string that it does not have as a constant is taken to be one of very many.
    The shape keeps its examples, which need not be `copied` if nothing will change them.
    """
    examples = [
        *(at_least.examples if at_least else ()),
        *(map(duplicate, values) if copied else values),
    ]
    shaper = _Shaper(roomy, maker, is_widening=at_least is not None)
    shape = shaper.shape(examples, "", 0)
    if shape.size > MAX_SIZE:
        raise NotCompilable(f"a value of more than {MAX_SIZE // 1024} KB cannot be compiled")
    shape = _with_examples(shape, examples)
    is_long = shaper.has_long_integers or getattr(at_least, "long_integers", False)
    return with_long_integers(shape) if is_long else shape


def with_long_integers(shape: Shape) -> Shape:
    """The same layout, for code whose integers outgrow 64 bits on the way to its results."""
    is_position = isinstance(shape, RecordShape)
    return _with_examples(shape, shape.examples, long_integers=True) if is_position else shape


def _with_examples(shape: Any, examples: list[Any], **changes: object) -> Shape:
    twin: Shape = replace(shape, **changes)
    object.__setattr__(twin, "examples", examples)
    return twin


def table_shape(items: list[Any], kind: type) -> SequenceShape:
    """The exact shape of a constant table, of any size."""
    return SequenceShape(kind, _Shaper(roomy=False).shape(items, "", 0), len(items), True)


def owner_shape(value: Any) -> Shape:
    """The shape of the object whose methods are compiled: full-width numbers and settings."""
    if type(value) in NUMBERS:
        return NUMBERS[type(value)]
    if isinstance(value, Array):
        kind = {"bits": Bits, "float32": float, "float64": float}.get(value.kind, int)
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
        for name, annotation in annotations_of(base).items()
        if "Final" in annotation
    }
    fields = (
        ConstantShape(item) if name in final else owner_shape(item)
        for name, item in attributes.items()
    )
    return RecordShape(type(value), tuple(attributes), tuple(fields))


class _Shaper:
    """Works down the columns of the examples: all their first fields together, and so on."""

    def __init__(self, roomy: bool, maker: type | None = None, is_widening: bool = False) -> None:
        self.roomy = roomy
        self.maker = maker
        self.is_widening = is_widening
        self.has_long_integers = False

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
        if letter := numpy_code(kind):
            return NumberShape(kind, letter)
        if is_array_class(kind):
            from plywise.compiler.layout.arrays import grid_shape

            if grid := grid_shape(values):
                return grid
            raise self._refusal("an array of this dtype, or whose shape changes,", field)
        if kind is str:
            words = {text for text in values if len(text) != 1 or ord(text) >= ASCII}
            if all(len(word) <= 1 or self._is_constant(word) for word in words):
                return ChoiceShape(str, tuple(sorted(words)))
            from plywise.compiler.layout.stand_ins import text_shape  # Most games need not load it.

            return text_shape(self._sequence(tuple, values, field, depth))
        if kind in (set, frozenset, dict, defaultdict, Counter):
            return self._keyed(kind, values, field, depth)
        if issubclass(kind, Enum) and set(values) <= set(members_of(kind)):
            return ChoiceShape(kind)
        if is_value_class(kind) or (kind is tuple and _is_short(values)):
            columns = zip(*map(items_of, values))
            return TupleShape(
                kind, tuple(self.shape(list(c), field, depth, in_list) for c in columns)
            )
        if kind is bytearray:
            return replace(self._sequence(kind, values, field, depth), item=NumberShape(int, "B"))
        limits = {value.maxlen for value in values} if kind is deque else {None}
        if kind in (list, tuple, deque) and limits == {None}:
            return self._sequence(kind, values, field, depth)
        if kind is deque and len(limits) == 1 and (limit := limits.pop()):
            from plywise.compiler.layout.stand_ins import BoundedShape, bounded_deque

            item = self._sequence(kind, values, field, depth).item
            return BoundedShape(bounded_deque(limit), item, limit, always_full=False)
        is_written = all(base is object or base.__flags__ & _HEAP_TYPE for base in kind.__mro__)
        if is_written and not is_library(kind.__module__):
            return self._record(kind, values, field, depth)
        raise self._refusal(with_article(kind.__name__), field)

    def _is_constant(self, word: str) -> bool:
        return self.maker is None or word in self._vocabulary

    @cached_property
    def _vocabulary(self) -> set[str]:
        assert self.maker is not None
        return strings_known_to(self.maker)

    def _keyed(self, kind: type, values: list[Any], field: str, depth: int) -> Shape:
        from plywise.compiler.layout import sparse, stand_ins

        keys = [key for value in values for key in value]
        universe = stand_ins.universe_of(keys, self._is_constant, self.roomy and self.is_widening)
        factory, *others = {getattr(value, "default_factory", None) for value in values}
        if others:
            raise self._refusal("a defaultdict whose factory varies", field)
        item = None
        if issubclass(kind, dict):
            item = self.shape([i for value in values for i in value.values()], field, depth, True)
        places = None if universe is None else len(universe)
        if sparse.is_sparse(keys, max(map(len, values)), places, self.is_widening):
            listed = self._sequence(list, [[], *map(list, values)], field, depth)
            return sparse.sparse_shape(kind, keys, listed, item, factory)
        if universe is None:
            what = f"{with_article(kind.__name__)} whose keys are floats or objects"
            raise self._refusal(what, field)
        if item is None:
            return stand_ins.set_shape(kind, universe)
        return stand_ins.dict_shape(kind, universe, item, factory)

    def _integer(self, low: int, high: int, field: str, in_list: bool) -> Shape:
        reach = max(-low - 1, high)
        if reach >= 1 << 127:
            raise self._refusal("an integer beyond 128 bits", field)
        if reach >= 1 << 63:
            from plywise.compiler.layout.stand_ins import LongShape

            self.has_long_integers = True
            return NumberShape(int, "Q") if low >= 0 and high < 1 << 64 else LongShape()
        if self.roomy:
            # Narrow cells make a board cheap to copy and hash; a lone counter may as well be wide.
            reach = reach * 3 // 2 if in_list else (reach + 256) * 256
        code = next((c for c, bits in (("b", 7), ("h", 15), ("i", 31)) if reach < 1 << bits), "q")
        return NumberShape(int, code)

    def _sequence(self, kind: type, values: list[Any], field: str, depth: int) -> SequenceShape:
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
                column = [each[name] for each in attributes]
                setting = self.maker and name in settings_of(kind) and _setting(column)
                fields.append(setting or self.shape(column, field or name, depth))
            except NotCompilable as refusal:
                refusal.location = declaration(kind, name) or refusal.location
                raise
        return RecordShape(kind, tuple(names), tuple(fields))

    @staticmethod
    def _refusal(what: str, field: str) -> NotCompilable:
        where = f" in the field `{field}`" if field else ""
        return NotCompilable(f"{what}{where} cannot be compiled")


_HEAP_TYPE = 1 << 9  # set for classes written in Python


def _setting(values: list[Any]) -> Shape | None:
    """A constant, if it has only been seen with one value. A small list may just change seldom."""
    first = values[0]
    if type(first) in (int, bool, float, str):
        shape: Shape = ConstantShape(first)
    elif isinstance(first, Sized) and len(repr(first)) > _LARGE_TABLE:
        shape = SettingShape(first)
    else:
        return None
    return shape if all(map(shape.fits, values)) else None


def _is_short(tuples: list[tuple[Any, ...]]) -> bool:
    first = tuples[0]
    if any(len(other) != len(first) for other in tuples):
        return False
    return len(first) <= SHORT_TUPLE or (len(first) <= 16 and len(set(map(type, first))) > 1)
