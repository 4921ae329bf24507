"""`functools.cache`. Compiled code keeps no cache, so nothing may depend on there being one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from plywise.compiler.errors import NotCompilable
from plywise.compiler.frontend.building.builder import Dead
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.building.unit import Unit
from plywise.compiler.frontend.calling.arguments import fixed
from plywise.compiler.frontend.data import folding, heap
from plywise.compiler.frontend.model import effects
from plywise.compiler.frontend.model.labels import Label
from plywise.compiler.frontend.model.types import LONG, Layout, ListType, Scalar, TupleType, Type
from plywise.compiler.frontend.model.values import (
    Argument,
    Keywords,
    Known,
    Runtime,
    Spread,
    Value,
    type_of,
)


def call(code: Flow, cached: Any, arguments: Sequence[Argument], keywords: Keywords) -> Value:
    """Call a cached function. With constant arguments, it is a table that is made now."""
    function = cached.__wrapped__
    if not cached.cache_parameters()["typed"]:
        _refuse_equal_keys(code, function, [*enumerate(arguments), *keywords.items()])
    is_constant = all(map(_is_constant, [*arguments, *keywords.values()]))
    if not is_constant or not _is_repeatable(code, function, arguments, keywords):
        return _afresh(code, function, arguments, keywords)
    values = fixed(code, arguments)
    named = {name: value.value for name, value in keywords.items()}  # type: ignore[union-attr]
    key = repr([value.value for value in values]) + repr(named)  # type: ignore[union-attr]
    results: dict[str, Known] = code.program.remember("results", function, dict)
    if key not in results:
        results[key] = folding.fold(code, lambda *own: function(*own, **named), *values)
    return results[key]


def _refuse_equal_keys(code: Flow, function: Any, arguments: list[tuple[object, Any]]) -> None:
    """Python's cache answers a call with 5.0 or True by an earlier one with 5 or 1."""
    classes: dict[object, type] = code.program.remember("number classes", function, dict)
    for place, argument in arguments:
        value = argument.sequence if isinstance(argument, Spread) else argument
        for path, kind in _numbers_in(type_of(value), (place,)):
            if classes.setdefault(path, kind) is not kind:
                kinds = f"{classes[path].__name__} and {kind.__name__}"
                code.refuse(f"a cached function without typed=True that is given both {kinds}")


def _numbers_in(held: Type, path: tuple[object, ...]) -> Iterator[tuple[object, type]]:
    if isinstance(held, Scalar) and issubclass(held.kind, int | float):
        yield path, getattr(held.kind, "stands_for", held.kind)
    elif held != LONG:
        for index, part in enumerate(held.inner):
            yield from _numbers_in(part, (*path, index) if isinstance(held, TupleType) else path)


def _is_constant(argument: Argument) -> bool:
    return isinstance(argument, Known) and (
        type(argument.value) in (int, str, bool) or isinstance(argument.value, type)
    )


def _is_repeatable(
    code: Flow, function: Any, arguments: Sequence[Argument], keywords: Keywords
) -> bool:
    """Whether a call gives the same in every process, as compiling it where it never runs shows."""
    pending: list[object] = code.program.remember("pending", function, list)
    if pending:
        return False
    never, onwards = Label(), Label()
    code.fork(code.emit("ne", 0, 0), never, onwards)
    pending.append(function)
    returns = False
    try:
        with suppress(Dead):
            code.enter(never)
            _afresh(code, function, arguments, keywords)
            returns = True
            code.trap("a call that is never made was made")
    finally:
        pending.pop()
    code.enter(onwards)
    return returns


def _afresh(code: Flow, function: Any, arguments: Sequence[Argument], keywords: Keywords) -> Value:
    """Call it every time. What it changes while it builds its result is no change to the result."""
    outer, code.effects = code.effects, effects.Effects()
    try:
        result = code.call(Known(function), arguments, keywords)
        built = effects.reachable([type_of(result)])
        built -= {effects.POSITIONS}
        code.effects.writes = list(effects.roots(code.effects.writes) - built)
    finally:
        outer.include(code.effects)
        code.effects = outer
    if isinstance(result, Runtime) and isinstance(result.type, ListType):
        result = heap.freeze(code, result, result.type.kind)
    code.program.memos[code.site("memo")] = effects.Memo(type_of(result), code.location)
    return result


def check(memos: Sequence[effects.Memo], entries: Sequence[Unit]) -> None:
    """Once all is compiled: refuse a result that is changed, or whose identity may matter."""
    written = effects.roots(place for unit in entries for place in unit.effects.writes)
    for memo in memos:
        places = effects.reachable([memo.result])
        kinds = (place.kind for place in places if isinstance(place, Layout))
        if places & written or not all(hasattr(kind, "stands_for") for kind in kinds):
            reason = "a cached function whose result could be changed cannot be compiled"
            raise NotCompilable(reason, memo.location)
