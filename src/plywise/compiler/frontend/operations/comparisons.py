"""Equality, order, identity and membership."""

import dataclasses
import operator
from collections.abc import Callable, Iterable
from enum import Enum
from fractions import Fraction
from functools import partial
from typing import Any

from plywise.compiler import ir
from plywise.compiler.errors import NotCompilable
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.data import conversion, folding, sequences, tables
from plywise.compiler.frontend.model.classes import is_flag, is_generated, sequence_kind, special
from plywise.compiler.frontend.model.types import (
    INT,
    STR,
    ListType,
    ObjectType,
    Scalar,
    Static,
    ViewType,
)
from plywise.compiler.frontend.model.values import (
    Bound,
    Closure,
    Known,
    Lazy,
    Pack,
    Runtime,
    Value,
    a_or_an,
    boolean,
    class_of,
    is_array,
    is_plain_constant,
    is_union,
    type_of,
    unfold,
)
from plywise.compiler.frontend.operations import attributes, numbers, numpy_numbers, operators
from plywise.compiler.ir import Operand
from plywise.compiler.positions import Position, fields_of
from plywise.compiler.prelude import lists, text

_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_FEW = 8


def compare(code: Flow, relation: str, left: Value, right: Value) -> Value:
    """`relation` is eq, ne, lt, le, gt or ge."""
    if is_union(left) or is_union(right):
        return conversion.dispatch_pair(
            code, left, right, lambda a, b: compare(code, relation, a, b)
        )
    if Fraction in map(class_of, (left, right)) or is_array(left) or is_array(right):
        left, right = folding.as_object(code, left), folding.as_object(code, right)
    if method := special(left, f"__{relation}__"):
        return operators.overloaded(code, method, left, right, f"__{_MIRRORED[relation]}__")
    _check_comparable(code, left, right)
    if isinstance(left, Known) and isinstance(right, Known):
        return folding.fold(code, getattr(operator, relation), left, right)
    are_numbers = numbers.is_number(left) and numbers.is_number(right)
    if any(map(numpy_numbers.is_numpy, (left, right))):
        if are_numbers:
            return numpy_numbers.compare(code, relation, left, right)
        if {list, tuple} & {sequence_kind(left), sequence_kind(right)}:
            code.refuse("comparing a NumPy number with a sequence")
    if are_numbers and not _is_same_enum(relation, left, right):
        left, right = numbers.plain(code, left), numbers.plain(code, right)
        return boolean(numbers.compare(code, relation, left, right))
    if method := special(right, f"__{_MIRRORED[relation]}__"):
        return operators.overloaded(code, method, right, left)
    if relation == "ne":
        return boolean(code.negate(operators.truth(code, compare(code, "eq", left, right))))
    if relation == "eq":
        return boolean(_equal(code, left, right))
    return _order(code, relation, left, right)


def equal(code: Flow, left: Value, right: Value) -> Operand:
    """As a container compares its items, for which one NaN may equal itself."""
    return _for_each_pair(code, _equal_as_items, left, right)


def _equal_as_items(code: Flow, left: Value, right: Value) -> Operand:
    if class_of(left) is class_of(right) is float:
        is_number = (numbers.compare(code, "eq", side, side) for side in (left, right))
        code.guard(code.either(*is_number), "NaN was compared with NaN in a container")
    return operators.truth(code, compare(code, "eq", left, right))


def _for_each_pair(code: Flow, test: Callable[..., Operand], left: Value, right: Value) -> Operand:
    """A test of two values, compiled for each pair of types that they may have."""
    merged = conversion.dispatch_pair(code, left, right, lambda a, b: boolean(test(code, a, b)))
    return conversion.register(code, merged)


def _check_comparable(code: Flow, left: Value, right: Value) -> None:
    if class_of(left) is class_of(right) and class_of(left) in (Lazy, Bound, Closure):
        code.refuse("comparing iterators, methods or nested functions")


def _is_same_enum(relation: str, left: Value, right: Value) -> bool:
    """Members of one enum are equal just when their indices are."""
    kind = class_of(left)
    return relation in ("eq", "ne") and kind is class_of(right) and issubclass(kind, Enum)


def _equal(code: Flow, left: Value, right: Value) -> Operand:
    if type_of(left) != type_of(right):
        left, right = numbers.plain(code, left), numbers.plain(code, right)
    if tables.is_finite(left) and type_of(left) == type_of(right):
        return code.emit("eq", conversion.register(code, left), conversion.register(code, right))
    kind = sequence_kind(left)
    if kind is not sequence_kind(right):
        return ir.boolean(False)
    one, other = unfold(left), unfold(right)
    if kind is range:
        return equal(code, code.call_prelude(list, left), code.call_prelude(list, right))
    if isinstance(one, Pack) and isinstance(other, Pack) and kind is tuple:
        if len(one.items) != len(other.items):
            return ir.boolean(False)
        return _all_equal(code, zip(one.items, other.items))
    if sequences.is_sequence(left):
        return operators.truth(code, code.call_prelude(lists.equal, left, right))
    names = _compared_fields(code, left)
    if names is None:
        return identical(code, left, right)
    return _all_equal(
        code, ((attributes.get(code, left, n), attributes.get(code, right, n)) for n in names)
    )


def _compared_fields(code: Flow, value: Value, ordering: bool = False) -> list[str] | None:
    kind = class_of(value)
    if issubclass(kind, Position) and not ordering:
        return list(fields_of(kind))
    method = getattr(kind, "__lt__" if ordering else "__eq__")
    if dataclasses.is_dataclass(kind) and is_generated(method):
        return [field.name for field in dataclasses.fields(kind) if field.compare]
    if ordering or kind.__eq__ is not object.__eq__:
        code.refuse(f"comparing {a_or_an(value)}", value)
    return None


def _all_equal(code: Flow, pairs: Iterable[tuple[Value, Value]]) -> Operand:
    result: Operand = ir.boolean(True)
    for index, (one, other) in enumerate(pairs):
        with code.tagged(index):
            result = code.both(result, equal(code, one, other))
    return result


def _order(code: Flow, relation: str, left: Value, right: Value) -> Value:
    left, right = numbers.plain(code, left), numbers.plain(code, right)
    if sequence_kind(left) is not sequence_kind(right):
        code.trap(f"{a_or_an(left)} was ranked against {a_or_an(right)}")
    if type_of(left) == STR:
        left, right = (conversion.at_run_time(code, side) for side in (left, right))
        rank = sorted(code.program.words.codes).index
        ranks = (tables.tabulate(code, side, rank, "") for side in (left, right))
        return compare(code, relation, *ranks)
    one, other = unfold(left), unfold(right)
    if not sequences.is_sequence(left):
        names = _compared_fields(code, left, ordering=True) or []
        one, other = (
            Pack(tuple(attributes.get(code, side, n) for n in names)) for side in (left, right)
        )
    if isinstance(one, Pack) and isinstance(other, Pack):
        return _order_items(code, relation, one.items, other.items)
    return code.call_prelude(lists.order, Known(getattr(operator, relation)), left, right)


def _order_items(
    code: Flow, relation: str, left: tuple[Value, ...], right: tuple[Value, ...]
) -> Value:
    """The first pair that differs decides."""
    if not left or not right:
        return Known(getattr(operator, relation)(len(left), len(right)))

    def by_the_rest() -> Value:
        try:
            return _order_items(code, relation, left[1:], right[1:])
        except NotCompilable as refusal:  # As in `sorted(board.items())`, it may never come to it.
            code.trap(refusal.reason)

    decide = partial(compare, code, relation, left[0], right[0])
    return code.choose(equal(code, left[0], right[0]), by_the_rest, decide)


def identical(code: Flow, left: Value, right: Value) -> Operand:
    if is_union(left) or is_union(right):
        return _for_each_pair(code, identical, left, right)
    _check_comparable(code, left, right)
    one, other = type_of(left), type_of(right)
    if class_of(left) is not class_of(right):
        return ir.boolean(False)
    if isinstance(one, Static) and isinstance(other, Static):
        return ir.boolean(one.value is other.value)
    if isinstance(one, Scalar) and issubclass(one.kind, bool | Enum):
        return equal(code, left, right)
    if one == other == INT:
        is_equal = equal(code, left, right)
        # CPython has one object for each integer from -5 to 256.
        is_kept = code.emit("ult", code.emit("add", numbers.to_int(code, left), 5), 262)
        reason = "`is` met equal integers, of which Python may have two (use ==)"
        code.guard(code.either(code.negate(is_equal), is_kept), reason)
        return is_equal
    if all(map(_has_identity, (one, other))):
        if isinstance(left, Runtime) and isinstance(right, Runtime) and _may_alias(one, other):
            return code.emit("eq", left.parts[0], right.parts[0])
        return ir.boolean(False)
    code.refuse(f"`is` on {a_or_an(left)} (use ==)")


def _has_identity(held: Any) -> bool:
    """A table's rows have lost theirs, and Python promises none for numbers and tuples."""
    if isinstance(held, ViewType):
        return held.writable and held.shape.kind is not tuple and held.shape.size > 0  # type: ignore[attr-defined]
    return isinstance(held, ListType | ObjectType | Static)


def _may_alias(one: Any, other: Any) -> bool:
    """A grid and its first row have one address."""
    return not (isinstance(one, ViewType) and one != other)


def contains(code: Flow, container: Value, item: Value) -> Operand:
    if is_union(container) or (is_union(item) and not sequences.is_sequence(container)):
        return _for_each_pair(code, contains, container, item)
    return operators.truth(code, _membership(code, container, item))


def _membership(code: Flow, container: Value, item: Value) -> Value:
    if isinstance(container, Known) and not special(container, "__contains__"):
        constant = container.value
        if is_plain_constant(item) or (tables.is_finite(item) and _is_large(constant)):
            return tables.tabulate(code, item, lambda member: member in constant, "`in` failed")
    if is_flag(container):
        return operators.tabulate_flags(code, operator.contains, container, item)
    if type_of(container) == STR:
        if not isinstance(item, Known):
            return code.call_prelude(text.contains, container, item)
        needle = item.value
        return tables.tabulate(code, container, lambda text: needle in text, "`in` failed")
    if class_of(container) in (bytes, bytearray):
        item = code.call_prelude(lists.byte, item)
    container = folding.as_object(code, container)
    if method := special(container, "__contains__"):
        return code.call(method, [container, item])
    constant = container.value if isinstance(container, Known) else None
    if isinstance(constant, list) and len(constant) <= _FEW:
        container = Known(tuple(constant))
    if isinstance(pack := unfold(container), Pack) and sequences.is_sequence(pack):
        found_any: Operand = ir.boolean(False)
        for index, member in enumerate(pack.items):
            with code.tagged(index):
                found_any = code.either(found_any, equal(code, member, item))
        return boolean(found_any)
    return code.call_prelude(lists.contains, container, item)


def _is_large(constant: object) -> bool:
    """Whether one look in a table beats comparing with each member."""
    if isinstance(constant, list | tuple):
        return len(constant) > 3
    return isinstance(constant, str | set | frozenset | dict)
