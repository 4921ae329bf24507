"""Requests, their arguments, and replies."""

import math
import re
from typing import NamedTuple, Self

from plywise.notation.literals import plain

COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
_PLAYERS = {"b": 0, "black": 0, "w": 1, "white": 1}
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


class Failure(Exception):
    """A command has failed. Clients compare the text, so it is the protocol's own."""


class Request(NamedTuple):
    id: str
    name: str
    arguments: list[str]

    @classmethod
    def parse(cls, line: str) -> Self | None:
        """None for a line that gets no reply."""
        words = _CONTROL_CHARACTERS.sub("", line).partition("#")[0].split()
        if not words:
            return None
        number = words.pop(0) if re.fullmatch("[0-9]+", words[0]) else ""
        return cls(number, words[0].lower() if words else "", words[1:])

    def reply(self, text: str, succeeded: bool = True) -> list[str]:
        """Its lines, of which only the last is empty."""
        first, *rest = text.split("\n")
        return [f"{'=' if succeeded else '?'}{self.id} {first}", *filter(str.strip, rest), ""]


def parse_colour(text: str) -> int:
    if text.lower() not in _PLAYERS:
        raise Failure("syntax error")
    return _PLAYERS[text.lower()]


def parse_vertex(text: str) -> tuple[int, int] | None:
    """Column and row, from 0 at the bottom left, or None for a pass. It may be off the board."""
    if text.lower() == "pass":
        return None
    if not re.fullmatch(f"[{COLUMNS}][0-9]{{1,4}}", text.upper()):
        raise Failure("syntax error")
    return COLUMNS.index(text[0].upper()), int(text[1:]) - 1


def parse_int(text: str) -> int:
    if not re.fullmatch("[-+]?[0-9]{1,30}", text):
        raise Failure("syntax error")
    return int(text)


def parse_float(text: str) -> float:
    try:
        if math.isfinite(number := float(plain(text))):
            return number
    except ValueError:
        pass
    raise Failure("syntax error")
