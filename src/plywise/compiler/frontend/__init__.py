"""Python functions to the typed IR, by specialising each on the types that it is called with.

The front end is a partial evaluator. Globals, class constants and tables are the real Python
objects, and a branch on one is never compiled. The rest becomes instructions and guards.
"""

from __future__ import annotations

import sys

from plywise.compiler import ir
from plywise.compiler.errors import Location, NotCompilable
from plywise.compiler.layout.shapes import NumberShape, RecordShape

_RECURSION_LIMIT = 5000


def translate(
    owner: RecordShape, methods: dict[str, list[NumberShape]]
) -> tuple[list[ir.Function], list[tuple[str, Location]]]:
    """An exported function for each of the owner's methods, and the guards that they number."""
    from plywise.compiler.frontend.translation import EntryUnit, Program

    program = Program(owner)
    units = [EntryUnit(program, owner, name, shapes) for name, shapes in methods.items()]
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        while any(unit.needs_work() for unit in units):
            for unit in units:
                unit.settle()
    except RecursionError:
        raise NotCompilable("code nested so deeply cannot be compiled") from None
    finally:
        sys.setrecursionlimit(limit)
    program.check(units)
    return [unit.function for unit in units], list(program.guards)
