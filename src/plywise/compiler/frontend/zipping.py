"""Iterators over several sources at once."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from plywise.compiler import ir
from plywise.compiler.frontend import (
    calls,
    conversion,
    effects,
    flow,
    iteration,
    numbers,
    sequences,
)
from plywise.compiler.frontend.builder import Dead
from plywise.compiler.frontend.values import Pack, Value, integer, unfold
from plywise.compiler.ir import Operand
from plywise.compiler.prelude import builtins
from plywise.compiler.prelude.ranges import Range

if TYPE_CHECKING:
    from plywise.compiler.frontend.flow import Flow
    from plywise.compiler.frontend.iteration import Body

_UNEQUAL = "zip() met sequences of unequal length"


def is_indexable(value: Value) -> bool:
    pack = unfold(value)
    return sequences.is_sequence(value) or (isinstance(pack, Pack) and pack.kind is Range)


def zipped(code: Flow, body: Body, strict: Value, *sources: Value) -> None:
    """`zip`. One source drives the loop, and the others are indexed."""
    lead = next((i for i, source in enumerate(sources) if not is_indexable(source)), 0)
    mark = code.effects.mark()
    followers = {}
    for index, source in enumerate(sources):
        if index != lead:
            with code.tagged(index):
                followers[index] = (
                    source if is_indexable(source) else iteration.collect(code, source)
                )
    ahead, mark = code.effects.since(mark), code.effects.mark()
    done, counter = flow.Label(), (code.frame, code.site("zip"))

    def has_item(source: Value, position: Value) -> Operand:
        return numbers.compare(code, "lt", position, calls.call_prelude(code, len, source))

    def step(first: Value) -> None:
        position = code.lookup(counter)
        code.define(counter, integer(code.emit("step", conversion.register(code, position), 1)))
        row = {lead: first}
        for index, source in followers.items():
            go_on, short = flow.Label(), flow.Label()
            code.fork(has_item(source, position), go_on, short)
            with suppress(Dead):
                code.enter(short)
                code.guard(code.negate(conversion.register(code, strict)), _UNEQUAL)
                code.jump(done)
            code.enter(go_on)
            row[index] = calls.call_prelude(code, builtins.valid_item, source, position)
        body(Pack(tuple(row[index] for index in range(len(sources)))))

    code.define(counter, integer(ir.integer(0)))
    with suppress(Dead):
        if sources:
            with code.tagged("zip"):
                iteration.iterate(code, sources[lead], step)
        for source in followers.values():
            is_longer = has_item(source, code.lookup(counter))
            code.guard(
                code.negate(code.both(conversion.register(code, strict), is_longer)), _UNEQUAL
            )
        code.jump(done)
    if effects.roots(code.effects.since(mark).writes) & effects.roots(ahead.reads):
        code.refuse("a loop that changes what the iterators in its zip() read")
    code.enter(done)


def multiplied(code: Flow, body: Body, *sources: Value) -> None:
    """`itertools.product`, as nested loops."""

    def nest(row: tuple[Value, ...]) -> None:
        if len(row) == len(sources):
            body(Pack(row))
            return
        with code.tagged(len(row)):
            iteration.iterate(code, sources[len(row)], lambda item: nest((*row, item)))

    nest(())
