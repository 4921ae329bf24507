"""The IR as text, for people to read."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from plywise.compiler import ir
from plywise.compiler.errors import Location


def show(entries: list[ir.Function], guards: Sequence[tuple[str, Location]]) -> str:
    """The entries and all that they call. Each guard is followed by its reason and its line."""
    names = ir.reached_from(entries)
    return "\n\n".join("\n".join(_Printer(f, names, guards).lines()) for f in names) + "\n"


class _Printer:
    def __init__(
        self,
        function: ir.Function,
        names: dict[ir.Function, str],
        guards: Sequence[tuple[str, Location]],
    ) -> None:
        self.function = function
        self.guards = guards
        self.names: dict[object, str] = {b: f"b{n}" for n, b in enumerate(function.blocks)}
        self.names.update(names.items())
        self.registers: dict[ir.Register, int] = {}

    def lines(self) -> Iterator[str]:
        function = self.function
        results = ", ".join(machine.value for machine in function.results)
        yield f"{self.names[function]}({self.typed(function.parameters)}) -> ({results})"
        for block in function.blocks:
            yield f"{self.names[block]}:"
            for register, sources in block.phis:
                target = self.typed([register])
                pairs = ", ".join(f"{self.part(v)} from {self.names[b]}" for b, v in sources)
                yield f"    {target} = phi {pairs}"
            for instruction in filter(None, [*block.instructions, block.last]):
                yield f"    {self.instruction(instruction)}"

    def instruction(self, instruction: ir.Instruction) -> str:
        results = f"{self.typed(instruction.results)} = " if instruction.results else ""
        operands = ", ".join(map(self.part, instruction.operands))
        detail = "" if instruction.detail is None else f"[{self.part(instruction.detail)}]"
        return results + " ".join(filter(None, [instruction.operation, operands, detail]))

    def typed(self, registers: Iterable[ir.Register]) -> str:
        return ", ".join(f"{self.part(r)}: {r.machine.value}" for r in registers)

    def part(self, part: Any) -> str:
        """An operand, or an instruction's detail."""
        match part:
            case ir.CONTEXT:
                return "context"
            case ir.Register():
                return f"r{self.registers.setdefault(part, len(self.registers))}"
            case ir.Literal():
                return str(part.value)
            case ir.Data():
                return f"<{len(part.content)} bytes>"
            case ir.Access():
                traits = [name for name in ("constant", "atomic") if getattr(part, name)]
                return ", ".join(filter(None, [part.code, part.group, *traits]))
            case int():
                reason, location = self.guards[part - 1]
                return f"{location}: {reason}"
            case tuple():
                return ", ".join(map(self.part, part))
        return self.names.get(part) or str(part)
