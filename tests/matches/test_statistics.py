import math
import random

import pytest

from plywise.matches.statistics import ELO_LIMIT, Sprt, elo_of, estimate, expected_score, mean_score


def pair_chances(elo, draws, bias):
    """Each pair's opening favours one side by `bias`, so that its two games are correlated."""
    chances = [0.0] * 5
    games = []
    for score in expected_score(elo) + bias, expected_score(elo) - bias:
        games.append([1 - score - draws / 2, draws, score - draws / 2])
    for first, one in enumerate(games[0]):
        for second, other in enumerate(games[1]):
            chances[first + second] += one * other
    assert min(chances) >= 0 and elo_of(mean_score(chances)) == pytest.approx(elo, abs=1e-9)
    return chances


def test_a_known_match_has_its_published_figures():
    losses_draws_wins = 759, 1863, 880
    elo, low, high = estimate(losses_draws_wins)
    assert (round(elo, 1), round((high - low) / 2, 1)) == (12.0, 7.9)
    assert Sprt(0, 5).llr(losses_draws_wins) == pytest.approx(2.95, abs=0.005)


@pytest.mark.parametrize(
    ("elo", "draws", "bias", "pairs", "most"),
    [
        (0, 0.3, 0.0, 100, 0.97),
        (50, 0.1, 0.3, 200, 0.97),
        (-200, 0.2, 0.1, 100, 0.97),
        (20, 0.8, 0.0, 300, 0.975),
        (100, 0.0, 0.0, 10, 0.995),  # A short match errs on the side of caution.
        (500, 0.0, 0.0, 20, 0.995),
    ],
)
def test_the_interval_covers_the_truth_95_times_in_100(elo, draws, bias, pairs, most):
    rng, chances, covered = random.Random(1), pair_chances(elo, draws, bias), 0
    for _ in range(2000):
        scores = rng.choices(range(5), chances, k=pairs)
        _, low, high = estimate([scores.count(score) for score in range(5)])
        covered += low <= elo <= high
    assert 0.935 <= covered / 2000 <= most


@pytest.mark.sampled
@pytest.mark.parametrize(("draws", "bias"), [(0.0, 0.0), (0.2, 0.25)])
@pytest.mark.parametrize(("elo", "wrong"), [(0, "H1"), (50, "H0")])
def test_the_sequential_test_keeps_its_error_rates(elo, wrong, draws, bias):
    rng, chances, test, errors = random.Random(2), pair_chances(elo, draws, bias), Sprt(0, 50), 0
    for _ in range(500):
        counts = [0] * 5
        while not (verdict := test.verdict(test.llr(counts))):
            counts[rng.choices(range(5), chances)[0]] += 1
        errors += verdict == wrong
    assert 0.015 <= errors / 500 <= 0.07


@pytest.mark.parametrize("pairs", [1, 10, 10**9])
@pytest.mark.parametrize("points", range(5))
def test_identical_results_give_finite_figures_and_an_interval_with_width(points, pairs):
    counts = [pairs * (index == points) for index in range(5)]
    elo, low, high = estimate(counts)
    assert -ELO_LIMIT <= low <= elo <= high <= ELO_LIMIT and low < high
    assert math.isfinite(Sprt(0, 5).llr(counts))


@pytest.mark.parametrize(("points", "verdict"), [(0, "H0"), (2, "H0"), (4, "H1")])
def test_one_sided_results_end_the_sequential_test_but_not_at_once(points, verdict):
    test = Sprt(0, 5)
    verdicts = [test.verdict(test.llr([n * (i == points) for i in range(5)])) for n in (3, 300)]
    assert verdicts == [None, verdict]
