"""Tests that branch. After a test on a variable, each side knows which types it can still have."""

from __future__ import annotations

import ast
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from plywise.compiler.frontend import conversion, expressions, flow, operators
from plywise.compiler.frontend.builder import Dead
from plywise.compiler.frontend.values import Value, is_union

if TYPE_CHECKING:
    from plywise.compiler.frontend.flow import Flow, Label


def branch(code: Flow, node: ast.expr, yes: Callable[[], Value], no: Callable[[], Value]) -> Value:
    labels = flow.Label(), flow.Label()
    test(code, node, *labels)
    return code.follow(zip(labels, (yes, no)))


def test(code: Flow, node: ast.expr, yes: Label, no: Label) -> None:
    """Jump to one label or the other. A label that cannot be reached gets no edge."""
    with suppress(Dead), code.at(node):
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            test(code, node.operand, no, yes)
        elif isinstance(node, ast.BoolOp):
            for operand in node.values[:-1]:
                go_on = flow.Label()
                test(
                    code, operand, *((go_on, no) if isinstance(node.op, ast.And) else (yes, go_on))
                )
                code.enter(go_on)
            test(code, node.values[-1], yes, no)
        else:
            _test_simple(code, node, yes, no)


def _test_simple(code: Flow, node: ast.expr, yes: Label, no: Label) -> None:
    subject, decide = _subject(code, node)
    value = expressions.evaluate(code, subject)
    name = getattr(getattr(subject, "target", subject), "id", None)
    owner = code.frame.owner_of(name) if name and is_union(value) else None
    if owner is None:
        code.fork(operators.truth(code, decide(value)), yes, no)
        return

    def narrow(option: Value) -> Value:
        code.define((owner, name), option)
        code.fork(operators.truth(code, decide(option)), yes, no)
        raise Dead

    conversion.dispatch(code, value, narrow)


def _subject(code: Flow, node: ast.expr) -> tuple[ast.expr, Callable[[Value], Value]]:
    """What a test is about, and how to finish the test given its value."""
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        relation, other = node.ops[0], node.comparators[0]
        is_about_type = isinstance(relation, ast.Is | ast.IsNot) or (
            isinstance(relation, ast.Eq | ast.NotEq) and isinstance(other, ast.Constant | ast.Name)
        )
        if is_about_type and isinstance(other, ast.Constant | ast.Name | ast.Attribute):
            return node.left, lambda v: expressions.relate(
                code, relation, v, expressions.evaluate(code, other)
            )
    if (
        isinstance(node, ast.Call)
        and isinstance(node.func, ast.Name)
        and node.func.id == "isinstance"
    ):
        if node.args and isinstance(node.args[0], ast.Name):
            return node.args[0], lambda _: expressions.evaluate(code, node)
    return node, lambda value: value
