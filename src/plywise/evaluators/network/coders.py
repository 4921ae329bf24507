"""Numbering small values, such as the contents of a cell. This can also be compiled.

A coder gives each value a code from 0 up to its `size`. One that it has no code for gets the
nearest number's, or else `NO_CODE`.
"""

from dataclasses import dataclass
from enum import Enum
from typing import Any, Final

from plywise.compiler import inline

NO_CODE: Final = -1


@dataclass(frozen=True, eq=False)
class Coder:
    """This one has a code only for None."""

    @property
    def size(self) -> int:
        return 1

    def code(self, value: Any) -> int:
        return 0 if value is None else NO_CODE


@dataclass(frozen=True, eq=False)
class Levels(Coder):
    """Numbers, in equal steps."""

    low: float
    step: float
    count: int

    @property
    def size(self) -> int:
        return self.count

    def code(self, value: Any) -> int:
        number = as_python(value)
        if isinstance(number, int) and isinstance(self.low, int) and self.step == 1:
            return min(max(int(number) - self.low, 0), self.count - 1)
        if isinstance(number, (int, float)):
            return int(min(max(0.0, (number - self.low) / self.step), self.count - 1.0))
        return NO_CODE


@dataclass(frozen=True, eq=False)
class Words(Coder):
    """Strings, and an enum's members by their names."""

    words: tuple[str, ...]

    @property
    def size(self) -> int:
        return len(self.words)

    def __post_init__(self) -> None:
        object.__setattr__(self, "codes", {word: code for code, word in enumerate(self.words)})

    def code(self, value: Any) -> int:
        codes: dict[Any, int] = self.codes  # type: ignore[attr-defined]
        if isinstance(value, Enum):
            return codes.get(value.name, NO_CODE)
        return codes.get(value, NO_CODE) if isinstance(value, str) else NO_CODE


@dataclass(frozen=True, eq=False)
class Parts(Coder):
    """A tuple or an object, such as a card or a square: each combination of its parts."""

    name: str | int
    part: Coder
    rest: Coder | None

    @property
    def size(self) -> int:
        return self.part.size * (self.rest.size if self.rest else 1)

    def code(self, value: Any) -> int:
        if not has_part(value, self):
            return NO_CODE
        code = self.part.code(part_of(value, self))
        if self.rest is None or code == NO_CODE:
            return code
        others = self.rest.code(value)
        return NO_CODE if others == NO_CODE else others * self.part.size + code


@dataclass(frozen=True, eq=False)
class Instances(Coder):
    """The objects of one class, where a piece's class says what it is."""

    class_name: str
    parts: Coder | None

    @property
    def size(self) -> int:
        return self.parts.size if self.parts else 1

    def code(self, value: Any) -> int:
        if type(value).__name__ != self.class_name:
            return NO_CODE
        return 0 if self.parts is None else self.parts.code(value)


@dataclass(frozen=True, eq=False)
class Either(Coder):
    """Values of two kinds, such as a piece or None."""

    first: Coder
    second: Coder

    @property
    def size(self) -> int:
        return self.first.size + self.second.size

    def code(self, value: Any) -> int:
        if (code := self.first.code(value)) != NO_CODE:
            return code
        code = self.second.code(value)
        return code if code == NO_CODE else self.first.size + code


@inline
def as_python(value: Any) -> Any:
    """One of NumPy's numbers as Python's. Anything else stays as it is."""
    is_numpy = hasattr(value, "__array_priority__") and not hasattr(value, "__len__")
    return value.item() if is_numpy else value


@inline
def has_part(value: Any, holder: Any) -> bool:
    """`holder.name` is an attribute's name, or a place in a tuple."""
    if isinstance(holder.name, str):
        return hasattr(value, holder.name)
    return isinstance(value, tuple) and holder.name < len(value)


@inline
def part_of(value: Any, holder: Any) -> Any:
    return getattr(value, holder.name) if isinstance(holder.name, str) else value[holder.name]
