"""Turning assembly into object code."""

from plywise.compiler import emit, machine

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
    return machine.assemble(source.replace("HINT", emit._LOOP_HINTS["unroll"]), "loop")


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
