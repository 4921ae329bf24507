"""Values survive flat memory, and what cannot lie there is refused at its line."""

from collections import deque
from enum import Enum

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plywise import Bits, Game
from plywise.compiler import Array, NotCompilable, Slots, shape_of

Colour = Enum("Colour", "RED BLUE")

scalars = (
    st.integers(-(2**63), 2**63 - 1)
    | st.floats(allow_nan=False)
    | st.sampled_from([None, True, Colour.RED, "x", "●", "pass", Bits(-1)])
)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=6).flatmap(
        lambda items: st.sampled_from([items, tuple(items), deque(items)])
    ),
    max_leaves=12,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(values, min_size=1, max_size=4))
def test_every_example_comes_back_as_it_went_in(examples):
    slots = Slots(shape_of(examples), 1)
    for example in examples:
        slots[0] = example
        assert repr(slots[0]) == repr(example)


def test_widening_keeps_what_fitted_before():
    narrow = shape_of([[1, 2]])
    wide = shape_of([[300, None, 5]], at_least=narrow)
    assert [narrow.fits(v) for v in ([1, 2], [300, 2], [1], [True, 2])] == [True] + [False] * 3
    assert all(map(wide.fits, ([1, 2], [300, None, 5], [])))


class Tokens(Game):
    taken: complex = 1j

    def moves(self):
        return [0]


def test_a_free_form_field_is_refused_at_its_declaration():
    with pytest.raises(NotCompilable, match="a complex in the field `taken`") as refusal:
        shape_of([Tokens()])
    assert "taken: complex" in refusal.value.location.excerpt()


def test_an_array_refuses_what_it_cannot_hold():
    numbers = Array("int8", 2)
    with pytest.raises(ValueError, match="invalid value"):
        numbers[0] = 128
    with pytest.raises(IndexError):
        numbers[-1]
