"""One set of operations over every sequence: tuples, lists, tables and a position's rows."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from enum import Enum
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from plywise.compiler import ir
from plywise.compiler.frontend import calls, conversion, flat, heap, numbers, tables
from plywise.compiler.frontend.types import STR, ListType, ViewType, join_all
from plywise.compiler.frontend.values import (
    NOTHING,
    Known,
    Pack,
    Runtime,
    Value,
    a_or_an,
    class_of,
    implementation_class,
    integer,
    is_union,
    type_of,
)
from plywise.compiler.ir import Literal, Operand
from plywise.compiler.layout.shapes import SequenceShape
from plywise.compiler.prelude import lists
from plywise.compiler.prelude.primitives import MISFIT

if TYPE_CHECKING:
    from plywise.compiler.frontend.flow import Flow

OUT_OF_RANGE = "an index was out of range"
_FEW_OBJECTS = 8


def is_sequence(value: Value) -> bool:
    if is_union(value):
        assert isinstance(value, Runtime)
        return all(map(is_sequence, conversion.members_of(value)))
    kind = implementation_class(value)
    is_named = hasattr(kind, "_fields") and issubclass(kind, tuple)
    return is_named or kind in (list, tuple, str, bytes, bytearray) or class_of(value) is deque


def _view(value: Value) -> tuple[SequenceShape, Operand, bool] | None:
    if isinstance(value, Runtime) and isinstance(value.type, ViewType):
        assert isinstance(value.type.shape, SequenceShape)
        return value.type.shape, value.parts[0], value.type.writable
    return None


def fixed_length(value: Value) -> int | None:
    if isinstance(value, Known):
        return len(value.value)
    if isinstance(value, Pack):
        return len(value.items)
    view = _view(value)
    return view[0].capacity if view and view[0].always_full else None


def length(code: Flow, value: Value) -> Value:
    if is_union(value):
        return conversion.dispatch(code, value, lambda option: length(code, option))
    if (count := fixed_length(value)) is not None:
        return Known(count)
    assert isinstance(value, Runtime)
    if value.type == STR:
        return tables.tabulate(code, value, len, "")
    code.effects.note_read(value.type)
    view = _view(value)
    return flat.length(code, *view) if view else integer(heap.length(code, value))


def item(code: Flow, value: Value, index: Operand) -> Value:
    """The item at an index that is known to be valid."""
    if is_union(value):
        return conversion.dispatch(code, value, lambda option: item(code, option, index))
    if fixed_length(value) == 0:
        code.trap(OUT_OF_RANGE)
    if isinstance(value, Known):
        if isinstance(index, Literal) and index.value < len(value.value):
            return Known(value.value[int(index.value)])
        if len(value.value) > _FEW_OBJECTS or all(map(_is_tabular, value.value)):
            return tables.flat_item(code, value.value, index)
        value = Pack(tuple(map(Known, value.value)))
    if isinstance(value, Pack):
        if isinstance(index, Literal) and index.value < len(value.items):
            return value.items[int(index.value)]
        return conversion.pick(code, index, list(value.items), join_all(map(type_of, value.items)))
    if value.type == STR:
        return item(code, tables.tabulate(code, value, list, ""), index)
    code.effects.note_read(value.type)
    if view := _view(value):
        shape, address, writable = view
        return flat.load(code, shape.item, flat.item_address(code, shape, address, index), writable)
    return heap.item(code, value, index)


def _is_tabular(constant: Any) -> bool:
    """A few dicts, sets or objects are better kept as themselves than laid out in a table."""
    return isinstance(constant, int | float | str | Enum | list | tuple | range | Fraction | None)


def checked_index(code: Flow, value: Value, key: Value) -> Operand:
    """Python's index, counted from the end if negative, as a valid one."""
    count, index = conversion.register(code, length(code, value)), numbers.to_int(code, key)
    if isinstance(index, Literal) and isinstance(count, Literal):
        code.require(
            ir.boolean(-count.value <= index.value < count.value), IndexError, OUT_OF_RANGE
        )
        return ir.integer(int(index.value % count.value))

    def from_the_end() -> Value:
        wrapped = code.emit("add", index, count)
        code.require(code.emit("ult", wrapped, count), IndexError, OUT_OF_RANGE)
        return integer(wrapped)

    if isinstance(index, Literal):
        if index.value < 0:
            return conversion.register(code, from_the_end())
        code.require(code.emit("ult", index, count), IndexError, OUT_OF_RANGE)
        return index
    usual = code.usually(code.emit("ult", index, count))
    return conversion.register(code, code.choose(usual, lambda: integer(index), from_the_end))


def each(code: Flow, value: Value, body: Callable[[Operand, Value], object]) -> None:
    """Loop as Python does, reading the length anew each time since the body may change it."""

    def extent() -> list[Operand]:
        if class_of(value) is not deque:
            return []
        count = conversion.register(code, length(code, value))
        is_listed = isinstance(value, Runtime) and isinstance(value.type, ListType)
        return [count, heap.start(code, conversion.register(code, value))] if is_listed else [count]

    before = extent()

    def test(index: Operand) -> Operand:
        for old, new in zip(before, extent()):
            code.guard(code.emit("eq", old, new), "a deque changed during a loop over it")
        return code.emit("slt", index, conversion.register(code, length(code, value)))

    trips = None if is_union(value) else fixed_length(value)
    if trips != 0:
        code.count(ir.integer(0), test, lambda i: body(i, item(code, value, i)), trips=trips)


def unpack(code: Flow, value: Value, count: int) -> tuple[Value, ...]:
    actual = conversion.register(code, length(code, value))
    matches = (
        ir.boolean(actual.value == count)
        if isinstance(actual, Literal)
        else code.emit("eq", actual, count)
    )
    code.guard(matches, f"a sequence did not have {count} items")
    return tuple(item(code, value, ir.integer(index)) for index in range(count))


def changing(code: Flow, value: Value) -> Value:
    """Record that the program changes a sequence, which must allow it."""
    held = type_of(value)
    if class_of(value) not in (list, deque, bytearray):
        code.trap(f"{a_or_an(value)} cannot be changed")
    if not isinstance(held, ListType) and not (isinstance(held, ViewType) and held.writable):
        code.refuse("changing a list that is shared between positions")
    code.effects.note_write(held)
    return NOTHING


def _changeable(code: Flow, value: Value) -> Runtime:
    """For one option of a union, `changing` has left a trap, and this is never reached."""
    held = type_of(value)
    if not isinstance(held, ListType) and not (isinstance(held, ViewType) and held.writable):
        code.trap("a constant was changed")
    assert isinstance(value, Runtime)
    return value


def _admitted(code: Flow, sequence: Value, new: Value) -> Value:
    if class_of(sequence) is not bytearray:
        return new
    number = numbers.to_int(code, new, "a byte")
    code.require(code.emit("ult", number, 256), ValueError, "a byte was out of range")
    return integer(number)


def put(code: Flow, value: Value, index: Operand, new: Value) -> Value:
    """Replace the item at an index that is known to be valid."""
    value, new = _changeable(code, value), _admitted(code, value, new)
    if view := _view(value):
        shape, address, _ = view
        flat.assign(code, shape.item, flat.item_address(code, shape, address, index), new)
    else:
        heap.put(code, value, index, new)
    return NOTHING


def push(code: Flow, value: Value, new: Value) -> Value:
    value, new = _changeable(code, value), _admitted(code, value, new)
    if limit := getattr(implementation_class(value), "limit", None):
        calls.call_prelude(code, lists.make_room, value, Known(limit))
    if view := _view(value):
        shape, address, _ = view
        if shape.always_full:
            raise flat.Rebound(shape)  # It may well have its old length again by the end.
        count = conversion.register(code, length(code, value))
        code.guard(code.emit("ult", count, shape.capacity), MISFIT)
        put(code, value, count, new)
        flat.set_length(code, shape, address, code.emit("add", count, 1))
    else:
        heap.push(code, value, new)
    return NOTHING


def truncate(code: Flow, value: Value, count: Operand) -> Value:
    value = _changeable(code, value)
    if view := _view(value):
        shape, address, _ = view
        if shape.always_full or flat.by_reference(shape.item):
            raise flat.Rebound(shape)
        dropped = code.emit("sub", conversion.register(code, length(code, value)), count)
        spare = code.emit("mul", dropped, shape.item.size)
        flat.zero(code, flat.item_address(code, shape, address, count), spare)
        flat.set_length(code, shape, address, count)
    else:
        heap.truncate(code, value, count)
    return NOTHING
