"""Python integers of up to 128 bits, for bitboards that were written without `Bits`."""

from __future__ import annotations

from dataclasses import dataclass

from plywise.compiler.abi import OVERFLOW
from plywise.compiler.directives import inline, outline
from plywise.compiler.prelude.primitives import fail
from plywise.core.bits import MASK, Bits

_HALF = (1 << 32) - 1


@dataclass(frozen=True)
class Long:
    """`high * 2**64 + low`."""

    stands_for = int

    high: int
    low: Bits

    @inline
    def bit_count(self) -> int:
        size = abs_(self)
        return size.high.bit_count() + size.low.bit_count()

    @inline
    def bit_length(self) -> int:
        size = abs_(self)
        return 64 + size.high.bit_length() if size.high else size.low.bit_length()


def split(number: int) -> Long | None:
    """Python runs this, on constants and fields. None if the number is too large."""
    return Long(number >> 64, Bits(number & MASK)) if -1 << 127 <= number < 1 << 127 else None


def from_number(number: int) -> Long:
    return Long(-int(number < 0), Bits(number))


def to_int(number: Long) -> int:
    if number.high != number.low.signed() >> 63:
        fail(OVERFLOW)
    return number.low.signed()


def eq_(left: Long, right: Long) -> bool:
    return (left.high == right.high) & (left.low == right.low)


def lt_(left: Long, right: Long) -> bool:
    return left.low < right.low if left.high == right.high else left.high < right.high


def and_(left: Long, right: Long) -> Long:
    return Long(left.high & right.high, left.low & right.low)


def or_(left: Long, right: Long) -> Long:
    return Long(left.high | right.high, left.low | right.low)


def xor_(left: Long, right: Long) -> Long:
    return Long(left.high ^ right.high, left.low ^ right.low)


def invert_(number: Long) -> Long:
    return Long(~number.high, ~number.low)


def pos_(number: Long) -> Long:
    return number


def neg_(number: Long) -> Long:
    return sub_(from_number(0), number)


def abs_(number: Long) -> Long:
    return neg_(number) if number.high < 0 else number


def add_(left: Long, right: Long) -> Long:
    low = left.low + right.low
    return Long(left.high + right.high + (low < left.low), low)


def sub_(left: Long, right: Long) -> Long:
    return Long(left.high - right.high - (left.low < right.low), left.low - right.low)


def lshift_(number: Long, count: int) -> Long:
    high, low = Bits(number.high), number.low
    carried = low >> (64 - count) if count < 64 else low << (count - 64)
    shifted = Long((high << count | carried).signed(), low << count)
    if not eq_(rshift_(shifted, count), number):
        fail(OVERFLOW)
    return shifted


def rshift_(number: Long, count: int) -> Long:
    if count < 64:
        return Long(number.high >> count, number.low >> count | Bits(number.high) << (64 - count))
    return Long(number.high >> 63, Bits(number.high >> (count - 64)))


@outline
def mul_(left: Long, right: Long) -> Long:
    total, rest, place = from_number(0), abs_(right), 0
    while rest.high or rest.low:
        factor = rest.low & _HALF
        first = (left.low & _HALF) * factor
        second = (left.low >> 32) * factor + (first >> 32)
        part = Long(left.high * int(factor) + int(second >> 32), second << 32 | first & _HALF)
        total, rest, place = add_(total, lshift_(part, place)), rshift_(rest, 32), place + 32
    return neg_(total) if right.high < 0 else total


def floordiv_(left: Long, right: Long) -> Long:
    return _divide(left, right)[0]


def mod_(left: Long, right: Long) -> Long:
    return _divide(left, right)[1]


def _divide(left: Long, right: Long) -> tuple[Long, Long]:
    if left.high == right.high == 0:
        return Long(0, left.low // right.low), Long(0, left.low % right.low)
    if not right.high and not right.low:
        raise ZeroDivisionError
    return _divide_slowly(left, right)


@outline
def _divide_slowly(left: Long, right: Long) -> tuple[Long, Long]:
    dividend, divisor = neg_(left) if right.high < 0 else left, abs_(right)
    # Inverting a negative number, and then its quotient, rounds down.
    rest, quotient = invert_(dividend) if dividend.high < 0 else dividend, from_number(0)
    for place in range(rest.bit_length() - divisor.bit_length(), -1, -1):
        if not lt_(rest, multiple := lshift_(divisor, place)):
            rest, quotient = sub_(rest, multiple), or_(quotient, lshift_(from_number(1), place))
    if dividend.high < 0:
        rest, quotient = add_(divisor, invert_(rest)), invert_(quotient)
    return quotient, neg_(rest) if right.high < 0 else rest


@outline
def pow_(base: Long, exponent: int) -> Long:
    if exponent < 0:
        fail("an integer was raised to a negative power")
    result = from_number(1)
    for place in reversed(range(exponent.bit_length())):
        result = mul_(result, result)
        if exponent >> place & 1:
            result = mul_(result, base)
    return result
