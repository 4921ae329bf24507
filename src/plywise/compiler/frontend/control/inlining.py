"""Compiling a function's body in place, in a frame of its own."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from plywise.compiler.errors import NotCompilable
from plywise.compiler.frontend.building.builder import Dead, Restart
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.data import conversion, heap, unpacking
from plywise.compiler.frontend.model import effects
from plywise.compiler.frontend.model.classes import record_of
from plywise.compiler.frontend.model.frames import Frame, Trust, Variable
from plywise.compiler.frontend.model.labels import Label
from plywise.compiler.frontend.model.source import Definition
from plywise.compiler.frontend.model.values import (
    NOTHING,
    UNBOUND,
    Closure,
    Known,
    Value,
    closures_in,
    implementation_class,
    type_of,
)
from plywise.compiler.prelude import builtins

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


@contextmanager
def entering(
    code: Flow, trust: Trust, arguments: list[Value]
) -> Iterator[tuple[list[Value], bool]]:
    """On the way into rules that rebind a list, unpack the position; on the way out, pack it."""
    is_entering = trust is Trust.RULES and code.frame.trust is not trust
    record = record_of(arguments[0]) if is_entering else None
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
    definition = code.program.definition(function)
    enclosing = function.value.frame if isinstance(function.value, Closure) else None
    caller = None if is_outermost else code.frame
    kinds = tuple(map(implementation_class, arguments))
    key = code.site(definition, kinds) if caller else code.program.intern(code.unit)
    code.frames += 1
    exit, node = Label(), definition.node
    frame = Frame(definition, key, code.frames, trust, enclosing, caller, exit, node, consumer)
    with code.within(frame), suppress(Dead):
        for name in definition.locals:
            code.define((frame, name), UNBOUND)
        for name, value in zip(definition.parameters, arguments, strict=True):
            assign(code, name, value)
        code.run(definition.body)
        code.jump(frame.exit, NOTHING)
    return code.enter(frame.exit)


def assign(code: Flow, name: str, value: Value) -> None:
    owner = code.frame.owner_of(name)
    if owner is None:
        code.refuse(f"assigning to `{name}`, which is shared between positions,")
    if owner is not code.frame or owner.definition.bindings[name] > 1:
        value = conversion.at_run_time(code, value)
    code.define((owner, name), value if owner.definition.is_prelude else heap.share(code, value))


def captured_by(code: Flow, function: Known, arguments: list[Value]) -> dict[Variable, bool]:
    """The variables that nested functions in a call can see, and whether they may assign each.

    They are passed as extra arguments, and those that may be assigned come back as extra results.
    """
    closures = [c for value in (function, *arguments) for c in closures_in(type_of(value))]
    captured: dict[Variable, bool] = {}
    for closure in closures:
        definition = closure.definition
        assert closure.frame is not None
        seen: dict[Variable, bool] = {
            (closure.frame, (definition, n)): False for n in definition.defaults
        }
        for name in definition.free_names:
            if owner := closure.frame.owner_of(name):
                seen[owner, name] = name in definition.outer_assignments
        for variable, is_assigned in seen.items():
            if variable not in captured:
                closures += closures_in(type_of(code.lookup(variable)))
            captured[variable] = captured.get(variable, False) or is_assigned
    return captured


def outermost_frame(code: Flow) -> Frame:
    """A frame for an entry point, which has no source of its own."""
    stand_in = code.program.definition(Known(builtins.identity))
    return Frame(stand_in, -1, 0, Trust.OWNER, None, None, Label(), stand_in.node)
