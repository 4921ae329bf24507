"""`range` and `slice`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from plywise.compiler.directives import inline
from plywise.compiler.prelude.primitives import Missing, plain


@dataclass(frozen=True)
class Range:
    """The front end loops over these itself."""

    stands_for = range

    start: int
    stop: int
    step: int

    if TYPE_CHECKING:

        def __iter__(self) -> Iterator[int]: ...

    @inline
    def __len__(self) -> int:
        if self.step > 0:
            return max(0, (self.stop - self.start - 1) // self.step + 1)
        return max(0, (self.start - self.stop - 1) // -self.step + 1)

    @inline
    def __getitem__(self, index: int) -> int:
        count = len(self)
        if not -count <= index < count:
            raise IndexError
        return self.start + (index + count if index < 0 else index) * self.step

    @inline
    def __contains__(self, number: Any) -> bool:
        if not isinstance(number := plain(number), int | float):
            return False
        inside = (
            self.start <= number < self.stop if self.step > 0 else self.stop < number <= self.start
        )
        return inside and (number - self.start) % self.step == 0

    @inline
    def index(self, number: int) -> int:
        if number not in self:
            raise ValueError
        return int((number - self.start) // self.step)


@dataclass(frozen=True)
class Slice:
    stands_for = slice

    start: Any
    stop: Any
    step: Any


def slice_(first: Any, stop: Any = Missing, step: Any = None, /) -> Slice:
    return Slice(None, first, None) if stop is Missing else Slice(first, stop, step)


def range_(first: Any, stop: Any = None, step: Any = 1, /) -> Range:
    if step == 0:
        raise ValueError
    if stop is None:
        return Range(0, whole(first), 1)
    return Range(whole(first), whole(stop), whole(step))


def whole(number: Any) -> int:
    if not isinstance(plain(number), int):
        raise TypeError
    return int(number)
