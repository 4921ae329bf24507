"""Matching a call's arguments to a function's parameters."""

import functools
from collections.abc import Sequence

from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.control import iteration
from plywise.compiler.frontend.data import heap, sequences
from plywise.compiler.frontend.model.source import Definition
from plywise.compiler.frontend.model.values import (
    Argument,
    Closure,
    Keywords,
    Known,
    Pack,
    Runtime,
    Spread,
    Value,
    make_tuple,
)
from plywise.compiler.prelude import builtins


def fixed(code: Flow, arguments: Sequence[Argument], total: int | None = None) -> list[Value]:
    """Arguments with any `Spread` unpacked, so that there are `total` of them."""
    spreads = sum(isinstance(argument, Spread) for argument in arguments)
    if spreads > 1 or (spreads and total is None):
        code.refuse("a starred argument of unknown length here")
    values: list[Value] = []
    for argument in arguments:
        if isinstance(argument, Spread):
            values += sequences.unpack(
                code, argument.sequence, max(0, (total or 0) - len(arguments) + 1)
            )
        else:
            values.append(argument)
    return values


def list_of(code: Flow, arguments: Sequence[Argument]) -> Runtime:
    items = [heap.share(code, a) for a in arguments if not isinstance(a, Spread)]
    if len(items) == len(arguments):
        return heap.from_items(code, heap.new_list(code), items)
    built = heap.create(code, heap.new_list(code))
    for argument in arguments:
        source = argument.sequence if isinstance(argument, Spread) else Pack((argument,))
        iteration.iterate(code, source, lambda item: heap.push(code, built, heap.share(code, item)))
    return built


def bind(
    code: Flow, function: Known, arguments: Sequence[Argument], keywords: Keywords
) -> list[Value]:
    """One value for each of the definition's parameters, in order."""
    definition = code.program.definition(function)
    names = definition.positional
    given: Keywords = {}
    if definition.other_keywords:
        named = {*names, *definition.keyword_only}
        others = {name: value for name, value in keywords.items() if name not in named}
        given[definition.other_keywords] = Pack(tuple(others.values()), _keyword_class(*others))
        keywords = {name: value for name, value in keywords.items() if name in named}
    first, extra = arguments[: len(names)], arguments[len(names) :]
    if definition.rest and _has_spread(extra) and not _has_spread(first):
        given[definition.rest] = heap.freeze(code, list_of(code, extra))
        arguments = first
    values = fixed(code, arguments, None if definition.rest else len(set(names) - set(keywords)))
    if definition.rest:
        given.setdefault(definition.rest, make_tuple(values[len(names) :]))
    given |= dict(zip(names, values))
    is_surplus = len(values) > len(names) and not definition.rest
    if is_surplus or not keywords.keys() <= set(definition.parameters) - given.keys():
        code.refuse(f"{_title(definition)}() with these arguments")
    given |= keywords
    return [
        given.get(name) or _default(code, function, definition, name)
        for name in definition.parameters
    ]


def _has_spread(arguments: Sequence[Argument]) -> bool:
    return any(isinstance(argument, Spread) for argument in arguments)


@functools.cache
def _keyword_class(*names: str) -> type:
    """The kind of the `Pack` that a `**keywords` parameter holds."""
    return type("keywords", (builtins.Keywords,), {"names": names})


def _title(definition: Definition) -> str:
    if definition.name == "__init__" and definition.owner:
        return definition.owner.lower() if definition.is_prelude else definition.owner
    return definition.name.removesuffix("_") if definition.is_prelude else definition.name


def _default(code: Flow, function: Known, definition: Definition, name: str) -> Value:
    target = function.value
    if isinstance(target, Closure):
        if target.frame and name in definition.defaults:
            return code.lookup((target.frame, (definition, name)))
    else:
        defaults = dict(zip(definition.positional[::-1], (target.__defaults__ or ())[::-1]))
        defaults |= target.__kwdefaults__ or {}
        if name in defaults:
            return Known(defaults[name])
    code.refuse(f"{_title(definition)}() without `{name}`")
