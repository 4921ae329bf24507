"""What small functions become in the IR, and what the verifier finds in IR that is broken."""

import re
from textwrap import dedent

import pytest

from plywise.compiler import compile_methods, ir
from plywise.compiler.frontend.translation import translate
from plywise.compiler.ir.printer import show
from plywise.compiler.ir.verifier import Malformed, verify
from plywise.compiler.layout.shapes import NUMBERS, RecordShape

SCALE = 3
IS_VERBOSE = False


class Examples:
    def scaled(self, n: int):
        if IS_VERBOSE:
            print(n)
        return n * (SCALE + 1)

    def parity(self, n: int):
        bits = 0
        while n > 0:
            bits ^= n & 1
            n //= 2
        return bits

    def half_or_none(self, n: int):
        return None if n & 1 else n // 2


def translated(name):
    return translate([(RecordShape(Examples, (), ()), {name: [NUMBERS[int]]})])


def printed(name):
    """The method's own function, which follows the entry that calls it, without line numbers."""
    text = show(*translated(name)).split("\n\n")[1]
    return re.sub(r"test_ir.py:\d+: ", "", text).strip() + "\n"


def test_constants_are_folded_and_a_branch_on_one_is_never_compiled():
    assert printed("scaled") == dedent("""\
        scaled.1(r0: ptr, r1: i64) -> (i64)
        b0:
            r2: i64 = checked r1, 4 [mul, an integer outgrew 64 bits (plywise.Bits wraps instead)]
            return r2
    """)


def test_a_loop_has_a_phi_for_its_rounds_and_for_each_variable_that_changes():
    assert printed("parity") == dedent("""\
        parity.1(r0: ptr, r1: i64) -> (i64)
        b0:
            jump [b1]
        b1:
            r2: i64 = phi 0 from b0, r3 from b2
            r4: i64 = phi r1 from b0, r5 from b2
            r6: i64 = phi 0 from b0, r7 from b2
            r8: i1 = sgt r4, 0
            branch r8 [b2, b3]
        b2:
            r9: i64 = and r4, 1
            r7: i64 = xor r6, r9
            r5: i64 = ashr r4, 1
            r3: i64 = add r2, 1
            repeat [b1]
        b3:
            return r6
    """)


def test_an_int_or_none_is_a_tag_and_a_number():
    assert printed("half_or_none") == dedent("""\
        half_or_none.1(r0: ptr, r1: i64) -> (i64, i64)
        b0:
            r2: i64 = and r1, 1
            r3: i1 = ne r2, 0
            branch r3 [b1, b2]
        b1:
            jump [b3]
        b2:
            r4: i64 = ashr r1, 1
            jump [b3]
        b3:
            r5: i64 = phi 0 from b1, 1 from b2
            r6: i64 = phi 0 from b1, r4 from b2
            return r5, r6
    """)


def test_a_dump_has_the_ir(tmp_path, monkeypatch):
    class Fresh:  # No earlier test has left it in this process's memory.
        def double(self, n: int):
            return 2 * n

    monkeypatch.setenv("PLYWISE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PLYWISE_DUMP", str(tmp_path))
    compile_methods(Fresh(), "double")
    (dumped,) = tmp_path.glob("Fresh-*.ir")
    assert "checked 2, r1 [mul, test_ir.py:" in dumped.read_text()


# Each of these breaks `half_or_none`, whose blocks are printed above.


def leave_a_block_open(test, odd, even, join):
    join.last = None


def forget_a_predecessor(test, odd, even, join):
    _, sources = join.phis[0]
    sources.pop()


def use_a_register_of_the_other_branch(test, odd, even, join):
    (half,) = even.instructions[0].results
    odd.instructions.append(ir.Instruction("add", (ir.Register(ir.Machine.INT),), (half, half)))


def use_a_register_too_soon(test, odd, even, join):
    test.instructions.reverse()


def define_a_register_twice(test, odd, even, join):
    even.instructions *= 2


def branch_on_an_integer(test, odd, even, join):
    test.last.operands = (ir.integer(1),)


def return_too_little(test, odd, even, join):
    join.last.operands = join.last.operands[:1]


def invent_an_operation(test, odd, even, join):
    even.instructions[0].operation = "halve"


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (leave_a_block_open, "b3: it does not end in a jump"),
        (forget_a_predecessor, "b3: a phi does not have one value for each predecessor"),
        (use_a_register_of_the_other_branch, "b1: a register is used where it may not"),
        (use_a_register_too_soon, "b0: a register is used where it may not"),
        (define_a_register_twice, "b2: a register is defined twice"),
        (branch_on_an_integer, "b0: `branch` has the wrong operands"),
        (return_too_little, "b3: `return` has the wrong operands"),
        (invent_an_operation, "b2: `halve` is not an operation"),
    ],
)
def test_the_verifier_says_where_and_how_the_ir_is_broken(damage, complaint):
    entries, _ = translated("half_or_none")
    verify(entries)
    _, function = ir.reached_from(entries)
    damage(*function.blocks)
    with pytest.raises(Malformed, match=f"half_or_none.1, {complaint}"):
        verify(entries)
