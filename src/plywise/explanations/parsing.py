"""The grammar of a typed tree. Nothing in the text is ever run.

node     = {prefix} (number | [marker or name] opening children closing)
prefix   = (name | probability) (":" | "=")
children = nodes apart by commas, or all by spaces; a last comma is allowed
"""

import json
import math
import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from plywise.explanations.drafts import Draft, Mistake, check_size, checked_number
from plywise.explanations.tree import exact

_CLOSING: Final = {"[": "]", "(": ")", "{": "}"}
_LONGEST_NUMBER: Final = 100
_MARKER: Final = re.compile(r"max|min|chance|p[0-9]{1,3}")

# One character for one, so that offsets hold: dashes, invisible marks and full-width ASCII.
_LOOKALIKES: Final = (
    dict.fromkeys([0x2212, *range(0x2010, 0x2015), 0xFE63], "-")
    | dict.fromkeys([0xFEFF, 0x2060, 0x1A, *range(0x200B, 0x2010)], " ")
    | {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
)
_TOKEN: Final = re.compile(
    r"""
    (?P<gap>(?:\s++|(?:\#|//|```)[^\r\n]*+)*+)
    (?: (?P<number>
            (?:[-+][ ]?)?
            (?: \u221e | (?a:(?>inf(?:inity)?) | (?:math|np)\.inf | float\(["'][-+]?inf["']\))
              | (?>(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++) (?:e[-+]?[0-9]++)? (?:[ ]?/[ ]?[0-9]++|%)?)
            ) (?![\w.+-]))
      | (?P<word>\w[\w.'-]*+)
      | (?P<quoted>"(?:\\.|[^"\\\n])*+" | '[^'\n]*+'
            | \u201c[^\u201d\n]*+\u201d | \u2018[^\u2019\n]*+\u2019)
      | (?P<opening>[\[({]) | (?P<closing>[])}]) | (?P<comma>[,;]) | (?P<colon>[:=])
      | (?P<other>.) | (?P<end>\Z)
    )""",
    re.VERBOSE | re.IGNORECASE,
)


class _Token(NamedTuple):
    kind: str
    text: str
    offset: int
    starts_line: bool

    def __str__(self) -> str:
        return "the end of the text" if self.kind == "end" else repr(self.text[:20])


def parse_draft(text: str) -> Draft:
    return _Parser(text).whole()


def _tokens(text: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(text.translate(_LOOKALIKES)):
        kind = str(match.lastgroup)
        start, end = match.span(kind)
        spelling = text[start:end] if kind == "quoted" else match[kind]
        if kind == "end":
            start = match.start()
        yield _Token(kind, spelling, start, "\n" in match["gap"] or "\r" in match["gap"])


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = _tokens(text)
        self._nodes = 0
        self.token = next(self._tokens)
        self.following = next(self._tokens, self.token)

    def take(self) -> _Token:
        taken, self.token = self.token, self.following
        self.following = next(self._tokens, self.token)
        return taken

    def whole(self) -> Draft:
        if self.token.kind == "end":
            raise Mistake(0, "There is no tree here. Try [[3, 12, 8], [2, 4, 6], [14, 5, 2]].")
        root = self.node(0)
        if self.token.kind == "comma" or self.token.text == ".":
            self.take()
        if self.token.kind == "closing":
            raise Mistake(self.token.offset, f"This {self.token} closes nothing.")
        if self.token.kind != "end":
            raise Mistake(
                self.token.offset,
                f"The tree has ended, but {self.token} follows. Put brackets around it all.",
            )
        return root

    def node(self, ply: int) -> Draft:
        draft = Draft(self.token.offset)
        self._nodes += 1
        check_size(draft.place, self._nodes, ply)
        while self.following.kind == "colon" and self.token.kind in ("number", "word", "quoted"):
            _label(draft, self.take())
            self.take()
        if self.token.kind in ("word", "quoted") and self.following.kind == "opening":
            if _MARKER.fullmatch(self.token.text.lower()):
                draft.marker = self.take().text.lower()
            else:
                _label(draft, self.take())
        token = self.take()
        if token.kind == "number":
            draft.value = _number(token)
        elif token.kind == "opening":
            draft.bracket, draft.children = token.text, self.children(token, ply + 1)
        elif token.kind in ("word", "quoted"):
            raise Mistake(token.offset, f"{token} is not a number. A named leaf is written a: 3.")
        else:
            raise Mistake(token.offset, f"Expected a number or a bracket, but found {token}.")
        return draft

    def children(self, opening: _Token, ply: int) -> list[Draft]:
        """A space among commas is more likely a slip than a separator: `[3, 1 2, 8]`."""
        children: list[Draft] = []
        closing, has_commas, spaced = _CLOSING[opening.text], False, None
        while self.token.kind not in ("closing", "end"):
            children.append(self.node(ply))
            token = self.token
            if token.kind == "comma":
                has_commas = True
                self.take()
            elif token.kind in ("other", "colon") or token.text[:2] in ("- ", "+ "):
                raise Mistake(token.offset, f"Expected ',' or {closing!r}, but found {token}.")
            elif token.kind not in ("closing", "end") and not token.starts_line:
                spaced = spaced or token
            if has_commas and spaced:
                raise Mistake(spaced.offset, f"A comma is missing before {spaced}.")
        if self.token.kind == "end":
            raise Mistake(opening.offset, f"This {opening} is never closed. Add {closing!r}.")
        if self.token.text != closing:
            raise Mistake(self.token.offset, f"Expected {closing!r}, but found {self.token}.")
        self.take()
        return children


def _label(draft: Draft, token: _Token) -> None:
    if token.kind == "number":
        if draft.probability is not None:
            raise Mistake(token.offset, "This node already has a probability.")
        draft.probability = _number(token)
    elif draft.name:
        raise Mistake(token.offset, "This node already has a name.")
    else:
        draft.name = token.text if token.kind == "word" else _unquoted(token)


def _unquoted(token: _Token) -> str:
    if not token.text.startswith('"'):
        return token.text[1:-1]
    try:
        return str(json.loads(token.text, strict=False))
    except ValueError:
        raise Mistake(token.offset, "In double quotes, a backslash is written twice.") from None


def _number(token: _Token) -> float:
    text = token.text.lower().replace(" ", "")
    if "inf" in text or "\u221e" in text:
        return -math.inf if text.count("-") == 1 else math.inf
    if len(text) > _LONGEST_NUMBER:
        raise Mistake(token.offset, "This number has too many digits to rank exactly.")
    if re.fullmatch("0[0-9][0-9]", text):
        raise Mistake(token.offset, "Write numbers without a thousands separator or leading zeros.")
    top, _, bottom = text.replace("%", "/100").partition("/")
    number = int(top) if top.lstrip("+-").isdigit() else float(top)
    if bottom and not int(bottom):
        raise Mistake(token.offset, "This fraction divides by zero.")
    if math.isinf(number):
        raise Mistake(token.offset, "This number is too large. Write inf for infinity.")
    return checked_number(token.offset, exact(number) / int(bottom) if bottom else number)
