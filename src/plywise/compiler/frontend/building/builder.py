"""Appending instructions and guards to the function that is being built."""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NoReturn

from plywise.compiler import ir
from plywise.compiler.errors import Location, NotCompilable
from plywise.compiler.frontend.model.frames import Frame
from plywise.compiler.frontend.model.types import Fact, Type
from plywise.compiler.frontend.model.values import Value, is_none
from plywise.compiler.ir import Access, Block, Instruction, Literal, Machine, Operand, Register

if TYPE_CHECKING:
    from plywise.compiler.frontend.building.unit import Unit


_RESULTS = {
    **dict.fromkeys(ir.INTEGER_COMPARISONS + ir.FLOAT_COMPARISONS, Machine.BOOL),
    **{name: result for name, (_, result) in ir.CASTS.items()},
}


class Dead(Exception):
    """Control cannot reach this point, so there is nothing more to compile on this path."""


class Restart(Exception):
    """A decision about inlining or unpacking has changed, so the current pass is worthless."""


class Builder:
    frame: Frame

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.program = unit.program
        self.blocks: list[Block] = []
        self.block: Block | None = self.new_block()
        self.size = 0
        self._tag: Hashable = None

    def new_block(self) -> Block:
        self.blocks.append(Block())
        return self.blocks[-1]

    def append(
        self, operation: str, results: tuple[Register, ...], *operands: Operand, detail: Any = None
    ) -> None:
        assert self.block is not None
        self.block.instructions.append(Instruction(operation, results, operands, detail))
        self.size += 1

    def end(self, operation: str, *operands: Operand, detail: Any = None) -> None:
        assert self.block is not None
        self.block.last = Instruction(operation, (), operands, detail)
        self.block = None

    def emit(
        self,
        operation: str,
        *given: Operand | int,
        result: Machine | None = None,
        detail: Any = None,
    ) -> Operand:
        """An instruction with one result, by default of its first operand's type."""
        operands = [ir.integer(o) if isinstance(o, int) else o for o in given]
        register = Register(result or _RESULTS.get(operation) or operands[0].machine)
        self.append(operation, (register,), *operands, detail=detail)
        return register

    def both(self, one: Operand, other: Operand) -> Operand:
        for first, second in ((one, other), (other, one)):
            if isinstance(first, Literal):
                return second if first.value else first
        return self.emit("and", one, other)

    def either(self, one: Operand, other: Operand) -> Operand:
        for first, second in ((one, other), (other, one)):
            if isinstance(first, Literal):
                return first if first.value else second
        return self.emit("or", one, other)

    def negate(self, condition: Operand) -> Operand:
        if isinstance(condition, Literal):
            return ir.boolean(not condition.value)
        return self.emit("xor", condition, ir.boolean(True))

    def usually(self, condition: Operand) -> Operand:
        return self.emit("external", condition, ir.boolean(True), detail="llvm.expect.i1")

    def select(self, condition: Operand, yes: Operand | int, no: Operand | int) -> Operand:
        machine = Machine.INT if isinstance(yes, int) else yes.machine
        return self.emit("select", condition, yes, no, result=machine)

    def offset(self, address: Operand, distance: Operand | int, stride: int = 1) -> Operand:
        if isinstance(distance, Literal):
            distance = int(distance.value)
        if isinstance(distance, int):
            return self.emit("offset", address, distance * stride) if distance else address
        return self.emit(
            "offset", address, distance if stride == 1 else self.emit("mul", distance, stride)
        )

    def load(self, address: Operand, access: Access) -> Operand:
        return self.emit("load", address, result=access.machine, detail=access)

    def store(self, address: Operand, value: Operand | int, access: Access) -> None:
        operand = ir.integer(value) if isinstance(value, int) else value
        self.append("store", (), address, operand, detail=access)

    def load_context(self, word: int, code: str = "q") -> Operand:
        return self.load(self.offset(ir.CONTEXT, word, 8), Access(code, "context"))

    def store_context(self, word: int, value: Operand | int, code: str = "q") -> None:
        self.store(self.offset(ir.CONTEXT, word, 8), value, Access(code, "context"))

    @property
    def location(self) -> Location:
        """The user's line that is being compiled, even from within the prelude."""
        if hasattr(self, "frame"):
            for frame in self.frame.callers():
                if not frame.definition.is_prelude:
                    return frame.definition.location(frame.node)
        return self.unit.location

    def guard_number(self, reason: str) -> int:
        guards = self.program.guards
        return guards.setdefault((reason, self.location), len(guards) + 1)

    def guard(self, condition: Operand, reason: str) -> None:
        """Go on only if the condition holds; otherwise hand the call back to Python."""
        if not isinstance(condition, Literal):
            self.append("guard", (), condition, detail=self.guard_number(reason))
        elif not condition.value:
            self.trap(reason)

    def trap(self, reason: str) -> NoReturn:
        """For what Python would reject too. It compiles, since it may never be reached."""
        self.end("fail", detail=self.guard_number(reason))
        raise Dead

    def refuse(self, what: str, *culprits: Value) -> NoReturn:
        """Decline to compile. An operation on None is a trap instead, as its type may yet widen."""
        if any(map(is_none, culprits)):
            self.trap(f"{what} failed")
        raise NotCompilable(f"{what} cannot be compiled", self.location)

    def site(self, *tags: Hashable) -> int:
        """A name for the current place in the code that is the same in every pass."""
        return self.program.intern(self.frame.key, self.frame.node, self._tag, *tags)

    @contextmanager
    def tagged(self, tag: Hashable) -> Iterator[None]:
        """Keep apart the sites of things that one expression makes."""
        before, self._tag = self._tag, (self._tag, tag)
        try:
            yield
        finally:
            self._tag = before

    @contextmanager
    def within(self, frame: Frame) -> Iterator[None]:
        before, self.frame = self.frame, frame
        try:
            yield
        finally:
            self.frame = before

    @contextmanager
    def at(self, node: ast.AST) -> Iterator[None]:
        frame, before = self.frame, self.frame.node
        frame.node = node
        try:
            yield
        except NotCompilable as refusal:
            refusal.location = refusal.location or self.location
            raise
        finally:
            frame.node = before

    def fact(self, *tags: Hashable) -> Fact:
        site = self.site(*tags)
        if site not in self.unit.facts:
            self.unit.facts[site] = Fact()
        return self.unit.facts[site]

    def read(self, fact: Fact) -> Type:
        return fact.read(self.unit)
