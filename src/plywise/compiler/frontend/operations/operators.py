"""Python's operators, on whatever kinds of value they meet."""

import operator
import sys
from collections import deque
from collections.abc import Callable
from enum import Enum, Flag
from types import UnionType
from typing import Any

from plywise.compiler import ir
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.data import conversion, folding, heap, sequences, tables
from plywise.compiler.frontend.model.classes import is_flag, sequence_kind, special
from plywise.compiler.frontend.model.types import BOOL, STR
from plywise.compiler.frontend.model.values import (
    NOTHING,
    Known,
    Pack,
    Value,
    a_or_an,
    boolean,
    class_of,
    implementation_class,
    integer,
    is_array,
    is_class,
    is_plain_constant,
    is_union,
    make_tuple,
    type_of,
    unfold,
)
from plywise.compiler.frontend.operations import (
    attributes,
    buffers,
    mutation,
    numbers,
    numpy_numbers,
    strings,
)
from plywise.compiler.ir import Literal, Operand
from plywise.compiler.layout.shapes import members_of
from plywise.compiler.prelude import builtins, lists, text

_TABLES = (dict, list, tuple, str, bytes, range)
_LONGEST_PACK = 16


def truth(code: Flow, value: Value) -> Operand:
    if is_union(value):
        merged = conversion.dispatch(code, value, lambda option: boolean(truth(code, option)))
        return conversion.register(code, merged)
    if type_of(value) == BOOL:
        return conversion.register(code, value)
    if method := special(value, "__bool__") or special(value, "__len__"):
        return truth(code, code.call(method, [value]))
    if isinstance(value, Known):
        return ir.boolean(folding.fold(code, bool, value).value)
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
    if buffers.is_buffer(value):
        return code.emit("ne", buffers.length(code, value), 0)
    return ir.boolean(True)


def unary(code: Flow, operation: str, value: Value) -> Value:
    """`operation` is neg, pos, invert or abs."""
    if is_union(value):
        return conversion.dispatch(code, value, lambda option: unary(code, operation, option))
    if method := special(value := folding.as_object(code, value), f"__{operation}__"):
        return code.call(method, [value])
    if is_plain_constant(value):
        return folding.fold(code, getattr(operator, operation), value)
    if operation == "invert" and is_flag(value):
        return tables.tabulate(code, value, operator.invert, "~ failed on flags")
    if not numbers.is_number(value):
        code.refuse(f"the operator {operation} on {a_or_an(value)}", value)
    if numpy_numbers.is_numpy(value):
        return numpy_numbers.unary(code, operation, value)
    return numbers.unary(code, operation, value)


def binary(code: Flow, operation: str, left: Value, right: Value, in_place: bool = False) -> Value:
    """`operation` is named as in the `operator` module, less any underscore."""
    if is_union(left) or is_union(right):
        return conversion.dispatch_pair(
            code, left, right, lambda a, b: binary(code, operation, a, b, in_place)
        )
    if is_plain_constant(left) and is_plain_constant(right):
        return folding.fold(code, getattr(operator, f"__{operation}__"), left, right)
    if operation == "or" and all(
        isinstance(v, Known) and isinstance(v.value, type | UnionType) for v in (left, right)
    ):
        return folding.fold(code, operator.or_, left, right)
    if in_place and isinstance(left, Known) and isinstance(left.value, set | dict):
        code.refuse(f"changing {a_or_an(left)} that is shared between positions")
    left, right = folding.as_object(code, left), folding.as_object(code, right)
    changes_in_place = special(left, f"__i{operation}__") if in_place else None
    if method := changes_in_place or special(left, f"__{operation}__"):
        return overloaded(code, method, left, right, f"__r{operation}__")
    if method := special(right, f"__r{operation}__"):
        return overloaded(code, method, right, left)
    if operation in ("and", "or", "xor") and (is_flag(left) or is_flag(right)):
        return tabulate_flags(code, getattr(operator, f"__{operation}__"), left, right)
    if numbers.is_number(left) and numbers.is_number(right):
        if any(map(numpy_numbers.is_numpy, (left, right))):
            return numpy_numbers.binary(code, operation, left, right)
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
            code.call_prelude(lists.repeat_in_place, left, right)
            return left
        pack = unfold(heap.share(code, left))
        if (
            isinstance(pack, Pack)
            and isinstance(right, Known)
            and len(pack.items) * right.value <= _LONGEST_PACK
        ):
            return Pack(pack.items * right.value)
        return code.call_prelude(lists.repeat, left, right)
    code.refuse(f"the operator {operation} on {a_or_an(left)} and {a_or_an(right)}", left, right)


def tabulate_flags(
    code: Flow, function: Callable[[Any, Any], Any], left: Value, right: Value
) -> Value:
    """Apply an operator of `Flag`, by trying it on every pair of values."""
    failure = "an operator failed on flags"
    if function is not operator.contains and numbers.is_number(left) and numbers.is_number(right):
        kind = next(k for k in map(class_of, (left, right)) if issubclass(k, Flag))
        if class_of(left) in (int, kind):
            mask = numbers.binary(code, function.__name__.strip("_"), left, right)
            return code.call_prelude(builtins.flags_of, Known(members_of(kind)), mask)
    if isinstance(right, Known):
        return tables.tabulate(code, left, lambda flags: function(flags, right.value), failure)
    if isinstance(left, Known):
        return tables.tabulate(code, right, lambda flags: function(left.value, flags), failure)
    if type_of(left) != type_of(right):
        code.refuse("an operator between flags and another type")
    members = members_of(class_of(left))
    table = code.program.remember(
        function.__name__, members, lambda: [[function(a, b) for b in members] for a in members]
    )
    return sequences.item(code, sequences.item(code, Known(table), left.parts[0]), right.parts[0])  # type: ignore[union-attr]


def overloaded(code: Flow, method: Known, own: Value, other: Value, reflection: str = "") -> Value:
    """Call an operator's method. Where Python would go on to ask the other operand, it does."""
    one, another = class_of(own), class_of(other)
    asks_other = reflection and special(other, reflection)
    is_builtin = hasattr(implementation_class(own), "stands_for")
    if asks_other and one is not another and issubclass(another, one) and not is_builtin:
        code.refuse("an operator between a class and its subclass")

    def settle(result: Value) -> Value:
        if not isinstance(result, Known) or result.value is not NotImplemented:
            return result
        if method.value.__name__ != "__eq__" or asks_other or one is another:
            code.trap("an operator returned NotImplemented")
        return Known(False)

    return conversion.dispatch(code, code.call(method, [own, other]), settle)


def _concatenate(code: Flow, left: Value, right: Value, in_place: bool) -> Value:
    if in_place and class_of(left) in (list, deque):
        code.call(attributes.get(code, left, "extend"), [right])
        return left
    if class_of(left) is deque:
        code.refuse("adding deques")
    if sequence_kind(left) is not sequence_kind(right):
        code.trap(f"{a_or_an(left)} was added to {a_or_an(right)}")
    one, other = unfold(left), unfold(right)
    if isinstance(one, Pack) and isinstance(other, Pack):
        return Pack(one.items + other.items)
    return code.call_prelude(lists.concatenate, left, right)


def get_item(code: Flow, container: Value, key: Value) -> Value:
    if is_union(container):
        return conversion.dispatch(code, container, lambda option: get_item(code, option, key))
    if buffers.is_buffer(container):
        return buffers.get(code, container, key)
    if _is_numpys_identity(container):
        return key
    if is_of_several_kinds(key, container):
        return conversion.dispatch(code, key, lambda option: get_item(code, container, option))
    if class_of(key) is slice and not is_array(container):
        bounds = [attributes.get(code, key, name) for name in ("start", "stop", "step")]
        return get_slice(code, container, bounds)
    is_table = isinstance(container, Known) and type(container.value) in _TABLES
    if is_table and is_plain_constant(key):
        return folding.fold(code, operator.getitem, container, key)
    if is_class(container, Enum):
        return get_item(code, Known(container.value._member_map_), key)
    container = folding.as_object(code, container)
    if method := special(container, "__getitem__"):
        return code.call(method, [container, key])
    if not sequences.is_sequence(container):
        code.refuse(f"indexing {a_or_an(container)}", container)
    return sequences.item(code, container, _checked_index(code, container, key))


def is_of_several_kinds(key: Value, container: Value) -> bool:
    """Whether each type that a key may have indexes in a way of its own."""
    return is_union(key) and (
        is_array(container) or slice in map(class_of, conversion.members_of(key))
    )


def _is_numpys_identity(container: Value) -> bool:
    """`np.s_[key]` is the key."""
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(container, Known) and container.value is numpy.s_


def _checked_index(code: Flow, value: Value, key: Value) -> Operand:
    """Python's index, counted from the end if negative, as a valid one."""
    count, index = (sequences.count_of(code, value), numbers.to_int(code, key))
    if isinstance(index, Literal) and isinstance(count, Literal):
        code.require(
            ir.boolean(-count.value <= index.value < count.value),
            IndexError,
            sequences.OUT_OF_RANGE,
        )
        return ir.integer(int(index.value % count.value))

    def from_the_end() -> Value:
        wrapped = code.emit("add", index, count)
        code.require(code.emit("ult", wrapped, count), IndexError, sequences.OUT_OF_RANGE)
        return integer(wrapped)

    if isinstance(index, Literal):
        if index.value < 0:
            return conversion.register(code, from_the_end())
        code.require(code.emit("ult", index, count), IndexError, sequences.OUT_OF_RANGE)
        return index
    usual = code.usually(code.emit("ult", index, count))
    return conversion.register(code, code.choose(usual, lambda: integer(index), from_the_end))


def get_slice(code: Flow, container: Value, bounds: list[Value]) -> Value:
    if is_union(container):
        return conversion.dispatch(code, container, lambda option: get_slice(code, option, bounds))
    if is_array(container) or _is_numpys_identity(container):
        return get_item(code, container, code.call_prelude(slice, *bounds))
    if all(map(is_plain_constant, bounds)):
        cut = slice(*(bound.value for bound in bounds))  # type: ignore[union-attr]
        if is_plain_constant(container):
            return folding.fold(code, operator.getitem, container, Known(cut))
        if isinstance(container, Pack) and sequences.is_sequence(container):
            return make_tuple(
                folding.fold(code, operator.getitem, Known(container.items), Known(cut)).value
            )
        if type_of(container) == STR:
            return tables.tabulate(code, container, operator.itemgetter(cut), "a slice failed")
    if class_of(container) is str:
        return code.call_prelude(text.cut, container, *bounds)
    if class_of(container) is range:
        return code.call_prelude(lists.slice_range, container, *bounds)
    if class_of(container) in (bytes, bytearray):
        taken = code.call_prelude(lists.get_slice, container, *bounds, container)
        return code.call_prelude(class_of(container), taken)
    if not sequences.is_sequence(container) or sequence_kind(container) not in (list, tuple):
        code.refuse(f"this slice of {a_or_an(container)}", container)
    return code.call_prelude(lists.get_slice, container, *bounds, container)


def set_item(code: Flow, container: Value, key: Value, value: Value) -> Value:
    if is_union(container):
        return conversion.dispatch(
            code, container, lambda option: set_item(code, option, key, value)
        )
    value = heap.share(code, value)
    if is_of_several_kinds(key, container):
        return conversion.dispatch(code, key, lambda one: set_item(code, container, one, value))
    if buffers.is_buffer(container):
        return buffers.put(code, container, key, value)
    if method := special(container, "__setitem__"):
        code.call(method, [container, key, value])
        return NOTHING
    if not sequences.is_sequence(container):
        code.refuse(f"changing {a_or_an(container)} that is shared between positions", container)
    mutation.changing(code, container)
    mutation.put(code, container, _checked_index(code, container, key), value)
    return NOTHING


def delete_item(code: Flow, container: Value, key: Value) -> Value:
    if is_union(container):
        return conversion.dispatch(code, container, lambda option: delete_item(code, option, key))
    method = special(container, "__delitem__")
    if not method and not sequences.is_sequence(container):
        code.refuse(f"deleting from {a_or_an(container)}", container)
    code.call(method or Known(lists.pop), [container, key])
    return NOTHING


def length(code: Flow, value: Value) -> Value:
    if is_union(value):
        return conversion.dispatch(code, value, lambda option: length(code, option))
    if method := special(value, "__len__"):
        return code.call(method, [value])
    if isinstance(value, Known):
        return folding.fold(code, len, value)
    if buffers.is_buffer(value):
        return integer(buffers.length(code, value))
    if not sequences.is_sequence(value):
        code.refuse(f"len() of {a_or_an(value)}", value)
    return sequences.length(code, value)
