"""The typed IR as a WebAssembly module.

LLVM's object file for one module already runs as it is, with its constants from address 0 on. So
there is nothing to link, and the sections that only a linker reads are dropped.
"""

import io
import re

import llvmlite.binding as llvm

from plywise.compiler import ir
from plywise.compiler.backend import native
from plywise.compiler.backend.llvm_text import FunctionWriter, emit
from plywise.compiler.ir import Instruction, Literal

Segments = list[tuple[int, bytes]]

_CUSTOM, _DATA, _DATA_COUNT = 0, 11, 12  # kinds of section
_FEATURES = "+bulk-memory,+multivalue,+mutable-globals,+nontrapping-fptoint,+sign-ext,+simd128"
_WRITTEN_OUT = 96  # bytes. A longer copy is a loop, as `memory.copy` is slow to start.
_LONGEST_LOOP = 2048

# WebAssembly has no wide multiplication, and LLVM would call a library for it.
_HELPERS = """
define internal i64 @high_product(i64 %a, i64 %b) alwaysinline {
  %a0 = and i64 %a, 4294967295
  %a1 = lshr i64 %a, 32
  %b0 = and i64 %b, 4294967295
  %b1 = lshr i64 %b, 32
  %hidden = call i64 asm "", "=r,0"(i64 %a0) nounwind memory(none)
  %low = mul i64 %hidden, %b0
  %carry = lshr i64 %low, 32
  %cross = mul i64 %a1, %b0
  %middle = add i64 %cross, %carry
  %middle0 = and i64 %middle, 4294967295
  %middle1 = lshr i64 %middle, 32
  %other = mul i64 %a0, %b1
  %sum = add i64 %other, %middle0
  %sum1 = lshr i64 %sum, 32
  %top = mul i64 %a1, %b1
  %most = add i64 %top, %middle1
  %high = add i64 %most, %sum1
  ret i64 %high
}
define internal i1 @wide_product_fits(i64 %a, i64 %b) cold noinline {
  %unsigned = call i64 @high_product(i64 %a, i64 %b)
  %sign_a = ashr i64 %a, 63
  %sign_b = ashr i64 %b, 63
  %owed_a = and i64 %sign_a, %b
  %owed_b = and i64 %sign_b, %a
  %owed = add i64 %owed_a, %owed_b
  %high = sub i64 %unsigned, %owed
  %low = mul i64 %a, %b
  %sign = ashr i64 %low, 63
  %fits = icmp eq i64 %high, %sign
  ret i1 %fits
}
define internal i1 @product_fits(i64 %a, i64 %b) alwaysinline {
  %a1 = add i64 %a, 2147483648
  %b1 = add i64 %b, 2147483648
  %both = or i64 %a1, %b1
  %short = icmp ult i64 %both, 4294967296
  br i1 %short, label %yes, label %wide
yes:
  ret i1 true
wide:
  %fits = call i1 @wide_product_fits(i64 %a, i64 %b)
  ret i1 %fits
}
define internal void @copy(ptr %target, ptr %source, i32 %size) noinline "no-builtins" {
start:
  %last = sub i32 %size, 64
  br label %loop
loop:
  %done = phi i32 [0, %start], [%next, %loop]
  %at = call i32 @llvm.umin.i32(i32 %done, i32 %last)
  %from = getelementptr inbounds i8, ptr %source, i32 %at
  %to = getelementptr inbounds i8, ptr %target, i32 %at
  %bytes = load <8 x i64>, ptr %from, align 1
  store <8 x i64> %bytes, ptr %to, align 1
  %next = add i32 %done, 64
  %goes_on = icmp ult i32 %next, %size
  br i1 %goes_on, label %loop, label %end
end:
  ret void
}
"""


class _Writer(FunctionWriter):
    def header(self) -> str:
        name = f' "wasm-export-name"="{self.function.name}"' * self.function.exported
        return super().header().removesuffix(" {") + name + " {"

    def emit_checked(self, instruction: Instruction) -> None:
        operation, guard = instruction.detail
        if operation != "mul":
            return super().emit_checked(instruction)
        left, right = instruction.operands
        self.guard(self._helper("i1", "product_fits", instruction), guard)
        self.define(instruction.results[0], f"mul nsw {self.typed(left)}, {self.value(right)}")

    def emit_fold_product(self, instruction: Instruction) -> None:
        left, right = instruction.operands
        low = self.temporary(f"mul {self.typed(left)}, {self.value(right)}")
        high = self._helper("i64", "high_product", instruction)
        self.define(instruction.results[0], f"xor i64 {low}, {high}")

    def emit_copy(self, instruction: Instruction) -> None:
        target, source, size = instruction.operands
        if not isinstance(size, Literal) or not 8 < size.value <= _LONGEST_LOOP:
            return super().emit_copy(instruction)
        if size.value > _WRITTEN_OUT:
            places = f"{self.typed(target)}, {self.typed(source)}"
            return self.lines.append(f"call void @copy({places}, i32 {size.value})")
        width, kind = (16, "<2 x i64>") if size.value >= 16 else (8, "i64")
        for start in {min(at, int(size.value) - width) for at in range(0, int(size.value), width)}:
            piece = self.temporary(f"load {kind}, {self._advanced(source, start)}, align 1")
            self.lines.append(f"store {kind} {piece}, {self._advanced(target, start)}, align 1")

    def _helper(self, returns: str, name: str, instruction: Instruction) -> str:
        arguments = ", ".join(map(self.typed, instruction.operands))
        return self.temporary(f"call {returns} @{name}({arguments})")


def assemble(entries: list[ir.Function], name: str) -> tuple[bytes, Segments, set[str]]:
    """The module, its constants by their addresses, and the functions that it imports."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    target = llvm.Target.from_triple("wasm32-unknown-unknown").create_target_machine(
        features=_FEATURES, opt=2, reloc="static", codemodel="default", abiname="experimental-mv"
    )
    assembly = emit(entries, _Writer)
    module, constants = _split(native.assemble(assembly + _HELPERS, name, target))
    imports = set(re.findall(r"^declare \S+ @(\w+)\(", assembly, re.M))
    return module, constants, imports


def _split(module: bytes) -> tuple[bytes, Segments]:
    """The code, and the constants, which pack far smaller apart from it."""
    stream, kept, segments = io.BytesIO(module), bytearray(module[:8]), []
    stream.seek(8)
    while (start := stream.tell()) < len(module):
        (section,) = stream.read(1)
        body = io.BytesIO(stream.read(_read_number(stream)))
        for _ in range(_read_number(body) if section == _DATA else 0):
            body.read(2)  # It is copied at the start, and to a constant address.
            address, _ = _read_number(body), body.read(1)
            segments.append((address, body.read(_read_number(body))))
        if section not in (_CUSTOM, _DATA, _DATA_COUNT):
            kept += module[start : stream.tell()]
    return bytes(kept), segments


def _read_number(stream: io.BytesIO) -> int:
    """In LEB128."""
    (byte,) = stream.read(1)
    return byte if byte < 0x80 else byte & 0x7F | _read_number(stream) << 7
