"""An unsigned 64-bit integer for bitboards and hashes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import SupportsIndex

WIDTH = 64
MASK = (1 << WIDTH) - 1

_new = int.__new__


def _wrapping(operation: Callable[[int, int], int]) -> Callable[[Bits, int], Bits]:
    def method(self: Bits, other: int) -> Bits:
        if not isinstance(other, int):
            return NotImplemented
        return _new(Bits, operation(self, int.__and__(other, MASK)) & MASK)

    return method


class Bits(int):
    """An integer from 0 to 2**64 - 1 whose arithmetic wraps, interpreted and compiled alike.

    An operator with `Bits` on either side gives `Bits`, and takes a plain integer modulo 2**64.
    Comparisons, indexing and true division see the ordinary unsigned value.
    """

    __slots__ = ()

    def __new__(cls, value: SupportsIndex = 0) -> Bits:
        return _new(cls, int.__and__(value.__index__(), MASK))

    __and__ = __rand__ = _wrapping(int.__and__)
    __or__ = __ror__ = _wrapping(int.__or__)
    __xor__ = __rxor__ = _wrapping(int.__xor__)
    __add__ = __radd__ = _wrapping(int.__add__)
    __mul__ = __rmul__ = _wrapping(int.__mul__)
    __sub__ = _wrapping(int.__sub__)
    __rsub__ = _wrapping(int.__rsub__)
    __floordiv__ = _wrapping(int.__floordiv__)
    __rfloordiv__ = _wrapping(int.__rfloordiv__)
    __mod__ = _wrapping(int.__mod__)
    __rmod__ = _wrapping(int.__rmod__)
    __pow__ = _wrapping(lambda base, power: int.__pow__(base, power, MASK + 1))  # type: ignore[assignment]
    __rpow__ = _wrapping(lambda power, base: int.__pow__(base, power, MASK + 1))  # type: ignore[assignment]

    def __divmod__(self, other: int) -> tuple[Bits, Bits]:
        return self // other, self % other

    def __rdivmod__(self, other: int) -> tuple[Bits, Bits]:
        return divmod(Bits(other), self)

    def __lshift__(self, count: int) -> Bits:
        return _new(Bits, int.__lshift__(self, min(count, WIDTH)) & MASK)

    def __rshift__(self, count: int) -> Bits:
        return _new(Bits, int.__rshift__(self, count))

    def __rlshift__(self, value: int) -> Bits:
        return Bits(value) << self

    def __rrshift__(self, value: int) -> Bits:
        return Bits(value) >> self

    def __invert__(self) -> Bits:
        return _new(Bits, int.__xor__(self, MASK))

    def __neg__(self) -> Bits:
        return _new(Bits, int.__neg__(self) & MASK)

    def lowest(self) -> int:
        """The index of the lowest set bit, or 64 if there is none."""
        return int.__and__(self, int.__neg__(self)).bit_length() - 1 if self else WIDTH

    def highest(self) -> int:
        """The index of the highest set bit, or -1 if there is none."""
        return self.bit_length() - 1

    def indices(self) -> Iterator[int]:
        """The index of each set bit, lowest first."""
        rest = self
        while rest:
            yield rest.lowest()
            rest &= rest - 1

    def signed(self) -> int:
        """The same 64 bits read as a two's-complement integer."""
        return int(self) - (int(self) >> (WIDTH - 1) << WIDTH)

    def __repr__(self) -> str:
        return f"Bits({int(self):#x})"

    def __str__(self) -> str:
        return int.__repr__(self)
