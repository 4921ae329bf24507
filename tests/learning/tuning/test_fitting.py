import math

import pytest

np = pytest.importorskip("numpy")
pytest.importorskip("scipy")

from plywise.learning.feature_reader import Row  # noqa: E402
from plywise.learning.tuning.fitting import Data, fit_results, fit_td, lambda_returns, rescaled  # noqa: E402
from plywise.learning.tuning.links import Ranking  # noqa: E402
from plywise.learning.tuning.samples import Sample  # noqa: E402


def data_of(games, columns, players=2):
    """Each game is its utility and its positions, which map an index to an amount."""
    samples = [
        Sample.of(number, utility, [Row(list(row), list(row.values())) for row in rows])
        for number, (utility, rows) in enumerate(games)
    ]
    return Data.of(samples, columns, Ranking.of([utility for utility, _ in games], players))


def won_by_log_odds(truth, scales):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(6000, len(truth)))
    wins = rng.random(6000) < 1 / (1 + np.exp(-features @ truth))
    games = [(1 if won else -1, [dict(enumerate(x))]) for won, x in zip(wins, features * scales)]
    return data_of(games, len(truth))


@pytest.mark.parametrize("scales", [(1, 1, 1), (1e-9, 1, 1e9)])
def test_logistic_fitting_finds_the_true_weights_at_any_scale(scales):
    truth, zero = np.array([1.0, -0.5, 0.0]), np.zeros(3)
    weights = fit_results(won_by_log_odds(truth, scales), zero, zero, ridge=1)
    assert weights * scales == pytest.approx(truth, abs=0.08)


@pytest.mark.parametrize("rows", [24_000, 500])
def test_whitening_leaves_the_answer_as_it_was(monkeypatch, rows):
    data, zero = won_by_log_odds(np.array([1.0, -0.5, 0.2]), (1e-3, 1, 1e3)), np.zeros(3)
    plain = fit_results(data, zero, zero, ridge=1)
    monkeypatch.setattr("plywise.learning.tuning.fitting._LARGE", 0)
    monkeypatch.setattr("plywise.learning.tuning.preconditioning._MOST_COLUMNS", 2)
    monkeypatch.setattr("plywise.learning.tuning.preconditioning._SAMPLED_ROWS", rows)
    assert fit_results(data, zero, zero, ridge=1) == pytest.approx(plain, rel=0.02)


def test_a_place_beyond_16_bits_keeps_its_weight():
    data, zero = data_of([(1, [{70_000: 1}])] * 50, 70_001), np.zeros(70_001)
    assert np.flatnonzero(fit_results(data, zero, zero, ridge=1)).tolist() == [70_000]


def test_weights_set_by_hand_are_brought_to_scale_and_harmful_ones_to_zero():
    data = won_by_log_odds(np.array([1.0, -0.5]), (1, 1))
    assert rescaled(data, np.array([200.0, -100.0])) == pytest.approx([1, -0.5], abs=0.08)
    assert not rescaled(data, np.array([-2.0, 1.0])).any()


def test_a_table_entry_moves_from_its_prior_as_far_as_it_is_seen():
    data = data_of([(1, [{0: 1}])] * 200 + [(1, [{1: 1}])] * 2, columns=3)
    often, seldom, never = fit_results(data, np.zeros(3), np.array([0, 0, 7.0]), ridge=10)
    assert 2 < often < 3 and 0 < seldom < 0.2 and never == 7


@pytest.mark.parametrize("players", [1, 2])
def test_with_margins_the_estimate_is_in_the_games_own_units(players):
    margins = range(-20, 21) if players == 2 else range(100, 141)
    data = data_of([(margin, [{0: margin / 2}]) for margin in margins] * 50, 1, players)
    assert fit_results(data, np.zeros(1), np.zeros(1), 0.1) == pytest.approx([2], abs=0.01)


def test_lambda_returns_blend_later_predictions_within_one_game():
    data = data_of([(1, [{0: 1}, {0: 0}, {0: 1}]), (-1, [{0: 1}])], columns=1)
    weights = np.array([math.log(3)])  # It predicts 0.75, 0.5, 0.75 and 0.75.
    assert lambda_returns(data, weights, 1) == pytest.approx([1, 1, 1, 0])
    assert lambda_returns(data, weights, 0) == pytest.approx([0.5, 0.75, 1, 0])
    assert lambda_returns(data, weights, 0.5) == pytest.approx([0.6875, 0.875, 1, 0])


def test_td_values_a_position_by_its_successor_and_logistic_by_its_result():
    # A leads only to B, which wins three times in four, yet the games through A were all lost.
    games = [(-1, [{0: 1}, {1: 1}])] * 100 + [(1, [{1: 1}])] * 300
    data, zero = data_of(games, columns=2), np.zeros(2)
    assert fit_td(data, zero, zero, 0.01, decay=0) == pytest.approx([math.log(3)] * 2, abs=0.01)
    assert fit_results(data, zero, zero, 0.01)[0] < -4
