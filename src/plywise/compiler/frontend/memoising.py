"""`functools.cache`. Compiled code keeps no cache, so nothing may depend on there being one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from plywise.compiler.errors import Location, NotCompilable
from plywise.compiler.frontend import calls, effects, heap, tables
from plywise.compiler.frontend.types import Layout, ListType, Type
from plywise.compiler.frontend.values import NOTHING, Known, Runtime, Value, type_of
from plywise.compiler.prelude.primitives import UNORDERED

if TYPE_CHECKING:
    from plywise.compiler.frontend.calls import Argument, Keywords
    from plywise.compiler.frontend.flow import Flow
    from plywise.compiler.frontend.unit import Unit


class Memo(NamedTuple):
    """What one call of a cached function gives."""

    result: Type
    location: Location


def call(code: Flow, function: Any, arguments: Sequence[Argument], keywords: Keywords) -> Value:
    given = [*arguments, *keywords.values()]
    checking: list[object] = code.program.remember("checking", function, list)
    if checking or not all(map(_is_constant, given)):
        return _afresh(code, function, arguments, keywords)
    # With constant arguments it is a table. Compiling a call that is never made shows that
    # the function is pure, so that the cache's key covers whatever it gives.
    checking.append(function)
    try:
        never = code.emit("ne", 0, 0)
        code.choose(never, lambda: _try_out(code, function, arguments, keywords), lambda: NOTHING)
    finally:
        checking.pop()
    if any(reason == UNORDERED for reason, _ in code.program.guards):
        return _afresh(code, function, arguments, keywords)  # It may differ in the next process.
    values = calls.fixed(code, arguments)
    named = {name: value.value for name, value in keywords.items()}  # type: ignore[union-attr]
    key = repr([value.value for value in values]) + repr(named)  # type: ignore[union-attr]
    results: dict[str, Known] = code.program.remember("results", function, dict)
    if key not in results:
        results[key] = tables.fold(code, lambda *own: function(*own, **named), *values)
    return results[key]


def _is_constant(argument: Argument) -> bool:
    return isinstance(argument, Known) and (
        type(argument.value) in (int, str, bool) or isinstance(argument.value, type)
    )


def _try_out(code: Flow, function: Any, arguments: Sequence[Argument], keywords: Keywords) -> Value:
    _afresh(code, function, arguments, keywords)
    code.trap("a call that is never made was made")


def _afresh(code: Flow, function: Any, arguments: Sequence[Argument], keywords: Keywords) -> Value:
    """Call it every time. What it changes while it builds its result is no change to the result."""
    outer, code.effects = code.effects, effects.Effects()
    try:
        result = calls.call(code, Known(function), arguments, keywords)
        built = effects.reachable([type_of(result)])
        built -= {effects.POSITIONS}
        code.effects.writes = list(effects.roots(code.effects.writes) - built)
    finally:
        outer.include(code.effects)
        code.effects = outer
    if isinstance(result, Runtime) and isinstance(result.type, ListType):
        result = heap.freeze(code, result, result.type.kind)
    code.program.memos[code.site("memo")] = Memo(type_of(result), code.location)
    return result


def check(memos: Sequence[Memo], entries: Sequence[Unit]) -> None:
    """Once all is compiled: refuse a result that is changed, or whose identity may matter."""
    written = effects.roots(place for unit in entries for place in unit.effects.writes)
    for memo in memos:
        places = effects.reachable([memo.result])
        kinds = (place.kind for place in places if isinstance(place, Layout))
        if places & written or not all(hasattr(kind, "stands_for") for kind in kinds):
            reason = "a cached function whose result could be changed cannot be compiled"
            raise NotCompilable(reason, memo.location)
