"""How a move is written, and may be typed, in a game that has no notation of its own."""

import dataclasses
import re
from collections import deque
from enum import Enum
from types import FunctionType
from typing import Any

from plywise.core.values import attributes_of
from plywise.notation.literals import format_literal

# A signed number, a word, or any one symbol that is not mere punctuation.
_ATOM = re.compile(r"""(?<![\w)\]])-\d+(?:\.\d+)?|\d+\.\d+|\w+|[^\s\w,;()\[\]{}'"-]""")


def parts_of(move: Any) -> list[Any] | None:
    if dataclasses.is_dataclass(move):
        return [getattr(move, field.name) for field in dataclasses.fields(move)]
    if isinstance(move, set | frozenset):
        return sorted(move, key=spell)
    return list(move) if isinstance(move, tuple | list) else None


def has_own_text(value: Any) -> bool:
    """Whether someone wrote a `__str__` for its class."""
    method = type(value).__str__
    return isinstance(method, FunctionType) and method.__module__ != "enum"


def spell(move: Any, nested: bool = False, *, by_fields: bool = False) -> str:
    """A move is one word, so any spaces in its own text become dashes."""
    if has_own_text(move) and not by_fields and str(move).strip():
        return "-".join(str(move).split())
    if isinstance(move, Enum):
        return str(move.name)
    parts = parts_of(move)
    if parts is None:
        return str(move) if str(move).strip() else repr(move)
    inner = ",".join(spell(part, True, by_fields=by_fields) for part in parts)
    return f"({inner})" if nested or not parts else inner


def named_parts(value: Any) -> dict[str, Any]:
    """The fields of a named tuple, or the attributes of any other object."""
    return dict(value._asdict()) if hasattr(value, "_asdict") else attributes_of(value)


def readable(value: Any) -> str:
    """A field for people to read. Unlike `format_literal`, it cannot always be read back."""
    if has_own_text(value):
        return str(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{readable(k)}: {readable(v)}" for k, v in value.items()) + "}"
    if isinstance(value, set | frozenset) and value:
        return "{" + ", ".join(sorted(map(readable, value))) + "}"
    if isinstance(value, list | deque):
        return "[" + ", ".join(map(readable, value)) + "]"
    if type(value) is tuple and len(value) > 1:
        return "(" + ", ".join(map(readable, value)) + ")"
    fields = named_parts(value)
    has_text = isinstance(type(value).__repr__, FunctionType) and not dataclasses.is_dataclass(
        value
    )
    if isinstance(value, Enum) or not fields or (has_text and not isinstance(value, tuple)):
        return format_literal(value)
    return f"{type(value).__name__}({', '.join(f'{n}={readable(v)}' for n, v in fields.items())})"


def atoms(text: str) -> list[str]:
    return _ATOM.findall(text.casefold()) or text.split()


def aliases(move: Any) -> list[list[str]]:
    """How else a move may be typed: as Python prints it, with enums' values, or without Nones."""

    def by_value(part: Any) -> Any:
        parts = parts_of(part)
        if parts is not None:
            return [by_value(inner) for inner in parts]
        return part.value if isinstance(part, Enum) else part

    texts = [repr(move), format_literal(move), spell(move, by_fields=True), spell(by_value(move))]
    if given := [part for part in parts_of(move) or [] if part is not None]:
        texts.append(spell(given))
    if move is None:
        texts.append("pass")
    return [atoms(text) for text in texts]
