"""Operators, methods and formatting of strings, whether they are constants or are built."""

import re
import string
from enum import Enum

from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.data import conversion, folding, tables
from plywise.compiler.frontend.model.classes import is_users, special
from plywise.compiler.frontend.model.values import (
    Keywords,
    Known,
    Pack,
    Value,
    a_or_an,
    class_of,
    integer,
    is_none,
    unfold,
)
from plywise.compiler.frontend.operations import numbers
from plywise.compiler.layout.shapes import numpy_code
from plywise.compiler.positions import Position
from plywise.compiler.prelude import text

_INTEGER_FORMAT = re.compile(r"(0?)(\d*)([bdx]?)")
_ALIGNMENT = re.compile(r"(?:(.)?([<>^]))?([1-9]\d*)([sbdx]?)")
_BASES = {"b": 2, "d": 10, "": 10, "x": 16}
_PLACEHOLDER = re.compile(r"(%\d*d|%.?)", re.DOTALL)


def binary(code: Flow, operation: str, left: Value, right: Value) -> Value:
    if operation == "add":
        return code.call_prelude(text.concatenate, left, right)
    if operation == "mul":
        repeated, times = (left, right) if class_of(left) is str else (right, left)
        return code.call_prelude(text.repeat, repeated, times)
    if operation == "mod" and isinstance(left, Known) and class_of(left) is str:
        return conversion.dispatch(code, right, lambda one: _percent(code, left.value, one))
    code.refuse(f"the operator {operation} on {a_or_an(left)} and {a_or_an(right)}", left, right)


def call_method(code: Flow, name: str, arguments: list[Value], keywords: Keywords) -> Value:
    """A method of one of the program's own strings, where a table of its results will not do."""
    receiver, *rest = arguments
    if name == "format" and isinstance(receiver, Known):
        return _format_method(code, receiver.value, rest, keywords)
    if name == "join":
        return code.call(Known(text.join), arguments, keywords)
    built = code.call_prelude(text.as_text, receiver)
    return code.call(code.get_attribute(built, name), rest, keywords)


def formatted(code: Flow, value: Value, specification: str = "") -> Value:
    """`format(value, specification)`."""

    def one(option: Value) -> Value:
        option = numbers.plain(code, option) if numpy_code(class_of(option)) else option
        kind = class_of(option)
        if kind is str and not specification:
            return option
        if not specification and (method := _own_str(option)):
            return code.call(method, [option])
        if kind in (int, str) and (aligned := _ALIGNMENT.fullmatch(specification)):
            filler, side, width, rest = aligned.groups()
            if side or kind is str:
                inner = formatted(code, option, rest.removeprefix("s") if kind is str else rest)
                padding = Known(side or "<"), Known(int(width)), Known(filler or " ")
                return code.call_prelude(text.aligned, inner, *padding)
        is_simple = kind in (int, bool, float, str) or is_none(option) or _is_plain_enum(kind)
        if is_simple and (isinstance(option, Known) or issubclass(kind, Enum)):
            return tables.tabulate(code, option, lambda item: format(item, specification), "")
        if kind is bool and not specification:
            truth = conversion.register(code, option)
            return code.choose(truth, lambda: Known("True"), lambda: Known("False"))
        if kind is not int or not (parts := _INTEGER_FORMAT.fullmatch(specification)):
            manner = f" with `{specification}`" if specification else ""
            code.refuse(f"making a string of {a_or_an(option)}{manner}")
        zero, width, base = parts.groups()
        digits = code.call_prelude(text.from_integer, option, Known(_BASES[base]))
        pad = text.Text.zfill if zero else text.Text.rjust
        return code.call_prelude(pad, digits, Known(int(width))) if width else digits

    return conversion.dispatch(code, value, one)


def _own_str(value: Value) -> Known | None:
    """A position's is no part of the cache's key, so nothing may rest on it."""
    is_usable = not issubclass(class_of(value), Position) and not special(value, "__format__")
    return special(value, "__str__") if is_usable else None


def _is_plain_enum(kind: type) -> bool:
    methods = (getattr(kind, name) for name in ("__str__", "__format__"))
    return issubclass(kind, Enum) and not any(map(is_users, methods))


def _format_method(code: Flow, template: str, values: list[Value], named: Keywords) -> Value:
    given = {str(index): value for index, value in enumerate(values)} | named
    pieces = folding.fold(code, lambda: list(string.Formatter().parse(template))).value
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
    return concatenate(code, parts)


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
    return concatenate(code, parts)


def concatenate(code: Flow, parts: list[Value]) -> Value:
    if all(isinstance(part, Known) for part in parts):
        return folding.fold(code, lambda *texts: "".join(texts), *parts)
    parts = [part for part in parts if not isinstance(part, Known) or part.value]
    return code.call_prelude(text.concatenate, *parts)
