"""Calling whatever a value turns out to be, and matching arguments to parameters."""

from __future__ import annotations

import functools
import operator
import types
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from plywise.compiler.frontend import (
    attributes,
    construction,
    conversion,
    expressions,
    flow,
    heap,
    inlining,
    intrinsics,
    iteration,
    library,
    memoising,
    sequences,
)
from plywise.compiler.frontend.frames import Frame, Trust
from plywise.compiler.frontend.source import Definition
from plywise.compiler.frontend.values import (
    Bound,
    BuiltinMethod,
    Closure,
    Known,
    Pack,
    Value,
    a_or_an,
    describe,
    is_union,
    make_tuple,
)
from plywise.compiler.prelude import builtins, lists
from plywise.reflection.reach import is_library

if TYPE_CHECKING:
    from plywise.compiler.frontend.flow import Flow

Keywords = dict[str, Value]


class Spread(NamedTuple):
    """A starred argument whose length is not known until run time."""

    sequence: Value


Argument = Value | Spread


def call_prelude(code: Flow, function: Callable[..., Any], *arguments: Value) -> Value:
    return call(code, Known(function), arguments)


def call(
    code: Flow, callee: Value, arguments: Sequence[Argument], keywords: Keywords | None = None
) -> Value:
    keywords = keywords or {}
    if is_union(callee):
        return conversion.dispatch(code, callee, lambda one: call(code, one, arguments, keywords))
    if isinstance(callee, Pack) and callee.kind is Bound:
        return call(code, callee.items[0], [callee.items[1], *arguments], keywords)
    if not isinstance(callee, Known):
        if not attributes.special(callee, "__call__"):
            code.refuse(f"calling {a_or_an(callee)}")
        return call(code, attributes.get(code, callee, "__call__"), arguments, keywords)

    target = callee.value
    if isinstance(target, Closure):
        return _call_function(code, callee, arguments, keywords)
    if (result := library.call(code, target, arguments, keywords)) is not None:
        return result
    if isinstance(target, BuiltinMethod):
        return intrinsics.call_method(code, target.name, fixed(code, arguments), keywords)
    if isinstance(target, types.MethodType):
        return call(code, Known(target.__func__), [Known(target.__self__), *arguments], keywords)
    if isinstance(target, functools.partial):
        given = {name: Known(value) for name, value in target.keywords.items()}
        return call(
            code, Known(target.func), [*map(Known, target.args), *arguments], given | keywords
        )
    if isinstance(target, operator.itemgetter | operator.attrgetter):
        keys = [*map(Known, target.__reduce__()[1])]
        return call(code, call(code, Known(type(target)), keys), arguments)
    if hasattr(type(target), "cache_info"):
        return memoising.call(code, target, arguments, keywords)
    if isinstance(getattr(target, "__objclass__", None), type) and arguments:  # as in `str.upper`
        receiver, *rest = arguments
        if isinstance(receiver, Spread):
            rest = [receiver, *rest]
            receiver = call_prelude(code, lists.pop, receiver.sequence, Known(0))
        return call(code, attributes.get(code, receiver, target.__name__), rest, keywords)
    if isinstance(target, types.BuiltinMethodType) and _has_receiver(target):
        return call(
            code, attributes.get(code, Known(target.__self__), target.__name__), arguments, keywords
        )
    if is_users(target):
        if isinstance(target, types.FunctionType):
            return _call_function(code, callee, arguments, keywords)
        if isinstance(target, type):
            return construction.construct(code, target, arguments, keywords)
        if attributes.special(callee, "__call__"):
            return call(code, attributes.get(code, callee, "__call__"), arguments, keywords)
    code.refuse(f"{getattr(target, '__name__', describe(callee))}()", callee)


def _has_spread(arguments: Sequence[Argument]) -> bool:
    return any(isinstance(argument, Spread) for argument in arguments)


def _has_receiver(method: types.BuiltinMethodType) -> bool:
    return isinstance(method.__self__, dict | list | tuple | set | frozenset | str)


def is_users(target: object) -> bool:
    """Whether something was written in Python, outside the standard library and NumPy."""
    holder: Any = target if isinstance(target, type | types.FunctionType) else type(target)
    return not is_library(str(holder.__module__))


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


def definition_of(code: Flow, function: Known) -> Definition:
    if isinstance(function.value, Closure):
        return function.value.definition
    return code.program.definition(function.value)


def _call_function(
    code: Flow, function: Known, arguments: Sequence[Argument], keywords: Keywords
) -> Value:
    definition = definition_of(code, function)
    bound = _bind(code, function, definition, arguments, keywords)
    if definition.is_generator:
        return iteration.generator(code, function, bound)
    return inlining.invoke(code, function, bound)


def _bind(
    code: Flow,
    function: Known,
    definition: Definition,
    arguments: Sequence[Argument],
    keywords: Keywords,
) -> list[Value]:
    """One value for each of the definition's parameters, in order."""
    names = definition.positional
    given: Keywords = {}
    if definition.other_keywords:
        named = {*names, *definition.keyword_only}
        others = {name: value for name, value in keywords.items() if name not in named}
        given[definition.other_keywords] = Pack(tuple(others.values()), keyword_class(*others))
        keywords = {name: value for name, value in keywords.items() if name in named}
    first, extra = arguments[: len(names)], arguments[len(names) :]
    if definition.rest and _has_spread(extra) and not _has_spread(first):
        given[definition.rest] = heap.freeze(code, expressions.list_of(code, extra))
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


@functools.cache
def keyword_class(*names: str) -> type:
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


def outermost_frame(code: Flow) -> Frame:
    """A frame for an entry point, which has no source of its own."""
    stand_in = code.program.definition(builtins.identity)  # type: ignore[arg-type]
    return Frame(stand_in, -1, 0, Trust.OWNER, None, None, flow.Label(), stand_in.node)
