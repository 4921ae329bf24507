"""How a move is written, and may be typed, in a game that has no notation of its own."""

import dataclasses
import re
from enum import Enum
from typing import Any

from plywise.notation.literals import format_literal

# A signed number, a word, or any one symbol that is not mere punctuation.
_ATOM = re.compile(r"""(?<![\w)\]])-\d+(?:\.\d+)?|\d+\.\d+|\w+|[^\s\w,;()\[\]{}'"-]""")


def parts_of(move: Any) -> list[Any] | None:
    if dataclasses.is_dataclass(move):
        return [getattr(move, field.name) for field in dataclasses.fields(move)]
    if isinstance(move, set | frozenset):
        return sorted(move, key=spell)
    return list(move) if isinstance(move, tuple | list) else None


def spell(move: Any, nested: bool = False) -> str:
    if isinstance(move, Enum):
        return str(move.name)
    parts = parts_of(move)
    if parts is None:
        return str(move) if str(move).strip() else repr(move)
    inner = ",".join(spell(part, nested=True) for part in parts)
    return f"({inner})" if nested or not parts else inner


def atoms(text: str) -> list[str]:
    return _ATOM.findall(text.casefold()) or text.split()


def aliases(move: Any) -> list[list[str]]:
    """How else a move may be typed: as Python prints it, with enums' values, or without Nones."""

    def by_value(part: Any) -> Any:
        parts = parts_of(part)
        if parts is not None:
            return [by_value(inner) for inner in parts]
        return part.value if isinstance(part, Enum) else part

    texts = [repr(move), format_literal(move), spell(by_value(move))]
    if given := [part for part in parts_of(move) or [] if part is not None]:
        texts.append(spell(given))
    if move is None:
        texts.append("pass")
    return [atoms(text) for text in texts]
