"""Turning assembly into object code, and linking that."""

import math
import random

from plywise.compiler import compile_methods
from plywise.compiler.backend import llvm_text, native

LOOP_OF_UNKNOWN_LENGTH = """
declare i1 @more()
define void @run() {
start:
  br label %loop
loop:
  %again = call i1 @more()
  br i1 %again, label %loop, label %end, !llvm.loop !0
end:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{HINT}
"""


def assemble(source):
    return native.assemble(source.replace("HINT", llvm_text._LOOP_HINTS["unroll"]), "loop")


def test_a_loop_that_cannot_be_unrolled_brings_no_complaint(capfd):
    assert assemble(LOOP_OF_UNKNOWN_LENGTH)
    assert capfd.readouterr() == ("", "")


def test_the_hint_unrolls_a_loop_that_would_otherwise_stay(tmp_path, monkeypatch):
    counted = LOOP_OF_UNKNOWN_LENGTH.replace(
        "%again = call i1 @more()",
        """%count = phi i64 [0, %start], [%next, %loop]
        call i1 @more()
        %next = add i64 %count, 1
        %again = icmp ult i64 %next, 500""",
    )
    monkeypatch.setenv("PLYWISE_DUMP", str(tmp_path))
    assemble(counted)
    assert (tmp_path / "loop.optimised.ll").read_text().count("call i1 @more()") == 500


class Maths:
    def all(self, x: float, /):
        powers = math.exp(x), math.expm1(x), math.pow(x, 2.7), math.fmod(9.1, x), math.sinh(x)
        logs = math.log(x), math.log2(x), math.log10(x), math.log1p(x), math.cosh(x), math.tanh(x)
        angles = math.asin(x), math.acos(x), math.atan(x), math.atan2(x, 0.7)
        return (*powers, *logs, *angles, math.sin(9 * x), math.cos(9 * x), math.tan(9 * x))


def test_maths_agrees_with_python_to_the_last_digit():
    maths, dice = Maths(), random.Random(1)
    program = compile_methods(maths, "all")
    for x in (dice.random() for _ in range(2000)):
        assert program.call(maths, "all", x) == maths.all(x)
