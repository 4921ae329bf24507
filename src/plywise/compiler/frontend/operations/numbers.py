"""Arithmetic with Python's results. Where 64 bits would give another, a guard trips."""

import math
from enum import Enum
from typing import Any

from plywise.compiler import abi, ir
from plywise.compiler.abi import OVERFLOW
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.data import conversion, folding, tables
from plywise.compiler.frontend.model.classes import special
from plywise.compiler.frontend.model.types import (
    BITS,
    BOOL,
    FLOAT,
    INT,
    LONG,
    NATURAL,
    Scalar,
    python_number,
)
from plywise.compiler.frontend.model.values import (
    Known,
    Runtime,
    Value,
    a_or_an,
    class_of,
    describe,
    integer,
    is_long,
    is_small,
    type_of,
)
from plywise.compiler.frontend.operations import longs
from plywise.compiler.ir import Literal, Machine, Operand
from plywise.compiler.layout.shapes import numpy_code
from plywise.compiler.prelude import arithmetic
from plywise.core.bits import Bits

_BY_ZERO = "a number was divided by zero"
_EXACT_IN_FLOAT = 1 << 53
_LOWEST = -(1 << 63)
_UNSIGNED = (BITS, NATURAL)
_BITWISE = ("and", "or", "xor")
_WRAPPING = {name: name for name in (*_BITWISE, "add", "sub", "mul")}
_WRAPPING |= {"floordiv": "udiv", "mod": "urem"}
_STAYS_NATURAL = (*_BITWISE, "rshift", "floordiv", "mod")
_FLOAT = {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}


def is_number(value: Value) -> bool:
    kind = class_of(value)
    if kind in (int, bool, float, Bits) or numpy_code(kind):
        return True
    return isinstance(kind, type) and issubclass(kind, Enum) and issubclass(kind, int | float)


def is_float(value: Value) -> bool:
    return issubclass(python_number(class_of(value)), float)


def plain(code: Flow, value: Value) -> Value:
    """The number or string that an enum's member or a NumPy scalar also is; any other as it is."""
    kind = class_of(value)
    if numpy_code(kind):
        if isinstance(value, Runtime):
            return Runtime(Scalar(python_number(kind)), value.parts)
        return folding.fold(code, kind.item, value)
    if isinstance(kind, type) and issubclass(kind, Enum) and issubclass(kind, int | float | str):
        base: Any = next(base for base in (int, float, str) if issubclass(kind, base))
        return tables.tabulate(code, value, str.__str__ if base is str else base, "")
    return value


def to_int(code: Flow, value: Value, purpose: str = "an index") -> Operand:
    """The register of an int, or of anything that Python takes as one."""

    def one(option: Value) -> Value:
        if not is_number(option) or is_float(option):
            code.refuse(f"{a_or_an(option)} as {purpose}", option)
        option = plain(code, option)
        if is_long(option):
            return longs.shorten(code, option)
        if isinstance(option, Known):
            if type_of(option) in _UNSIGNED and not is_small(option.value):
                code.trap(OVERFLOW)
            if not is_small(option.value):
                code.refuse("an integer beyond 128 bits")
            return integer(ir.integer(option.value))
        operand = conversion.register(code, option)
        if type_of(option) in _UNSIGNED:
            code.guard(code.emit("sge", operand, 0), OVERFLOW)
        return integer(code.emit("zext", operand) if type_of(option) == BOOL else operand)

    return conversion.register(code, conversion.dispatch(code, value, one))


def to_bits(code: Flow, value: Value) -> Operand:
    """An integer modulo 2**64."""

    def one(option: Value) -> Value:
        if isinstance(option, Known) and isinstance(option.value, int):
            return integer(ir.integer(option.value))
        if is_long(option):
            return integer(conversion.halves(code, option)[1])
        is_bits = type_of(option) in _UNSIGNED
        return integer(
            conversion.register(code, option) if is_bits else to_int(code, option, "Bits")
        )

    return conversion.register(code, conversion.dispatch(code, value, one))


def to_float(code: Flow, value: Value, exactly: bool = False) -> Operand:
    def one(option: Value) -> Value:
        if method := special(option := folding.as_object(code, option), "__float__"):
            return one(code.call(method, [option]))
        if not is_number(option):
            code.refuse(f"{a_or_an(option)} as a number", option)
        option = plain(code, option)
        if isinstance(option, Known):
            rounded = folding.fold(code, float, option)
            if exactly and rounded.value != option.value and not is_float(option):
                code.trap("an integer was too large to be a float exactly")
            return rounded
        if is_float(option):
            return option
        is_bits = type_of(option) in _UNSIGNED
        operand = conversion.register(code, option) if is_bits else to_int(code, option)
        if exactly:
            shifted = operand if is_bits else code.emit("add", operand, _EXACT_IN_FLOAT)
            within = code.emit("ule", shifted, _EXACT_IN_FLOAT * (1 if is_bits else 2))
            code.guard(within, "an integer was too large to be a float exactly")
        return Runtime(FLOAT, (code.emit("uitofp" if is_bits else "sitofp", operand),))

    return conversion.register(code, conversion.dispatch(code, value, one))


def real(number: float) -> Literal:
    return Literal(Machine.FLOAT, number)


def checked(code: Flow, operation: str, left: Operand | int, right: Operand | int) -> Operand:
    return code.emit("checked", left, right, detail=(operation, code.guard_number(OVERFLOW)))


def binary(code: Flow, operation: str, left: Value, right: Value) -> Value:
    """`operation` is named as in the `operator` module, less any underscore."""
    if is_float(left) or is_float(right) or operation == "truediv":
        return _float_binary(code, operation, left, right)
    # Python asks the right operand first only if its class derives from the left's.
    if class_of(left) is Bits or (class_of(left) is int and class_of(right) is Bits):
        if operation != "pow":
            return Runtime(BITS, (_bits_binary(code, operation, left, right),))
        both = (Runtime(BITS, (to_bits(code, value),)) for value in (left, right))
        return code.call_prelude(arithmetic.power, *both)
    if operation == "pow" and isinstance(right, Known) and right.value < 0:
        return _float_binary(code, operation, left, right)
    if longs.is_needed(code, operation, left, right):
        return longs.binary(code, operation, left, right)
    if operation == "pow":
        base, exponent = (integer(to_int(code, value)) for value in (left, right))
        if isinstance(right, Known) and right.value == 2:
            return binary(code, "mul", base, base)
        return code.call_prelude(arithmetic.power, base, exponent)
    if operation in _BITWISE and class_of(left) is class_of(right) is bool:
        operands = (conversion.register(code, value) for value in (left, right))
        return Runtime(BOOL, (code.emit(operation, *operands),))
    if NATURAL in (type_of(left), type_of(right)) and operation in _STAYS_NATURAL:
        for side in (left, right):
            if operation != "and":
                code.guard(compare(code, "ge", side, Known(0)), OVERFLOW)
            elif type_of(side) not in _UNSIGNED:
                to_int(code, side)
        return Runtime(NATURAL, (_bits_binary(code, operation, left, right),))
    return integer(_int_binary(code, operation, to_int(code, left), to_int(code, right)))


def _int_binary(code: Flow, operation: str, left: Operand, right: Operand) -> Operand:
    if operation in _BITWISE:
        return code.emit(operation, left, right)
    if operation in ("add", "sub", "mul"):
        return checked(code, operation, left, right)
    if operation in ("floordiv", "mod"):
        return _divide(code, operation, left, right)
    if operation == "rshift":
        code.guard(code.emit("sge", right, 0), "a shift count was negative")
        return code.emit("ashr", left, code.select(code.emit("slt", right, 63), right, 63))
    if operation != "lshift":
        code.refuse(f"the operator {operation} on numbers")
    code.guard(code.emit("ult", right, 64), OVERFLOW)
    shifted = code.emit("shl", left, right)
    code.guard(code.emit("eq", code.emit("ashr", shifted, right), left), OVERFLOW)
    return shifted


def _divide(code: Flow, operation: str, left: Operand, right: Operand) -> Operand:
    """Division that rounds down, where the machine's rounds towards zero."""
    divisor = int(right.value) if isinstance(right, Literal) else 0
    if divisor > 0 and divisor.bit_count() == 1:
        if operation == "mod":
            return code.emit("and", left, divisor - 1)
        return code.emit("ashr", left, divisor.bit_length() - 1)
    if divisor > 0:
        # A square's number is small and not negative, and then one narrow multiplication does it.
        result = code.choose(
            code.usually(code.emit("ult", left, 1 << 16)),
            lambda: integer(code.emit(_WRAPPING[operation], code.emit("and", left, 0xFFFF), right)),
            lambda: integer(_divide_signed(code, operation, left, right)),
        )
        return conversion.register(code, result)
    code.require(code.emit("ne", right, 0), ZeroDivisionError, _BY_ZERO)
    code.guard(code.either(code.emit("ne", left, _LOWEST), code.emit("ne", right, -1)), OVERFLOW)
    return _divide_signed(code, operation, left, right)


def wrap_around(code: Flow, successor: Value, size: Value) -> Value:
    """`(place + 1) % size`, which seldom needs a division."""
    if isinstance(size, Known) and size.value.bit_count() == 1:
        return binary(code, "mod", successor, size)
    left, right = to_int(code, successor), to_int(code, size)
    is_near = code.both(code.emit("sgt", right, 0), code.emit("ule", left, right))
    return code.choose(
        code.usually(is_near),
        lambda: integer(code.select(code.emit("eq", left, right), 0, left)),
        lambda: binary(code, "mod", successor, size),
    )


def _divide_signed(code: Flow, operation: str, left: Operand, right: Operand) -> Operand:
    remainder = code.emit("srem", left, right)
    signs_differ = code.emit("slt", code.emit("xor", remainder, right), 0)
    overshot = code.both(signs_differ, code.emit("ne", remainder, 0))
    if operation == "mod":
        return code.emit("add", remainder, code.select(overshot, right, 0))
    return code.emit("sub", code.emit("sdiv", left, right), code.emit("zext", overshot))


def _bits_binary(code: Flow, operation: str, left: Value, right: Value) -> Operand:
    bits, other = to_bits(code, left), to_bits(code, right)
    if operation in ("floordiv", "mod"):
        code.require(code.emit("ne", other, 0), ZeroDivisionError, _BY_ZERO)
    if operation in _WRAPPING:
        return code.emit(_WRAPPING[operation], bits, other)
    if operation not in ("lshift", "rshift"):
        code.refuse(f"the operator {operation} on Bits")
    if type_of(right) not in _UNSIGNED:
        code.guard(code.emit("sge", to_int(code, right), 0), "a shift count was negative")
    shifted = code.emit(
        "shl" if operation == "lshift" else "lshr", bits, code.emit("and", other, 63)
    )
    return code.select(code.emit("ult", other, 64), shifted, 0)


def _float_binary(code: Flow, operation: str, left: Value, right: Value) -> Value:
    # Python divides two integers exactly, but otherwise rounds an integer to a float first.
    exactly = operation == "truediv" and not (is_float(left) or is_float(right))
    one, other = to_float(code, left, exactly), to_float(code, right, exactly)
    floats = Runtime(FLOAT, (one,)), Runtime(FLOAT, (other,))
    if operation in ("truediv", "floordiv", "mod"):
        code.require(code.emit("une", other, real(0.0)), ZeroDivisionError, _BY_ZERO)
    if operation in _FLOAT:
        return Runtime(FLOAT, (code.emit(_FLOAT[operation], one, other),))
    if operation == "pow":
        return float_function(code, "pow", *floats)
    if operation not in ("floordiv", "mod"):
        code.trap(f"the operator {operation} met a float")
    function = arithmetic.float_floordiv if operation == "floordiv" else arithmetic.float_mod
    return code.call_prelude(function, *floats)


def unary(code: Flow, operation: str, value: Value) -> Value:
    """`operation` is neg, pos, invert or abs."""
    if is_float(value):
        operand = to_float(code, value)
        if operation == "invert":
            code.trap("~ met a float")
        if operation == "abs":
            return float_function(code, "fabs", value)
        return Runtime(FLOAT, (code.emit("fneg", operand) if operation == "neg" else operand,))
    if class_of(value) is Bits and operation in ("neg", "invert"):
        return Runtime(
            BITS, (code.emit("sub", 0 if operation == "neg" else -1, to_bits(code, value)),)
        )
    if type_of(value) in (LONG, NATURAL):
        return longs.unary(code, operation, value)
    operand = to_int(code, value)
    if operation == "invert":
        return integer(code.emit("xor", operand, -1))
    if operation == "pos":
        return integer(operand)
    negated = checked(code, "sub", 0, operand)
    if operation == "neg":
        return integer(negated)
    return integer(code.select(code.emit("slt", operand, 0), negated, operand))


def compare(code: Flow, relation: str, left: Value, right: Value) -> Operand:
    """`relation` is eq, ne, lt, le, gt or ge."""
    if is_float(left) or is_float(right):
        exactly = not any(isinstance(v, Known) and _is_moderate(v.value) for v in (left, right))
        one, other = to_float(code, left, exactly), to_float(code, right, exactly)
        return code.emit("une" if relation == "ne" else "o" + relation, one, other)
    if is_long(left) or is_long(right):
        return longs.compare(code, relation, left, right)
    is_equality = relation in ("eq", "ne")
    unsigned = [type_of(value) in _UNSIGNED for value in (left, right)]
    if not any(unsigned):
        return code.emit(
            relation if is_equality else "s" + relation, to_int(code, left), to_int(code, right)
        )
    operands = [to_bits(code, v) if u else to_int(code, v) for v, u in zip((left, right), unsigned)]
    result = code.emit(relation if is_equality else "u" + relation, *operands)
    if all(unsigned):
        return result
    # A negative int is below all Bits, whatever its own bits say.
    signed = unsigned.index(False)
    when_negative = relation in (("ne", "lt", "le") if signed == 0 else ("ne", "gt", "ge"))
    return code.select(code.emit("slt", operands[signed], 0), ir.boolean(when_negative), result)


def _is_moderate(number: object) -> bool:
    """Whether rounding any integer to a float leaves it on the same side of this float."""
    return isinstance(number, float) and not _EXACT_IN_FLOAT <= abs(number) <= 2.0**64


def float_function(code: Flow, name: str, *arguments: Value) -> Value:
    """One of `abi.FLOAT_FUNCTIONS`, or round(). Where Python raises, the result is not finite."""
    operands = [to_float(code, argument) for argument in arguments]
    if name in abi.LLVM_FUNCTIONS:
        symbol = f"llvm.{name}.f64"
    else:
        symbol = name if name in abi.C_FUNCTIONS else f"{abi.HOST_PREFIX}{name}_{len(operands)}"
    result = code.emit("external", *operands, detail=symbol)
    if name not in ("fabs", "copysign"):
        code.guard(is_below(code, result, math.inf), f"{name}() had no finite result")
    return Runtime(FLOAT, (result,))


def is_below(code: Flow, number: Operand, magnitude: float) -> Operand:
    return code.emit("olt", code.emit("external", number, detail="llvm.fabs.f64"), real(magnitude))


def round_to_int(code: Flow, value: Value, rounding: str) -> Value:
    """`rounding` is floor, ceil, trunc, or rint for the nearest and a tie to the even."""
    if not is_number(value):
        code.refuse(f"rounding {a_or_an(value)}", value)
    if type_of(value) in (LONG, NATURAL):
        return value
    if not is_float(value):
        return integer(to_int(code, value))
    rounded = code.emit("external", to_float(code, value), detail=f"llvm.{rounding}.f64")
    code.guard(is_below(code, rounded, 2.0**63), OVERFLOW)
    return integer(code.emit("fptosi", rounded))


def method(code: Flow, name: str, value: Value) -> Value:
    """A number's method that takes no argument."""
    if name == "item":
        return plain(code, value)
    if is_float(value):
        if name != "is_integer":
            code.refuse(f"float.{name}()")
        return code.call_prelude(arithmetic.is_integer, value)
    bits = to_bits(code, value if type_of(value) in _UNSIGNED else unary(code, "abs", value))
    if name == "bit_count":
        return integer(code.emit("external", bits, detail="llvm.ctpop.i64"))
    if name == "lowest":
        return integer(code.emit("external", bits, ir.boolean(False), detail="llvm.cttz.i64"))
    if name == "signed":
        return Runtime(INT, (bits,))
    if name not in ("bit_length", "highest"):
        code.refuse(f"{describe(value)}.{name}()")
    zeros = code.emit("external", bits, ir.boolean(False), detail="llvm.ctlz.i64")
    return integer(code.emit("sub", 64 if name == "bit_length" else 63, zeros))
