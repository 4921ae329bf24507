"""Tidying what people type, and reading `name=value` text without running any of it."""

import ast
import dataclasses
import re
from collections import deque
from collections.abc import Collection, Iterable, Mapping
from enum import Enum
from typing import Any

from plywise.core.bits import Bits
from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE, SIMULTANEOUS, Game

LONGEST_TEXT = 100_000  # characters
DEEPEST_BRACKETS = 100
MOST_DIGITS = 1000

_CONSTRUCTORS = {kind.__name__: kind for kind in (Bits, set, frozenset, deque)}
_WORDS = {"true": True, "false": False, "none": None, "null": None, "inf": float("inf")}
_LOOKALIKES = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u00a0\u2007\u2009\u202f", " ")
    | dict.fromkeys("\x1a\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
    | {"\u2026": "..."}
)
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|\\["']|.""", re.DOTALL)
_QUOTED = re.compile(
    r"""["\u201c]([^"\u201c\u201d]*)["\u201d]|['\u2018]([^'\u2018\u2019]*)['\u2019]"""
)
_CELL_ERROR = r"#(?:N/A|(?:DIV/0|[A-Z_]{3,12})!|NAME\?)"
_COMMENT = re.compile(
    rf"""("[^"\n]*+"|'[^'\n]*+')|(?<!\S)(?!{_CELL_ERROR})#(?=\s|$|[A-Za-z]{{3}})[^\r\n]*+"""
)


def plain(text: str) -> str:
    """Text without outer space or a word processor's quotes, dashes and invisible marks."""
    return text.translate(_LOOKALIKES).strip()


def unquoted(text: str) -> str:
    found = _QUOTED.fullmatch(text)
    return text if found is None else found[1] or found[2] or ""


def unwrapped(text: str) -> str:
    """Text without a last comma, or one pair of quotes or brackets round the whole."""
    text = unquoted(text.rstrip(",; \t"))
    if is_bracketed(text):
        text = text[1:-1]
    return text.rstrip(",; \t").strip()


def is_bracketed(text: str) -> bool:
    is_pair = text[:1] + text[-1:] in ("()", "[]", "{}")
    return is_pair and len(split_outside_brackets(text, r"(?<=[)\]}])")) == 1


def without_comments(text: str) -> str:
    """A `#` outside quotes begins one, if a space or a word follows. So `#3` is not one."""
    return _COMMENT.sub(r"\1", text) if "#" in text else text


def is_cell_error(text: str) -> bool:
    """Whether text begins with what a spreadsheet saves for a formula that failed."""
    return bool(re.match(_CELL_ERROR, text))


def check_size(text: str) -> None:
    """Refuse a position, a list of moves or options that no real game could need."""
    if len(text) > LONGEST_TEXT:
        raise PlywiseError(f"The text has more than {LONGEST_TEXT:,} characters.")
    depth = 0
    for bracket in re.findall(r"[][(){}]", text):
        depth = depth + 1 if bracket in "([{" else max(0, depth - 1)
        if depth > DEEPEST_BRACKETS:
            raise PlywiseError(f"Brackets are nested more than {DEEPEST_BRACKETS} deep.")


def split_outside_brackets(text: str, separator: str) -> list[str]:
    """The non-empty parts between matches of a pattern that are in no brackets or quotes."""
    depth = 0
    masked = []
    for token in _TOKEN.findall(text):
        if depth > 0 and token in (")", "]", "}"):
            depth -= 1
        is_enclosed = depth > 0 or len(token) > 1
        masked.append("#" * len(token) if is_enclosed else token)
        if token in ("(", "[", "{"):
            depth += 1
    cuts = [0, *(edge for cut in re.finditer(separator, "".join(masked)) for edge in cut.span())]
    parts = (text[start:end].strip() for start, end in zip(cuts[::2], [*cuts[1::2], len(text)]))
    return [part for part in parts if part]


def parse_assignments(text: str, known: Collection[str] = ()) -> dict[str, str]:
    """`a=1, b=[2, 3]` as each name and the text of its value. `known` names may be in any case."""
    assignments: dict[str, str] = {}
    check_size(text)
    for part in split_outside_brackets(text, r"(?<![,;\s])[,;\s]++(?=[\w-]++\s*+=|$)"):
        name, equals, value = (piece.strip() for piece in part.partition("="))
        if not (name and equals and value):
            raise PlywiseError(f"Expected name=value, but found {part!r:.200}.")
        if (name := name_meant(name, known)) in assignments:
            raise PlywiseError(f"{name} is given twice.")
        assignments[name] = value
    return assignments


def name_meant(name: str, known: Iterable[str]) -> str:
    """The known name that differs from this one only in letter case, if there is just one."""
    alike = [other for other in known if other.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else name


def format_fields(owner: object, names: Iterable[str]) -> str:
    """Some attributes of an object, as `parse_assignments` reads them."""
    texts = {name: format_literal(getattr(owner, name, None)) for name in names}
    if isinstance(owner, Game) and "player" in texts:
        special = {str(CHANCE): "CHANCE", str(SIMULTANEOUS): "SIMULTANEOUS"}
        texts["player"] = special.get(texts["player"], texts["player"])
    return ", ".join(f"{name}={text}" for name, text in texts.items())


def format_literal(value: Any) -> str:
    """Plain data as text that `parse_literal` reads."""
    if isinstance(value, Enum):
        kind = type(value).__name__
        return (
            f"{kind}.{value.name}" if str(value.name).isidentifier() else f"{kind}({value.value})"
        )
    if _is_record(type(value)):
        return f"{type(value).__name__}({format_fields(value, _names(value))})"
    if isinstance(value, dict):
        pairs = (f"{format_literal(key)}: {format_literal(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, set | frozenset):
        members = "{" + ", ".join(sorted(map(format_literal, value))) + "}" if value else ""
        return members if value and isinstance(value, set) else f"{type(value).__name__}({members})"
    if isinstance(value, tuple):
        items = ", ".join(map(format_literal, value))
        return f"({items},)" if len(value) == 1 else f"({items})"
    if isinstance(value, list | deque):
        items = "[" + ", ".join(map(format_literal, value)) + "]"
        return items if isinstance(value, list) else f"deque({items})"
    return format_literal(value.tolist()) if hasattr(value, "tolist") else repr(value)


def parse_literal(text: str, like: Any, names: Mapping[str, Any]) -> Any:
    """The value that `text` spells, converted to the type of the example `like`.

    `names` holds what the text may mention: enums, named tuples, dataclasses and plain constants.
    """
    if isinstance(like, str) and not isinstance(like, Enum) and text[:1] not in "'\"":
        return text
    if re.search(rf"\b\d\w{{{MOST_DIGITS}}}", text):
        raise PlywiseError(f"A number has more than {MOST_DIGITS:,} digits.")
    try:
        return _convert(_evaluate(_expression(text), {**names, **_kinds_in(like)}), like)
    except (SyntaxError, RecursionError, MemoryError):
        raise PlywiseError(f"{text!r:.200} is not a Python literal.") from None
    except (TypeError, ValueError, KeyError, ArithmeticError) as error:
        raise PlywiseError(f"{text!r:.200} is not a usable value: {error!s:.200}.") from None


def _expression(text: str) -> ast.expr:
    """Numbers may have leading zeros, and be apart by spaces alone, as NumPy prints them."""
    if re.fullmatch(r"[-+\d.,\s()\[\]{}]+", text):
        text = re.sub(r"(?<![\d.])0+(?=\d)", "", text)
        if "," not in text and text[0] in "([{":
            text = re.sub(r"(?<=[\d.)\]])\s++(?=[-+\d(\[])", ",", text)
    return ast.parse(text, mode="eval").body


def _evaluate(node: ast.expr, names: Mapping[str, Any]) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.UnaryOp(ast.USub(), operand):
            return -_evaluate(operand, names)
        case ast.UnaryOp(ast.UAdd(), operand):
            return +_evaluate(operand, names)
        case ast.List(items):
            return [_evaluate(item, names) for item in items]
        case ast.Tuple(items):
            return tuple(_evaluate(item, names) for item in items)
        case ast.Set(items):
            return {_evaluate(item, names) for item in items}
        case ast.Dict(keys, items) if all(keys):
            pairs = zip(filter(None, keys), items)
            return {_evaluate(key, names): _evaluate(item, names) for key, item in pairs}
        case ast.Name(name) if isinstance(names.get(name), Enum | int | float | str):
            return names[name]
        case ast.Name(name) if name.lower() in _WORDS:
            return _WORDS[name.lower()]
        case ast.Attribute(ast.Name(kind), member) if _is_enum(names.get(kind)):
            return names[kind][member]
        case ast.Call(ast.Name(name), arguments, keywords):
            maker = _CONSTRUCTORS.get(name) or names.get(name)
            if maker and (name in _CONSTRUCTORS or _is_enum(maker) or _is_record(maker)):
                return maker(
                    *(_evaluate(argument, names) for argument in arguments),
                    **{str(keyword.arg): _evaluate(keyword.value, names) for keyword in keywords},
                )
    raise ValueError(f"{ast.unparse(node)} is not plain data")


def _convert(value: Any, like: Any) -> Any:
    """`value` in the type of `like`, where people would write one for the other."""
    kind = type(like)
    if like is None or value is None or _is_record(type(value)):
        return value
    if isinstance(like, Enum):
        return kind(value)
    if isinstance(like, int | float):
        if not isinstance(value, int | float):
            raise ValueError(f"expected a number, but found {value!r}")
        exact = kind is Bits or kind is float or (kind is bool and value in (0, 1))
        return kind(value) if exact else value
    if hasattr(like, "dtype"):  # a NumPy array
        twin = like.copy()
        twin[...] = value
        return twin
    if isinstance(like, list | tuple | deque | set | frozenset):
        if not (isinstance(value, list | tuple | deque | set | frozenset) or value == {}):
            raise ValueError(f"expected a {kind.__name__}, but found {value!r}")
        # Items are converted only where the example shows what they all are.
        uniform = len({type(item) for item in like}) == 1
        items = [_convert(item, next(iter(like)) if uniform else None) for item in value]
        return kind(*items) if _is_record(kind) else kind(items)
    if isinstance(like, dict) and not isinstance(value, dict):
        raise ValueError(f"expected a dict, but found {value!r}")
    return value


def _kinds_in(example: Any) -> dict[str, Any]:
    """The enums, their members, and the record types that occur in a value, by name."""
    kind = type(example)
    if isinstance(example, Enum):
        return {kind.__name__: kind, **kind.__members__}
    found: dict[str, Any] = {}
    if _is_record(kind):
        found[kind.__name__] = kind
        example = [getattr(example, name) for name in _names(example)]
    if isinstance(example, dict):
        example = [*example, *example.values()]
    if isinstance(example, list | tuple | deque | set | frozenset):
        for item in example:
            found |= _kinds_in(item)
    return found


def _is_enum(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Enum)


def _is_record(kind: object) -> bool:
    """Whether this is a dataclass or a named tuple."""
    if not isinstance(kind, type):
        return False
    return dataclasses.is_dataclass(kind) or (issubclass(kind, tuple) and hasattr(kind, "_fields"))


def _names(record: Any) -> list[str]:
    if isinstance(record, tuple):
        return list(record._fields)  # type: ignore[attr-defined]
    return [field.name for field in dataclasses.fields(record) if field.init]
