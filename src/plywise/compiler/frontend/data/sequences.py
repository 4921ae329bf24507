"""One set of operations over every sequence: tuples, lists, tables and a position's rows."""

from collections import deque
from collections.abc import Callable
from enum import Enum
from fractions import Fraction
from typing import Any

from plywise.compiler import ir
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.data import conversion, flat, heap, tables
from plywise.compiler.frontend.model.types import STR, ListType, ViewType, join_all
from plywise.compiler.frontend.model.values import (
    Known,
    Pack,
    Runtime,
    Value,
    class_of,
    implementation_class,
    integer,
    is_union,
    type_of,
)
from plywise.compiler.ir import Literal, Operand
from plywise.compiler.layout.shapes import SequenceShape

OUT_OF_RANGE = "an index was out of range"
_FEW_OBJECTS = 8


def is_sequence(value: Value) -> bool:
    if is_union(value):
        return all(map(is_sequence, conversion.members_of(value)))
    kind = implementation_class(value)
    is_named = hasattr(kind, "_fields") and issubclass(kind, tuple)
    return is_named or kind in (list, tuple, str, bytes, bytearray) or class_of(value) is deque


def view_of(value: Value) -> tuple[SequenceShape, Operand, bool] | None:
    """For a sequence in flat memory: its shape, its address, and whether it may be changed."""
    if isinstance(value, Runtime) and isinstance(value.type, ViewType):
        assert isinstance(value.type.shape, SequenceShape)
        return value.type.shape, value.parts[0], value.type.writable
    return None


def fixed_length(value: Value) -> int | None:
    """The length of a sequence, if it is known at compile time. None for any other value."""
    return _fixed_length(value) if is_sequence(value) else None


def _fixed_length(value: Value) -> int | None:
    if isinstance(value, Known):
        return len(value.value)
    if isinstance(value, Pack):
        return len(value.items)
    view = view_of(value)
    return view[0].capacity if view and view[0].always_full else None


def length(code: Flow, value: Value) -> Value:
    if is_union(value):
        return conversion.dispatch(code, value, lambda option: length(code, option))
    if (count := _fixed_length(value)) is not None:
        return Known(count)
    assert isinstance(value, Runtime)
    if value.type == STR:
        return tables.tabulate(code, value, len, "")
    code.effects.note_read(value.type)
    view = view_of(value)
    return flat.length(code, *view) if view else integer(heap.length(code, value))


def count_of(code: Flow, value: Value) -> Operand:
    return conversion.register(code, length(code, value))


def item(code: Flow, value: Value, index: Operand) -> Value:
    """The item at an index that is known to be valid."""
    if is_union(value):
        return conversion.dispatch(code, value, lambda option: item(code, option, index))
    if _fixed_length(value) == 0:
        code.trap(OUT_OF_RANGE)
    if isinstance(value, Known):
        if isinstance(index, Literal) and index.value < len(value.value):
            return Known(value.value[int(index.value)])
        if len(value.value) > _FEW_OBJECTS or all(map(_is_tabular, value.value)):
            return flat.table_item(code, value.value, index)
        value = Pack(tuple(map(Known, value.value)))
    if isinstance(value, Pack):
        if isinstance(index, Literal) and index.value < len(value.items):
            return value.items[int(index.value)]
        return conversion.pick(code, index, list(value.items), join_all(map(type_of, value.items)))
    if value.type == STR:
        return item(code, tables.tabulate(code, value, list, ""), index)
    code.effects.note_read(value.type)
    if view := view_of(value):
        shape, address, writable = view
        return flat.load(code, shape.item, flat.item_address(code, shape, address, index), writable)
    return heap.item(code, value, index)


def _is_tabular(constant: Any) -> bool:
    """A few dicts, sets or objects are better kept as themselves than laid out in a table."""
    return isinstance(constant, int | float | str | Enum | list | tuple | range | Fraction | None)


def each(code: Flow, value: Value, body: Callable[[Operand, Value], object]) -> None:
    """Loop as Python does, reading the length anew each time since the body may change it."""

    def extent() -> list[Operand]:
        if class_of(value) is not deque:
            return []
        count = count_of(code, value)
        is_listed = isinstance(value, Runtime) and isinstance(value.type, ListType)
        return [count, heap.start(code, conversion.register(code, value))] if is_listed else [count]

    before = extent()

    def test(index: Operand) -> Operand:
        for old, new in zip(before, extent()):
            code.guard(code.emit("eq", old, new), "a deque changed during a loop over it")
        return code.emit("slt", index, count_of(code, value))

    trips = _fixed_length(value)
    if trips != 0:
        code.count(ir.integer(0), test, lambda i: body(i, item(code, value, i)), trips=trips)


def unpack(code: Flow, value: Value, count: int) -> tuple[Value, ...]:
    actual = count_of(code, value)
    if isinstance(actual, Literal):
        matches: Operand = ir.boolean(actual.value == count)
    else:
        matches = code.emit("eq", actual, count)
    code.guard(matches, f"a sequence did not have {count} items")
    return tuple(item(code, value, ir.integer(index)) for index in range(count))
