"""A function of the IR, built again until the types that it was built on stop widening."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from plywise.compiler import ir
from plywise.compiler.errors import Location, NotCompilable
from plywise.compiler.frontend import flow
from plywise.compiler.frontend.builder import Dead, Restart
from plywise.compiler.frontend.effects import Effects
from plywise.compiler.frontend.types import Fact, Layout
from plywise.compiler.layout.shapes import Shape

if TYPE_CHECKING:
    from plywise.compiler.frontend.flow import Flow
    from plywise.compiler.frontend.translation import Program

MAX_PASSES = 100


class Unit:
    def __init__(self, program: Program, name: str, location: Location) -> None:
        self.program = program
        self.location = location
        self.function = ir.Function(re.sub(r"[^\w.]", "_", name, flags=re.ASCII))
        self.facts: dict[int, Fact] = {}
        self.layouts: dict[int, Layout] = {}
        self.callees: dict[Unit, None] = {}
        self.effects = Effects()
        self.rebound: frozenset[Shape] = frozenset()
        """The parts of a position that rules called from here replace; see `unpacking`."""
        self.allocates = False
        self.stale = True
        self.passes = 0

    def build(self, code: Flow) -> None:
        raise NotImplementedError

    def reached(self) -> list[Unit]:
        """This unit and all that it calls, however indirectly."""
        found = {self: None}
        pending = [self]
        for unit in pending:
            pending += (callee for callee in unit.callees if callee not in found)
            found |= unit.callees
        return pending

    def needs_work(self) -> bool:
        active = self.program.active
        return self.stale or any(u.stale and u not in active for u in self.reached())

    def settle(self) -> Unit:
        """Build until nothing that this unit or its callees rest on has changed."""
        self.program.active.append(self)
        try:
            for _ in range(MAX_PASSES):
                if not self.needs_work():
                    return self
                self._pass()
        except BaseException:
            self.stale = True
            raise
        finally:
            self.program.active.pop()
        self.stale = True
        raise NotCompilable(
            "a function whose types keep changing cannot be compiled", self.location
        )

    def _pass(self) -> None:
        self.stale, self.callees = False, {}
        self.passes += 1
        code = flow.Flow(self)
        try:
            with suppress(Dead):
                self.build(code)
        except Restart:
            self.stale = True
            return
        except NotCompilable as refusal:
            refusal.location = refusal.location or code.location
            raise
        self.effects = Effects()
        self.effects.include(code.effects)
        if not self.stale:
            self.function.blocks, self.function.size = code.finish(), code.size
