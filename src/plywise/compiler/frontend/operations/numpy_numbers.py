"""NumPy's scalars. They wrap around, and NumPy itself says which type a result has."""

import operator
import struct
from typing import Any

from plywise.compiler import ir
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.data import conversion
from plywise.compiler.frontend.model.types import Scalar, python_number
from plywise.compiler.frontend.model.values import Known, Runtime, Value, class_of, describe
from plywise.compiler.frontend.operations import numbers
from plywise.compiler.layout.shapes import numpy_code

_WRAPPING = {name: name for name in ("add", "sub", "mul", "and", "or", "xor")} | {"lshift": "shl"}
_OF_TRUTHS = {"add": "or", "mul": "and", "and": "and", "or": "or", "xor": "xor"}


def is_numpy(value: Value) -> bool:
    return numpy_code(class_of(value)) is not None


def binary(code: Flow, operation: str, left: Value, right: Value) -> Value:
    kind = _result_kind(code, getattr(operator, f"__{operation}__"), left, right)
    one, other = numbers.plain(code, left), numbers.plain(code, right)
    if numpy_code(kind) == "?":
        return cast(code, kind, numbers.binary(code, _OF_TRUTHS[operation], one, other))
    if python_number(kind) is float:
        if operation == "pow" and not (isinstance(other, Known) and other.value == 2):
            code.refuse("a power of a NumPy float")
        operands = [cast(code, kind, side) for side in (one, other)]
        result = numbers.binary(code, operation, *(numbers.plain(code, o) for o in operands))
        return cast(code, kind, result)
    for side in (left, right):
        cast(code, kind, side)  # A Python int must fit.
    if operation == "lshift":
        code.guard(code.emit("ult", numbers.to_bits(code, other), 64), "a shift went too far")
    if operation in _WRAPPING:
        words = (numbers.to_bits(code, side) for side in (one, other))
        return _wrapped(code, kind, code.emit(_WRAPPING[operation], *words))
    if operation == "pow":
        code.guard(code.emit("sge", numbers.to_int(code, other), 0), "a power was negative")
    return _wrapped(code, kind, numbers.to_bits(code, numbers.binary(code, operation, one, other)))


def unary(code: Flow, operation: str, value: Value) -> Value:
    kind, number = (
        _result_kind(code, getattr(operator, operation), value),
        numbers.plain(code, value),
    )
    if numpy_code(kind) == "?":
        truth = conversion.register(code, number)
        return Runtime(Scalar(kind), (code.negate(truth) if operation == "invert" else truth,))
    if operation in ("neg", "invert") and python_number(kind) is not float:
        return _wrapped(
            code, kind, code.emit("sub", -(operation == "invert"), numbers.to_bits(code, number))
        )
    result = numbers.unary(code, operation, number)
    if python_number(kind) is float:
        return cast(code, kind, result)
    return _wrapped(code, kind, numbers.to_bits(code, result))


def compare(code: Flow, relation: str, left: Value, right: Value) -> Value:
    kind = _result_kind(code, operator.eq, left, right)
    if "f" in (numpy_code(class_of(side)) for side in (left, right)):  # A Python float is rounded.
        common = _result_kind(code, operator.add, left, right)
        left, right = cast(code, common, left), cast(code, common, right)
    holds = numbers.compare(code, relation, numbers.plain(code, left), numbers.plain(code, right))
    return Runtime(Scalar(kind), (holds,))


def cast(code: Flow, kind: Any, value: Value) -> Value:
    """As `np.int8(value)` does: one of NumPy's own integers wraps, and any other must fit."""
    if not numbers.is_number(value):
        code.refuse(f"making a {kind.__name__} of a {describe(value)}", value)
    number = numbers.plain(code, value)
    if numpy_code(kind) == "?":
        zero = Known(0.0 if numbers.is_float(number) else 0)
        return Runtime(Scalar(kind), (numbers.compare(code, "ne", number, zero),))
    if python_number(kind) is float:
        real = numbers.to_float(code, number, exactly=numpy_code(kind) == "f")
        rounded = code.emit("single", real) if numpy_code(kind) == "f" else real
        return Runtime(Scalar(kind), (rounded,))
    whole = numbers.round_to_int(code, number, "trunc")
    result = _wrapped(code, kind, numbers.to_bits(code, whole))
    if not is_numpy(value) or numbers.is_float(value):
        is_same = numbers.compare(code, "eq", numbers.plain(code, result), whole)
        code.guard(is_same, f"a number did not fit a {kind.__name__}")
    return result


def function(code: Flow, ufunc: Any, value: Value) -> Value:
    """Such as `np.log2`. NumPy's last digit may not be the C library's, so it is called itself."""
    kind = _result_kind(code, ufunc, value)
    if numpy_code(kind) != "d":
        code.refuse(f"{ufunc.__name__}() of a {describe(value)}")
    name = ufunc.__name__ if ufunc.__name__ == "sqrt" else f"numpy_{ufunc.__name__}"
    return cast(code, kind, numbers.float_function(code, name, value))


def _wrapped(code: Flow, kind: Any, number: ir.Operand) -> Runtime:
    letter = str(numpy_code(kind))
    if spare := 64 - 8 * struct.calcsize(letter):
        number = code.emit(
            "ashr" if letter.islower() else "lshr", code.emit("shl", number, spare), spare
        )
    return Runtime(Scalar(kind), (number,))


def _result_kind(code: Flow, function: Any, *operands: Value) -> Any:
    kinds = [class_of(value) for value in operands]
    try:
        kind = type(function(*(kind(1) for kind in kinds)))
    except (TypeError, ValueError):
        code.trap("NumPy has no such operation")
    if numpy_code(kind) is None or not all(k in (int, bool, float) or numpy_code(k) for k in kinds):
        code.refuse(f"NumPy's arithmetic on {' and '.join(map(describe, operands))}")
    return kind
