import math

import pytest

from plywise import Game, PlywiseError, RulesError
from plywise.evaluators.weights import feature_pairs, flatten, is_weighted, terms, unflatten
from tests.evaluators.claim import Claim, answering


def test_weights_flatten_in_the_games_order_and_come_back():
    shuffled = {"to_move": 7, "cells": (2, 3, 4, 5, 6), "lead": 1}
    assert flatten(Claim, shuffled) == (1, 2, 3, 4, 5, 6, 7)
    assert unflatten(Claim, flatten(Claim)) == Claim.weights
    with pytest.raises(PlywiseError, match="7 weights, not 2"):
        unflatten(Claim, [1, 2])


def test_a_table_takes_its_place_among_the_plain_features():
    state = Claim().after(4).after(1)
    assert feature_pairs(state) == [(0, 0), (2, -1), (5, 1), (6, 1)]
    assert terms(state) == {"lead": 0, "cells": 14, "to_move": 0.5}
    assert terms(state, Claim.weights | {"to_move": 3})["to_move"] == 3


def test_numpy_arrays_serve_as_tables():
    numpy = pytest.importorskip("numpy")
    weights = {"lead": numpy.float32(1), "cells": numpy.arange(2, 7), "to_move": numpy.int64(7)}
    assert flatten(Claim, weights) == (1, 2, 3, 4, 5, 6, 7)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((1, []), r"2 numbers for 3 weights \(lead, cells, to_move\)"),
        ((1, [], 1, 1), "4 numbers for 3 weights"),
        (None, "None. It must give one entry a weight"),
        ({"lead": 1}, "one entry a weight"),
        ((1, 2, 3), "2 for the table 'cells'"),
        ((1, [3], 1), r"3 in the table 'cells', not an \(index, amount\) pair"),
        ((1, [(5, 1)], 1), "index 5 for the table 'cells', which runs from 0 to 4"),
        ((1, [(-1, 1)], 1), "index -1"),
        ((1, [(1.0, 1)], 1), "index 1.0"),
        (([(0, 1)], [], 1), "for 'lead', where a finite number"),
        ((1, [], math.nan), "NaN for 'to_move'"),
        ((1, [(0, "2")], 1), "'2' for 'cells'"),
    ],
)
def test_misshapen_features_are_named(answer, message):
    with pytest.raises(RulesError, match=message):
        feature_pairs(answering(answer))


def test_a_games_own_bad_weights_are_a_mistake_in_its_rules():
    with pytest.raises(RulesError, match=r"Claim.weights: The weight of 'lead'"):
        flatten(Claim.variant(weights={"lead": None}))
    with pytest.raises(RulesError, match="needs a dict"):
        flatten(Claim.variant(weights=[1, 2]))


def test_a_subclass_may_change_the_kind_of_estimate():
    class Direct(Claim):
        def evaluate(self):
            return 0

    class Again(Direct):
        features = Claim.features

    assert [is_weighted(game) for game in (Game, Claim, Direct, Again)] == [0, 1, 0, 1]
