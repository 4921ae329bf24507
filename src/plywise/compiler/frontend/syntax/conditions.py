"""Tests that branch. After a test on a variable, each side knows which types it can still have."""

import ast
from collections.abc import Callable
from contextlib import suppress

from plywise.compiler.frontend.building.builder import Dead
from plywise.compiler.frontend.building.flow import Action, Flow
from plywise.compiler.frontend.data import conversion
from plywise.compiler.frontend.model.labels import Label
from plywise.compiler.frontend.model.values import Value, is_union
from plywise.compiler.frontend.operations import operators
from plywise.compiler.frontend.syntax import expressions


def branch(code: Flow, node: ast.expr, yes: Action, no: Action) -> Value:
    labels = Label(), Label()
    test(code, node, *labels)
    return code.follow(zip(labels, (yes, no)))


def test(code: Flow, node: ast.expr, yes: Label, no: Label) -> None:
    """Jump to one label or the other. A label that cannot be reached gets no edge."""
    with suppress(Dead), code.at(node):
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            test(code, node.operand, no, yes)
        elif isinstance(node, ast.BoolOp):
            for operand in node.values[:-1]:
                go_on = Label()
                targets = (go_on, no) if isinstance(node.op, ast.And) else (yes, go_on)
                test(code, operand, *targets)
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
    match node:
        case ast.Compare(
            left,
            [ast.Is() | ast.IsNot() | ast.Eq() | ast.NotEq() as relation],
            [ast.Constant() | ast.Name() | ast.Attribute() as other],
        ):
            return left, lambda value: expressions.relate(
                code, relation, value, expressions.evaluate(code, other)
            )
        case ast.Call(ast.Name("isinstance"), [ast.Name() as subject, _]):
            return subject, lambda _: expressions.evaluate(code, node)
    return node, lambda value: value
