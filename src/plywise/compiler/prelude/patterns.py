"""Regular expressions. A constant pattern becomes a chain of steps, which compile into one matcher.

Each step knows the one that follows it, so backtracking is a return. `match` gives where the whole
pattern ends, or `NO_MATCH`. `marks` has where each group starts and ends, and then the limits.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from plywise.compiler.directives import inline, outline
from plywise.compiler.prelude import text
from plywise.compiler.prelude.primitives import collected, fail, item, put, tabulated

NO_MATCH = -1
_LEAST_END = -1
"""Where `marks` has the place that a match must reach."""


@dataclass(frozen=True, eq=False)
class Step:
    """This one is the end of a pattern, or of a part that stands alone, such as a lookahead."""

    is_last: bool = False

    @inline
    def match(self, characters: Any, at: int, marks: list[int]) -> int:
        return NO_MATCH if self.is_last and at < marks[_LEAST_END] else at


@dataclass(frozen=True, eq=False)
class Shared:
    """What several steps go on to, so that it is compiled only once."""

    then: Any

    def match(self, characters: Any, at: int, marks: list[int]) -> int:
        return self.then.match(characters, at, marks)  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False)
class Run:
    """From `fewest` to `most` characters, each of which one small pattern takes."""

    takes: re.Pattern[str]
    fewest: int
    most: int
    is_greedy: bool
    then: Any

    @inline
    def match(self, characters: Any, at: int, marks: list[int]) -> Any:
        if at + self.fewest > len(characters):
            return NO_MATCH
        for offset in range(self.fewest):
            if not tabulated(self.takes, item(characters, at + offset)):
                return NO_MATCH
        if self.fewest == self.most:
            return self.then.match(characters, at + self.fewest, marks)
        first = last = at + self.fewest
        while last < min(len(characters), at + self.most):
            if not tabulated(self.takes, item(characters, last)):
                break
            last += 1
        for stop in range(last, first - 1, -1) if self.is_greedy else range(first, last + 1):
            if (end := self.then.match(characters, stop, marks)) != NO_MATCH:
                return end
        return NO_MATCH


@dataclass(frozen=True, eq=False)
class Either:
    first: Any
    second: Any

    def match(self, characters: Any, at: int, marks: list[int]) -> Any:
        end = self.first.match(characters, at, marks)
        return self.second.match(characters, at, marks) if end == NO_MATCH else end


@dataclass(frozen=True, eq=False)
class Mark:
    index: int
    then: Any

    @inline
    def match(self, characters: Any, at: int, marks: list[int]) -> Any:
        before = item(marks, self.index)
        put(marks, self.index, at)
        if (end := self.then.match(characters, at, marks)) == NO_MATCH:
            put(marks, self.index, before)
        return end


@dataclass(frozen=True, eq=False)
class Again:
    """A reference back to a group."""

    group: int
    then: Any

    @inline
    def match(self, characters: Any, at: int, marks: list[int]) -> Any:
        start, stop = marks[2 * self.group], marks[2 * self.group + 1]
        if stop < 0 or at + stop - start > len(characters):
            return NO_MATCH
        for offset in range(stop - start):
            if characters[start + offset] != characters[at + offset]:
                return NO_MATCH
        return self.then.match(characters, at + stop - start, marks)


@dataclass(frozen=True, eq=False)
class Look:
    """Ahead, or from so many characters `back`."""

    body: Any
    back: int
    is_wanted: bool
    then: Any

    @inline
    def match(self, characters: Any, at: int, marks: list[int]) -> Any:
        before = marks[:] if len(marks) > 3 else marks
        is_there = at >= self.back and self.body.match(characters, at - self.back, marks) >= 0
        end = self.then.match(characters, at, marks) if is_there == self.is_wanted else NO_MATCH
        if is_there and end == NO_MATCH:
            for index in range(len(marks)):
                put(marks, index, item(before, index))
        return end


@dataclass(frozen=True, eq=False)
class Edge:
    """The start or the end of the string."""

    is_start: bool
    then: Any

    @inline
    def match(self, characters: Any, at: int, marks: list[int]) -> Any:
        is_there = at == (0 if self.is_start else len(characters))
        return self.then.match(characters, at, marks) if is_there else NO_MATCH


class Loop:
    """It is made before the steps that lead back to it."""

    then: Any

    def match(self, characters: Any, at: int, marks: list[int]) -> Any:
        return self.then.match(characters, at, marks)


@dataclass(frozen=True)
class Match:
    stands_for = re.Match

    string: Any
    marks: list[int]
    names: Any

    @inline
    def _number(self, group: Any) -> int:
        number: int = self.names[group] if isinstance(group, str) else group
        if not 0 <= number < len(self.marks) // 2:
            raise IndexError
        return number

    @inline
    def start(self, group: Any = 0, /) -> int:
        return self.marks[2 * self._number(group)]

    @inline
    def end(self, group: Any = 0, /) -> int:
        return self.marks[2 * self._number(group) + 1]

    @inline
    def span(self, group: Any = 0, /) -> tuple[int, int]:
        return self.start(group), self.end(group)

    @inline
    def __getitem__(self, group: Any) -> Any:
        return None if self.end(group) < 0 else _part(self.string, self.marks, self._number(group))

    @inline
    def group(self, first: Any = 0, /, *others: Any) -> Any:
        return self[first] if len(others) == 0 else tuple(self[g] for g in (first, *others))

    @inline
    def groups(self, default: Any = None) -> Any:
        found = (self[group] for group in range(1, len(self.marks) // 2))
        return tuple(default if part is None else part for part in found)


class Pattern:
    stands_for = re.Pattern

    def __init__(self, original: re.Pattern[str], first: Any) -> None:
        self.pattern, self.groups, self.first = original.pattern, original.groups, first
        self.groupindex = dict(original.groupindex)

    def find(self, characters: Any, start: int, last: int, least_end: int) -> list[int]:
        """The marks of the first match that begins from `start` to `last`. They may be all -1."""
        marks = [NO_MATCH] * (2 * self.groups + 3)
        marks[_LEAST_END] = least_end
        for at in range(start, last + 1):
            if (end := self.first.match(characters, at, marks)) != NO_MATCH:
                marks[0], marks[1] = at, end
                break
        return marks

    @inline
    def _found(self, string: Any, start: int, last: int, least_end: int) -> Any:
        marks = self.find(_characters(string), start, last, least_end)
        return Match(string, marks, self.groupindex) if marks[1] != NO_MATCH else None

    @inline
    def search(self, string: Any, pos: int = 0) -> Any:
        return self._found(string, _clamped(pos, string), len(string), 0)

    @inline
    def match(self, string: Any, pos: int = 0) -> Any:
        return self._found(string, _clamped(pos, string), _clamped(pos, string), 0)

    @inline
    def fullmatch(self, string: Any, pos: int = 0) -> Any:
        return self._found(string, _clamped(pos, string), _clamped(pos, string), len(string))

    def find_all(self, string: Any, pos: int) -> list[list[int]]:
        characters, start, least_end, found = _characters(string), _clamped(pos, string), 0, []
        while (marks := self.find(characters, start, len(string), least_end))[1] != NO_MATCH:
            # An empty match cannot come twice in one place.
            start, least_end = marks[1], marks[1] + (marks[0] == marks[1])
            found.append(marks)
        return found

    @inline
    def finditer(self, string: Any, pos: int = 0) -> Iterator[Match]:
        return _matches(string, self.find_all(string, pos), self.groupindex)

    @inline
    def findall(self, string: Any, pos: int = 0) -> Any:
        found = self.find_all(string, pos)
        return _tuples(string, found) if self.groups > 1 else _strings(string, found, self.groups)

    @inline
    def sub(self, repl: Any, string: Any, count: int = 0) -> Any:
        parts: list[Any] = []
        start = 0
        for found in self.finditer(string):
            if len(parts) == 2 * count != 0 or count < 0:
                break
            if not callable(repl) and "\\" in repl:
                fail("a replacement had a backslash")
            parts += [
                text.cut(string, start, found.start()),
                repl(found) if callable(repl) else repl,
            ]
            start = found.end()
        return text.concatenate(text.join("", parts), text.cut(string, start, None))

    def split(self, string: Any, maxsplit: int = 0) -> list[Any]:
        parts, start = [], 0
        for done, found in enumerate(self.finditer(string)):
            if done == maxsplit != 0 or maxsplit < 0:
                break
            parts += [text.cut(string, start, found.start()), *found.groups()]
            start = found.end()
        return [*parts, text.cut(string, start, None)]


def _matches(string: Any, found: list[list[int]], names: Any) -> Iterator[Match]:
    for marks in found:
        yield Match(string, marks, names)


@outline
def _strings(string: Any, found: list[list[int]], group: int) -> list[Any]:
    return [_part(string, marks, group) for marks in found]


@outline
def _tuples(string: Any, found: list[list[int]]) -> list[Any]:
    return [tuple(_part(string, m, group) for group in range(1, len(m) // 2)) for m in found]


@outline
def _part(string: Any, marks: list[int], group: int) -> Any:
    """Empty for a group that took no part."""
    return text.cut(string, max(marks[2 * group], 0), max(marks[2 * group + 1], 0))


def _characters(string: Any) -> Any:
    return (
        string.characters
        if isinstance(string, text.Text)
        else collected(text.characters_of(string))
    )


def _clamped(place: int, string: Any) -> int:
    return min(max(place, 0), len(string))


def search_(pattern: Any, string: Any, flags: Any = 0) -> Any:
    return re.compile(pattern, flags).search(string)


def match_(pattern: Any, string: Any, flags: Any = 0) -> Any:
    return re.compile(pattern, flags).match(string)


def fullmatch_(pattern: Any, string: Any, flags: Any = 0) -> Any:
    return re.compile(pattern, flags).fullmatch(string)


def finditer_(pattern: Any, string: Any, flags: Any = 0) -> Any:
    return re.compile(pattern, flags).finditer(string)


def findall_(pattern: Any, string: Any, flags: Any = 0) -> Any:
    return re.compile(pattern, flags).findall(string)


def sub_(pattern: Any, repl: Any, string: Any, count: int = 0, flags: Any = 0) -> Any:
    return re.compile(pattern, flags).sub(repl, string, count)


def split_(pattern: Any, string: Any, maxsplit: int = 0, flags: Any = 0) -> Any:
    return re.compile(pattern, flags).split(string, maxsplit)
