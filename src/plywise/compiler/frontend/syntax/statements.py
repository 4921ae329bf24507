"""Statements."""

import ast
import importlib
import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

from plywise.compiler import abi, ir
from plywise.compiler.frontend.building.builder import Dead
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.control import inlining, iteration
from plywise.compiler.frontend.data import conversion, folding, heap, sequences
from plywise.compiler.frontend.model.frames import Trust
from plywise.compiler.frontend.model.labels import Label
from plywise.compiler.frontend.model.values import NOTHING, UNBOUND, Known, Pack, Value, is_union
from plywise.compiler.frontend.operations import attributes, operators
from plywise.compiler.frontend.syntax import conditions, expressions, patterns, skipping
from plywise.compiler.frontend.syntax.expressions import evaluate, read_name, slice_bounds
from plywise.compiler.prelude import lists
from plywise.reflection.reach import is_library

T = TypeVar("T")

_SIMPLE = (ast.Constant, ast.Name, ast.Attribute, ast.Subscript, ast.Tuple, ast.Load)


def run(code: Flow, body: list[ast.stmt]) -> Value:
    for node in body:
        with code.at(node):
            handler = _HANDLERS.get(type(node), _unsupported)
            if code.program.refusals is None or code.frame.definition.is_prelude:
                handler(code, node)
            else:
                skipping.attempt(code, node, partial(handler, code, node))
    return NOTHING


def _unsupported(code: Flow, node: ast.stmt) -> None:
    code.refuse(f"`{ast.unparse(node).split()[0].rstrip(':')}`")


def assign(code: Flow, target: ast.expr, value: Value) -> None:
    with code.at(target):
        if isinstance(target, ast.Name):
            inlining.assign(code, target.id, value)
        elif isinstance(target, ast.Attribute):
            name = code.frame.definition.spelling(target.attr)
            attributes.put(code, evaluate(code, target.value), name, value)
        elif isinstance(target, ast.Subscript):
            container = evaluate(code, target.value)
            if isinstance(target.slice, ast.Slice):
                bounds = slice_bounds(code, target.slice)
                code.call_prelude(lists.set_slice, container, *bounds, value)
            else:
                operators.set_item(code, container, evaluate(code, target.slice), value)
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
    after = [code.call_prelude(lists.pop, value) for _ in range(count - star - 1)]
    before = [code.call_prelude(lists.pop, value, Known(0)) for _ in range(star)]
    return [*before, value, *reversed(after)]


def _assign(code: Flow, node: ast.Assign) -> None:
    value = evaluate(code, node.value)
    if len(node.targets) > 1:
        value = heap.share(code, value)
    for target in node.targets:
        assign(code, target, value)


def _annotated(code: Flow, node: ast.AnnAssign) -> None:
    if node.value:
        assign(code, node.target, evaluate(code, node.value))


def _augmented(code: Flow, node: ast.AugAssign) -> None:
    target, operation = node.target, expressions.BINARY[type(node.op)]

    def updated(old: Value) -> Value:
        return operators.binary(code, operation, old, evaluate(code, node.value), in_place=True)

    def update(old: Value, store: Callable[[Value], object]) -> None:
        if (new := updated(old)) is not old:
            store(new)

    def update_item(owner: Value, key: Value) -> None:
        update(operators.get_item(code, owner, key), partial(operators.set_item, code, owner, key))

    if isinstance(target, ast.Name):
        update(read_name(code, target.id), partial(inlining.assign, code, target.id))
        return
    owner = evaluate(code, target.value)
    if isinstance(target, ast.Attribute):
        name = code.frame.definition.spelling(target.attr)
        update(attributes.get(code, owner, name), partial(attributes.put, code, owner, name))
    elif isinstance(target.slice, ast.Slice):
        bounds = slice_bounds(code, target.slice)
        new = updated(operators.get_slice(code, owner, bounds))
        code.call_prelude(lists.set_slice, owner, *bounds, new)
    else:
        key = evaluate(code, target.slice)
        if operators.is_of_several_kinds(key, owner):
            conversion.dispatch(code, key, partial(update_item, owner))
        else:
            update_item(owner, key)


def _delete(code: Flow, node: ast.Delete) -> None:
    for target in node.targets:
        if isinstance(target, ast.Name):
            read_name(code, target.id)
            inlining.assign(code, target.id, UNBOUND)
        elif not isinstance(target, ast.Subscript):
            code.refuse("this `del`")
        elif isinstance(target.slice, ast.Slice):
            container = evaluate(code, target.value)
            code.call_prelude(lists.delete_slice, container, *slice_bounds(code, target.slice))
        else:
            operators.delete_item(code, evaluate(code, target.value), evaluate(code, target.slice))


def _loop_body(code: Flow, body: list[ast.stmt], exit: Label) -> None:
    """One round. What follows is reached at its end, and by `continue`."""
    again = Label()
    with _pushed(code.frame.loops, (again, exit)), suppress(Dead):
        code.jump(again, run(code, body))
    code.enter(again)


def _for(code: Flow, node: ast.For) -> None:
    done = Label()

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
    go_on, exhausted, done = Label(), Label(), Label()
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
    """Jump out, through the `finally` blocks on the way."""
    frame, pending, loops = code.frame, code.frame.cleanups, code.frame.loops
    kept_loops = 0 if label is frame.exit else len(loops)
    try:
        for index, (depth, block) in reversed(list(enumerate(pending))):
            if depth >= kept_loops:
                frame.cleanups, frame.loops = pending[:index], loops[:depth]
                run(code, block)
    finally:
        frame.cleanups, frame.loops = pending, loops
    code.jump(label, value)
    raise Dead


def _return(code: Flow, node: ast.Return) -> None:
    if node.value and code.frame.consumer:
        code.refuse("returning a value from a generator")
    _leave(code, code.frame.exit, evaluate(code, node.value) if node.value else NOTHING)


def _assert(code: Flow, node: ast.Assert) -> None:
    if __debug__:
        conditions.branch(code, node.test, lambda: None, lambda: code.trap("an assertion failed"))


def _raise(code: Flow, node: ast.Raise) -> None:
    """No message is made. Where making one might fail, it is Python that raises."""
    match node:
        case ast.Raise(ast.Name(name), None):
            parts: list[ast.expr] = []
        case ast.Raise(ast.Call(ast.Name(name), arguments, []), None):
            parts = [part for argument in arguments for part in _message_parts(argument)]
        case _:
            code.trap("an exception was raised")
    error = read_name(code, name)
    kind: Any = error.value if isinstance(error, Known) else None
    is_plain = isinstance(kind, type) and not inspect.isfunction(kind.__init__)  # type: ignore[misc]
    is_simple = all(isinstance(n, _SIMPLE) for part in parts for n in ast.walk(part))
    if is_plain and is_simple and issubclass(kind, BaseException):
        for part in parts if code.is_trying else ():
            evaluate(code, part)
        code.require(ir.boolean(False), kind, f"{name} was raised")
    code.trap("an exception was raised")


def _message_parts(node: ast.expr) -> Iterator[ast.expr]:
    if isinstance(node, ast.JoinedStr):
        for part in node.values:
            yield from _message_parts(part)
    else:
        yield node.value if isinstance(node, ast.FormattedValue) and not node.format_spec else node


def _try(code: Flow, node: ast.Try) -> None:
    """Errors that compiled code does not catch trip a guard, and Python runs the handlers."""
    frame, done = code.frame, Label()
    if node.finalbody and frame.consumer:
        code.refuse("`finally` in a generator")
    clauses = [(_caught(code, handler), Label()) for handler in node.handlers]
    with _pushed(frame.cleanups, (len(frame.loops), node.finalbody)):
        with suppress(Dead):
            with _pushed(frame.handlers, clauses):
                run(code, node.body)
            code.jump(done, run(code, node.orelse))
        for handler, (_, label) in zip(node.handlers, clauses):
            with suppress(Dead):
                code.enter(label)
                if handler.name:
                    inlining.assign(code, handler.name, UNBOUND)
                code.jump(done, run(code, handler.body))
    code.enter(done)
    run(code, node.finalbody)


def _with(code: Flow, node: ast.With) -> None:
    """`with suppress(...)`, as the `try` that it stands for."""
    match node.items:
        case [ast.withitem(ast.Call(function, errors, []), None)] if (
            getattr(evaluate(code, function), "value", None) is suppress
        ):
            handler = ast.ExceptHandler(ast.Tuple(errors, ast.Load()), None, [])
            twin = ast.copy_location(ast.Try(node.body, [handler], [], []), node)
            _try(code, code.program.remember("try", node, lambda: ast.fix_missing_locations(twin)))
        case _:
            code.refuse("`with`")


def _caught(code: Flow, handler: ast.ExceptHandler) -> object:
    caught = evaluate(code, handler.type) if handler.type else Known(BaseException)
    if not isinstance(caught, Known):
        code.refuse("an `except` whose class is not a constant")
    return caught.value


@contextmanager
def _pushed(stack: list[T], entry: T) -> Iterator[None]:
    stack.append(entry)
    try:
        yield
    finally:
        stack.pop()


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
        module = folding.fold(code, importlib.import_module, Known(name))
        if not is_library(name):
            code.refuse("an import inside a function")
        value = attributes.get(code, module, alias.name) if is_from else module
        inlining.assign(code, alias.asname or alias.name, value)


def _nothing(code: Flow, node: ast.stmt) -> None:
    """For `pass`, and for declarations that `source` has already taken into account."""


_HANDLERS: dict[type, Callable[..., object]] = {
    ast.Expr: lambda code, node: evaluate(code, node.value),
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
    ast.Raise: _raise,
    ast.Assert: _assert,
    ast.Try: _try,
    ast.With: _with,
    ast.FunctionDef: _define,
    ast.Import: _import,
    ast.ImportFrom: _import,
    ast.Pass: _nothing,
    ast.Nonlocal: _nothing,
    ast.Global: _nothing,
}
