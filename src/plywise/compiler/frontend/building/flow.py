"""Control flow and variables, in static single assignment form.

A variable is looked up backwards from where it is read, after Braun and others (2013), so only
those that are read get a phi, and the same name may hold an int here and a list there. A loop first
assumes that a variable does not change in it. If that proves false, the variable gets a fact, and
the function is compiled again.
"""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from plywise.compiler.frontend.building.builder import Builder, Dead
from plywise.compiler.frontend.building.unit import Unit
from plywise.compiler.frontend.model import effects
from plywise.compiler.frontend.model.frames import Variable
from plywise.compiler.frontend.model.labels import Edge, Label, Loop, Region, Sources
from plywise.compiler.frontend.model.types import Fact, Type, join_all
from plywise.compiler.frontend.model.values import (
    NOTHING,
    UNBOUND,
    Argument,
    Keywords,
    Known,
    Pack,
    Value,
    assemble,
    closures_in,
    same,
    type_of,
)
from plywise.compiler.ir import Block, Instruction, Literal, Operand, Register

Action = Callable[[], Value | None]
"""Compiles one path, and may give a value."""

_UNROLLED_TRIPS = 26
_UNROLLED_SIZE = 600


class Flow(Builder, ABC):
    """What every layer above is handed as `code`.

    Python's operations rest on one another in a circle: indexing may call a method, whose body
    indexes. The abstract methods are the only ways back up to a higher layer.
    """

    def __init__(self, unit: Unit) -> None:
        super().__init__(unit)
        self.region = Region()
        self.effects = effects.Effects()
        self.frames = 0
        self.is_running_ahead = False
        """Whether iterators are being used up sooner than Python would use them."""
        self.targets: list[Label] = []
        """Every label jumped to so far, in order."""
        self.defined: list[Variable] = []
        """Every variable assigned so far, in order."""
        self._meetings: list[Label] = []
        self._phis: list[tuple[Block, Register, Sources]] = []

    @abstractmethod
    def call(
        self, callee: Value, arguments: Sequence[Argument], keywords: Keywords | None = None
    ) -> Value: ...

    @abstractmethod
    def get_attribute(self, owner: Value, name: str) -> Value: ...

    @abstractmethod
    def run(self, body: list[ast.stmt]) -> Value: ...

    @abstractmethod
    def convert(self, value: Value, target: Type) -> tuple[Operand, ...]: ...

    def call_prelude(self, function: Callable[..., object], *arguments: Value) -> Value:
        return self.call(Known(function), arguments)

    def jump(self, label: Label, value: Value = NOTHING) -> None:
        assert self.block is not None
        label.edges.append(Edge(self.block, self.region, value))
        self.targets.append(label)
        self.block = None

    def fork(self, condition: Operand, yes: Label, no: Label) -> None:
        if isinstance(condition, Literal):
            self.jump(yes if condition.value else no)
            return
        blocks = self.new_block(), self.new_block()
        self.end("branch", condition, detail=blocks)
        for label, block in zip((yes, no), blocks):
            label.edges.append(Edge(block, Region(self.region)))
            self.targets.append(label)

    def leave_unless(self, condition: Operand, label: Label) -> None:
        go_on = Label()
        self.fork(condition, go_on, label)
        self.enter(go_on)

    def enter(self, label: Label) -> Value:
        """Go on from a label, and give the value that was brought there."""
        if not label.edges:
            self.block = None
            raise Dead
        if len(label.edges) == 1:
            self.block, self.region = label.edges[0].block, label.edges[0].region
            return label.edges[0].value
        self._meet(label)
        return self._merge(label, [edge.value for edge in label.edges])

    def choose(self, condition: Operand, yes: Action, no: Action = lambda: None) -> Value:
        labels = Label(), Label()
        self.fork(condition, *labels)
        return self.follow(zip(labels, (yes, no)))

    def follow(self, paths: Iterable[tuple[Label, Action]]) -> Value:
        """Go on from each label with its action, and merge those that get through."""
        done = Label()
        for label, action in paths:
            with suppress(Dead):
                self.enter(label)
                self.jump(done, action() or NOTHING)
        return self.enter(done)

    def require(self, condition: Operand, error: type[BaseException], reason: str) -> None:
        """A guard at which Python would raise this error, so that an `except` may take over."""
        handler = self._handler(error)
        if handler is None:
            self.guard(condition, reason)
        else:
            self.leave_unless(condition, handler)

    @property
    def is_trying(self) -> bool:
        """Whether an `except` clause may catch what is raised here."""
        return any(any(frame.handlers) for frame in self.frame.callers())

    def _handler(self, error: type[BaseException]) -> Label | None:
        """Only within this function of the IR, and short of any `finally`. Python does the rest."""
        for frame in self.frame.callers():
            if any(block for _, block in frame.cleanups):
                break
            for clauses in reversed(frame.handlers):
                for caught, label in clauses:
                    if issubclass(error, caught):
                        return label  # type: ignore[no-any-return]
        return None

    @contextmanager
    def loop(self, tag: object = None) -> Iterator[Loop]:
        loop = Loop(self.site("loop", tag))
        self.jump(loop)
        self._meet(loop)
        try:
            with suppress(Dead):
                yield loop
        except Exception:
            # The caller may turn a refusal into a trap, so leave a loop that never repeats.
            del loop.edges[1:]
            for sources in loop.counters:
                del sources[1:]
            loop.unchecked = None
            raise
        checks, loop.unchecked = loop.unchecked, None
        for check in checks or ():
            check()

    def counter(self, loop: Loop, start: Operand) -> Operand:
        """A register that `repeat` gives its next value."""
        loop.counters.append([(loop.edges[0], start)])
        return self._phi(loop, loop.counters[-1])

    def repeat(self, loop: Loop, *counters: Operand) -> None:
        self.jump(loop)
        for sources, operand in zip(loop.counters, counters, strict=True):
            sources.append((loop.edges[-1], operand))

    def count(
        self,
        start: Operand,
        test: Callable[[Operand], Operand],
        body: Callable[[Operand], object],
        advance: Callable[[Operand], Operand] | None = None,
        trips: int | None = None,
    ) -> None:
        """A counted loop. If the number of `trips` is known and the body small, it is unrolled."""
        done, size = Label(), self.size
        with self.loop() as loop:
            index = self.counter(loop, start)
            self.leave_unless(test(index), done)
            body(index)
            self.repeat(loop, advance(index) if advance else self.emit("step", index, 1))
            once = self.size - size
            if trips is not None and trips <= _UNROLLED_TRIPS and trips * once <= _UNROLLED_SIZE:
                loop.unroll = True
                self.size += (trips - 1) * once
        self.enter(done)

    def define(self, variable: Variable, value: Value) -> None:
        self.region.values[variable] = value
        self.defined.append(variable)

    def lookup(self, variable: Variable, region: Region | None = None) -> Value:
        region, passed = region or self.region, []
        while variable not in region.values and region.parent:
            passed.append(region)
            region = region.parent
        if variable not in region.values:
            self._resolve(variable, region)
        value = region.values[variable]
        for later in passed:
            later.values[variable] = value
        return value

    def _resolve(self, variable: Variable, region: Region) -> None:
        label = region.meeting
        if label is None:
            region.values[variable] = UNBOUND
            return
        edges = label.edges[:1] if isinstance(label, Loop) else label.edges
        values = [self.lookup(variable, edge.region) for edge in edges]
        if variable in region.values:  # The search came round an enclosing loop and got here first.
            return
        if isinstance(label, Loop):
            self._carry(variable, region, label, values[0])
        else:
            region.values[variable] = self._merge(label, values)

    def _carry(self, variable: Variable, region: Region, loop: Loop, initial: Value) -> None:
        site = self.program.intern(loop.site, variable[0].key, variable[1])
        carried: Type | None = None
        phis: list[Sources] = []
        region.values[variable] = initial
        if site in self.unit.facts:
            self._widen(self.unit.facts[site], initial)
            carried = self.read(self.unit.facts[site])
            phis = [[(loop.edges[0], o)] for o in self._convert(loop.edges[0], initial, carried)]
            region.values[variable] = assemble(carried, (self._phi(loop, s) for s in phis))

        def check() -> None:
            for edge in loop.edges[1:]:
                value = self.lookup(variable, edge.region)
                if carried is None and same(value, initial):
                    continue
                fact = self.unit.facts.setdefault(site, Fact())
                self._widen(fact, initial, value)
                if carried != fact.root.type:
                    self.unit.stale = True
                elif carried is not None:
                    for sources, operand in zip(phis, self._convert(edge, value, carried)):
                        sources.append((edge, operand))

        if loop.unchecked is None:
            check()
        else:
            loop.unchecked.append(check)

    def _widen(self, fact: Fact, *values: Value) -> None:
        for seen in map(type_of, values):
            if closures_in(seen):
                self.refuse(
                    "a function or generator that changes from one round of a loop to the next"
                )
            fact.widen(seen)

    def _meet(self, label: Label) -> None:
        self.block = label.block = self.new_block()
        self.region = Region(meeting=label)
        self._meetings.append(label)

    def _merge(self, label: Label, values: list[Value]) -> Value:
        first = values[0]
        if all(same(first, other) for other in values[1:]):
            return first
        packs = [value for value in values if isinstance(value, Pack)]
        if len(packs) == len(values) and len({(p.kind, len(p.items)) for p in packs}) == 1:
            columns = zip(*(pack.items for pack in packs))
            return Pack(
                tuple(self._merge(label, list(column)) for column in columns), packs[0].kind
            )
        merged = join_all(map(type_of, values))
        rows = [self._convert(edge, value, merged) for edge, value in zip(label.edges, values)]
        return assemble(merged, (self._phi(label, [*zip(label.edges, c)]) for c in zip(*rows)))

    def _convert(self, edge: Edge, value: Value, target: Type) -> tuple[Operand, ...]:
        here = self.block, self.region
        self.block, self.region = edge.block, Region(edge.region)
        try:
            return self.convert(value, target)
        finally:
            edge.block = self.block or edge.block
            self.block, self.region = here

    def _phi(self, label: Label, sources: Sources) -> Register:
        assert label.block is not None
        register = Register(sources[0][1].machine)
        self._phis.append((label.block, register, sources))
        return register

    def finish(self) -> list[Block]:
        """Close the edges, now that no more conversions can be added to them."""
        for label in self._meetings:
            for index, edge in enumerate(label.edges):
                operation = "jump"
                if isinstance(label, Loop) and index > 0:
                    operation = "unroll" if label.unroll else "repeat"
                edge.block.last = Instruction(operation, (), (), label.block)
        for block, register, sources in self._phis:
            arriving = [(e.block, operand) for e, operand in sources]
            block.phis.append((register, arriving))
        for block in self.blocks:
            if block.last is None:
                number = self.guard_number("code that cannot be compiled was reached")
                block.last = Instruction("fail", (), (), number)
        return self.blocks
