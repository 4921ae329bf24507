"""A function of the IR for each set of argument types that a Python function is called with."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from plywise.compiler import abi, ir
from plywise.compiler.errors import NotCompilable
from plywise.compiler.frontend.building.builder import Restart
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.building.unit import Unit
from plywise.compiler.frontend.control import inlining
from plywise.compiler.frontend.data import conversion, heap, stores
from plywise.compiler.frontend.model import effects
from plywise.compiler.frontend.model.frames import Trust, Variable
from plywise.compiler.frontend.model.source import Definition
from plywise.compiler.frontend.model.types import (
    NEVER,
    Fact,
    Scalar,
    Static,
    TupleType,
    Type,
    UnionType,
    join,
    nesting,
)
from plywise.compiler.frontend.model.values import (
    Known,
    Pack,
    Value,
    assemble,
    closures_in,
    type_of,
)
from plywise.compiler.ir import Operand, Register

MAX_CALL_DEPTH = 900
"""A little under Python's own limit, so that Python decides what happens beyond it."""

MAX_SPECIALISATIONS = 300


class ReturnsClosure(Exception):
    """What a function returns refers to its frame, so the function has to be inlined."""

    def __init__(self, definition: Definition) -> None:
        self.definition = definition


def call(code: Flow, function: Known, arguments: list[Value], trust: Trust) -> Value:
    """Call out of line. For a generator, the result is a list of all that it yields."""
    captured = inlining.captured_by(code, function, arguments)
    values = [*arguments, *map(code.lookup, captured)]
    callee = _specialise(code, function, [*map(type_of, values)], captured, trust)
    code.unit.callees[callee] = None
    if callee not in code.program.active:
        callee.settle()
    if code.unit in callee.reached() and not any(
        unit.function.recursive and code.unit in unit.reached() for unit in callee.reached()
    ):
        callee.function.recursive = callee.stale = True

    pairs = zip(values, callee.types)
    operands = [part for value, held in pairs for part in conversion.convert(code, value, held)]
    returned = code.read(callee.result)
    results = tuple(map(Register, returned.machines)) if returned != NEVER else ()
    code.append("call", results, *operands, detail=callee.function)
    code.size += callee.function.size if callee.function.is_small else 0
    code.effects.include(callee.effects)
    code.unit.allocates |= callee.allocates and not callee.is_boundary
    if returned == NEVER:
        code.trap("a call did not return")
    bundle = assemble(returned, iter(results))
    assert isinstance(bundle, Pack)
    result, *updates = bundle.items
    for index, value in zip(callee.assigned, updates):
        code.define(list(captured)[index], value)
    return result


def _specialise(
    code: Flow, function: Known, types: list[Type], captured: dict[Variable, bool], trust: Trust
) -> Specialisation:
    definition = code.program.definition(function)
    siblings: list[Specialisation] = code.program.units.setdefault(definition, [])
    kin = [
        unit
        for unit in siblings
        if unit.trust is trust
        and len(unit.types) == len(types)
        and unit.target.value == function.value
    ]
    # A recursive call widens its caller's types, or each level might need a function of its own.
    # But a method of one constant object is not the same function as that of another, and a
    # descent into nested data ends by itself.
    is_bound = definition.owner is not None and bool(types) and isinstance(types[0], Static)
    for caller in reversed(code.program.active):
        if caller in kin and not definition.is_prelude:
            assert isinstance(caller, Specialisation)
            if is_bound and isinstance(caller.types[0], Static) and caller.types[0] != types[0]:
                continue
            if sum(map(nesting, types)) >= sum(map(nesting, caller.types)):
                types = list(map(join, caller.types, types))
            break
    for unit in kin:
        if unit.types == types:
            return unit
    if len(siblings) >= MAX_SPECIALISATIONS:
        code.refuse(f"{definition.name}(), which is called with ever more types,")
    siblings.append(Specialisation(code, function, types, captured, trust))
    return siblings[-1]


class Specialisation(Unit):
    def __init__(
        self,
        code: Flow,
        target: Known,
        types: list[Type],
        captured: dict[Variable, bool],
        trust: Trust,
    ) -> None:
        self.definition = definition = code.program.definition(target)
        place = code.location if definition.is_prelude else definition.location(definition.node)
        super().__init__(code.program, definition.name, place)
        self.target, self.types, self.trust = target, types, trust
        self.captured = list(captured)
        self.assigned = [
            index for index, is_assigned in enumerate(captured.values()) if is_assigned
        ]
        self.is_boundary = trust is Trust.BOUNDARY and inlining.is_marked(target, "boundary")
        self.function.kept_apart = inlining.is_marked(target, "noinline")
        self.changes_subject = False
        self.result = Fact()
        """A tuple of what it returns, and the new values of the variables that it may assign."""

    def build(self, code: Flow) -> None:
        try:
            self._build(code)
        except stores.Rebound as rebinding:
            if self.trust is not Trust.BOUNDARY:
                raise
            if rebinding.shape in self.rebound:
                raise NotCompilable("replacing a list inside a move cannot be compiled") from None
            self.rebound |= {rebinding.shape}
            self.facts, self.layouts = {}, {}
            raise Restart from None

    def _build(self, code: Flow) -> None:
        self.function.parameters = [Register(m) for held in self.types for m in held.machines]
        registers: Iterator[Operand] = iter(self.function.parameters)
        values = [assemble(held, registers) for held in self.types]
        count = len(self.definition.parameters)
        for variable, value in zip(self.captured, values[count:]):
            code.define(variable, value)
        code.frame = inlining.outermost_frame(code)

        is_counted = self.function.recursive and self.trust is Trust.RULES
        if is_counted:
            depth = code.load_context(abi.CALL_DEPTH)
            code.guard(code.emit("slt", depth, MAX_CALL_DEPTH), "recursion went too deep")
            code.store_context(abi.CALL_DEPTH, code.emit("add", depth, 1))
        if self.is_boundary:
            arena = code.load_context(abi.ARENA_TOP, "P")
            has_snapshot = self._name_subject(code, values)

        updates = (code.lookup(self.captured[index]) for index in self.assigned)
        bundle = Pack((self._body(code, values[:count]), *updates))
        if closures_in(type_of(bundle)):
            raise ReturnsClosure(self.definition)
        self.result.widen(type_of(bundle))
        returned = self.result.root.type
        operands = conversion.convert(code, bundle, returned)

        if is_counted:
            code.store_context(abi.CALL_DEPTH, depth)
        if self.is_boundary:
            self._leave_boundary(code, returned, arena, has_snapshot)
        self.function.results = list(returned.machines)
        code.end("return", *operands)

    def _body(self, code: Flow, arguments: list[Value]) -> Value:
        if not self.definition.is_generator:
            return inlining.run(code, self.target, arguments, self.trust, is_outermost=True)
        yielded = heap.create(code, heap.new_list(code))
        keep = partial(heap.push, code, yielded)
        inlining.run(code, self.target, arguments, self.trust, keep, is_outermost=True)
        return yielded

    def _name_subject(self, code: Flow, values: list[Value]) -> bool:
        """Say which position a fault belongs to. If it is changed in here, keep a copy of it."""
        positions = [value for value in values if effects.is_position(type_of(value))]
        if not positions:
            return False
        address = conversion.register(code, positions[0])
        code.store_context(abi.SUBJECT, address, "P")
        if len(positions) > 1 or not self.changes_subject:
            return False
        size = type_of(positions[0]).shape.size  # type: ignore[attr-defined]
        snapshot = heap.allocate(code, size)
        code.append("copy", (), snapshot, address, ir.integer(size))
        code.store_context(abi.SNAPSHOT, snapshot, "P")
        return True

    def _leave_boundary(
        self, code: Flow, returned: Type, arena: Operand, has_snapshot: bool
    ) -> None:
        if not all(isinstance(t, Scalar | Static | TupleType | UnionType) for t in returned.walk()):
            code.refuse("returning anything but numbers from a boundary")
        if effects.POSITIONS in code.effects.writes and not self.changes_subject:
            self.changes_subject = self.stale = True
        if has_snapshot:
            code.store_context(abi.SNAPSHOT, ir.Literal(ir.Machine.POINTER, 0), "P")
        if self.allocates:
            code.store_context(abi.ARENA_TOP, arena, "P")
            # The same bytes will next hold other things, which alias analysis must not reorder.
            code.append("fence", ())
