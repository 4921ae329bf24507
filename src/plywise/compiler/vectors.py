"""Arithmetic on many numbers at once. Compiled, it uses the processor's vector instructions.

Compiled code works in single precision throughout, and the interpreter rounds only when it stores.
"""

import math
import operator
from array import array
from collections.abc import Callable, Iterable
from typing import Any, Final

from plywise.core.bits import Bits

LANES: Final = 32
"""Several registers' worth, so that one operation keeps the processor busy."""


class Vector:
    """`LANES` numbers. It lives in local variables, and is stored in an `Array` of float32."""

    def __init__(self, numbers: Iterable[float]) -> None:
        self._numbers = list(numbers)

    def __add__(self, other: "Vector | float") -> "Vector":
        return self._combined(operator.add, other)

    def __sub__(self, other: "Vector | float") -> "Vector":
        return self._combined(operator.sub, other)

    def __mul__(self, other: "Vector | float") -> "Vector":
        return self._combined(operator.mul, other)

    def __truediv__(self, other: "Vector | float") -> "Vector":
        return self._combined(operator.truediv, other)

    def _combined(self, operation: Callable[[float, float], float], other: Any) -> "Vector":
        operands = other._numbers if isinstance(other, Vector) else [other] * LANES
        return Vector(map(operation, self._numbers, operands))


def splat(number: float) -> Vector:
    return Vector([number] * LANES)


def load(numbers: Any, start: int) -> Vector:
    return Vector(numbers.items[_lanes(numbers, start)])


def store(numbers: Any, start: int, vector: Vector) -> None:
    numbers.items[_lanes(numbers, start)] = array("f", vector._numbers)


def square_root(vector: Vector) -> Vector:
    return Vector(map(math.sqrt, vector._numbers))


def where_positive(gate: Vector, vector: Vector) -> Vector:
    """`vector`, with 0 in the lanes where `gate` is not above 0."""
    return Vector(x if g > 0 else 0.0 for g, x in zip(gate._numbers, vector._numbers))


def positive_lanes(vector: Vector) -> Bits:
    return Bits(sum(1 << lane for lane, number in enumerate(vector._numbers) if number > 0))


def total(vector: Vector) -> float:
    return sum(vector._numbers)


def _lanes(numbers: Any, start: int) -> slice:
    if not 0 <= start <= len(numbers) - LANES:
        raise IndexError(f"{LANES} numbers from {start} on, of {len(numbers)}")
    return slice(start, start + LANES)
