"""Games whose search averages its estimates, so that they must be expected utilities."""

import math

import pytest

from plywise import PlywiseError, tune
from tests.learning.wagers import BoundedDuel, Duel, Wagers

np = pytest.importorskip("numpy")
pytest.importorskip("scipy")

from plywise.learning.tuning.links import Expectation  # noqa: E402

QUICK = {"games": 40, "depth": 2, "validation": 9, "workers": 1, "compiled": False}


@pytest.mark.parametrize("players", [1, 3])
def test_the_weights_are_those_of_the_expected_score(players):
    result = tune(Wagers.variant(players=players), ridge=0.1, **QUICK | {"games": 120 // players})
    assert result.weights["points"] == pytest.approx(1, abs=0.1)
    assert result.weights["turns"] == pytest.approx(3, abs=0.35)
    assert result.curve[-1].games == 120 // players
    assert (result.verdict, result.validation.measure) == ("better", "utility")
    assert result.validation.lead_low > 0


def test_a_duel_with_dice_is_judged_by_elo():
    result = tune(BoundedDuel, **QUICK)
    assert (result.verdict, result.validation.measure) == ("better", "elo")


@pytest.mark.parametrize(("game", "weight"), [(Duel, 0.5), (BoundedDuel, 100 * math.atanh(0.5))])
def test_the_estimate_comes_out_as_the_mean_result(game, weight, tmp_path):
    """A point ahead, player 0 scores 75%, which in log-odds would be 1.1."""
    data = tmp_path / "results.txt"
    lines = [f"points=[1, 0];{result};{number}" for number in range(3) for result in (1, -1, 1, 1)]
    data.write_text("\n".join(["position;result;game", *lines]))
    result = tune(game, **QUICK | {"data": data, "games": None, "validation": 2, "ridge": 1e-4})
    assert result.weights["points"] == pytest.approx(weight, rel=0.02)


@pytest.mark.parametrize("game", [Duel, BoundedDuel])
def test_the_slope_of_the_cost_is_the_error_even_past_the_table(game):
    link, signals = Expectation.of([1, -1, 1], game()), np.array([-40, -1.3, 0, 0.21, 40])
    for signal in signals[:, np.newaxis]:
        rise = link.cost(signal + 1e-4, 0.3) - link.cost(signal - 1e-4, 0.3)
        assert rise / 2e-4 == pytest.approx(link.predict(signal)[0] - 0.3, abs=1e-4)


def test_a_scale_that_cannot_reach_the_results_is_refused():
    class Cramped(Wagers):
        expected_utility = BoundedDuel.expected_utility

    with pytest.raises(PlywiseError, match=r"cannot match its results, which run from 10 to 30"):
        Expectation.of([10, 30], Cramped())


def test_a_file_cannot_teach_three_players():
    with pytest.raises(PlywiseError, match="one result a position"):
        tune(Wagers.variant(players=3), data="results.csv")
