import json
from functools import cache

import pytest

from plywise import Bits, Engine, RulesError, load, search
from plywise.compiler import Array
from plywise.evaluators.choice import evaluator_for
from plywise.evaluators.network.inputs import as_json, from_json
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


@pytest.mark.slow
def test_compiled_estimates_equal_the_interpreters():
    fast, slow = (Engine(network=network(), depth=2, exact=True, compiled=c) for c in (True, False))
    for state in random_positions(Zoo(), 12):
        result = fast.search(state)
        assert result.compiled and result.value == pytest.approx(slow.search(state).value, abs=1e-5)
    assert search(Zoo(), network=network(), depth=1, compiled=False).value != 0


@pytest.mark.slow
def test_a_numpy_board_reaches_the_inputs_in_both_modes():
    pytest.importorskip("numpy")
    from tests.compiler.test_arrays import Spin

    network, state = noisy_network(Spin()), Spin().after((0, 1))
    assert network.design.inputs.size >= 27 and len(symmetries(Spin(), network.design)) >= 4
    fast, slow = (search(state, network=network, depth=1, compiled=c) for c in (True, False))
    assert fast.compiled and fast.value == pytest.approx(slow.value, abs=1e-5) != 0


class Reduced(Zoo):
    network_inputs = ("board", "richest")

    @property
    def richest(self):
        return max(purse.coins for purse in self.purses)


@pytest.mark.slow
def test_a_game_may_name_the_fields_and_properties_to_read():
    network = noisy_network(Reduced())
    poor, rich = (Reduced(purses=[Purse(coins), Purse()]) for coins in (1, 2))
    estimates = [search(s, network=network, depth=1).value for s in (poor, rich)]
    assert search(poor, network=network, depth=1).compiled and estimates[0] != estimates[1]
    inputs = network.design.inputs
    assert inputs_on(Reduced(squares={(0, 1)}), inputs) == inputs_on(Reduced(), inputs)
    with pytest.raises(RulesError, match="network_inputs"):
        noisy_network(Reduced.variant(network_inputs="board")())


@pytest.mark.slow
def test_priors_steer_mcts_alike_in_both_modes():
    state = load("mnk:m=7,n=7,k=4")
    options = {"network": noisy_network(state), "algorithm": "mcts", "nodes": 12, "seed": 1}
    fast, slow = (search(state, compiled=compiled, **options) for compiled in (True, False))
    assert fast.compiled and fast.line == slow.line
    assert fast.value == pytest.approx(slow.value, abs=1e-4)
