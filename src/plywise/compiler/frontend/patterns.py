"""The `match` statement."""

from __future__ import annotations

import ast
from contextlib import suppress
from typing import TYPE_CHECKING

from plywise.compiler.frontend import (
    attributes,
    calls,
    comparisons,
    conditions,
    conversion,
    expressions,
    flow,
    inlining,
    operators,
    statements,
    zipping,
)
from plywise.compiler.frontend.builder import Dead
from plywise.compiler.frontend.values import NOTHING, Known, Value, class_of
from plywise.compiler.ir import Operand, boolean

if TYPE_CHECKING:
    from plywise.compiler.frontend.flow import Flow, Label

_MATCH_THEMSELVES = (bool, int, float, str, list, tuple, set, frozenset, dict)


def match(code: Flow, node: ast.Match) -> None:
    subject, done = expressions.evaluate(code, node.subject), flow.Label()
    with suppress(Dead):
        for case in node.cases:
            missed = flow.Label()
            with suppress(Dead):
                _match(code, case.pattern, subject, missed)
                for pattern in ast.walk(case.pattern):
                    if name := getattr(pattern, "name", None):
                        inlining.assign(code, name, code.lookup((code.frame, ("captured", name))))
                if case.guard:
                    passed = flow.Label()
                    conditions.test(code, case.guard, passed, missed)
                    code.enter(passed)
                code.jump(done, statements.run(code, case.body))
            code.enter(missed)
        code.jump(done)
    code.enter(done)


def _require(code: Flow, condition: Operand, missed: Label) -> None:
    go_on = flow.Label()
    code.fork(condition, go_on, missed)
    code.enter(go_on)


def _capture(code: Flow, name: str | None, value: Value) -> None:
    """Names are bound only once the whole pattern has matched."""
    if name:
        code.define((code.frame, ("captured", name)), value)


def _match(code: Flow, pattern: ast.pattern, subject: Value, missed: Label) -> None:
    with code.at(pattern):
        conversion.dispatch(code, subject, lambda option: _match_one(code, pattern, option, missed))


def _match_one(code: Flow, pattern: ast.pattern, subject: Value, missed: Label) -> Value:
    if isinstance(pattern, ast.MatchValue):
        _require(
            code,
            comparisons.equal(code, subject, expressions.evaluate(code, pattern.value)),
            missed,
        )
    elif isinstance(pattern, ast.MatchSingleton):
        _require(code, comparisons.identical(code, subject, Known(pattern.value)), missed)
    elif isinstance(pattern, ast.MatchAs | ast.MatchStar):
        if inner := getattr(pattern, "pattern", None):
            _match(code, inner, subject, missed)
        _capture(code, pattern.name, subject)
    elif isinstance(pattern, ast.MatchOr):
        matched = flow.Label()
        with suppress(Dead):
            for alternative in pattern.patterns:
                try_next = flow.Label()
                with suppress(Dead):
                    _match(code, alternative, subject, try_next)
                    code.jump(matched)
                code.enter(try_next)
            code.jump(missed)
        code.enter(matched)
    elif isinstance(pattern, ast.MatchSequence):
        _match_sequence(code, pattern.patterns, subject, missed)
    elif isinstance(pattern, ast.MatchClass):
        _match_class(code, pattern, subject, missed)
    else:
        code.refuse("a mapping pattern")
    return NOTHING


def _match_sequence(code: Flow, parts: list[ast.pattern], subject: Value, missed: Label) -> None:
    _require(
        code,
        boolean(zipping.is_indexable(subject) and class_of(subject) not in (str, bytes, bytearray)),
        missed,
    )
    star = next((i for i, part in enumerate(parts) if isinstance(part, ast.MatchStar)), None)
    count, least = operators.length(code, subject), Known(len(parts) - (star is not None))
    fits = comparisons.compare(code, "eq" if star is None else "ge", count, least)
    _require(code, operators.truth(code, fits), missed)
    for part, item in zip(parts, statements.unpack(code, subject, len(parts), star)):
        _match(code, part, item, missed)


def _match_class(code: Flow, pattern: ast.MatchClass, subject: Value, missed: Label) -> None:
    kind = expressions.evaluate(code, pattern.cls)
    _require(
        code, operators.truth(code, calls.call_prelude(code, isinstance, subject, kind)), missed
    )
    assert isinstance(kind, Known)
    if kind.value in _MATCH_THEMSELVES and pattern.patterns:
        _match(code, pattern.patterns[0], subject, missed)
        return
    names = getattr(kind.value, "__match_args__", ())
    if len(pattern.patterns) > len(names):
        code.trap("a class pattern had too many parts")
    for name, part in [
        *zip(names, pattern.patterns),
        *zip(pattern.kwd_attrs, pattern.kwd_patterns),
    ]:
        _require(code, operators.truth(code, attributes.has(code, subject, name)), missed)
        _match(code, part, attributes.get(code, subject, name), missed)
