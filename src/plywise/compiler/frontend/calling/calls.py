"""Calling whatever a value turns out to be."""

import functools
import operator
import types
from collections.abc import Sequence
from re import Pattern
from typing import is_typeddict

from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.calling import construction, intrinsics, library, memoising
from plywise.compiler.frontend.calling.arguments import bind, fixed
from plywise.compiler.frontend.control import inlining, iteration, outlining
from plywise.compiler.frontend.data import conversion
from plywise.compiler.frontend.model.classes import is_users, special
from plywise.compiler.frontend.model.frames import Trust
from plywise.compiler.frontend.model.source import Definition
from plywise.compiler.frontend.model.values import (
    Argument,
    Bound,
    BuiltinMethod,
    Closure,
    Keywords,
    Known,
    Pack,
    Spread,
    Value,
    a_or_an,
    class_of,
    closures_in,
    describe,
    is_lazy,
    is_union,
    type_of,
)
from plywise.compiler.frontend.operations import attributes
from plywise.compiler.prelude import lists


def call(
    code: Flow, callee: Value, arguments: Sequence[Argument], keywords: Keywords | None = None
) -> Value:
    keywords = keywords or {}
    if is_union(callee):
        return conversion.dispatch(code, callee, lambda one: call(code, one, arguments, keywords))
    if isinstance(callee, Pack) and callee.kind is Bound:
        return _call_bound(code, *callee.items, arguments=arguments, keywords=keywords)
    if not isinstance(callee, Known):
        if not special(callee, "__call__"):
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
            receiver = code.call_prelude(lists.pop, receiver.sequence, Known(0))
        return call(code, attributes.get(code, receiver, target.__name__), rest, keywords)
    if isinstance(target, types.BuiltinMethodType) and _has_receiver(target):
        return call(
            code, attributes.get(code, Known(target.__self__), target.__name__), arguments, keywords
        )
    if is_typeddict(target):
        return call(code, Known(dict), arguments, keywords)
    if is_users(target):
        if isinstance(target, types.FunctionType):
            return _call_function(code, callee, arguments, keywords)
        if isinstance(target, type):
            return construction.construct(code, target, arguments, keywords)
        if special(callee, "__call__"):
            return call(code, attributes.get(code, callee, "__call__"), arguments, keywords)
    code.refuse(f"{getattr(target, '__name__', describe(callee))}()", callee)


def _call_bound(
    code: Flow,
    function: Value,
    receiver: Value,
    *,
    arguments: Sequence[Argument],
    keywords: Keywords,
) -> Value:
    def call_on(one: Value) -> Value:
        return call(code, function, [one, *arguments], keywords)

    # Each pattern is a program of its own.
    is_pattern = is_union(receiver) and class_of(conversion.members_of(receiver)[0]) is Pattern
    return conversion.dispatch(code, receiver, call_on) if is_pattern else call_on(receiver)


def _has_receiver(method: types.BuiltinMethodType) -> bool:
    return isinstance(method.__self__, dict | list | tuple | set | frozenset | str)


def _call_function(
    code: Flow, function: Known, arguments: Sequence[Argument], keywords: Keywords
) -> Value:
    bound = bind(code, function, arguments, keywords)
    if code.program.definition(function).is_generator:
        return iteration.generator(code, function, bound)
    return _invoke(code, function, bound)


def _invoke(code: Flow, function: Known, arguments: list[Value]) -> Value:
    """Call a function, other than a generator, with one value a parameter."""
    trust = inlining.trust_for(code, function, arguments)
    with inlining.entering(code, trust, arguments) as (given, is_unpacked):
        result = _inline_or_call(code, function, given, trust)
        if is_unpacked and is_lazy(result):
            with inlining.trusting(code, trust):
                result = iteration.collect(code, result)
    return result


def _inline_or_call(code: Flow, function: Known, arguments: list[Value], trust: Trust) -> Value:
    definition = code.program.definition(function)
    if not _should_inline(code, function, definition, arguments):
        try:
            return outlining.call(code, function, arguments, trust)
        except outlining.ReturnsClosure as returning:
            if returning.definition is not definition:
                raise
            if definition in code.program.outlined or inlining.is_marked(function, "boundary"):
                code.refuse(f"{definition.name}(), which returns a function or a generator,")
            code.program.inlined.add(definition)
    inlining.check_recursion(code, definition)
    return inlining.run(code, function, arguments, trust)


def _should_inline(
    code: Flow, function: Known, definition: Definition, arguments: list[Value]
) -> bool:
    if definition in code.program.outlined or inlining.is_marked(function, "boundary"):
        return False
    if isinstance(function.value, Closure) or definition in code.program.inlined:
        return True
    takes_closure = any(closures_in(type_of(value)) for value in arguments)
    if takes_closure or inlining.is_marked(function, "inline"):
        return True
    if code.is_trying and not definition.is_prelude:  # Only a jump can reach the handler.
        return True
    # The prelude's functions are small, and most depend on what their arguments are.
    is_method = definition.owner is not None
    return definition.is_prelude and not is_method and not inlining.is_marked(function, "outline")
