"""Changing a list, a deque or a bytearray, whether it lies in the arena or in a position."""

from collections import deque

from plywise.compiler.abi import MISFIT
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.data import flat, heap, sequences, stores
from plywise.compiler.frontend.model.types import ListType, ViewType
from plywise.compiler.frontend.model.values import (
    Known,
    Runtime,
    Value,
    a_or_an,
    class_of,
    implementation_class,
    integer,
    type_of,
)
from plywise.compiler.frontend.operations import numbers
from plywise.compiler.ir import Operand
from plywise.compiler.prelude import lists


def changing(code: Flow, value: Value) -> None:
    """Record that the program changes a sequence, which must allow it."""
    held = type_of(value)
    if class_of(value) not in (list, deque, bytearray):
        code.trap(f"{a_or_an(value)} cannot be changed")
    if not isinstance(held, ListType) and not (isinstance(held, ViewType) and held.writable):
        code.refuse("changing a list that is shared between positions")
    code.effects.note_write(held)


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


def put(code: Flow, value: Value, index: Operand, new: Value) -> None:
    """Replace the item at an index that is known to be valid."""
    value, new = _changeable(code, value), _admitted(code, value, new)
    if view := sequences.view_of(value):
        shape, address, _ = view
        stores.assign(code, shape.item, flat.item_address(code, shape, address, index), new)
    else:
        heap.put(code, value, index, new)


def push(code: Flow, value: Value, new: Value) -> None:
    value, new = _changeable(code, value), _admitted(code, value, new)
    if limit := getattr(implementation_class(value), "limit", None):
        code.call_prelude(lists.make_room, value, Known(limit))
    if view := sequences.view_of(value):
        shape, address, _ = view
        if shape.always_full:
            raise stores.Rebound(shape)  # It may well have its old length again by the end.
        count = sequences.count_of(code, value)
        code.guard(code.emit("ult", count, shape.capacity), MISFIT)
        put(code, value, count, new)
        stores.set_length(code, shape, address, code.emit("add", count, 1))
    else:
        heap.push(code, value, new)


def truncate(code: Flow, value: Value, count: Operand) -> None:
    value = _changeable(code, value)
    if view := sequences.view_of(value):
        shape, address, _ = view
        if shape.always_full or flat.by_reference(shape.item):
            raise stores.Rebound(shape)
        dropped = code.emit("sub", sequences.count_of(code, value), count)
        spare = code.emit("mul", dropped, shape.item.size)
        stores.zero(code, flat.item_address(code, shape, address, count), spare)
        stores.set_length(code, shape, address, count)
    else:
        heap.truncate(code, value, count)
