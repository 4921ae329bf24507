"""Python's operators, on whatever kinds of value they meet."""

from __future__ import annotations

import operator
from collections import deque
from enum import Enum, Flag
from types import UnionType
from typing import TYPE_CHECKING, Any

from plywise.compiler import ir
from plywise.compiler.frontend import (
    attributes,
    buffers,
    calls,
    conversion,
    iteration,
    numbers,
    sequences,
    strings,
    tables,
)
from plywise.compiler.frontend.types import BOOL, STR
from plywise.compiler.frontend.values import (
    NOTHING,
    Known,
    Pack,
    Value,
    a_or_an,
    boolean,
    class_of,
    implementation_class,
    integer,
    is_union,
    make_tuple,
    type_of,
    unfold,
)
from plywise.compiler.ir import Operand
from plywise.compiler.layout.shapes import members_of
from plywise.compiler.prelude import lists, text

if TYPE_CHECKING:
    from plywise.compiler.frontend.flow import Flow

_IMMUTABLE = (int, float, str, bytes, tuple, range, frozenset, Enum, type(None))
_TABLES = (dict, list, tuple, str, bytes, range)
_LONGEST_PACK = 16


def is_plain_constant(value: Value) -> bool:
    """Whether operators on it are pure, and give nothing that could be changed."""
    return isinstance(value, Known) and isinstance(value.value, _IMMUTABLE)


def is_flag(value: Value) -> bool:
    return issubclass(class_of(value), Flag)


def truth(code: Flow, value: Value) -> Operand:
    if is_union(value):
        merged = conversion.dispatch(code, value, lambda option: boolean(truth(code, option)))
        return conversion.register(code, merged)
    if type_of(value) == BOOL:
        return conversion.register(code, value)
    if method := attributes.special(value, "__bool__") or attributes.special(value, "__len__"):
        return truth(code, calls.call(code, method, [value]))
    if isinstance(value, Known):
        return ir.boolean(tables.fold(code, bool, value).value)
    if numbers.is_number(value):
        return numbers.compare(
            code, "ne", numbers.plain(code, value), Known(0.0 if numbers.is_float(value) else 0)
        )
    if tables.is_finite(value):
        if class_of(value) is not str and all(members_of(class_of(value))):
            return ir.boolean(True)
        return truth(code, tables.tabulate(code, value, bool, ""))
    if sequences.is_sequence(value):
        return truth(code, sequences.length(code, value))
    return (
        code.emit("ne", buffers.length(code, value), 0)
        if buffers.is_buffer(value)
        else ir.boolean(True)
    )


def unary(code: Flow, operation: str, value: Value) -> Value:
    """`operation` is neg, pos, invert or abs."""
    if is_union(value):
        return conversion.dispatch(code, value, lambda option: unary(code, operation, option))
    if method := attributes.special(value, f"__{operation}__"):
        return calls.call(code, method, [value])
    if is_plain_constant(value):
        return tables.fold(code, getattr(operator, operation), value)
    if operation == "invert" and is_flag(value):
        return tables.tabulate(code, value, operator.invert, "~ failed on flags")
    if not numbers.is_number(value):
        code.refuse(f"the operator {operation} on {a_or_an(value)}", value)
    return numbers.unary(code, operation, value)


def binary(code: Flow, operation: str, left: Value, right: Value, in_place: bool = False) -> Value:
    """`operation` is named as in the `operator` module, less any underscore."""
    if is_union(left) or is_union(right):
        return conversion.dispatch_pair(
            code, left, right, lambda a, b: binary(code, operation, a, b, in_place)
        )
    if is_plain_constant(left) and is_plain_constant(right):
        return tables.fold(code, getattr(operator, f"__{operation}__"), left, right)
    if operation == "or" and all(
        isinstance(v, Known) and isinstance(v.value, type | UnionType) for v in (left, right)
    ):
        return tables.fold(code, operator.or_, left, right)
    if in_place and isinstance(left, Known) and isinstance(left.value, set | dict):
        code.refuse(f"changing {a_or_an(left)} that is shared between positions")
    left, right = tables.as_object(code, left), tables.as_object(code, right)
    if method := (in_place and attributes.special(left, f"__i{operation}__")) or attributes.special(
        left, f"__{operation}__"
    ):
        return overloaded(code, method, left, right, f"__r{operation}__")
    if method := attributes.special(right, f"__r{operation}__"):
        return overloaded(code, method, right, left)
    if operation in ("and", "or", "xor") and (is_flag(left) or is_flag(right)):
        return tables.tabulate_flags(code, getattr(operator, f"__{operation}__"), left, right)
    if numbers.is_number(left) and numbers.is_number(right):
        return numbers.binary(code, operation, left, right)
    if str in (class_of(left), class_of(right)) and not (in_place and class_of(left) is list):
        return strings.binary(code, operation, left, right)
    if {class_of(left), class_of(right)} & {bytes, bytearray}:
        code.refuse(f"the operator {operation} on bytes")
    if operation == "add" and sequences.is_sequence(left):
        return _concatenate(code, left, right, in_place)
    if operation == "mul" and numbers.is_number(left) and sequences.is_sequence(right):
        return binary(code, operation, right, left)
    if operation == "mul" and sequences.is_sequence(left) and numbers.is_number(right):
        if in_place and class_of(left) is list:
            calls.call_prelude(code, lists.repeat_in_place, left, right)
            return left
        pack = unfold(iteration.share(code, left))
        if (
            isinstance(pack, Pack)
            and isinstance(right, Known)
            and len(pack.items) * right.value <= _LONGEST_PACK
        ):
            return Pack(pack.items * right.value)
        return calls.call_prelude(code, lists.repeat, left, right)
    code.refuse(f"the operator {operation} on {a_or_an(left)} and {a_or_an(right)}", left, right)


def overloaded(code: Flow, method: Known, own: Value, other: Value, reflection: str = "") -> Value:
    """Call an operator's method. Where Python would go on to ask the other operand, it does."""
    one, another = class_of(own), class_of(other)
    asks_other = reflection and attributes.special(other, reflection)
    is_builtin = hasattr(implementation_class(own), "stands_for")
    if asks_other and one is not another and issubclass(another, one) and not is_builtin:
        code.refuse("an operator between a class and its subclass")

    def settle(result: Value) -> Value:
        if not isinstance(result, Known) or result.value is not NotImplemented:
            return result
        if method.value.__name__ != "__eq__" or asks_other or one is another:
            code.trap("an operator returned NotImplemented")
        return Known(False)

    return conversion.dispatch(code, calls.call(code, method, [own, other]), settle)


def _concatenate(code: Flow, left: Value, right: Value, in_place: bool) -> Value:
    if in_place and class_of(left) in (list, deque):
        calls.call(code, attributes.get(code, left, "extend"), [right])
        return left
    if class_of(left) is deque:
        code.refuse("adding deques")
    if sequence_kind(left) is not sequence_kind(right):
        code.trap(f"{a_or_an(left)} was added to {a_or_an(right)}")
    one, other = unfold(left), unfold(right)
    if isinstance(one, Pack) and isinstance(other, Pack):
        return Pack(one.items + other.items)
    return calls.call_prelude(code, lists.concatenate, left, right)


def sequence_kind(value: Value) -> Any:
    """A named tuple compares and adds as a plain one, and a bytearray compares as bytes."""
    kind = class_of(value)
    return tuple if issubclass(kind, tuple) else bytes if kind is bytearray else kind


def get_item(code: Flow, container: Value, key: Value) -> Value:
    if is_union(container):
        return conversion.dispatch(code, container, lambda option: get_item(code, option, key))
    if buffers.is_buffer(container):
        return buffers.get(code, container, key)
    if is_union(key) and slice in map(class_of, conversion.members_of(key)):  # type: ignore[arg-type]
        return conversion.dispatch(code, key, lambda option: get_item(code, container, option))
    if class_of(key) is slice:
        bounds = [attributes.get(code, key, name) for name in ("start", "stop", "step")]
        return get_slice(code, container, bounds)
    is_table = isinstance(container, Known) and type(container.value) in _TABLES
    if is_table and is_plain_constant(key):
        return tables.fold(code, operator.getitem, container, key)
    if (
        isinstance(container, Known)
        and isinstance(container.value, type)
        and issubclass(container.value, Enum)
    ):
        return get_item(code, Known(container.value._member_map_), key)
    container = tables.as_object(code, container)
    if method := attributes.special(container, "__getitem__"):
        return calls.call(code, method, [container, key])
    if not sequences.is_sequence(container):
        code.refuse(f"indexing {a_or_an(container)}", container)
    return sequences.item(code, container, sequences.checked_index(code, container, key))


def get_slice(code: Flow, container: Value, bounds: list[Value]) -> Value:
    if is_union(container):
        return conversion.dispatch(code, container, lambda option: get_slice(code, option, bounds))
    if all(map(is_plain_constant, bounds)):
        cut = slice(*(bound.value for bound in bounds))  # type: ignore[union-attr]
        if is_plain_constant(container):
            return tables.fold(code, operator.getitem, container, Known(cut))
        if isinstance(container, Pack) and sequences.is_sequence(container):
            return make_tuple(
                tables.fold(code, operator.getitem, Known(container.items), Known(cut)).value
            )
        if type_of(container) == STR:
            return tables.tabulate(code, container, operator.itemgetter(cut), "a slice failed")
    if class_of(container) is str:
        return calls.call_prelude(code, text.cut, container, *bounds)
    if class_of(container) is range:
        return calls.call_prelude(code, lists.slice_range, container, *bounds)
    if class_of(container) in (bytes, bytearray):
        taken = calls.call_prelude(code, lists.get_slice, container, *bounds, container)
        return calls.call_prelude(code, class_of(container), taken)
    if not sequences.is_sequence(container) or sequence_kind(container) not in (list, tuple):
        code.refuse(f"this slice of {a_or_an(container)}", container)
    return calls.call_prelude(code, lists.get_slice, container, *bounds, container)


def set_item(code: Flow, container: Value, key: Value, value: Value) -> Value:
    if is_union(container):
        return conversion.dispatch(
            code, container, lambda option: set_item(code, option, key, value)
        )
    value = iteration.share(code, value)
    if buffers.is_buffer(container):
        return buffers.put(code, container, key, value)
    if method := attributes.special(container, "__setitem__"):
        calls.call(code, method, [container, key, value])
        return NOTHING
    if not sequences.is_sequence(container):
        code.refuse(f"changing {a_or_an(container)} that is shared between positions", container)
    sequences.changing(code, container)
    return sequences.put(code, container, sequences.checked_index(code, container, key), value)


def delete_item(code: Flow, container: Value, key: Value) -> Value:
    if is_union(container):
        return conversion.dispatch(code, container, lambda option: delete_item(code, option, key))
    method = attributes.special(container, "__delitem__")
    if not method and not sequences.is_sequence(container):
        code.refuse(f"deleting from {a_or_an(container)}", container)
    calls.call(code, method or Known(lists.pop), [container, key])
    return NOTHING


def length(code: Flow, value: Value) -> Value:
    if is_union(value):
        return conversion.dispatch(code, value, lambda option: length(code, option))
    if method := attributes.special(value, "__len__"):
        return calls.call(code, method, [value])
    if isinstance(value, Known):
        return tables.fold(code, len, value)
    if buffers.is_buffer(value):
        return integer(buffers.length(code, value))
    if not sequences.is_sequence(value):
        code.refuse(f"len() of {a_or_an(value)}", value)
    return sequences.length(code, value)
