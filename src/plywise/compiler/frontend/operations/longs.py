"""Where an int is given 128 bits, and its operators then.

An int is long if it comes from a constant or a field that is, or from arithmetic on one that
fills 64 bits. Shifting any other int gives a long one only in a game that has shown the need.
"""

from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.data import conversion
from plywise.compiler.frontend.model.frames import Trust
from plywise.compiler.frontend.model.types import INT, LONG, NATURAL
from plywise.compiler.frontend.model.values import Known, Runtime, Value, integer, type_of
from plywise.compiler.frontend.operations import numbers
from plywise.compiler.ir import Operand
from plywise.compiler.prelude import longs

_COUNTED = ("lshift", "rshift", "pow")
"""Their right operand is always a plain int."""

_GROWING = ("add", "sub", "mul", "lshift", "pow")
_LARGE_FACTOR = 1 << 24


def _operand(code: Flow, value: Value) -> Value:
    return conversion.lengthen(code, numbers.plain(code, value))


def shorten(code: Flow, value: Value) -> Value:
    return code.call_prelude(longs.to_int, _operand(code, value))


def is_needed(code: Flow, operation: str, left: Value, right: Value) -> bool:
    """Whether an operator on two ints works on 128 bits."""
    types = [type_of(side) for side in ((left,) if operation in _COUNTED else (left, right))]
    if LONG in types or (NATURAL in types and operation in _GROWING):
        return True
    frame = code.frame
    is_users = frame.trust is Trust.RULES and not frame.definition.is_prelude
    if not (code.program.long_integers and is_users):
        return False
    if operation == "mul":
        return any(isinstance(v, Known) and abs(v.value) >= _LARGE_FACTOR for v in (left, right))
    return operation == "lshift" or (operation == "pow" and not isinstance(right, Known))


def binary(code: Flow, operation: str, left: Value, right: Value) -> Value:
    divisor = right.value if operation == "mod" and isinstance(right, Known) else 0
    if divisor > 0 and divisor.bit_count() == 1:
        return binary(code, "and", left, Known(divisor - 1))
    function = getattr(longs, f"{operation}_", None)
    if function is None:
        code.refuse(f"the operator {operation} on numbers")
    other = integer(numbers.to_int(code, right)) if operation in _COUNTED else _operand(code, right)
    result = code.call_prelude(function, _operand(code, left), other)
    masks = (side for side in (left, right) if isinstance(side, Known) and type_of(side) == INT)
    if operation == "and" and any(mask.value >= 0 for mask in masks):
        return Runtime(INT, conversion.halves(code, result)[1:])
    return result


def unary(code: Flow, operation: str, value: Value) -> Value:
    return code.call_prelude(getattr(longs, f"{operation}_"), _operand(code, value))


def compare(code: Flow, relation: str, left: Value, right: Value) -> Operand:
    sides = (right, left) if relation in ("gt", "le") else (left, right)
    function = longs.eq_ if relation in ("eq", "ne") else longs.lt_
    result = code.call_prelude(function, *(_operand(code, side) for side in sides))
    holds = conversion.register(code, result)
    return holds if relation in ("eq", "lt", "gt") else code.negate(holds)
