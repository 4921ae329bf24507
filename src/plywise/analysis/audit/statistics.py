"""The statistics of calibration. Positions of a game share its result, so games are counted."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import correlation, fmean, pstdev

from plywise.matches.statistics import wilson_interval

_NEWTON_STEPS = 50
_RIDGE = 1e-3
"""Keeps the slope finite when the estimate separates wins from losses perfectly."""


@dataclass(frozen=True)
class Curve:
    """A logistic curve from estimate to expected score."""

    slope: float
    intercept: float

    def score(self, estimate: float) -> float:
        rise = self.slope * estimate if self.slope else 0.0  # The estimate may be infinite.
        return _logistic(rise + self.intercept)

    def estimate_for(self, score: float) -> float:
        return (math.log(score / (1 - score)) - self.intercept) / self.slope


def fit_curve(estimates: Sequence[float], scores: Sequence[float]) -> Curve | None:
    """Logistic regression by Newton's method. None if there is nothing to fit."""
    finite = sorted(filter(math.isfinite, estimates))
    if not finite or len(set(scores)) < 2:
        return None
    # A few vast estimates, such as those that stand for a sure win, would flatten the curve.
    low, high = finite[len(finite) // 100], finite[-1 - len(finite) // 100]
    if not 0 < high - low < math.inf:
        return None
    clipped = [(min(max(estimate, low), high) - low) / (high - low) for estimate in estimates]
    centre, spread = fmean(clipped), pstdev(clipped)
    points = Counter(((x - centre) / spread, score) for x, score in zip(clipped, scores))
    slope = intercept = 0.0
    for _ in range(_NEWTON_STEPS):
        ridge = _RIDGE * len(scores)
        pull_slope, pull_intercept, xx, x1, ones = -ridge * slope, 0.0, ridge, 0.0, 1e-9
        for (x, score), copies in points.items():
            expected = _logistic(slope * x + intercept)
            error, weight = copies * (score - expected), copies * expected * (1 - expected)
            pull_slope, pull_intercept = pull_slope + error * x, pull_intercept + error
            xx, x1, ones = xx + weight * x * x, x1 + weight * x, ones + weight
        determinant = xx * ones - x1 * x1
        step = (ones * pull_slope - x1 * pull_intercept) / determinant
        shift = (xx * pull_intercept - x1 * pull_slope) / determinant
        size = max(abs(step), abs(shift), 1.0)  # A full step can overshoot on lopsided results.
        slope, intercept = slope + step / size, intercept + shift / size
        if abs(step) + abs(shift) < 1e-6:
            break
    per_unit = slope / (spread * (high - low))
    return Curve(per_unit, intercept - per_unit * low - slope * centre / spread)


def score_interval(score: float, positions_by_game: Sequence[int]) -> tuple[float, float]:
    """Wilson's 95% interval for a mean over positions, with Kish's effective number of games."""
    games = sum(positions_by_game) ** 2 / sum(count * count for count in positions_by_game)
    low, high = wilson_interval(score, games)
    return max(0.0, min(score, low)), min(1.0, max(score, high))


def evidence(estimates_by_game: Sequence[Sequence[float]], scores: Sequence[float]) -> float | None:
    """How well a game's estimates foretell its score, in standard errors; None if none can tell.

    Estimates count by their rank, so that their scale does not matter.
    """
    rank = ranks([estimate for game in estimates_by_game for estimate in game])
    games = [(game, score) for game, score in zip(estimates_by_game, scores) if game]
    means = [fmean(rank[estimate] for estimate in game) for game, _ in games]
    results = [score for _, score in games]
    if len(set(means)) < 2 or len(set(results)) < 2:
        return None
    return correlation(means, results) * math.sqrt(len(games) - 1)


def ranks(values: Sequence[float]) -> dict[float, float]:
    """Each value's place in sorted order. Equal values share the middle of their places."""
    places, below = {}, 0
    for value, copies in sorted(Counter(values).items()):
        places[value] = below + copies / 2
        below += copies
    return places


def _logistic(x: float) -> float:
    return (1 + math.tanh(x / 2)) / 2
