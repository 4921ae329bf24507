"""The `match` statement."""

import ast
from contextlib import suppress

from plywise.compiler.frontend.building.builder import Dead
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.control import inlining, zipping
from plywise.compiler.frontend.data import conversion
from plywise.compiler.frontend.model.labels import Label
from plywise.compiler.frontend.model.values import Known, Value, class_of
from plywise.compiler.frontend.operations import attributes, comparisons, operators
from plywise.compiler.frontend.syntax import conditions, expressions, statements
from plywise.compiler.ir import boolean

_MATCH_THEMSELVES = (bool, int, float, str, list, tuple, set, frozenset, dict)


def match(code: Flow, node: ast.Match) -> None:
    subject, done = expressions.evaluate(code, node.subject), Label()
    with suppress(Dead):
        for case in node.cases:
            missed = Label()
            with suppress(Dead):
                _match(code, case.pattern, subject, missed)
                for pattern in ast.walk(case.pattern):
                    if name := getattr(pattern, "name", None):
                        inlining.assign(code, name, code.lookup((code.frame, ("captured", name))))
                if case.guard:
                    passed = Label()
                    conditions.test(code, case.guard, passed, missed)
                    code.enter(passed)
                code.jump(done, statements.run(code, case.body))
            code.enter(missed)
        code.jump(done)
    code.enter(done)


def _capture(code: Flow, name: str | None, value: Value) -> None:
    """Names are bound only once the whole pattern has matched."""
    if name:
        code.define((code.frame, ("captured", name)), value)


def _match(code: Flow, pattern: ast.pattern, subject: Value, missed: Label) -> None:
    with code.at(pattern):
        conversion.dispatch(code, subject, lambda option: _match_one(code, pattern, option, missed))


def _match_one(code: Flow, pattern: ast.pattern, subject: Value, missed: Label) -> None:
    if isinstance(pattern, ast.MatchValue):
        wanted = expressions.evaluate(code, pattern.value)
        code.leave_unless(comparisons.equal(code, subject, wanted), missed)
    elif isinstance(pattern, ast.MatchSingleton):
        code.leave_unless(comparisons.identical(code, subject, Known(pattern.value)), missed)
    elif isinstance(pattern, ast.MatchAs | ast.MatchStar):
        if inner := getattr(pattern, "pattern", None):
            _match(code, inner, subject, missed)
        _capture(code, pattern.name, subject)
    elif isinstance(pattern, ast.MatchOr):
        matched = Label()
        with suppress(Dead):
            for alternative in pattern.patterns:
                try_next = Label()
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


def _match_sequence(code: Flow, parts: list[ast.pattern], subject: Value, missed: Label) -> None:
    is_text = class_of(subject) in (str, bytes, bytearray)
    code.leave_unless(boolean(zipping.is_indexable(subject) and not is_text), missed)
    star = next((i for i, part in enumerate(parts) if isinstance(part, ast.MatchStar)), None)
    count, least = operators.length(code, subject), len(parts) if star is None else len(parts) - 1
    fits = comparisons.compare(code, "eq" if star is None else "ge", count, Known(least))
    code.leave_unless(operators.truth(code, fits), missed)
    for part, item in zip(parts, statements.unpack(code, subject, len(parts), star)):
        _match(code, part, item, missed)


def _match_class(code: Flow, pattern: ast.MatchClass, subject: Value, missed: Label) -> None:
    kind = expressions.evaluate(code, pattern.cls)
    code.leave_unless(operators.truth(code, code.call_prelude(isinstance, subject, kind)), missed)
    assert isinstance(kind, Known)
    if kind.value in _MATCH_THEMSELVES and pattern.patterns:
        _match(code, pattern.patterns[0], subject, missed)
        return
    names = getattr(kind.value, "__match_args__", ())
    if len(pattern.patterns) > len(names):
        code.trap("a class pattern had too many parts")
    by_keyword = zip(pattern.kwd_attrs, pattern.kwd_patterns)
    for name, part in [*zip(names, pattern.patterns), *by_keyword]:
        code.leave_unless(operators.truth(code, attributes.has(code, subject, name)), missed)
        _match(code, part, attributes.get(code, subject, name), missed)
