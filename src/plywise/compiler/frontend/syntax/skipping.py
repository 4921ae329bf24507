"""Going on past a statement that does not compile, so as to find the others that do not.

What it would have assigned becomes `UNKNOWN`, and any statement that needs that is skipped too.
"""

import ast
from collections.abc import Callable
from contextlib import suppress

from plywise.compiler import ir
from plywise.compiler.errors import NotCompilable
from plywise.compiler.frontend.building.builder import Dead
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.model.frames import Trust
from plywise.compiler.frontend.model.labels import Label, Region
from plywise.compiler.frontend.model.types import Static
from plywise.compiler.frontend.model.values import Known, Value, type_of

UNKNOWN = Known(object())


class _NeedsUnknown(Exception):
    pass


def known(code: Flow, value: Value) -> Value:
    if code.program.refusals is not None and Static(UNKNOWN.value) in type_of(value).walk():
        raise _NeedsUnknown
    return value


def attempt(code: Flow, node: ast.stmt, compile_it: Callable[[], object]) -> None:
    refusals, region = code.program.refusals, code.region
    assert refusals is not None
    try:
        compile_it()
        return
    except NotCompilable as refusal:
        if code.program.options_in_doubt:  # It may be refused only for a type that never comes.
            raise
        if code.frame.trust is Trust.RULES:
            refusals.setdefault(refusal.location or code.location, refusal.reason)
    except _NeedsUnknown:
        pass
    code.block, code.region = code.new_block(), Region(region)
    _skip(code, node)


def _skip(code: Flow, node: ast.stmt) -> None:
    frame, done = code.frame, Label()
    for name in ast.walk(node):
        is_assigned = isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
        if is_assigned and (owner := frame.owner_of(name.id)):  # type: ignore[attr-defined]
            code.define((owner, name.id), UNKNOWN)  # type: ignore[attr-defined]
    if isinstance(node, ast.Return):
        code.jump(frame.exit, UNKNOWN)
        raise Dead
    frame.loops.append((done, done))
    for block in filter(None, (getattr(node, part, None) for part in ("body", "orelse"))):
        taken, passed = Label(), Label()
        code.fork(ir.Register(ir.Machine.BOOL), taken, passed)
        with suppress(Dead):
            code.enter(taken)
            code.jump(done, code.run(block if not isinstance(node, ast.FunctionDef) else []))
        code.enter(passed)
    frame.loops.pop()
    code.jump(done)
    code.enter(done)
