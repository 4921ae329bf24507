"""Loops over anything iterable. A generator's body is compiled into the loop that consumes it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum

from plywise.compiler import abi
from plywise.compiler.frontend.building.builder import Dead, Restart
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.control import inlining, outlining
from plywise.compiler.frontend.data import conversion, folding, heap, sequences
from plywise.compiler.frontend.model import effects
from plywise.compiler.frontend.model.classes import special
from plywise.compiler.frontend.model.frames import Trust
from plywise.compiler.frontend.model.labels import Label
from plywise.compiler.frontend.model.types import UnionType, join_all
from plywise.compiler.frontend.model.values import (
    NOTHING,
    Known,
    Lazy,
    Pack,
    Runtime,
    Value,
    a_or_an,
    closures_in,
    integer,
    is_class,
    is_lazy,
    is_none,
    is_union,
    type_of,
    unfold,
)
from plywise.compiler.frontend.operations import attributes, numbers
from plywise.compiler.ir import Literal, Operand
from plywise.compiler.prelude.ranges import Range

Body = Callable[[Value], None]

COPY_BUDGET = 2000
"""Instructions that a loop's body may be copied to, once for each `yield` that feeds it."""

_FEW = 1024


def generator(code: Flow, function: Known, arguments: Sequence[Value]) -> Pack:
    """What calling a generator function gives."""
    producer = code.program.definition(function)
    return Pack((NOTHING, function, *arguments), Lazy(producer, len(arguments)))


def native(producer: Callable[..., None], *arguments: Value) -> Pack:
    """An iterator that the compiler supplies: `producer(code, body, *arguments)` is its loop."""
    return Pack((NOTHING, NOTHING, *arguments), Lazy(producer, len(arguments)))


def collect(code: Flow, iterable: Value, kind: type = list, capacity: int = 0) -> Runtime:
    collected = heap.create(code, heap.new_list(code, kind), 0, capacity or heap.FIRST_CAPACITY)
    iterate(code, iterable, lambda item: heap.push(code, collected, heap.share(code, item)))
    return collected


def fixed_trips(iterable: Value) -> int | None:
    """How many items a loop will get, if that is known at compile time and they are few."""
    count = sequences.fixed_length(iterable)
    if isinstance(iterable, Known) and isinstance(iterable.value, range):
        count = len(iterable.value[: _FEW + 1])
    return count if count is None or count <= _FEW else None


def iterate(code: Flow, iterable: Value, body: Body) -> None:
    """Compile `body` for each item. What follows is reached when the items run out."""
    iterable = conversion.without(code, iterable, NOTHING, "None was looped over")
    if is_class(iterable, Enum):
        iterable = Known(tuple(iterable.value))
    if sequences.is_sequence(iterable):
        _iterate_sequence(code, iterable, body)
    elif is_union(iterable):
        conversion.dispatch(code, iterable, lambda option: iterate(code, option, body))
    elif is_lazy(iterable):
        _iterate_lazy(code, iterable, body)
    elif isinstance(pack := unfold(iterable), Pack) and pack.kind is Range:
        _iterate_range(code, pack, body)
    else:
        iterable = folding.as_object(code, iterable)
        if not special(iterable, "__iter__"):
            code.refuse(f"a loop over {a_or_an(iterable)}")
        iterate(code, code.call(attributes.get(code, iterable, "__iter__"), []), body)


def _iterate_sequence(code: Flow, sequence: Value, body: Body) -> None:
    pack = unfold(sequence)
    if isinstance(pack, Pack) and _is_mixed(pack):
        for index, item in enumerate(pack.items):
            with code.tagged(index):
                body(item)
    else:
        sequences.each(code, sequence, lambda _, item: body(item))


def _is_mixed(pack: Pack) -> bool:
    """Whether a loop over a tuple is better written out, each item with its own type."""
    types = list(map(type_of, pack.items))
    if len(types) <= 1 or any(map(closures_in, types)):
        return True
    return isinstance(join_all(types), UnionType) and types.count(types[0]) < len(types)


def _iterate_range(code: Flow, bounds: Pack, body: Body) -> None:
    start, stop, step = (numbers.to_int(code, item) for item in bounds.items)
    trips = None
    if isinstance(start, Literal) and isinstance(stop, Literal) and isinstance(step, Literal):
        trips = max(0, -((int(start.value) - int(stop.value)) // int(step.value)))
    is_bounded = code.frame.trust is Trust.RULES and (trips is None or trips > abi.LOOP_LIMIT)

    def test(index: Operand) -> Operand:
        if isinstance(step, Literal):
            return code.emit("slt" if step.value > 0 else "sgt", index, stop)
        rising = code.emit("sgt", step, 0)
        return code.select(rising, code.emit("slt", index, stop), code.emit("sgt", index, stop))

    def advance(index: Operand) -> Operand:
        if not (isinstance(step, Literal) and abs(step.value) == 1):
            return numbers.checked(code, "add", index, step)
        if is_bounded:
            code.guard(code.emit("ne", index, last_allowed), abi.ENDLESS)
        return code.emit("step", index, step)

    last_allowed = (
        code.emit("add", start, code.emit("mul", step, abi.LOOP_LIMIT)) if is_bounded else start
    )
    if trips != 0:
        code.count(start, test, lambda index: body(integer(index)), advance, trips)


def _iterate_lazy(code: Flow, lazy: Pack, body: Body) -> None:
    cell, function, *arguments = lazy.items
    is_ahead = code.is_running_ahead

    def produce() -> None:
        if isinstance(function, Known) and function.value is not None:
            _run_generator(code, function, arguments, body)
        elif is_none(function):
            lazy.kind.producer(code, body, *arguments)
        else:
            code.refuse("a generator that may come from either of two calls")

    def produce_once(cell: Value) -> None:
        if is_none(cell):
            return produce()
        address = conversion.register(code, cell)
        use = code.load(address, heap.USE)
        code.guard(code.emit("ne", use, heap.STARTED), "a half-used iterator was used again")

        def first_use() -> None:
            code.store(address, heap.STARTED, heap.USE)
            produce()
            if not is_ahead:
                code.store(address, heap.EXHAUSTED, heap.USE)

        code.choose(code.emit("eq", use, heap.FRESH), first_use)

    conversion.dispatch(code, cell, produce_once)


def _run_generator(code: Flow, function: Known, arguments: list[Value], body: Body) -> None:
    trust = inlining.trust_for(code, function, arguments)
    ahead: Runtime | None = None
    with inlining.entering(code, trust, arguments) as (given, is_unpacked):
        if is_unpacked:
            # The consumer is the owner's code, which expects the position to be flat again.
            with inlining.trusting(code, trust):
                ahead = collect(code, generator(code, function, given))
        elif code.program.definition(function) in code.program.outlined:
            _run_ahead(code, function, given, trust, body)
        else:
            _run_inline(code, function, given, trust, body)
    if ahead:
        iterate(code, ahead, body)


def _run_inline(
    code: Flow, function: Known, arguments: list[Value], trust: Trust, body: Body
) -> None:
    definition, consumer = code.program.definition(function), code.frame
    may_outline = not definition.is_prelude and definition not in code.program.inlined
    sizes: list[int] = []

    def on_yield(item: Value) -> None:
        if may_outline and sizes and sum(sizes) + sizes[-1] > COPY_BUDGET:
            code.program.outlined.add(definition)
            raise Restart
        size = code.size
        try:
            with code.within(consumer):
                body(item)
        finally:
            sizes.append(code.size - size)

    inlining.check_recursion(code, definition)
    inlining.run(code, function, arguments, trust, on_yield)


def _run_ahead(
    code: Flow, function: Known, arguments: list[Value], trust: Trust, body: Body
) -> None:
    """Make a list of all that a generator yields, where nobody could tell the difference."""
    definition = code.program.definition(function)
    captured = inlining.captured_by(code, function, arguments)
    seen = [code.lookup(variable) for variable in captured]
    mark = code.effects.mark()
    yielded = outlining.call(code, function, arguments, trust)
    assert isinstance(yielded, Runtime)
    given = effects.reachable(map(type_of, [*arguments, *seen]))
    exposed = given | effects.reachable([heap.item_type(code, yielded.type)])
    changed = effects.roots(code.effects.since(mark).writes) & exposed

    mark, label = code.effects.mark(), Label()
    jumps, definitions = len(code.targets), len(code.defined)
    with suppress(Dead):
        iterate(code, yielded, body)
    during = code.effects.since(mark)
    leaves_early = any(target.serial < label.serial for target in code.targets[jumps:])
    if (
        effects.roots(during.writes) & (given | changed)
        or effects.roots(during.reads) & changed
        or (leaves_early and changed & given)
        or any(captured.values())
        or not captured.keys().isdisjoint(code.defined[definitions:])
    ):
        if definition in code.program.inlined:
            code.refuse(
                f"a loop that shares changing data with the recursive generator {definition.name}()"
            )
        code.program.outlined.remove(definition)
        code.program.inlined.add(definition)
        raise Restart
    if code.block is None:
        raise Dead
