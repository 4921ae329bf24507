"""`"".join(cells)`, as far as looking for a line in it needs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from plywise.compiler.directives import inline
from plywise.compiler.prelude import lists
from plywise.compiler.prelude.primitives import matches, refuse


@dataclass(frozen=True)
class Text:
    """A string made at run time. Unlike a constant one, it cannot be a field, a move or a key."""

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
        return isinstance(other, str) and lists.equal(self.characters, _characters(other))

    @inline
    def __hash__(self) -> int:
        refuse("a joined string as a key")

    @inline
    def __contains__(self, part: str) -> bool:
        return self.find(part) >= 0

    @inline
    def find(self, part: str, /) -> int:
        return _find(self.characters, _characters(part), 0)

    @inline
    def count(self, part: str, /) -> int:
        wanted, total, start = _characters(part), 0, 0
        while (found := _find(self.characters, wanted, start)) >= 0:
            total, start = total + 1, found + max(1, len(wanted))
        return total


def join(separator: str, parts: Any) -> Text:
    characters: list[str] = []
    for index, part in enumerate(parts):
        if index:
            characters.extend(_characters(separator))
        characters.extend(_characters(part))
    return Text(characters)


def _characters(text: Any) -> Any:
    if isinstance(text, Text):
        return text.characters
    if not isinstance(text, str):
        raise TypeError
    if type(text) is not str:
        refuse("joining an enum's members")
    return text


def _find(characters: Any, wanted: Any, start: int) -> int:
    for first in range(start, len(characters) - len(wanted) + 1):
        if all(matches(characters[first + index], each) for index, each in enumerate(wanted)):
            return first
    return -1
