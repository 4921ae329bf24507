import operator
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plywise import Bits

WORD = 2**64
words = st.integers(0, WORD - 1)
seeded = settings(derandomize=True, max_examples=50, deadline=None)


@pytest.mark.parametrize("name", ["add", "sub", "mul", "and_", "or_", "xor", "floordiv", "mod"])
@seeded
@given(a=words.filter(bool), b=st.integers(-WORD + 1, WORD - 1).filter(bool))
def test_arithmetic_wraps_with_bits_on_either_side(name, a, b):
    operation = getattr(operator, name)
    left, right = operation(Bits(a), b), operation(b, Bits(a))
    assert (left, right) == (operation(a, b % WORD) % WORD, operation(b % WORD, a) % WORD)
    assert type(left) is type(right) is Bits


@seeded
@given(a=words, count=st.integers(0, 130))
def test_shifts_drop_the_bits_that_leave(a, count):
    assert (Bits(a) << count, Bits(a) >> count) == ((a << count) % WORD, a >> count)
    assert a << Bits(count) == (a << count) % WORD


@seeded
@given(a=words)
def test_indices_are_the_set_bits_in_order(a):
    assert list(Bits(a).indices()) == [index for index in range(64) if a >> index & 1]


def test_scans_have_an_answer_for_zero():
    assert (Bits(0).lowest(), Bits(0).highest()) == (64, -1)
    assert (Bits(0b10100).lowest(), Bits(0b10100).highest()) == (2, 4)


def test_negation_and_complement_stay_unsigned():
    assert (~Bits(0), -Bits(1), Bits(-1).signed(), Bits(5).signed()) == (WORD - 1, WORD - 1, -1, 5)


def test_powers_and_divmod_wrap_like_the_other_operators():
    assert (Bits(2) ** 64, Bits(3) ** 50, 2 ** Bits(65)) == (0, 3**50 % WORD, 0)
    assert divmod(Bits(7), -1) == (Bits(7) // -1, Bits(7) % -1)


def test_bits_print_and_pickle():
    assert (repr(Bits(255)), str(Bits(255))) == ("Bits(0xff)", "255")
    assert repr(pickle.loads(pickle.dumps(Bits(9)))) == "Bits(0x9)"
