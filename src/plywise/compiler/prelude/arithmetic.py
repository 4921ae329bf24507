"""Powers, float division, and the parts of `math` that are not one call or instruction."""

import math
from typing import Any

from plywise.compiler.directives import bits_float, float_bits
from plywise.compiler.prelude.primitives import fail
from plywise.compiler.prelude.ranges import whole
from plywise.core.bits import Bits

_MANTISSA = 52
_BIAS = 1023
_SMALLEST_NORMAL = 2.0**-1022


def power(base: Any, exponent: Any) -> Any:
    if exponent < 0:
        fail("an integer was raised to a negative power")
    result = type(base)(1)
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def signed_power(base: Any, exponent: Any) -> Any:
    """For `2 ** -n`. Elsewhere a negative exponent trips a guard, so that powers stay integers."""
    if type(base) is int and type(exponent) is int and exponent < 0:
        return float(base) ** exponent
    return base**exponent


def float_mod(left: float, right: float) -> float:
    remainder = math.fmod(left, right)
    if not remainder:
        return math.copysign(0.0, right)
    return remainder + right if (remainder < 0) != (right < 0) else remainder


def float_floordiv(left: float, right: float) -> float:
    remainder = math.fmod(left, right)
    quotient = (left - remainder) / right
    if remainder and (remainder < 0) != (right < 0):
        quotient -= 1.0
    if not quotient:
        return math.copysign(0.0, left / right)
    floor = float(math.floor(quotient))
    return floor + 1.0 if quotient - floor > 0.5 else floor


def is_integer(number: float) -> bool:
    return math.isfinite(number) and (abs(number) >= 2.0**_MANTISSA or number == float(int(number)))


def isnan_(number: Any, /) -> bool:
    return float(number) != float(number)


def isinf_(number: Any, /) -> bool:
    return abs(float(number)) == math.inf


def isfinite_(number: Any, /) -> bool:
    return abs(float(number)) < math.inf


def isclose_(a: Any, b: Any, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError
    one, other = float(a), float(b)
    if one == other or math.isinf(one) or math.isinf(other):
        return one == other
    gap = abs(other - one)
    return gap <= abs(rel_tol * other) or gap <= abs(rel_tol * one) or gap <= abs_tol


def degrees_(angle: Any, /) -> float:
    return float(angle) * (180.0 / math.pi)


def radians_(angle: Any, /) -> float:
    return float(angle) * (math.pi / 180.0)


def dist_(one: Any, other: Any, /) -> float:
    if len(one) != 2 or len(other) != 2:
        fail("dist() compiles for two dimensions only")
    return math.hypot(float(one[0]) - float(other[0]), float(one[1]) - float(other[1]))


def frexp_(number: Any, /) -> tuple[float, int]:
    value, exponent = float(number), 1 - _BIAS
    if not value or not math.isfinite(value):
        return value, 0
    if abs(value) < _SMALLEST_NORMAL:
        value, exponent = value * 2.0**_MANTISSA, exponent - _MANTISSA
    bits = float_bits(value)
    field = Bits(2 * _BIAS + 1) << _MANTISSA
    fraction = bits_float(bits & ~field | Bits(_BIAS - 1) << _MANTISSA)
    return fraction, exponent + int((bits & field) >> _MANTISSA)


def ldexp_(number: Any, exponent: int, /) -> float:
    if not -_BIAS < whole(exponent) <= _BIAS:
        fail("ldexp() had an exponent beyond a float's")
    result = float(number) * bits_float(Bits(exponent + _BIAS) << _MANTISSA)
    if math.isinf(result):
        fail("ldexp() had no finite result")
    return result


def fsum_(items: Any, /) -> float:
    """The exact sum, kept as floats that do not overlap (Shewchuk, 1997), and rounded once."""
    parts: list[float] = []
    for value in items:
        total, kept = float(value), []
        for part in parts:
            total, error = _two_sum(total, part)
            if error:
                kept.append(error)
        if not math.isfinite(total):
            fail("fsum() had no finite result")
        parts = [*kept, total] if total else kept
    total, error = parts.pop() if parts else 0.0, 0.0
    while parts and not error:
        total, error = _two_sum(total, parts.pop())
    # An error of exactly half a unit was rounded to even, but what remains may tip it over.
    is_tipped = len(parts) > 0 and (error < 0) == (parts[-1] < 0)
    return total + 2 * error if is_tipped and (total + 2 * error) - total == 2 * error else total


def fmean_(data: Any) -> float:
    values = list(data)
    if not values:
        raise ValueError
    return math.fsum(values) / len(values)


def mean_(data: Any) -> Any:
    total = count = 0
    for value in data:
        if type(value) is not int:
            fail("mean() met something other than integers (fmean() takes floats)")
        total, count = total + value, count + 1
    if not count:
        raise ValueError
    return total / count if total % count else total // count


def median_(data: Any) -> Any:
    values = sorted(data)
    if not values:
        raise ValueError
    middle = len(values) // 2
    return values[middle] if len(values) % 2 else (values[middle - 1] + values[middle]) / 2


def _two_sum(one: float, other: float) -> tuple[float, float]:
    total = one + other
    share = total - one
    return total, (one - (total - share)) + (other - share)


def prod_(items: Any, /, *, start: Any = 1) -> Any:
    product = start
    for value in items:
        product = product * value
    return product


def gcd_(*numbers: Any) -> int:
    divisor = 0
    for number in numbers:
        rest = abs(whole(number))
        while rest:
            divisor, rest = rest, divisor % rest
    return divisor


def lcm_(*numbers: Any) -> int:
    multiple = 1
    for number in numbers:
        multiple = abs(whole(number)) // math.gcd(multiple, number) * multiple if number else 0
    return multiple


def isqrt_(number: int, /) -> int:
    root = int(math.sqrt(whole(number)))
    return root - 1 if root * root > number else root


def factorial_(number: int, /) -> int:
    return math.perm(number, number)


def perm_(count: int, chosen: Any = None, /) -> int:
    taken = count if chosen is None else chosen
    if whole(count) < 0 or whole(taken) < 0:
        raise ValueError
    return math.prod(range(count - taken + 1, count + 1)) if taken <= count else 0


def comb_(count: int, chosen: int, /) -> int:
    if whole(count) < 0 or whole(chosen) < 0:
        raise ValueError
    ways = int(chosen <= count)
    for taken in range(min(chosen, count - chosen)):
        ways = ways * (count - taken) // (taken + 1)
    return ways
