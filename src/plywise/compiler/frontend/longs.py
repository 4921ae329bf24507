"""Where an int is given 128 bits, and its operators then.

An int is long if it comes from a constant or a field that is, or from arithmetic on one that
fills 64 bits. Shifting any other int gives a long one only in a game that has shown the need.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from plywise.compiler.frontend import calls, conversion, numbers, operators
from plywise.compiler.frontend.frames import Trust
from plywise.compiler.frontend.types import INT, LONG, NATURAL
from plywise.compiler.frontend.values import Known, Pack, Runtime, Value, integer, type_of, unfold
from plywise.compiler.ir import Operand
from plywise.compiler.prelude import longs

if TYPE_CHECKING:
    from plywise.compiler.frontend.flow import Flow

_COUNTED = ("lshift", "rshift", "pow")
"""Their right operand is always a plain int."""

_GROWING = ("add", "sub", "mul", "lshift", "pow")
_LARGE_FACTOR = 1 << 24


def is_long(value: Value) -> bool:
    return type_of(value) == LONG


def lengthen(code: Flow, value: Value) -> Value:
    value = numbers.plain(code, value)
    if isinstance(value, Known):
        if (pair := longs.split(value.value)) is None:
            code.refuse("an integer beyond 128 bits")
        return unfold(Known(pair))
    return value if is_long(value) else calls.call_prelude(code, longs.from_number, value)


def halves(code: Flow, value: Value) -> tuple[Operand, Operand]:
    pair = lengthen(code, value)
    assert isinstance(pair, Pack)
    return conversion.register(code, pair.items[0]), conversion.register(code, pair.items[1])


def shorten(code: Flow, value: Value) -> Value:
    return calls.call_prelude(code, longs.to_int, lengthen(code, value))


def is_needed(code: Flow, operation: str, left: Value, right: Value) -> bool:
    """Whether an operator on two ints works on 128 bits."""
    types = [type_of(side) for side in ((left,) if operation in _COUNTED else (left, right))]
    if LONG in types or (NATURAL in types and operation in _GROWING):
        return True
    frame = code.frame
    if (
        not code.program.long_integers
        or frame.trust is not Trust.RULES
        or frame.definition.is_prelude
    ):
        return False
    if operation == "mul":
        return any(isinstance(v, Known) and abs(v.value) >= _LARGE_FACTOR for v in (left, right))
    return operation == "lshift" or (operation == "pow" and not isinstance(right, Known))


def binary(code: Flow, operation: str, left: Value, right: Value) -> Value:
    if (
        operation == "mod"
        and isinstance(right, Known)
        and right.value > 0
        and right.value.bit_count() == 1
    ):
        return binary(code, "and", left, Known(right.value - 1))
    function = getattr(longs, f"{operation}_", None)
    if function is None:
        code.refuse(f"the operator {operation} on numbers")
    other = integer(numbers.to_int(code, right)) if operation in _COUNTED else lengthen(code, right)
    result = calls.call_prelude(code, function, lengthen(code, left), other)
    masks = (side for side in (left, right) if isinstance(side, Known) and type_of(side) == INT)
    if operation == "and" and any(mask.value >= 0 for mask in masks):
        return Runtime(INT, halves(code, result)[1:])
    return result


def unary(code: Flow, operation: str, value: Value) -> Value:
    return calls.call_prelude(code, getattr(longs, f"{operation}_"), lengthen(code, value))


def compare(code: Flow, relation: str, left: Value, right: Value) -> Operand:
    sides = (right, left) if relation in ("gt", "le") else (left, right)
    function = longs.eq_ if relation in ("eq", "ne") else longs.lt_
    result = calls.call_prelude(code, function, *(lengthen(code, side) for side in sides))
    holds = operators.truth(code, result)
    return holds if relation in ("eq", "lt", "gt") else code.negate(holds)
