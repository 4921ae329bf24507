"""One compilation, and the functions that it is made of."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from plywise.compiler import ir
from plywise.compiler.errors import Location, NotCompilable
from plywise.compiler.frontend.building.builder import Dead, Restart
from plywise.compiler.frontend.model import effects
from plywise.compiler.frontend.model.source import Definition, define
from plywise.compiler.frontend.model.types import Fact, Layout
from plywise.compiler.frontend.model.values import Closure, Known, Words
from plywise.compiler.layout.shapes import RecordShape, Shape, SlotsShape

if TYPE_CHECKING:
    from plywise.compiler.frontend.building.flow import Flow

MAX_PASSES = 100
T = TypeVar("T")


class Program:
    """All that the functions of one compilation share."""

    def __init__(self, owners: list[RecordShape], new_flow: Callable[[Unit], Flow]) -> None:
        self.new_flow = new_flow
        self.positions = dict(pair for owner in owners for pair in _stored_records(owner))
        """The layout of each class whose instances the owner keeps in `Slots`."""
        self.long_integers = any(record.long_integers for record in self.positions.values())
        self.reverses_sets = hasattr(owners[0].kind, "reverses_sets")
        """Whether loops over a set run backwards, to show up rules that rest on the order."""
        self.guards: dict[tuple[str, Location], int] = {}
        self.refusals: dict[Location, str] | None = None
        """Collected, instead of raised, by a second try at what does not compile."""
        self.options_in_doubt = 0
        """How many dispatches on a union's options are open."""
        self.words = Words()
        self.units: dict[Definition, list[Any]] = {}
        self.active: list[Unit] = []
        self.inlined: set[Definition] = set()
        """Functions that turned out to need inlining."""
        self.outlined: set[Definition] = set()
        """Functions that would be inlined, but are recursive or would be copied too often."""
        self.memos: dict[int, effects.Memo] = {}
        self._sites: dict[Hashable, int] = {}
        self._remembered: dict[tuple[str, int], tuple[object, Any]] = {}

    def intern(self, *description: Hashable) -> int:
        return self._sites.setdefault(description, len(self._sites))

    def remember(self, purpose: str, subject: object, make: Callable[[], T]) -> T:
        """Make something once for each object, by identity."""
        key = purpose, id(subject)
        if key not in self._remembered:
            self._remembered[key] = subject, make()
        return self._remembered[key][1]  # type: ignore[no-any-return]

    def definition(self, function: Known) -> Definition:
        if isinstance(function.value, Closure):
            return function.value.definition
        return self.remember("definition", function.value, lambda: define(function.value))


def _stored_records(shape: Shape) -> Iterator[tuple[type, RecordShape]]:
    if isinstance(shape, SlotsShape) and isinstance(shape.item, RecordShape):
        yield shape.item.kind, shape.item
    for part in shape.parts:
        yield from _stored_records(part)


class Unit:
    """A function of the IR, built again until the types that it was built on stop widening."""

    def __init__(self, program: Program, name: str, location: Location) -> None:
        self.program = program
        self.location = location
        self.function = ir.Function(re.sub(r"[^\w.]", "_", name, flags=re.ASCII))
        self.facts: dict[int, Fact] = {}
        self.layouts: dict[int, Layout] = {}
        self.callees: dict[Unit, None] = {}
        self.effects = effects.Effects()
        self.rebound: frozenset[Shape] = frozenset()
        """The parts of a position that rules called from here replace; see `unpacking`."""
        self.allocates = False
        self.stale = True
        self.passes = 0

    def build(self, code: Flow) -> None:
        raise NotImplementedError

    def reached(self, but: Iterable[Unit] = ()) -> list[Unit]:
        """This unit and all that it calls, however indirectly, other than through some."""
        found = dict.fromkeys([self, *but])
        pending = [self]
        for unit in pending:
            pending += (callee for callee in unit.callees if callee not in found)
            found |= unit.callees
        return pending

    def needs_work(self) -> bool:
        """What lies beyond a caller that is being built is that caller's to settle."""
        return any(unit.stale for unit in self.reached(but=self.program.active))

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
        code = self.program.new_flow(self)
        try:
            with suppress(Dead):
                self.build(code)
        except Restart:
            self.stale = True
            return
        except NotCompilable as refusal:
            refusal.location = refusal.location or code.location
            raise
        self.effects = effects.Effects()
        self.effects.include(code.effects)
        if not self.stale:
            self.function.blocks, self.function.size = code.finish(), code.size
