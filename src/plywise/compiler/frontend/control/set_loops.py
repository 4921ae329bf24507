"""Loops over a set whose order is unknown, where no order could change the result.

Two forms are recognised: a comprehension that is handed straight to `sum`, `sorted` or the like,
and a `for` that only adds up integers or returns one fixed answer. Neither may change anything.
Any other loop over such a set trips a guard.
"""

import ast
from collections.abc import Iterator
from typing import Any

from plywise.compiler import ir
from plywise.compiler.frontend.building.builder import Dead, Restart
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.control import inlining, iteration
from plywise.compiler.frontend.control.iteration import Body
from plywise.compiler.frontend.data import conversion
from plywise.compiler.frontend.model import effects
from plywise.compiler.frontend.model.frames import Disorder
from plywise.compiler.frontend.model.source import Comprehension
from plywise.compiler.frontend.model.types import (
    BITS,
    BOOL,
    FLOAT,
    INT,
    LONG,
    NATURAL,
    Scalar,
    Static,
    TupleType,
    Type,
    options_of,
)
from plywise.compiler.frontend.model.values import (
    NOTHING,
    Closure,
    Known,
    Pack,
    Value,
    boolean,
    class_of,
    is_union,
    type_of,
)
from plywise.compiler.frontend.operations import operators
from plywise.compiler.prelude import sets
from plywise.compiler.prelude.primitives import UNORDERED
from plywise.reflection.syntax import FunctionNode

_CONSUMERS = (any, all, len, sum, min, max, sorted, set, frozenset, sets.unordered)
_WHOLE = (INT, BOOL, NATURAL, LONG, BITS)
_ESCAPES = ast.Yield | ast.YieldFrom | ast.Raise | ast.Try | ast.With | ast.Delete | ast.Match


class _Scrambled:
    """The value of a variable that would depend on the order in which this loop ran."""

    def __init__(self, loop: ast.For) -> None:
        self.loop = loop


def unscrambled(code: Flow, value: Value) -> Value:
    """A variable that is being read. If a loop's order may show in it, that loop must keep it."""
    for held in options_of(type_of(value)):
        if isinstance(held, Static) and isinstance(held.value, _Scrambled):
            if held.value.loop not in code.program.ordered_loops:
                code.program.ordered_loops.add(held.value.loop)
                raise Restart
            value = conversion.without(code, value, Known(held.value), UNORDERED)
    return value


def note_consumer(code: Flow, consumer: Value, node: ast.Call | ast.SetComp) -> Value:
    """Look for a comprehension that goes straight to one of `_CONSUMERS`. Gives what to call."""
    if not isinstance(consumer, Known) or not any(consumer.value is c for c in _CONSUMERS):
        return consumer
    makes_set, argument = consumer.value in (set, frozenset), node
    if isinstance(node, ast.Call):
        forms = ast.GeneratorExp if makes_set else ast.GeneratorExp | ast.ListComp
        is_plain = all(keyword.arg in ("default", "reverse") for keyword in node.keywords)
        is_by_name = getattr(node.func, "id", "") == consumer.value.__name__
        if not (is_plain and is_by_name and len(node.args) == 1):
            return consumer
        if not isinstance(argument := node.args[0], forms):  # type: ignore[assignment]
            return consumer
    assert isinstance(argument, Comprehension)
    code.program.consumers[code.frame.definition.nested(argument)] = consumer.value
    if makes_set:
        return code.call_prelude(sets.builder, consumer)
    return consumer


def give(code: Flow, value: Value) -> None:
    """`yield`. A set's comprehension also says whether each key came in Python's order."""
    frame, disorder = code.frame, code.frame.disorder
    assert frame.consumer is not None
    consumer = code.program.consumers.get(frame.definition)
    if consumer in (set, frozenset):
        value = Pack((value, boolean(disorder.in_order) if disorder else Known(True)))
    if disorder is None:
        return frame.consumer(value)
    disorder.yielded.append(type_of(value))
    if not _is_indifferent(consumer, disorder.yielded):
        code.guard(disorder.in_order, UNORDERED)
    own, code.effects = code.effects, disorder.outer_effects
    try:
        frame.consumer(value)
    finally:
        code.effects = own


def _is_indifferent(consumer: Any, items: list[Type]) -> bool:
    """Floats round as they are added, and of equal items such as 0 and False the first wins."""
    if consumer is sum:
        return all(held in _WHOLE for held in items)
    if consumer in (min, max, sorted):
        return items.count(items[0]) == len(items) and all(map(_is_exact, items[0].walk()))
    return True


def _is_exact(held: Type) -> bool:
    if isinstance(held, TupleType):
        is_tuple = getattr(held.kind, "__lt__", None) is tuple.__lt__
        return is_tuple or getattr(held.kind, "stands_for", None) in (int, str)
    return (isinstance(held, Scalar) and held != FLOAT) or getattr(held, "kind", None) is tuple


def iterate(code: Flow, node: ast.For, iterable: Value, body: Body) -> None:
    """A `for` statement's loop, which takes a set in any order where it may."""
    options = conversion.members_of(iterable) if is_union(iterable) else [iterable]
    is_set = all(class_of(option) in (set, frozenset) for option in options)
    if not is_set or code.is_trying or node in code.program.ordered_loops:
        return iteration.iterate(code, iterable, body)
    in_order = operators.truth(code, code.call_prelude(sets.is_in_order, iterable))
    if code.frame.definition in code.program.consumers:
        _without_changes(code, node, iterable, body, in_order)
    elif not code.frame.definition.is_prelude and (names := _variables(code, node)):
        _tally(code, node, iterable, body, in_order, *names)
    else:
        iteration.iterate(code, iterable, body)


def _without_changes(
    code: Flow, node: ast.For, iterable: Value, body: Body, in_order: ir.Operand
) -> None:
    """Loop in any order. If that turns out to change anything, start again without."""
    frame, outer, before = code.frame, code.effects, code.frame.disorder
    seen = [iterable, *(code.lookup((frame, name)) for name in sorted(frame.definition.locals))]
    scope = Closure(frame.definition, (frame.key, frame.serial), frame.enclosing)
    captured = inlining.captured_by(code, Known(scope) if frame.enclosing else NOTHING, seen)
    seen += map(code.lookup, captured)
    code.effects = own = effects.Effects()
    frame.disorder = Disorder(in_order, outer)
    if before:
        frame.disorder = Disorder(
            code.both(before.in_order, in_order), before.outer_effects, before.yielded
        )
    try:
        iteration.iterate(code, code.call_prelude(sets.in_any_order, iterable), body)
    except Dead:
        code.block = None
    finally:
        code.effects, frame.disorder = outer, before
        outer.include(own)
    if any(captured.values()) or effects.roots(own.writes) & effects.reachable(map(type_of, seen)):
        code.program.ordered_loops.add(node)
        raise Restart
    if code.block is None:
        raise Dead


def _tally(
    code: Flow,
    node: ast.For,
    iterable: Value,
    body: Body,
    in_order: ir.Operand,
    totals: list[str],
    scratch: list[str],
) -> None:
    """No round may see what another left in a variable, and neither may the code that follows."""
    frame = code.frame
    scrambled = Known(code.program.remember("scrambled", node, lambda: _Scrambled(node)))

    def forget() -> None:
        for name in scratch:
            code.define((frame, name), scrambled)

    def check_whole(total: Value) -> None:
        if type_of(total) not in _WHOLE:
            code.guard(in_order, UNORDERED)

    def one_round(item: Value) -> None:
        forget()
        body(item)
        for name in totals:
            conversion.dispatch(code, code.lookup((frame, name)), check_whole)

    _without_changes(code, node, iterable, one_round, in_order)
    forget()


def _variables(code: Flow, loop: ast.For) -> tuple[list[str], list[str]] | None:
    """Those that a loop only adds to, and the others that it assigns; None if it does more."""
    nodes = [inner for part in (loop.target, *loop.body) for inner in ast.walk(part)]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    added_to = [
        node.target
        for node in nodes
        if isinstance(node, ast.AugAssign) and isinstance(node.op, ast.Add | ast.Sub)
    ]
    assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    totals = assigned - {name.id for name in names if name not in added_to}
    answers = [node for node in nodes if isinstance(node, ast.Return)]
    varying = {n.id for node in answers for n in ast.walk(node) if isinstance(n, ast.Name)}
    definition = code.frame.definition
    nested = (n for s in definition.body for n in ast.walk(s) if isinstance(n, FunctionNode))
    shared = {n.id for node in nested for n in ast.walk(node) if isinstance(n, ast.Name)}
    if (
        any(isinstance(node, _ESCAPES | FunctionNode) for node in nodes)
        or any(_breaks(loop.body))
        or len(set(map(ast.dump, answers))) > 1
        or (varying | shared | definition.nonlocals) & assigned
        or code.frame.cleanups
    ):
        return None
    return sorted(totals), sorted((assigned - totals) & definition.locals)


def _breaks(body: list[ast.stmt]) -> Iterator[ast.Break]:
    """Those that leave the loop that has this body."""
    for node in body:
        if isinstance(node, ast.Break):
            yield node
        elif isinstance(node, ast.If):
            yield from _breaks(node.body + node.orelse)
        elif isinstance(node, ast.For | ast.While):
            yield from _breaks(node.orelse)
