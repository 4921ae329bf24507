"""Running a function's body: in place, or as a function of the IR specialised on its arguments."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from plywise.compiler.errors import NotCompilable
from plywise.compiler.frontend import (
    attributes,
    calls,
    conversion,
    effects,
    flow,
    iteration,
    outlining,
    statements,
    unpacking,
)
from plywise.compiler.frontend.builder import Dead, Restart
from plywise.compiler.frontend.frames import Frame, Trust
from plywise.compiler.frontend.source import Definition
from plywise.compiler.frontend.values import (
    NOTHING,
    UNBOUND,
    Closure,
    Known,
    Value,
    closures_in,
    implementation_class,
    is_lazy,
    type_of,
)

if TYPE_CHECKING:
    from plywise.compiler.frontend.flow import Flow

MAX_DEPTH = 150
MAX_SIZE = 200_000


def is_marked(function: Known, mark: str) -> bool:
    return f"plywise_{mark}" in getattr(function.value, "__dict__", ())


def trust_for(code: Flow, function: Known, arguments: Sequence[Value]) -> Trust:
    trust = code.frame.trust
    if trust is Trust.RULES:
        return trust
    if is_marked(function, "boundary"):
        return Trust.BOUNDARY
    is_entering = (
        trust is Trust.BOUNDARY and arguments and effects.is_position(type_of(arguments[0]))
    )
    return Trust.RULES if is_entering else trust


def invoke(code: Flow, function: Known, arguments: list[Value]) -> Value:
    """Call a function, other than a generator, with one value a parameter."""
    trust = trust_for(code, function, arguments)
    with entering(code, trust, arguments) as (given, is_unpacked):
        result = _invoke(code, function, given, trust)
        if is_unpacked and is_lazy(result):
            with trusting(code, trust):
                result = iteration.collect(code, result)
    return result


@contextmanager
def entering(
    code: Flow, trust: Trust, arguments: list[Value]
) -> Iterator[tuple[list[Value], bool]]:
    """On the way into rules that rebind a list, unpack the position; on the way out, pack it."""
    is_entering = trust is Trust.RULES and code.frame.trust is not trust
    record = attributes.record_of(arguments[0]) if is_entering else None
    if record is None or not unpacking.is_affected(record, code.unit.rebound):
        yield arguments, False
        return
    address = conversion.register(code, arguments[0])
    unpacked = unpacking.unpack(code, record, address, code.unit.rebound)
    yield [unpacked, *arguments[1:]], True
    unpacking.pack(code, unpacked, address)


@contextmanager
def trusting(code: Flow, trust: Trust) -> Iterator[None]:
    frame, before = code.frame, code.frame.trust
    frame.trust = trust
    try:
        yield
    finally:
        frame.trust = before


def _invoke(code: Flow, function: Known, arguments: list[Value], trust: Trust) -> Value:
    definition = calls.definition_of(code, function)
    if not _should_inline(code, function, definition, arguments):
        try:
            return outlining.call(code, function, arguments, trust)
        except outlining.ReturnsClosure as returning:
            if returning.definition is not definition:
                raise
            if definition in code.program.outlined or is_marked(function, "boundary"):
                code.refuse(f"{definition.name}(), which returns a function or a generator,")
            code.program.inlined.add(definition)
    check_recursion(code, definition)
    return run(code, function, arguments, trust)


def _should_inline(
    code: Flow, function: Known, definition: Definition, arguments: list[Value]
) -> bool:
    if definition in code.program.outlined or is_marked(function, "boundary"):
        return False
    if isinstance(function.value, Closure) or definition in code.program.inlined:
        return True
    if is_marked(function, "inline") or any(closures_in(type_of(value)) for value in arguments):
        return True
    if code.is_trying and not definition.is_prelude:  # Only a jump can reach the handler.
        return True
    # The prelude's functions are small, and most depend on what their arguments are.
    is_method = definition.owner is not None
    return definition.is_prelude and not is_method and not is_marked(function, "outline")


def check_recursion(code: Flow, definition: Definition) -> None:
    """Before inlining: a recursive function cannot be, so start again without."""
    callers = list(code.frame.callers())
    if not definition.is_prelude and any(frame.definition is definition for frame in callers):
        code.program.outlined.add(definition)
        raise Restart
    if len(callers) > MAX_DEPTH or code.size > MAX_SIZE:
        raise NotCompilable("code that expands so far cannot be compiled")


def run(
    code: Flow,
    function: Known,
    arguments: Sequence[Value],
    trust: Trust,
    consumer: Callable[[Value], None] | None = None,
    is_outermost: bool = False,
) -> Value:
    """Compile a function's body at this point, and give what it returns."""
    definition = calls.definition_of(code, function)
    enclosing = function.value.frame if isinstance(function.value, Closure) else None
    caller = None if is_outermost else code.frame
    kinds = tuple(map(implementation_class, arguments))
    key = code.site(definition, kinds) if caller else code.program.intern(code.unit)
    code.frames += 1
    frame = Frame(
        definition,
        key,
        code.frames,
        trust,
        enclosing,
        caller,
        flow.Label(),
        definition.node,
        consumer,
    )
    with code.within(frame), suppress(Dead):
        for name in definition.locals:
            code.define((frame, name), UNBOUND)
        for name, value in zip(definition.parameters, arguments, strict=True):
            assign(code, name, value)
        statements.run(code, definition.body)
        code.jump(frame.exit, NOTHING)
    return code.enter(frame.exit)


def assign(code: Flow, name: str, value: Value) -> None:
    owner = code.frame.owner_of(name)
    if owner is None:
        code.refuse(f"assigning to `{name}`, which is shared between positions,")
    if owner is not code.frame or owner.definition.bindings[name] > 1:
        value = conversion.at_run_time(code, value)
    code.define(
        (owner, name), value if owner.definition.is_prelude else iteration.share(code, value)
    )
