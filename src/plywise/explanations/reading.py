"""A `Tree` from text, from a file, or from Python's lists, tuples and dicts."""

import os
import re
from collections.abc import Mapping
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, Final

from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE
from plywise.explanations.drafts import Draft, Mistake, Place, check_size, checked_number, settle
from plywise.explanations.parsing import parse_draft
from plywise.explanations.tree import Tree
from plywise.storage.text import read_text

LONGEST_TEXT: Final = 4_000_000  # characters

_CONTEXT: Final = 36
_TOO_LONG: Final = f"A tree may have up to {LONGEST_TEXT:,} characters. Explain one branch."


class TreeError(PlywiseError):
    """A mistake in a typed tree. The message shows its line, with a caret under the character."""

    def __init__(self, problem: str, text: str = "", offset: int = 0, file: str = "") -> None:
        self.problem, self.offset = problem, offset
        *earlier, before = re.split(r"\r\n?|\n", text[:offset])
        after = re.split(r"[\r\n]", text[offset : offset + _CONTEXT])[0]
        place = f"line {len(earlier) + 1}, column {len(before) + 1}"
        if len(before) > _CONTEXT:
            before = "..." + before[-_CONTEXT:]
        line = "".join(c if c.isprintable() else " " for c in before + after)
        message = f"{f'{file}, {place}' if file else place.capitalize()}: {problem}"
        if line.strip():
            message += f"\n    {line}\n    {' ' * len(before)}^"
        if not text.strip():
            message = f"{file}: {problem}" if file else problem
        super().__init__(message)


def parse_tree(text: str, tuples: bool | None = None, file: str = "") -> Tree:
    """`tuples` says whether `[(1, 2), (3, 4)]` has two leaves or four."""
    if len(text) > LONGEST_TEXT:
        raise TreeError(_TOO_LONG)
    try:
        return settle(parse_draft(text), tuples)
    except Mistake as mistake:
        raise TreeError(mistake.problem, text, int(mistake.place), file) from None


def read_tree(source: object, tuples: bool | None = None) -> Tree:
    """A checked tree from any of the forms that `explain` takes."""
    if isinstance(source, str):
        return parse_tree(source, tuples)
    if isinstance(source, os.PathLike):
        return parse_tree(read_text(source, LONGEST_TEXT), tuples, os.fspath(source))
    try:
        return settle(_Objects().draft(source, "tree", 0), tuples)
    except Mistake as mistake:
        place = str(mistake.place)
        place = place if len(place) < 2 * _CONTEXT else f"{place[:_CONTEXT]}..."
        raise PlywiseError(f"At {place}: {mistake.problem}") from None


class _Objects:
    """Counts as it goes, since a list may hold itself, or one branch a million times."""

    def __init__(self) -> None:
        self._nodes = 0

    def draft(self, source: Any, place: str, ply: int) -> Draft:
        self._nodes += 1
        check_size(place, self._nodes, ply)
        if hasattr(source, "tolist"):  # NumPy's arrays and numbers
            source = source.tolist()
        if isinstance(source, Tree):
            return self._from_tree(source, place, ply)
        if isinstance(source, Mapping):
            draft = Draft(place, "{")
            for key, item in source.items():
                draft.children.append(child := self.draft(item, f"{place}[{key!r}]", ply + 1))
                if isinstance(key, Real) and not isinstance(key, Integral):
                    child.probability = float(key)
                else:
                    child.name = str(key)
            return draft
        if isinstance(source, list | tuple | range):
            children = [self.draft(item, f"{place}[{i}]", ply + 1) for i, item in enumerate(source)]
            return Draft(place, "(" if isinstance(source, tuple) else "[", children)
        return Draft(place, value=_number(source, place))

    def _from_tree(self, tree: Tree, place: str, ply: int) -> Draft:
        draft = Draft(place, "[" if tree.children else "", [], None, tree.name)
        draft.probability = tree.probability
        if tree.player is not None:
            draft.marker = "chance" if tree.player == CHANCE else f"p{tree.player}"
        for index, child in enumerate(tree.children):
            draft.children.append(self.draft(child, f"{place}[{index}]", ply + 1))
        if isinstance(tree.value, tuple):
            draft.value = tuple(_number(share, place) for share in tree.value)
        elif not tree.children:
            draft.value = _number(tree.value, place)
        return draft


def _number(source: object, place: Place) -> float:
    if isinstance(source, bool) or not isinstance(source, Real | Decimal):
        raise Mistake(place, f"Expected a number or a list, but found {repr(source)[:40]}.")
    return checked_number(place, int(source) if isinstance(source, Integral) else float(source))
