import json
from functools import cache

import pytest

from plywise import Bits, Engine, load, search
from plywise.compiler import Array
from plywise.evaluators.choice import evaluator_for, own_evaluator
from plywise.evaluators.network.inputs import as_json, from_json
from plywise.learning.network.design import design_for
from plywise.learning.network.symmetry import symmetries
from tests.learning.network.zoo import (
    Card,
    Pawn,
    Purse,
    Rook,
    Suit,
    Zoo,
    noisy_network,
    random_positions,
)

network = cache(lambda: noisy_network(Zoo()))


def inputs_on(state, inputs=None):
    inputs = inputs or network().design.inputs
    marks = Array("bits", inputs.size // 64 + 2)
    inputs.read(state, 0, marks)
    return int.from_bytes(marks.block.bytes, "little")


@pytest.mark.parametrize(
    ("field", "one", "other"),
    [
        ("grid", [["x", "."], [".", "."]], [["o", "."], [".", "."]]),
        ("pile", [Card(Suit.SUN, 1)], [Card(Suit.SUN, 3)]),
        ("top", None, Card(Suit.MOON, 0)),
        ("piece", Rook(0), Pawn(0)),
        ("squares", {(0, 1)}, {(1, 0)}),
        ("tally", {Suit.SUN: 2}, {Suit.SUN: 3}),
        ("purses", [Purse(1), Purse()], [Purse(2), Purse()]),
        ("purses", [Purse(luck=0.25), Purse()], [Purse(luck=0.5), Purse()]),
        ("board", Bits(1 << 8), Bits(1 << 9)),
    ],
)
def test_every_kind_of_field_reaches_the_inputs(field, one, other):
    assert inputs_on(Zoo(**{field: one})) != inputs_on(Zoo(**{field: other}))


def test_a_hash_does_not():
    assert inputs_on(Zoo(salt=Bits(5))) == inputs_on(Zoo(salt=Bits(1 << 60)))


def test_a_value_never_seen_gets_the_nearest_input_or_none():
    rich, richer = (Zoo(purses=[Purse(coins), Purse()]) for coins in (500, 9000))
    assert inputs_on(rich) == inputs_on(richer) != inputs_on(Zoo())
    strange = Zoo(grid=[["?", None], [7, "."]], squares={(9, -9)}, pile=[Card(Suit.SUN, 1)] * 40)
    assert inputs_on(strange) < 1 << network().design.inputs.size
    assert -1 < Engine(network=network()).estimate(strange) < 1


def test_inputs_survive_json():
    twin = from_json(json.loads(json.dumps(as_json(network().design.inputs))))
    for state in random_positions(Zoo(), 20):
        assert inputs_on(state, twin) == inputs_on(state)


def test_updated_sums_equal_fresh_ones():
    evaluator = evaluator_for(Zoo, network=network())
    for state in random_positions(Zoo(), 40):
        fresh = evaluator.for_one_thread()
        assert evaluator.value(state) == fresh.value(state)
        assert evaluator.layers.sums.items == fresh.layers.sums.items


def test_compiled_estimates_equal_the_interpreters():
    fast, slow = (Engine(network=network(), depth=2, exact=True, compiled=c) for c in (True, False))
    for state in random_positions(Zoo(), 12):
        result = fast.search(state)
        assert result.compiled and result.value == pytest.approx(slow.search(state).value, abs=1e-5)
    assert search(Zoo(), network=network(), depth=1, compiled=False).value != 0


@pytest.mark.parametrize(("spec", "count"), [("tic-tac-toe", 8), ("connect-four", 2), ("kalah", 1)])
def test_symmetries_are_found(spec, count):
    start = load(spec)
    inputs = design_for(start, own_evaluator(type(start))).inputs
    assert len(symmetries(start, inputs)) == count
