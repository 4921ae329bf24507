"""Checks that the IR is well formed. The compiler's tests run it; a user's compile does not."""

from collections.abc import Iterable

from plywise.compiler import ir
from plywise.compiler.ir import Block, Instruction, Machine, Operand

BOOL, INT, FLOAT, POINTER, VECTOR = Machine
Signature = tuple[list[Machine], list[Machine]]
"""The types of an instruction's operands, and of its results."""

_SIGNATURES: dict[str, Signature] = {
    **{name: ([INT, INT], [INT]) for name in ir.INTEGER_ARITHMETIC},
    **{name: ([INT, INT], [INT]) for name in ("step", "checked", "fold_product")},
    **{name: ([FLOAT, FLOAT], [FLOAT]) for name in ir.FLOAT_ARITHMETIC},
    **{name: ([FLOAT, FLOAT], [BOOL]) for name in ir.FLOAT_COMPARISONS},
    **{name: ([source], [result]) for name, (source, result) in ir.CASTS.items()},
    **{name: ([], []) for name in ("fence", "jump", "repeat", "unroll", "fail")},
    **{name: ([VECTOR, VECTOR], [VECTOR]) for name in (*ir.VECTOR_ARITHMETIC, "where_positive")},
    "splat": ([FLOAT], [VECTOR]),
    "vsqrt": ([VECTOR], [VECTOR]),
    "positive_lanes": ([VECTOR], [INT]),
    "total": ([VECTOR], [FLOAT]),
    "fneg": ([FLOAT], [FLOAT]),
    "single": ([FLOAT], [FLOAT]),
    "offset": ([POINTER, INT], [POINTER]),
    "copy": ([POINTER, POINTER, INT], []),
    "zero": ([POINTER, INT], []),
    "prefetch": ([POINTER], []),
    "guard": ([BOOL], []),
    "branch": ([BOOL], []),
}
_ENDINGS = ("jump", "repeat", "unroll", "branch", "return", "fail")


class Malformed(Exception):
    """The front end has a bug. Functions and blocks are named as `printer` names them."""


def verify(entries: list[ir.Function]) -> None:
    """Raise `Malformed` at the first fault in the entries, or in anything that they call."""
    for function, name in ir.reached_from(entries).items():
        predecessors: dict[Block, list[Block]] = {block: [] for block in function.blocks}
        for block in function.blocks:
            for successor in block.successors():
                predecessors.setdefault(successor, []).append(block)
        scopes = _Scopes(function)
        for index, block in enumerate(function.blocks):
            try:
                _check_structure(function, block, predecessors[block])
                scopes.check(block)
            except Malformed as fault:
                raise Malformed(f"{name}, b{index}: {fault}") from None


def _check_structure(function: ir.Function, block: Block, predecessors: list[Block]) -> None:
    if block.last is None or block.last.operation not in _ENDINGS:
        raise Malformed("it does not end in a jump, a branch, a return or a failure")
    if not all(successor in function.blocks for successor in block.successors()):
        raise Malformed("it jumps out of the function")
    for register, sources in block.phis:
        if sorted(id(source) for source, _ in sources) != sorted(map(id, predecessors)):
            raise Malformed("a phi does not have one value for each predecessor")
        if any(value.machine is not register.machine for _, value in sources):
            raise Malformed("a phi has values of different types")
    for instruction in [*block.instructions, block.last]:
        actual = _machines(instruction.operands), _machines(instruction.results)
        if actual != _signature(function, instruction, actual):
            raise Malformed(f"`{instruction.operation}` has the wrong operands or results")


def _machines(operands: Iterable[Operand]) -> list[Machine]:
    return [operand.machine for operand in operands]


def _signature(function: ir.Function, instruction: Instruction, actual: Signature) -> Signature:
    """What an instruction should have. Some operations work on several types."""
    operation, detail = instruction.operation, instruction.detail
    last = actual[0][-1] if actual[0] else INT
    match operation:
        case "and" | "or" | "xor" if last is BOOL:
            return [BOOL, BOOL], [BOOL]
        case _ if operation in ir.INTEGER_COMPARISONS:
            return [INT, INT] if last is FLOAT else [last, last], [BOOL]
        case "select":
            return [BOOL, last, last], [last]
        case "bitcast":
            return ([FLOAT], [INT]) if last is FLOAT else ([INT], [FLOAT])
        case "load":
            return [POINTER], [detail.machine]
        case "store":
            return [POINTER, detail.machine], []
        case "call":
            return _machines(detail.parameters), detail.results
        case "return":
            return function.results, []
        case "external":
            return actual
    if operation not in _SIGNATURES:
        raise Malformed(f"`{operation}` is not an operation")
    return _SIGNATURES[operation]


class _Scopes:
    """The registers that every path to a block has defined. A set of them is a mask of bits."""

    def __init__(self, function: ir.Function) -> None:
        self.bits: dict[Operand, int] = {}
        self.repeated: set[Operand] = set()
        given = self._number([ir.CONTEXT, *function.parameters])
        self.own = {block: self._number(_defined_in(block)) for block in function.blocks}
        self.on_entry = {function.blocks[0]: given}
        pending = function.blocks[:1]
        for block in pending:
            on_exit = self.on_entry[block] | self.own.get(block, 0)
            for successor in block.successors():
                common = self.on_entry.get(successor, on_exit) & on_exit
                if self.on_entry.get(successor) != common:
                    self.on_entry[successor] = common
                    pending.append(successor)

    def _number(self, registers: list[ir.Register]) -> int:
        mask = 0
        for register in registers:
            if register in self.bits:
                self.repeated.add(register)
            mask |= self.bits.setdefault(register, 1 << len(self.bits))
        return mask

    def check(self, block: Block) -> None:
        if self.repeated.intersection(_defined_in(block)):
            raise Malformed("a register is defined twice")
        if block not in self.on_entry:  # Nothing reaches it.
            return
        defined = self.on_entry[block]
        for register, sources in block.phis:
            for source, value in sources:
                if source in self.on_entry:
                    self._use(value, self.on_entry[source] | self.own[source])
            defined |= self.bits[register]
        for instruction in filter(None, [*block.instructions, block.last]):
            for operand in instruction.operands:
                self._use(operand, defined)
            defined |= sum(self.bits[result] for result in instruction.results)

    def _use(self, operand: Operand, defined: int) -> None:
        if isinstance(operand, ir.Register) and not defined & self.bits.get(operand, 0):
            raise Malformed("a register is used where it may not have been defined")


def _defined_in(block: Block) -> list[ir.Register]:
    return [phi for phi, _ in block.phis] + [r for i in block.instructions for r in i.results]
