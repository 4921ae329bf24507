"""The typed intermediate form between the front end and LLVM.

It is static single assignment over five machine types. Python is gone from it: tuples and unions
are several registers, and whatever Python checks is an explicit `guard`. A function that trips a
guard returns the guard's number, and so does each of its callers.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from plywise.compiler.vectors import LANES


class Machine(Enum):
    BOOL = "i1"
    INT = "i64"
    FLOAT = "double"
    POINTER = "ptr"
    VECTOR = f"<{LANES} x float>"


@dataclass(eq=False, slots=True)
class Register:
    machine: Machine


@dataclass(frozen=True, slots=True)
class Literal:
    machine: Machine
    value: int | float


@dataclass(frozen=True, slots=True)
class Data:
    """The address of constant bytes."""

    content: bytes
    machine: Machine = Machine.POINTER


Operand = Register | Literal | Data

INTEGER_ARITHMETIC = "add sub mul and or xor shl lshr ashr sdiv srem udiv urem".split()  # noqa: SIM905
FLOAT_ARITHMETIC = ["fadd", "fsub", "fmul", "fdiv"]
VECTOR_ARITHMETIC = ["vadd", "vsub", "vmul", "vdiv"]
INTEGER_COMPARISONS = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
FLOAT_COMPARISONS = ["oeq", "une", "olt", "ole", "ogt", "oge"]
CASTS = {
    "zext": (Machine.BOOL, Machine.INT),
    "ptrtoint": (Machine.POINTER, Machine.INT),
    "fptosi": (Machine.FLOAT, Machine.INT),
    "sitofp": (Machine.INT, Machine.FLOAT),
    "uitofp": (Machine.INT, Machine.FLOAT),
}
"""These operations are LLVM's. `verifier` lists the others."""

CONTEXT = Register(Machine.POINTER)
"""The calling thread's context, which every function receives."""


_LOADED = {
    "?": Machine.BOOL,
    "d": Machine.FLOAT,
    "f": Machine.FLOAT,
    "P": Machine.POINTER,
    "V": Machine.VECTOR,
}


class Access(NamedTuple):
    """How memory is read or written.

    `code` is a format of the `struct` module, or "V" for a vector. Accesses in different non-empty
    `group`s never touch the same bytes.
    """

    code: str
    group: str = ""
    constant: bool = False
    atomic: bool = False

    @property
    def machine(self) -> Machine:
        return _LOADED.get(self.code, Machine.INT)


@dataclass(slots=True)
class Instruction:
    """`detail` is a guard's number, an `Access`, a callee, or the name of an external function."""

    operation: str
    results: tuple[Register, ...]
    operands: tuple[Operand, ...]
    detail: Any = None


@dataclass(eq=False, slots=True)
class Block:
    """Phis, straight-line code, and a last instruction: jump, branch, return or fail.

    The jump back to a loop's head is `repeat`, or `unroll` if the loop should be written out.
    """

    phis: list[tuple[Register, list[tuple[Block, Operand]]]] = field(default_factory=list)
    instructions: list[Instruction] = field(default_factory=list)
    last: Instruction | None = None

    def successors(self) -> tuple[Block, ...]:
        detail = self.last and self.last.detail
        if isinstance(detail, Block):
            return (detail,)
        return detail if isinstance(detail, tuple) else ()


@dataclass(eq=False)
class Function:
    name: str
    parameters: list[Register] = field(default_factory=list)
    results: list[Machine] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    size: int = 0
    """Instructions, once its loops are unrolled and its small callees inlined."""
    exported: bool = False
    rarely_called: bool = False
    kept_apart: bool = False
    recursive: bool = False

    @property
    def is_small(self) -> bool:
        """Whether to insist on inlining it. LLVM's own estimate counts its guards, which mostly
        vanish once the caller's constants are known."""
        apart = self.exported or self.recursive or self.rarely_called or self.kept_apart
        return self.size <= 150 and not apart


def reached_from(entries: list[Function]) -> dict[Function, str]:
    """The entries and all that they call, each with a name of its own."""
    names = {function: function.name for function in entries}
    pending = list(entries)
    for function in pending:
        for callee in _callees(function):
            if callee not in names:
                names[callee] = f"{callee.name}.{len(names)}"
                pending.append(callee)
    return names


def callees_first(functions: Iterable[Function]) -> list[Function]:
    """But for recursion, each comes after all that it calls."""
    started, ordered = set(), []

    def visit(function: Function) -> None:
        if function not in started:
            started.add(function)
            for callee in _callees(function):
                visit(callee)
            ordered.append(function)

    for function in functions:
        visit(function)
    return ordered


def _callees(function: Function) -> list[Function]:
    return [i.detail for b in function.blocks for i in b.instructions if i.operation == "call"]


def integer(value: int) -> Literal:
    """The literal with the same low 64 bits."""
    return Literal(Machine.INT, (int(value) + (1 << 63)) % (1 << 64) - (1 << 63))


def boolean(value: bool) -> Literal:
    return Literal(Machine.BOOL, int(value))
