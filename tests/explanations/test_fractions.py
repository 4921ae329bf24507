import json
import random
from fractions import Fraction

import pytest

from plywise import explain
from plywise.explanations.tree import exact
from plywise.web.lab_practice import mark


@pytest.mark.parametrize(
    ("sure", "gamble", "value"),
    [
        ("0", "chance[0.4: 3, 0.6: -2]", 0),
        ("0.3", "chance[0.1: 1, 0.2: 1, 0.7: 0]", 0.3),
        ("0.15", "chance[0.1, 0.2]", 0.15),
        ("1/3", "chance[1/6, 1/3, 1/2]", 1 / 3),
        ("0.7", "chance[" + "0.7, " * 49 + "]", 0.7),
        ("0", "chance[33.3%: 667, 66.7%: -333]", 0),
        ("1", "chance[1/1000003: 1000003, 1000002/1000003: 0]", 1),
        ("0", "chance[1/7: chance[1/11: 77, 10/11: 0], 6/7: -7/6]", 0),
        ("(0, 1, 2)", "chance[0.4: (3, 1, 2), 0.6: (-2, 1, 2)]", 0),
    ],
)
def test_a_tie_is_exact_and_goes_to_the_first_move(sure, gamble, value):
    for tree in f"[{sure}, {gamble}]", f"[{gamble}, {sure}]":
        found = explain(tree)
        assert (found.value, found.move) == (value, 0)
        assert "e-1" not in json.dumps(found.to_json()) + found.text(steps=True)


def test_pythons_numbers_are_read_as_they_were_written():
    assert explain([0, {0.4: 3, 0.6: -2}]).move == 0
    assert explain([0, {1 / 3: 0.2, Fraction(2, 3): -0.1}]).values == (0, 0)


def test_a_difference_too_small_for_floats_still_decides():
    assert explain("[1, chance[1e-20: 2, 1e-20: 1, 1: 1]]").move == 1


def test_fractions_and_decimals_come_back_from_their_floats():
    rng = random.Random(0)
    for _ in range(2000):
        denominator = rng.choice([rng.randint(1, 10**5), 10 ** rng.randint(1, 8)])
        number = Fraction(rng.randint(-99 * denominator, 99 * denominator), denominator)
        assert exact(float(number)) == number


def test_practice_takes_the_exact_value():
    trace = explain("[0, chance[0.4: 3, 0.6: -2]]").to_json()
    assert mark(trace, {"0": "0", "2": "0"}, [])["solved"]
    assert not mark(trace, {"0": "0", "2": "0.001"}, [])["solved"]
