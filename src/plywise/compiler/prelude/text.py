"""Strings that are made at run time. Each function takes those and constant ones alike."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from plywise.compiler.directives import inline, outline
from plywise.compiler.prelude import lists
from plywise.compiler.prelude.primitives import collected, fail, item, like, plain, push
from plywise.compiler.prelude.ranges import whole

_DIGITS = "0123456789abcdef"


@dataclass(frozen=True)
class Text:
    """A tuple of characters. Where a string is one of the program's own, it is just an index."""

    stands_for = str

    characters: Any

    @inline
    def __len__(self) -> int:
        return len(self.characters)

    def __iter__(self) -> Iterator[str]:
        yield from self.characters

    @inline
    def __getitem__(self, index: int) -> Any:
        return self.characters[index]

    @inline
    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and lists.equal(self.characters, characters_of(other))

    def __lt__(self, other: str) -> bool:
        return _order(operator.lt, self, other)

    def __le__(self, other: str) -> bool:
        return _order(operator.le, self, other)

    def __gt__(self, other: str) -> bool:
        return _order(operator.gt, self, other)

    def __ge__(self, other: str) -> bool:
        return _order(operator.ge, self, other)

    @inline
    def __contains__(self, part: str) -> bool:
        return self.find(part) >= 0

    @inline
    def find(self, part: str, start: Any = None, end: Any = None, /) -> int:
        return _find(self.characters, characters_of(part), _start(self, start), _end(self, end))

    def rfind(self, part: str, start: Any = None, end: Any = None, /) -> int:
        wanted = characters_of(part)
        for first in range(_end(self, end) - len(wanted), _start(self, start) - 1, -1):
            if _is_at(self.characters, wanted, first):
                return first
        return -1

    @inline
    def index(self, part: str, start: Any = None, end: Any = None, /) -> int:
        return _found(self.find(part, start, end))

    @inline
    def rindex(self, part: str, start: Any = None, end: Any = None, /) -> int:
        return _found(self.rfind(part, start, end))

    @inline
    def count(self, part: str, start: Any = None, end: Any = None, /) -> int:
        wanted, total, first, stop = characters_of(part), 0, _start(self, start), _end(self, end)
        while (found := _find(self.characters, wanted, first, stop)) >= 0:
            total, first = total + 1, found + max(1, len(wanted))
        return total

    @inline
    def startswith(self, parts: Any, start: Any = None, end: Any = None, /) -> bool:
        first, stop = _start(self, start), _end(self, end)
        return any(
            len(part) <= stop - first and _is_at(self.characters, characters_of(part), first)
            for part in _alternatives(parts)
        )

    @inline
    def endswith(self, parts: Any, start: Any = None, end: Any = None, /) -> bool:
        first, stop = _start(self, start), _end(self, end)
        return any(
            len(part) <= stop - first
            and _is_at(self.characters, characters_of(part), stop - len(part))
            for part in _alternatives(parts)
        )

    def removeprefix(self, prefix: str, /) -> Text:
        return cut(self, len(prefix) * self.startswith((prefix,)), None)

    def removesuffix(self, suffix: str, /) -> Text:
        return cut(self, None, len(self) - len(suffix) * self.endswith((suffix,)))

    def split(self, sep: Any = None, maxsplit: int = -1) -> list[Text]:
        parts: list[Text] = []
        start = 0
        if sep is None:
            while start < len(self):
                end = start
                while end < len(self) and not self[end].isspace():
                    end += 1
                if end > start:
                    end = len(self) if len(parts) == maxsplit else end
                    parts.append(cut(self, start, end))
                start = end + 1
            return parts
        if not sep:
            raise ValueError
        while len(parts) != maxsplit and (end := self.find(sep, start)) >= 0:
            parts.append(cut(self, start, end))
            start = end + len(sep)
        parts.append(cut(self, start, None))
        return parts

    def partition(self, separator: str, /) -> tuple[Text, Text, Text]:
        start = len(self.split(separator, 1)[0])
        end = start + len(separator)
        return cut(self, None, start), cut(self, start, end), cut(self, end, None)

    def replace(self, old: str, new: str, count: int = -1, /) -> Text:
        return join(new, self.split(old, count))

    def lstrip(self, unwanted: Any = None, /) -> Text:
        start = 0
        while start < len(self) and _is_among(self[start], unwanted):
            start += 1
        return cut(self, start, None)

    def rstrip(self, unwanted: Any = None, /) -> Text:
        end = len(self)
        while end and _is_among(self[end - 1], unwanted):
            end -= 1
        return cut(self, None, end)

    @inline
    def strip(self, unwanted: Any = None, /) -> Text:
        return self.lstrip(unwanted).rstrip(unwanted)

    def ljust(self, width: int, filler: str = " ", /) -> Text:
        return concatenate(self, repeat(only_character(filler), width - len(self)))

    def rjust(self, width: int, filler: str = " ", /) -> Text:
        return concatenate(repeat(only_character(filler), width - len(self)), self)

    def center(self, width: int, filler: str = " ", /) -> Text:
        spare = width - len(self)
        return self.rjust(len(self) + spare // 2 + (spare & width & 1), filler).ljust(width, filler)

    def zfill(self, width: int, /) -> Text:
        sign = int(self.startswith(("+", "-")))
        return concatenate(cut(self, None, sign), cut(self, sign, None).rjust(width - sign, "0"))

    @inline
    def join(self, parts: Any, /) -> Text:
        return join(self, parts)

    def translate(self, table: Any, /) -> Text:
        characters: list[str] = []
        for each in self:
            new = table.get(ord(each), each)
            if new is not None:
                _append(characters, chr(new) if isinstance(new, int) else new)
        return _text(characters)

    def upper(self) -> Text:
        return _text([each.upper() for each in _simply_cased(self)])

    def lower(self) -> Text:
        return _text([each.lower() for each in _simply_cased(self)])

    def swapcase(self) -> Text:
        return _text([each.swapcase() for each in _simply_cased(self)])

    def isupper(self) -> bool:
        return self == self.upper() and self != self.lower()

    def islower(self) -> bool:
        return self == self.lower() and self != self.upper()

    def isdigit(self) -> bool:
        return len(self) > 0 and all(each.isdigit() for each in self)

    def isalpha(self) -> bool:
        return len(self) > 0 and all(each.isalpha() for each in self)

    def isalnum(self) -> bool:
        return len(self) > 0 and all(each.isalnum() for each in self)

    def isspace(self) -> bool:
        return len(self) > 0 and all(each.isspace() for each in self)


def characters_of(text: Any) -> Any:
    if isinstance(text, Text):
        return text.characters
    if not isinstance(text, str):
        raise TypeError
    return plain(text)


def as_text(text: str) -> Text:
    return _text(collected(characters_of(text)))


def only_character(text: Any) -> Any:
    if len(text) != 1:
        raise TypeError
    return text[0]


def contains(text: str, part: str) -> bool:
    return _find(characters_of(text), characters_of(part), 0, len(text)) >= 0


def concatenate(*parts: Any) -> Text:
    characters: list[str] = []
    for part in parts:
        _append(characters, part)
    return _text(characters)


def join(separator: Any, parts: Any) -> Text:
    characters: list[str] = []
    for index, part in enumerate(parts):
        if index:
            _append(characters, separator)
        _append(characters, part)
    return _text(characters)


def repeat(text: str, times: int) -> Text:
    characters: list[str] = []
    for _ in range(times):
        _append(characters, text)
    return _text(characters)


def cut(text: Any, start: Any, stop: Any, step: Any = None) -> Text:
    return Text(lists.get_slice(characters_of(text), start, stop, step, ()))


@outline
def from_integer(number: int, base: int) -> Text:
    if not isinstance(number, int):
        raise TypeError
    characters: list[str] = []
    rest = -number if number < 0 else number
    while rest or not characters:
        characters.append(_DIGITS[rest % base])
        rest //= base
    if number < 0:
        characters.append("-")
    characters.reverse()
    return _text(characters)


def with_prefix(number: int, prefix: str, base: int) -> Text:
    digits = from_integer(-number if number < 0 else number, base)
    return concatenate("-" if number < 0 else "", prefix, digits)


def to_integer(text: str, base: int) -> int:
    characters = characters_of(text)
    if not 2 <= whole(base) <= len(_DIGITS):
        fail("int() had an unusual base")
    sign, number = int(len(characters) > 0 and characters[0] in "+-"), 0
    if len(characters) == sign:
        raise ValueError
    for index in range(sign, len(characters)):
        each = characters[index]
        if not 0 <= (digit := _DIGITS.find(each)) < base:
            if base != 10 or each.isspace() or each.isdigit() or each == "_":
                fail("int() met a string that is not plain digits")
            raise ValueError
        number = base * number + digit
    return -number if characters[0] == "-" else number


def _text(characters: list[str]) -> Text:
    return Text(like((), characters))


def _append(characters: list[str], text: Any) -> None:
    for each in characters_of(text):
        push(characters, each)


def _order(holds: Any, left: Text, right: str) -> bool:
    for one, other in zip(left.characters, characters_of(right)):
        if one != other:
            return bool(holds(ord(one), ord(other)))
    return bool(holds(len(left), len(right)))


def _is_at(characters: Any, wanted: Any, first: int) -> bool:
    for index in range(len(wanted)):
        if item(characters, first + index) != item(wanted, index):
            return False
    return True


@inline
def _start(text: Text, index: Any) -> int:
    """Unlike a slice's, it may lie beyond the end, where not even an empty string is found."""
    if index is None:
        return 0
    return max(0, whole(index) + len(text)) if index < 0 else whole(index)


@inline
def _end(text: Text, index: Any) -> int:
    return len(text) if index is None else min(len(text), _start(text, index))


def _find(characters: Any, wanted: Any, start: int, end: int) -> int:
    for first in range(start, end - len(wanted) + 1):
        if _is_at(characters, wanted, first):
            return first
    return -1


def _found(index: int) -> int:
    if index < 0:
        raise ValueError
    return index


def _alternatives(parts: Any) -> Any:
    return parts if isinstance(parts, tuple) else (parts,)


def _is_among(character: str, characters: Any) -> bool:
    return character.isspace() if characters is None else contains(characters, character)


def _simply_cased(text: Text) -> Iterator[str]:
    """Beyond ASCII, a letter's other case may be two letters, or depend on its neighbours."""
    for each in text:
        if not each.isascii() and (each.isalpha() or each.isupper() or each.islower()):
            fail("the case of a letter beyond ASCII was needed")
        yield each


def aligned(value: Any, side: str, width: int, filler: str) -> Text:
    """As a format's `<`, `>` and `^` pad it."""
    built = as_text(value)
    spare = width - len(built)
    before = 0 if side == "<" else spare if side == ">" else spare // 2
    return built.rjust(len(built) + before, filler).ljust(width, filler)
