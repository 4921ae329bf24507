"""`Fraction`, which people use for probabilities."""

from __future__ import annotations

import math
import operator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from plywise.compiler.directives import inline
from plywise.compiler.prelude.primitives import fail, refuse


@dataclass(frozen=True)
class Rational:
    """In lowest terms, with a positive denominator."""

    stands_for = Fraction

    numerator: int
    denominator: int

    @inline
    def __float__(self) -> float:
        return self.numerator / self.denominator

    @inline
    def __bool__(self) -> bool:
        return self.numerator != 0

    @inline
    def __hash__(self) -> int:
        refuse("a Fraction as a key")

    @inline
    def __neg__(self) -> Rational:
        return Rational(-self.numerator, self.denominator)

    def __pow__(self, exponent: int) -> Rational:
        if type(exponent) is not int:
            fail("a Fraction was raised to a power that is not an int")
        return Rational(self.numerator**exponent, self.denominator**exponent)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, int | float | Fraction) and _difference(self, other) == 0

    def __lt__(self, other: Any) -> bool:
        return _difference(self, other) < 0

    def __le__(self, other: Any) -> bool:
        return _difference(self, other) <= 0

    def __gt__(self, other: Any) -> bool:
        return _difference(self, other) > 0

    def __ge__(self, other: Any) -> bool:
        return _difference(self, other) >= 0

    def __add__(self, other: Any) -> Any:
        return _combine(operator.add, self, other)

    def __radd__(self, other: Any) -> Any:
        return _combine(operator.add, other, self)

    def __sub__(self, other: Any) -> Any:
        return _combine(operator.sub, self, other)

    def __rsub__(self, other: Any) -> Any:
        return _combine(operator.sub, other, self)

    def __mul__(self, other: Any) -> Any:
        return _combine(operator.mul, self, other)

    def __rmul__(self, other: Any) -> Any:
        return _combine(operator.mul, other, self)

    def __truediv__(self, other: Any) -> Any:
        return _combine(operator.truediv, self, other)

    def __rtruediv__(self, other: Any) -> Any:
        return _combine(operator.truediv, other, self)


def fraction(numerator: int = 0, denominator: int = 1) -> Rational:
    if type(numerator) not in (int, bool) or type(denominator) not in (int, bool):
        refuse("Fraction() of anything but integers")
    divisor = math.gcd(numerator, denominator) * denominator // abs(denominator)
    return Rational(numerator // divisor, denominator // divisor)


def _terms(number: Any) -> tuple[int, int]:
    if isinstance(number, Fraction):
        return number.numerator, number.denominator
    if type(number) not in (int, bool):
        fail("a Fraction met something other than a Fraction or an int")
    return number, 1


def _difference(left: Any, right: Any) -> int:
    """A number with the sign of their difference."""
    (a, b), (c, d) = _terms(left), _terms(right)
    return a * d - c * b


def _combine(operation: Any, left: Any, right: Any) -> Any:
    if isinstance(left, float) or isinstance(right, float):
        return operation(float(left), float(right))
    (a, b), (c, d) = _terms(left), _terms(right)
    if operation is operator.mul:
        return fraction(a * c, b * d)
    if operation is operator.truediv:
        return fraction(a * d, b * c)
    return fraction(operation(a * d, c * b), b * d)
