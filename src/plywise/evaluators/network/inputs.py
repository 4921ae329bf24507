"""Reading a position's fields as a network's inputs, each on or off. This can also be compiled.

A reader owns `size` inputs in a row. Readers describe Python's values, and not their layout in
memory, so a network means the same on every machine. A value of another kind turns nothing on.
"""

from collections import deque
from dataclasses import dataclass, fields
from typing import Any, Final

from plywise.compiler import Array, inline
from plywise.core.bits import Bits
from plywise.evaluators.network import coders
from plywise.evaluators.network.coders import NO_CODE, Coder, as_python, has_part, part_of

NO_PARENT: Final = -1

Marks = Array[Bits]
"""A bit for each input, and a spare word."""


@dataclass(frozen=True, eq=False)
class Reader:
    """This one reads nothing."""

    @property
    def size(self) -> int:
        return 0

    @property
    def words(self) -> int:
        """Those that hold its inputs in `Marks`, less the spare one."""
        return self.size // 64 + 1

    def read(self, value: Any, first: int, marks: Marks) -> None:
        """Turn on the inputs, from `first` on, that describe a value."""

    def parents(self, first: int) -> list[int]:
        """For each input, one whose lessons it shares, or `NO_PARENT`. Not for compiled code."""
        return [NO_PARENT] * self.size


@dataclass(frozen=True, eq=False)
class Choice(Reader):
    """An input for each code but the `usual` one, which keeps most of a board's inputs off."""

    coder: Coder
    usual: int
    is_count: bool
    """Whether what holds for 3 should carry over to 4."""

    @property
    def size(self) -> int:
        return self.coder.size

    def read(self, value: Any, first: int, marks: Marks) -> None:
        code = self.coder.code(value)
        if code != NO_CODE:
            marks[first + code >> 6] |= Bits(code != self.usual) << (first + code & 63)

    def as_word(self, value: Any) -> Bits:
        """The same, for a `size` of at most 64."""
        code = self.coder.code(value)
        return Bits(code != self.usual) << (code & 63) if code != NO_CODE else Bits(0)

    def parents(self, first: int) -> list[int]:
        root = max(self.usual, 0)
        return [
            first + code + (1 if code < root else -1)
            if self.is_count and code != root
            else NO_PARENT
            for code in range(self.size)
        ]


@dataclass(frozen=True, eq=False)
class Bitboard(Reader):
    width: int

    @property
    def size(self) -> int:
        return self.width

    def read(self, value: Any, first: int, marks: Marks) -> None:
        if isinstance(number := as_python(value), int):
            spare = -self.width % 64
            if self.width > 64:
                _mark(Bits(number), first, marks)
                _mark(Bits(number >> 64) << spare >> spare, first + 64, marks)
            else:
                _mark(Bits(number) << spare >> spare, first, marks)


@dataclass(frozen=True, eq=False)
class Both(Reader):
    one: Reader
    other: Reader

    @property
    def size(self) -> int:
        return self.one.size + self.other.size

    def read(self, value: Any, first: int, marks: Marks) -> None:
        self.one.read(value, first, marks)
        self.other.read(value, first + self.one.size, marks)

    def parents(self, first: int) -> list[int]:
        return self.one.parents(first) + self.other.parents(first + self.one.size)


@dataclass(frozen=True, eq=False)
class Field(Reader):
    """An attribute, or a place in a tuple."""

    name: str | int
    reader: Reader

    @property
    def size(self) -> int:
        return self.reader.size

    def read(self, value: Any, first: int, marks: Marks) -> None:
        if has_part(value, self):
            self.reader.read(part_of(value, self), first, marks)

    def parents(self, first: int) -> list[int]:
        return self.reader.parents(first)


@dataclass(frozen=True, eq=False)
class Places(Reader):
    """The first `count` items of a sequence, each by its place."""

    count: int
    item: Reader

    @property
    def size(self) -> int:
        return self.count * self.item.size

    def read(self, value: Any, first: int, marks: Marks) -> None:
        is_array = hasattr(value, "__array_function__")
        if is_array or isinstance(value, (list, tuple, deque, str, bytearray)):
            count, size = min(len(value), self.count), self.item.size
            if isinstance(self.item, Choice) and size <= 32:
                # A board's cells are gathered in a register, which is much quicker than memory.
                for start in range(0, count, 64 // size):
                    word = Bits(0)
                    for place in range(min(64 // size, count - start)):
                        word |= self.item.as_word(value[start + place]) << (place * size & 63)
                    _mark(word, first + start * size, marks)
            else:
                for place in range(count):
                    self.item.read(value[place], first + place * size, marks)

    def parents(self, first: int) -> list[int]:
        return _repeated(self.item, self.count, first)


@dataclass(frozen=True, eq=False)
class Bag(Reader):
    """What a collection holds, in any order: at least one of each thing, at least two, ..."""

    coder: Coder
    copies: int

    @property
    def size(self) -> int:
        return self.coder.size * self.copies

    def read(self, value: Any, first: int, marks: Marks) -> None:
        if isinstance(value, (set, frozenset, dict, list, tuple, deque)):
            for item in value:
                if (code := self.coder.code(item)) != NO_CODE:
                    self._count(first + code * self.copies, marks)

    @inline
    def _count(self, first: int, marks: Marks) -> None:
        place = first
        while place < first + self.copies - 1 and marks[place >> 6] >> (place & 63) & 1:
            place += 1
        marks[place >> 6] |= Bits(1) << (place & 63)


@dataclass(frozen=True, eq=False)
class Entries(Reader):
    """A dict's values, each by its key."""

    key: Coder
    item: Reader

    @property
    def size(self) -> int:
        return self.key.size * self.item.size

    def read(self, value: Any, first: int, marks: Marks) -> None:
        if isinstance(value, dict):
            for key, item in value.items():
                if (code := self.key.code(key)) != NO_CODE:
                    self.item.read(item, first + code * self.item.size, marks)

    def parents(self, first: int) -> list[int]:
        return _repeated(self.item, self.key.size, first)


@inline
def _mark(word: Bits, first: int, marks: Marks) -> None:
    marks[first >> 6] |= word << (first & 63)
    marks[(first >> 6) + 1] |= word >> 1 >> 63 - (first & 63)


def _repeated(item: Reader, count: int, first: int) -> list[int]:
    return [parent for place in range(count) for parent in item.parents(first + place * item.size)]


_KINDS: Final = {
    kind.__name__: kind
    for base in (Reader, coders.Coder)
    for kind in (base, *base.__subclasses__())
}


def as_json(part: Any) -> Any:
    """A reader or a coder as its class's name, with a list of its fields."""
    if not isinstance(part, Reader | Coder):
        return part
    return {type(part).__name__: [as_json(getattr(part, field.name)) for field in fields(part)]}


def from_json(data: Any) -> Any:
    if isinstance(data, dict):
        ((name, parts),) = data.items()
        return _KINDS[name](*map(from_json, parts))
    return tuple(data) if isinstance(data, list) else data
