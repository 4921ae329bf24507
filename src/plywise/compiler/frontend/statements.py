"""Statements."""

from __future__ import annotations

import ast
import importlib
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from plywise.compiler import abi, ir
from plywise.compiler.frontend import (
    attributes,
    calls,
    conditions,
    conversion,
    expressions,
    flow,
    inlining,
    iteration,
    operators,
    patterns,
    sequences,
    tables,
)
from plywise.compiler.frontend.builder import Dead
from plywise.compiler.frontend.frames import Trust
from plywise.compiler.frontend.values import NOTHING, UNBOUND, Known, Pack, Value, is_union
from plywise.compiler.prelude import lists

if TYPE_CHECKING:
    from plywise.compiler.frontend.flow import Flow, Label


def run(code: Flow, body: list[ast.stmt]) -> Value:
    for node in body:
        with code.at(node):
            handler = _HANDLERS.get(type(node))
            if handler is None:
                code.refuse(f"`{ast.unparse(node).split()[0].rstrip(':')}`")
            handler(code, node)
    return NOTHING


def assign(code: Flow, target: ast.expr, value: Value) -> None:
    with code.at(target):
        if isinstance(target, ast.Name):
            inlining.assign(code, target.id, value)
        elif isinstance(target, ast.Attribute):
            name = code.frame.definition.spelling(target.attr)
            attributes.put(code, expressions.evaluate(code, target.value), name, value)
        elif isinstance(target, ast.Subscript):
            container = expressions.evaluate(code, target.value)
            if isinstance(target.slice, ast.Slice):
                bounds = expressions.slice_bounds(code, target.slice)
                calls.call_prelude(code, lists.set_slice, container, *bounds, value)
            else:
                operators.set_item(code, container, expressions.evaluate(code, target.slice), value)
        else:
            assert isinstance(target, ast.Tuple | ast.List)
            star = next((i for i, t in enumerate(target.elts) if isinstance(t, ast.Starred)), None)
            for part, item in zip(target.elts, unpack(code, value, len(target.elts), star)):
                assign(code, part.value if isinstance(part, ast.Starred) else part, item)


def unpack(code: Flow, value: Value, count: int, star: int | None) -> list[Value]:
    """`count` values, of which the one at `star`, if any, is a list of what is left over."""
    if is_union(value):
        merged = conversion.dispatch(
            code, value, lambda v: Pack(tuple(unpack(code, v, count, star)))
        )
        assert isinstance(merged, Pack)
        return list(merged.items)
    if star is not None or not sequences.is_sequence(value):
        value = iteration.collect(code, value)
    if star is None:
        return list(sequences.unpack(code, value, count))
    after = [calls.call_prelude(code, lists.pop, value) for _ in range(count - star - 1)]
    before = [calls.call_prelude(code, lists.pop, value, Known(0)) for _ in range(star)]
    return [*before, value, *reversed(after)]


def _assign(code: Flow, node: ast.Assign) -> None:
    value = expressions.evaluate(code, node.value)
    if len(node.targets) > 1:
        value = iteration.share(code, value)
    for target in node.targets:
        assign(code, target, value)


def _annotated(code: Flow, node: ast.AnnAssign) -> None:
    if node.value:
        assign(code, node.target, expressions.evaluate(code, node.value))


def _augmented(code: Flow, node: ast.AugAssign) -> None:
    target, operation = node.target, expressions.BINARY[type(node.op)]

    def update(old: Value, store: Callable[[Value], object]) -> None:
        new = operators.binary(
            code, operation, old, expressions.evaluate(code, node.value), in_place=True
        )
        if new is not old:
            store(new)

    if isinstance(target, ast.Name):
        update(
            expressions.read_name(code, target.id),
            lambda new: inlining.assign(code, target.id, new),
        )
        return
    owner = expressions.evaluate(code, target.value)
    if isinstance(target, ast.Attribute):
        name = code.frame.definition.spelling(target.attr)
        update(
            attributes.get(code, owner, name), lambda new: attributes.put(code, owner, name, new)
        )
    else:
        key = expressions.evaluate(code, target.slice)
        update(
            operators.get_item(code, owner, key),
            lambda new: operators.set_item(code, owner, key, new),
        )


def _delete(code: Flow, node: ast.Delete) -> None:
    for target in node.targets:
        if isinstance(target, ast.Name):
            expressions.read_name(code, target.id)
            inlining.assign(code, target.id, UNBOUND)
        elif not isinstance(target, ast.Subscript):
            code.refuse("this `del`")
        elif isinstance(target.slice, ast.Slice):
            container = expressions.evaluate(code, target.value)
            calls.call_prelude(
                code, lists.delete_slice, container, *expressions.slice_bounds(code, target.slice)
            )
        else:
            operators.delete_item(
                code,
                expressions.evaluate(code, target.value),
                expressions.evaluate(code, target.slice),
            )


def _loop_body(code: Flow, body: list[ast.stmt], exit: Label) -> None:
    """One round. What follows is reached at its end, and by `continue`."""
    again, loops = flow.Label(), code.frame.loops
    loops.append((again, exit))
    try:
        with suppress(Dead):
            run(code, body)
            code.jump(again)
    finally:
        loops.pop()
    code.enter(again)


def _for(code: Flow, node: ast.For) -> None:
    done = flow.Label()

    def body(item: Value) -> None:
        assign(code, node.target, item)
        _loop_body(code, node.body, done)

    iterable = expressions.evaluate_briefly(code, node.iter)
    with suppress(Dead):
        with code.at(node.iter):
            iteration.iterate(code, iterable, body)
        code.jump(done, run(code, node.orelse))
    code.enter(done)


def _while(code: Flow, node: ast.While) -> None:
    go_on, exhausted, done = flow.Label(), flow.Label(), flow.Label()
    may_be_endless = not code.frame.definition.is_prelude or isinstance(node.test, ast.Constant)
    with code.loop() as loop:
        rounds = code.counter(loop, ir.integer(0))
        conditions.test(code, node.test, go_on, exhausted)
        code.enter(go_on)
        _loop_body(code, node.body, done)
        if may_be_endless and code.frame.trust is Trust.RULES:
            code.guard(code.emit("ult", rounds, abi.LOOP_LIMIT), abi.ENDLESS)
        code.repeat(loop, code.emit("add", rounds, 1))
    with suppress(Dead):
        code.enter(exhausted)
        code.jump(done, run(code, node.orelse))
    code.enter(done)


def _leave(code: Flow, label: Label, value: Value = NOTHING) -> None:
    code.jump(label, value)
    raise Dead


def _return(code: Flow, node: ast.Return) -> None:
    if node.value and code.frame.consumer:
        code.refuse("returning a value from a generator")
    _leave(code, code.frame.exit, expressions.evaluate(code, node.value) if node.value else NOTHING)


def _assert(code: Flow, node: ast.Assert) -> None:
    if __debug__:
        conditions.branch(
            code, node.test, lambda: NOTHING, lambda: code.trap("an assertion failed")
        )


def _try(code: Flow, node: ast.Try) -> None:
    """Whatever would raise trips a guard instead, so it is Python that runs the handlers."""
    if node.finalbody:
        code.refuse("`finally`")
    run(code, node.body + node.orelse)


def _define(code: Flow, node: ast.FunctionDef) -> None:
    if node.decorator_list:
        code.refuse("a decorator on a nested function")
    inlining.assign(code, node.name, expressions.closure(code, node))


def _import(code: Flow, node: ast.Import | ast.ImportFrom) -> None:
    """Only the standard library's modules, since the cache would not notice a change in others."""
    for alias in node.names:
        is_from = isinstance(node, ast.ImportFrom)
        name = str(node.module) if isinstance(node, ast.ImportFrom) else alias.name
        if name not in sys.stdlib_module_names or getattr(node, "level", None):
            code.refuse("an import inside a function")
        module = tables.fold(code, importlib.import_module, Known(name))
        if calls.is_users_module(name):
            code.refuse("an import inside a function")
        value = attributes.get(code, module, alias.name) if is_from else module
        inlining.assign(code, alias.asname or alias.name, value)


def _nothing(code: Flow, node: ast.stmt) -> None:
    """For `pass`, and for declarations that `source` has already taken into account."""


_HANDLERS: dict[type, Callable[..., object]] = {
    ast.Expr: lambda code, node: expressions.evaluate(code, node.value),
    ast.Assign: _assign,
    ast.AnnAssign: _annotated,
    ast.AugAssign: _augmented,
    ast.Delete: _delete,
    ast.If: lambda code, node: conditions.branch(
        code, node.test, lambda: run(code, node.body), lambda: run(code, node.orelse)
    ),
    ast.Match: lambda code, node: patterns.match(code, node),
    ast.For: _for,
    ast.While: _while,
    ast.Continue: lambda code, node: _leave(code, code.frame.loops[-1][0]),
    ast.Break: lambda code, node: _leave(code, code.frame.loops[-1][1]),
    ast.Return: _return,
    ast.Raise: lambda code, node: code.trap("an exception was raised"),
    ast.Assert: _assert,
    ast.Try: _try,
    ast.FunctionDef: _define,
    ast.Import: _import,
    ast.ImportFrom: _import,
    ast.Pass: _nothing,
    ast.Nonlocal: _nothing,
    ast.Global: _nothing,
}
