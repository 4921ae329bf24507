"""Iterators over several sources at once."""

from contextlib import suppress

from plywise.compiler import ir
from plywise.compiler.frontend.building.builder import Dead
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.control import iteration
from plywise.compiler.frontend.control.iteration import Body
from plywise.compiler.frontend.data import conversion, sequences
from plywise.compiler.frontend.model import effects
from plywise.compiler.frontend.model.labels import Label
from plywise.compiler.frontend.model.values import Pack, Value, integer, unfold
from plywise.compiler.frontend.operations import numbers
from plywise.compiler.ir import Operand
from plywise.compiler.prelude import builtins
from plywise.compiler.prelude.ranges import Range

_UNEQUAL = "zip() met sequences of unequal length"


def is_indexable(value: Value) -> bool:
    pack = unfold(value)
    return sequences.is_sequence(value) or (isinstance(pack, Pack) and pack.kind is Range)


def zipped(code: Flow, body: Body, strict: Value, *sources: Value) -> None:
    """`zip`. One source drives the loop. The others are indexed, after being listed if need be."""
    lead = next((i for i, source in enumerate(sources) if not is_indexable(source)), 0)
    mark = code.effects.mark()
    followers = {i: _indexable(code, source, i) for i, source in enumerate(sources) if i != lead}
    ahead, mark = code.effects.since(mark), code.effects.mark()
    done, counter = Label(), (code.frame, code.site("zip"))
    is_strict = conversion.register(code, strict)

    def has_item(index: int) -> Operand:
        count = code.call_prelude(len, followers[index])
        return numbers.compare(code, "lt", code.lookup(counter), count)

    def look_ahead() -> None:
        """Python does not ask an iterator for more once a source before it has run out."""
        for index in range(lead):
            code.leave_unless(code.either(is_strict, has_item(index)), done)

    def step(first: Value) -> None:
        position, row = code.lookup(counter), {lead: first}
        for index, source in followers.items():
            is_lenient, is_there = code.negate(is_strict), has_item(index)
            code.guard(code.either(is_lenient, is_there), _UNEQUAL)
            code.leave_unless(is_there, done)
            row[index] = code.call_prelude(builtins.valid_item, source, position)
        code.define(counter, integer(code.emit("step", conversion.register(code, position), 1)))
        body(Pack(tuple(row[index] for index in range(len(sources)))))
        look_ahead()

    code.define(counter, integer(ir.integer(0)))
    with suppress(Dead):
        look_ahead()
        with code.tagged("zip"):
            iteration.iterate(code, sources[lead] if sources else Pack(()), step)
        for index in followers:
            code.guard(code.negate(code.both(is_strict, has_item(index))), _UNEQUAL)
        code.jump(done)
    written = effects.roots(code.effects.since(mark).writes)
    if ahead.writes or written & effects.roots(ahead.reads):
        code.refuse("a zip() of several iterators over data that changes")
    code.enter(done)


def _indexable(code: Flow, source: Value, tag: int) -> Value:
    if is_indexable(source):
        return source
    before, code.is_running_ahead = code.is_running_ahead, True
    try:
        with code.tagged(tag):
            return iteration.collect(code, source)
    finally:
        code.is_running_ahead = before


def multiplied(code: Flow, body: Body, *sources: Value) -> None:
    """`itertools.product`, as nested loops."""

    def nest(row: tuple[Value, ...]) -> None:
        if len(row) == len(sources):
            body(Pack(row))
            return
        with code.tagged(len(row)):
            iteration.iterate(code, sources[len(row)], lambda item: nest((*row, item)))

    nest(())
