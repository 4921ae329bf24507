"""Operators, methods and formatting of strings, whether they are constants or are built."""

from __future__ import annotations

import ast
import re
import string
from enum import Enum
from typing import TYPE_CHECKING

from plywise.compiler.frontend import (
    attributes,
    calls,
    conversion,
    expressions,
    numbers,
    operators,
    tables,
)
from plywise.compiler.frontend.values import (
    Known,
    Pack,
    Value,
    a_or_an,
    class_of,
    implementation_class,
    integer,
    is_none,
    unfold,
)
from plywise.compiler.prelude import hashing, text

if TYPE_CHECKING:
    from plywise.compiler.frontend.calls import Keywords
    from plywise.compiler.frontend.flow import Flow

_INTEGER_FORMAT = re.compile(r"(0?)(\d*)([bdx]?)")
_BASES = {"b": 2, "d": 10, "": 10, "x": 16}
_PLACEHOLDER = re.compile(r"(%\d*d|%.?)", re.DOTALL)


def is_built(value: Value) -> bool:
    return implementation_class(value) is text.Text


def binary(code: Flow, operation: str, left: Value, right: Value) -> Value:
    if operation == "add":
        return calls.call_prelude(code, text.concatenate, left, right)
    if operation == "mul":
        repeated, times = (left, right) if class_of(left) is str else (right, left)
        return calls.call_prelude(code, text.repeat, repeated, times)
    if operation == "mod" and isinstance(left, Known) and class_of(left) is str:
        return conversion.dispatch(code, right, lambda one: _percent(code, left.value, one))
    code.refuse(f"the operator {operation} on {a_or_an(left)} and {a_or_an(right)}", left, right)


def call_method(code: Flow, name: str, arguments: list[Value], keywords: Keywords) -> Value:
    """A method of one of the program's own strings, where a table of its results will not do."""
    receiver, *rest = arguments
    if name == "format" and isinstance(receiver, Known):
        return _format_method(code, receiver.value, rest, keywords)
    if name == "join":
        return calls.call(code, Known(text.join), arguments, keywords)
    built = calls.call_prelude(code, text.as_text, receiver)
    return calls.call(code, attributes.get(code, built, name), rest, keywords)


def spelling_hash(code: Flow, value: Value) -> Value:
    """A number that a string has whether or not it was built."""
    if is_built(value):
        return calls.call_prelude(code, hashing.hash_characters, value)
    return tables.tabulate(code, value, hashing.hash_characters, "")


def formatted(code: Flow, value: Value, specification: str = "") -> Value:
    """`format(value, specification)`."""

    def one(option: Value) -> Value:
        kind = class_of(option)
        if kind is str and not specification:
            return option
        is_simple = kind in (int, bool, float, str) or is_none(option) or _is_plain_enum(kind)
        if is_simple and (isinstance(option, Known) or issubclass(kind, Enum)):
            return tables.tabulate(code, option, lambda item: format(item, specification), "")
        if kind is bool and not specification:
            truth = operators.truth(code, option)
            return code.choose(truth, lambda: Known("True"), lambda: Known("False"))
        if kind is not int or not (parts := _INTEGER_FORMAT.fullmatch(specification)):
            manner = f" with `{specification}`" if specification else ""
            code.refuse(f"making a string of {a_or_an(option)}{manner}")
        zero, width, base = parts.groups()
        digits = calls.call_prelude(code, text.from_integer, option, Known(_BASES[base]))
        pad = text.Text.zfill if zero else text.Text.rjust
        return calls.call_prelude(code, pad, digits, Known(int(width))) if width else digits

    return conversion.dispatch(code, value, one)


def _is_plain_enum(kind: type) -> bool:
    """A `__str__` that someone wrote is no part of the cache's key, so nothing may rest on it."""
    methods = (getattr(kind, name) for name in ("__str__", "__format__"))
    return issubclass(kind, Enum) and not any(map(calls.is_users, methods))


def f_string(code: Flow, node: ast.JoinedStr) -> Value:
    parts = []
    for part in node.values:
        with code.at(part):
            if not isinstance(part, ast.FormattedValue):
                parts.append(expressions.evaluate(code, part))
                continue
            value = expressions.evaluate(code, part.value)
            manner = expressions.evaluate(code, part.format_spec) if part.format_spec else Known("")
            if part.conversion != -1 or not isinstance(manner, Known):
                code.refuse("an f-string with a conversion or a varying format")
            parts.append(formatted(code, value, manner.value))
    return _concatenate(code, parts)


def _format_method(code: Flow, template: str, values: list[Value], named: Keywords) -> Value:
    given = {str(index): value for index, value in enumerate(values)} | named
    pieces = tables.fold(code, lambda: list(string.Formatter().parse(template))).value
    if any(name == "" for _, name, _, _ in pieces):
        given = {f"{{{index}}}": value for index, value in enumerate(values)} | named
    parts: list[Value] = []
    unnamed = 0
    for literal, name, specification, conversion_mark in pieces:
        parts.append(Known(literal))
        if name is None:
            continue
        if not name:
            name, unnamed = f"{{{unnamed}}}", unnamed + 1
        if name not in given or conversion_mark or "{" in specification:
            code.refuse("this use of format()")
        parts.append(formatted(code, given[name], specification))
    return _concatenate(code, parts)


def _percent(code: Flow, template: str, operand: Value) -> Value:
    pack = unfold(operand)
    is_tuple = isinstance(pack, Pack) and issubclass(class_of(pack), tuple)
    values = list(pack.items) if isinstance(pack, Pack) and is_tuple else [operand]
    parts: list[Value] = []
    for piece in _PLACEHOLDER.split(template):
        if piece == "%%" or not piece.startswith("%"):
            parts.append(Known(piece.replace("%%", "%")))
        elif values and piece == "%s":
            parts.append(formatted(code, values.pop(0)))
        elif values and piece.endswith("d"):
            number = integer(numbers.to_int(code, values.pop(0), "%d"))
            parts.append(formatted(code, number, piece[1:]))
        else:
            code.refuse(f"this use of {piece}")
    if values:
        code.trap("a value was left over in formatting")
    return _concatenate(code, parts)


def _concatenate(code: Flow, parts: list[Value]) -> Value:
    if all(isinstance(part, Known) for part in parts):
        return tables.fold(code, lambda *texts: "".join(texts), *parts)
    parts = [part for part in parts if not isinstance(part, Known) or part.value]
    return calls.call_prelude(code, text.concatenate, *parts)
