"""The typed IR as LLVM assembly text."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator

from plywise.compiler import ir
from plywise.compiler.ir import Access, Data, Instruction, Literal, Machine, Operand, Register
from plywise.compiler.vectors import LANES

_TEMPLATES = {
    **{n: n + " {0}, {v1}" for n in ir.INTEGER_ARITHMETIC + ir.FLOAT_ARITHMETIC},
    **{n: f"icmp {n} {{0}}, {{v1}}" for n in ir.INTEGER_COMPARISONS},
    **{n: f"fcmp {n} {{0}}, {{v1}}" for n in ir.FLOAT_COMPARISONS},
    **{n: n + " {0} to {to}" for n in [*ir.CASTS, "bitcast"]},
    **{n: f"f{n[1:]} contract {{0}}, {{v1}}" for n in ir.VECTOR_ARITHMETIC},
    "step": "add nsw {0}, {v1}",
    "fneg": "fneg {0}",
    "select": "select {0}, {1}, {2}",
    "offset": "getelementptr i8, {0}, {1}",
}
_LOOP_HINTS = {
    # Loops in games are short, so unrolling one of unknown length only adds code.
    "repeat": '!"llvm.loop.unroll.runtime.disable"',
    # LLVM's unroller reads only the name. The `false` keeps a later pass from complaining on
    # standard error of a loop that could not be unrolled, for which there is no other switch.
    "unroll": '!"llvm.loop.unroll.full", i1 false',
}
# From 2 KB on, glibc copies by `rep movsb`, which on AMD is very slow between unequal alignments.
_PIECE, _MOST_PIECES = 1984, 32
_MEMORY_TYPES = {
    **dict.fromkeys("?bB", "i8"),
    **dict.fromkeys("hH", "i16"),
    **dict.fromkeys("iI", "i32"),
    **dict.fromkeys("qQ", "i64"),
    "f": "float",
    "d": "double",
    "V": Machine.VECTOR.value,
    "P": "ptr",
}
_GUARDS = re.compile(r"%guard = phi .*")
"""Their numbers differ only where the prelude has been called from different lines."""


def emit(entries: list[ir.Function], writer: type[FunctionWriter] | None = None) -> str:
    """A module that holds the entries and all that they call. A target may adapt the `writer`."""
    return _Module(entries, writer or FunctionWriter).text()


class _Module:
    def __init__(self, entries: list[ir.Function], writer: type[FunctionWriter]) -> None:
        self.writer = writer
        self.names = ir.reached_from(entries)
        self.data: dict[bytes, str] = {}
        self.declarations: dict[str, None] = {}
        self.metadata = ['!{!"branch_weights", i32 1000000, i32 1}', "!{}", '!{!"memory"}']
        self.groups: dict[str, int] = {}
        self.loop_tags: dict[str, int] = {}
        self.called: set[ir.Function] = set()

    def text(self) -> str:
        lines = list(self.distinct_functions())
        for content, name in self.data.items():
            escaped = "\\" + content.hex("\\") if content else ""
            lines.append(f'{name} = private constant [{len(content)} x i8] c"{escaped}", align 16')
        lines += self.declarations
        lines += (f"!{number} = {node}" for number, node in enumerate(self.metadata))
        return "\n".join(lines)

    def distinct_functions(self) -> Iterator[str]:
        """Each list has a type of its own, so many specialisations come out as the same code."""
        originals: dict[tuple[str, str], str] = {}
        for function in ir.callees_first(self.names):
            text = self.writer(self, function).text()
            body = _GUARDS.sub("", text.partition("(")[2])
            name = originals.setdefault((function.name, body), self.names[function])
            if name == self.names[function] or function in self.called:
                yield text
            else:
                self.names[function] = name

    def alias_tag(self, group: str) -> str:
        if group and group not in self.groups:
            node = len(self.metadata)
            name = group.encode().hex()
            self.metadata += [f'!{{!"{name}", !2, i64 0}}', f"!{{!{node}, !{node}, i64 0}}"]
            self.groups[group] = node + 1
        return f", !tbaa !{self.groups[group]}" if group else ""

    def loop_tag(self, hint: str) -> str:
        if hint not in self.loop_tags:
            node = self.loop_tags[hint] = len(self.metadata)
            self.metadata += [f"distinct !{{!{node}, !{node + 1}}}", f"!{{{hint}}}"]
        return f", !llvm.loop !{self.loop_tags[hint]}"


class FunctionWriter:
    def __init__(self, module: _Module, function: ir.Function) -> None:
        self.module = module
        self.function = function
        self.lines: list[str] = []
        self.count = 0
        self.registers: dict[Register, str] = {ir.CONTEXT: "%context"}
        self.labels = {block: f"b{index}" for index, block in enumerate(function.blocks)}
        self.label = ""
        self.failures: list[str] = []
        self.exits: dict[str, list[str]] = {}

    def text(self) -> str:
        function = self.function
        bodies, last_labels = {}, {}
        for block in function.blocks:
            # Each guard splits the block, so a phi must name the piece that comes last.
            self.lines, self.label = [], self.labels[block]
            for instruction in block.instructions:
                self.instruction(instruction)
            self.finish(block.last)
            bodies[block], last_labels[block] = self.lines, self.label

        lines = [self.header()]
        for block in function.blocks:
            lines.append(f"{self.labels[block]}:")
            for register, sources in block.phis:
                pairs = ", ".join(f"[{self.value(v)}, %{last_labels[b]}]" for b, v in sources)
                lines.append(f"{self.value(register)} = phi {register.machine.value} {pairs}")
            lines += bodies[block]
        return "\n".join([*lines, *self.epilogue(), "}"])

    def epilogue(self) -> Iterator[str]:
        """One exit with a phi for each result, which LLVM sees through once it is inlined."""
        if self.failures:
            yield from ("fail:", f"%guard = phi i32 {', '.join(self.failures)}", "br label %exit")
            self.exits["fail"] = ["%guard", *["undef"] * len(self.function.results)]
        if not self.exits:
            return
        yield "exit:"
        returns, bundle = _return_type(self.function), "undef"
        machines = ["i32", *(machine.value for machine in self.function.results)]
        for index, machine in enumerate(machines):
            pairs = ", ".join(f"[{values[index]}, %{at}]" for at, values in self.exits.items())
            yield f"%out{index} = phi {machine} {pairs}"
        if not self.function.results:
            yield "ret i32 %out0"
            return
        for index, machine in enumerate(machines):
            yield f"%all{index} = insertvalue {returns} {bundle}, {machine} %out{index}, {index}"
            bundle = f"%all{index}"
        yield f"ret {returns} {bundle}"

    def header(self) -> str:
        function = self.function
        parameters = ", ".join(["ptr noalias %context", *map(self.typed, function.parameters)])
        linkage = "" if function.exported else "internal fastcc "
        hint = ""
        if function.rarely_called:
            hint = " cold noinline"
        elif function.kept_apart:
            hint = " noinline"
        elif function.is_small:
            hint = " alwaysinline"
        name = self.module.names[function]
        return f'define {linkage}{_return_type(function)} @"{name}"({parameters}) nounwind{hint} {{'

    def value(self, operand: Operand) -> str:
        if isinstance(operand, Data):
            return self.module.data.setdefault(operand.content, f"@data{len(self.module.data)}")
        if isinstance(operand, Literal):
            if operand.machine is Machine.FLOAT:
                return "0x" + struct.pack(">d", operand.value).hex()
            return "null" if operand.machine is Machine.POINTER else str(operand.value)
        if operand not in self.registers:
            self.registers[operand] = f"%r{len(self.registers)}"
        return self.registers[operand]

    def typed(self, operand: Operand) -> str:
        return f"{operand.machine.value} {self.value(operand)}"

    def temporary(self, expression: str) -> str:
        self.count += 1
        self.lines.append(f"%t{self.count} = {expression}")
        return f"%t{self.count}"

    def define(self, register: Register, expression: str) -> None:
        self.lines.append(f"{self.value(register)} = {expression}")

    def instruction(self, instruction: Instruction) -> None:
        operands = instruction.operands
        template = _TEMPLATES.get(instruction.operation)
        if template is None:
            getattr(self, "emit_" + instruction.operation)(instruction)
            return
        (result,) = instruction.results
        text = template.format(
            *map(self.typed, operands), v1=self.value(operands[-1]), to=result.machine.value
        )
        self.define(result, text)

    def finish(self, last: Instruction | None) -> None:
        assert last is not None
        if last.operation == "jump":
            self.lines.append(f"br label %{self.labels[last.detail]}")
        elif last.operation in _LOOP_HINTS:
            tag = self.module.loop_tag(_LOOP_HINTS[last.operation])
            self.lines.append(f"br label %{self.labels[last.detail]}{tag}")
        elif last.operation == "branch":
            yes, no = (self.labels[block] for block in last.detail)
            self.lines.append(f"br {self.typed(last.operands[0])}, label %{yes}, label %{no}")
        elif last.operation == "fail":
            self.failures.append(f"[{last.detail}, %{self.label}]")
            self.lines.append("br label %fail")
        else:
            self.exits[self.label] = ["0", *map(self.value, last.operands)]
            self.lines.append("br label %exit")

    def guard(self, condition: str, status: str | int) -> None:
        self.failures.append(f"[{status}, %{self.label}]")
        self.count += 1
        self.label = f"g{self.count}"
        self.lines.append(f"br i1 {condition}, label %{self.label}, label %fail, !prof !0")
        self.lines.append(f"{self.label}:")

    def external(self, returns: str, name: str, arguments: list[str]) -> str:
        types = ", ".join(argument.rsplit(" ", 1)[0] for argument in arguments)
        # Without `nobuiltin`, LLVM might rewrite pow() or exp() and change the last digit.
        traits = "" if name.startswith("llvm.") else " nobuiltin nounwind"
        self.module.declarations[f"declare {returns} @{name}({types}){traits}"] = None
        return f"call {returns} @{name}({', '.join(arguments)})"

    def emit_guard(self, instruction: Instruction) -> None:
        self.guard(self.value(instruction.operands[0]), instruction.detail)

    def emit_checked(self, instruction: Instruction) -> None:
        operation, guard = instruction.detail
        name, operands = f"llvm.s{operation}.with.overflow.i64", instruction.operands
        pair = self.temporary(self.external("{i64, i1}", name, [*map(self.typed, operands)]))
        self.define(instruction.results[0], f"extractvalue {{i64, i1}} {pair}, 0")
        overflow = self.temporary(f"extractvalue {{i64, i1}} {pair}, 1")
        self.guard(self.temporary(f"xor i1 {overflow}, true"), guard)

    def emit_external(self, instruction: Instruction) -> None:
        (result,) = instruction.results
        arguments = [*map(self.typed, instruction.operands)]
        self.define(result, self.external(result.machine.value, instruction.detail, arguments))

    def emit_call(self, instruction: Instruction) -> None:
        callee = instruction.detail
        self.module.called.add(callee)
        arguments = ", ".join(map(self.typed, (ir.CONTEXT, *instruction.operands)))
        returns, name = _return_type(callee), self.module.names[callee]
        status = bundle = self.temporary(f'call fastcc {returns} @"{name}"({arguments})')
        if callee.results:
            status = self.temporary(f"extractvalue {returns} {bundle}, 0")
        self.guard(self.temporary(f"icmp eq i32 {status}, 0"), status)
        for index, result in enumerate(instruction.results, 1):
            self.define(result, f"extractvalue {returns} {bundle}, {index}")

    def emit_load(self, instruction: Instruction) -> None:
        access, (result,) = instruction.detail, instruction.results
        stored = _MEMORY_TYPES[access.code]
        atomic = "atomic " if access.atomic else ""
        load = f"load {atomic}{stored}, {self.typed(instruction.operands[0])}{self.traits(access)}"
        if access.constant:
            load += ", !invariant.load !1"
        if stored == result.machine.value:
            self.define(result, load)
        elif result.machine is Machine.BOOL:
            self.define(result, f"trunc i8 {self.temporary(load)} to i1")
        elif result.machine is Machine.FLOAT:
            self.define(result, f"fpext float {self.temporary(load)} to double")
        else:
            extend = "sext" if access.code.islower() else "zext"
            self.define(result, f"{extend} {stored} {self.temporary(load)} to i64")

    def emit_store(self, instruction: Instruction) -> None:
        access, (address, operand) = instruction.detail, instruction.operands
        stored, value = _MEMORY_TYPES[access.code], self.value(operand)
        if stored != operand.machine.value:
            resize = {Machine.BOOL: "zext", Machine.FLOAT: "fptrunc"}.get(operand.machine, "trunc")
            value = self.temporary(f"{resize} {self.typed(operand)} to {stored}")
        atomic = "atomic " if access.atomic else ""
        target = self.typed(address) + self.traits(access)
        self.lines.append(f"store {atomic}{stored} {value}, {target}")

    def traits(self, access: Access) -> str:
        if access.atomic:
            order = f" monotonic, align {struct.calcsize(access.code)}"
            return order + self.module.alias_tag(access.group)
        return ", align 1" + self.module.alias_tag(access.group)

    def emit_copy(self, instruction: Instruction) -> None:
        """The two places are the same or apart, so a known size can be copied in pieces."""
        target, source, size = instruction.operands
        pieces = [[*map(self.typed, instruction.operands)]]
        if isinstance(size, ir.Literal) and _PIECE < size.value <= _MOST_PIECES * _PIECE:
            pieces = [
                [
                    *(self._advanced(place, start) for place in (target, source)),
                    f"i64 {min(_PIECE, size.value - start)}",
                ]
                for start in range(0, int(size.value), _PIECE)
            ]
        for piece in pieces:
            self.lines.append(self.external("void", "llvm.memmove.p0.p0.i64", [*piece, "i1 false"]))

    def _advanced(self, address: Operand, offset: int) -> str:
        return "ptr " + self.temporary(f"getelementptr i8, {self.typed(address)}, i64 {offset}")

    def emit_zero(self, instruction: Instruction) -> None:
        address, size = map(self.typed, instruction.operands)
        arguments = [address, "i8 0", size, "i1 false"]
        self.lines.append(self.external("void", "llvm.memset.p0.i64", arguments))

    def emit_prefetch(self, instruction: Instruction) -> None:
        arguments = [self.typed(instruction.operands[0]), "i32 0", "i32 3", "i32 1"]
        self.lines.append(self.external("void", "llvm.prefetch.p0", arguments))

    def emit_splat(self, instruction: Instruction) -> None:
        vector = Machine.VECTOR.value
        number = self.temporary(f"fptrunc {self.typed(instruction.operands[0])} to float")
        first = self.temporary(f"insertelement {vector} poison, float {number}, i32 0")
        shuffle = f"{vector} {first}, {vector} poison, <{LANES} x i32> zeroinitializer"
        self.define(instruction.results[0], f"shufflevector {shuffle}")

    def emit_vsqrt(self, instruction: Instruction) -> None:
        name, lanes = f"llvm.sqrt.v{LANES}f32", self.typed(instruction.operands[0])
        self.define(instruction.results[0], self.external(Machine.VECTOR.value, name, [lanes]))

    def emit_where_positive(self, instruction: Instruction) -> None:
        gate, lanes = instruction.operands
        choices = f"{self.typed(lanes)}, {Machine.VECTOR.value} zeroinitializer"
        self.define(instruction.results[0], f"select {self._positives(gate)}, {choices}")

    def emit_positive_lanes(self, instruction: Instruction) -> None:
        mask = self.temporary(f"bitcast {self._positives(instruction.operands[0])} to i{LANES}")
        self.define(instruction.results[0], f"zext i{LANES} {mask} to i64")

    def _positives(self, lanes: Operand) -> str:
        return f"<{LANES} x i1> " + self.temporary(f"fcmp ogt {self.typed(lanes)}, zeroinitializer")

    def emit_total(self, instruction: Instruction) -> None:
        name, lanes = f"llvm.vector.reduce.fadd.v{LANES}f32", self.typed(instruction.operands[0])
        call = self.external("float", name, ["float -0.0", lanes])
        single = self.temporary(call.replace("call", "call reassoc", 1))
        self.define(instruction.results[0], f"fpext float {single} to double")

    def emit_single(self, instruction: Instruction) -> None:
        rounded = self.temporary(f"fptrunc {self.typed(instruction.operands[0])} to float")
        self.define(instruction.results[0], f"fpext float {rounded} to double")

    def emit_fence(self, instruction: Instruction) -> None:
        self.lines.append('fence syncscope("singlethread") seq_cst')

    def emit_fold_product(self, instruction: Instruction) -> None:
        """The two halves of a 128-bit product, combined by exclusive or."""
        left, right = (
            self.temporary(f"zext {self.typed(o)} to i128") for o in instruction.operands
        )
        product = self.temporary(f"mul i128 {left}, {right}")
        high = self.temporary(f"lshr i128 {product}, 64")
        folded = self.temporary(f"xor i128 {product}, {high}")
        self.define(instruction.results[0], f"trunc i128 {folded} to i64")


def _return_type(function: ir.Function) -> str:
    if not function.results:
        return "i32"
    return "{" + ", ".join(["i32", *(machine.value for machine in function.results)]) + "}"
