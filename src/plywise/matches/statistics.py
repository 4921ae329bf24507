"""Elo, the sequential test, and means, each with its interval.

Elo and the test take `counts` of evenly spaced scores from 0 to 1. For pairs of games there are
five (the pentanomial): 0, 1/2, 1, 3/2 and 2 points. The two games of a pair share an opening, so
they are not independent, but pairs are.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple, Self

from plywise.core.errors import PlywiseError

ELO_LIMIT = 5000.0
"""Stands for the open end of an interval, since JSON has no infinity."""

_Z = 1.959964  # 95% of a normal distribution lies within so many standard deviations.

_FEW_SAMPLES = {2: 12.706, 3: 4.303}  # Student's t, where the series for it falls short.
_ROUNDING = 1e-24  # A relative variance this small is not a spread.


class Estimate(NamedTuple):
    elo: float
    low: float
    high: float


def expected_score(elo: float) -> float:
    """The logistic model: 400 points of Elo are odds of ten to one."""
    return 1 / (1 + math.pow(10, -elo / 400))


def elo_of(score: float) -> float:
    if not expected_score(-ELO_LIMIT) < score < expected_score(ELO_LIMIT):
        return math.copysign(ELO_LIMIT, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def format_elo(elo: float) -> str:
    return f"{round(elo) if abs(elo) < ELO_LIMIT else math.copysign(math.inf, elo):+}"


def mean_score(counts: Sequence[float]) -> float:
    total = sum(counts)
    points = sum(index * count for index, count in enumerate(counts)) / (len(counts) - 1)
    return points / total if total else 0.5


def estimate(counts: Sequence[int]) -> Estimate:
    """Elo and its 95% interval."""
    total, score = sum(counts), mean_score(counts)
    if not total:
        return Estimate(0.0, -ELO_LIMIT, ELO_LIMIT)
    low, high = share_interval(_by_score(counts))
    # A clean sweep has no finite Elo, so it is rated as if it were half a step less clean.
    margin = 0.5 / (total * (len(counts) - 1))
    elo = elo_of(min(max(score, margin), 1 - margin))
    return Estimate(elo, elo_of(low), elo_of(high))


def share_interval(counts: Mapping[float, float]) -> tuple[float, float]:
    """The 95% interval of a mean score, given how often each score from 0 to 1 came up.

    This is Wilson's score interval, with the sample size scaled up by how much less the scores vary
    than wins and losses alone would. In a long match it is the usual mean +/- 1.96 standard errors.
    """
    total, (cautious_mean, variance) = sum(counts.values()), _cautious_moments(counts)
    mean = sum(score * count for score, count in counts.items()) / total
    return wilson_interval(mean, total * cautious_mean * (1 - cautious_mean) / variance)


def wilson_interval(score: float, games: float) -> tuple[float, float]:
    """Wilson's 95% interval for a share of wins."""
    pull = _Z**2 / games
    centre = (score + pull / 2) / (1 + pull)
    radius = math.sqrt(pull * (score * (1 - score) + pull / 4)) / (1 + pull)
    return centre - radius, centre + radius


@dataclass(frozen=True)
class Sprt:
    """Wald's sequential test of H0, that the lead is `elo0`, against H1, that it is `elo1`."""

    elo0: float
    elo1: float
    alpha: float = 0.05
    """The chance of accepting H1 when H0 is true."""
    beta: float = 0.05
    """The chance of accepting H0 when H1 is true."""

    @classmethod
    def of(cls, numbers: Sequence[float]) -> Self:
        """From `(elo0, elo1)` or `(elo0, elo1, alpha, beta)`."""
        if not (
            isinstance(numbers, Sequence)
            and len(numbers) in (2, 4)
            and all(isinstance(number, Real) for number in numbers)
        ):
            raise PlywiseError(
                f"sprt takes two Elo bounds, such as 0,10, and may add alpha and beta; "
                f"not {numbers!r}."
            )
        test = cls(*numbers)
        if not -ELO_LIMIT < test.elo0 < test.elo1 < ELO_LIMIT:
            raise PlywiseError(
                f"sprt needs a lower Elo bound and then a higher one, within {ELO_LIMIT:g} of 0, "
                f"not {test.elo0:g} and {test.elo1:g}."
            )
        if not (0 < test.alpha < 0.5 and 0 < test.beta < 0.5):
            raise PlywiseError("sprt's alpha and beta must be above 0 and below 0.5.")
        return test

    @property
    def bounds(self) -> tuple[float, float]:
        """The log-likelihood ratios at which H0 and H1 are accepted."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, counts: Sequence[int]) -> float:
        """The log-likelihood ratio, by the normal approximation."""
        score0, score1 = expected_score(self.elo0), expected_score(self.elo1)
        lead = mean_score(counts) - (score0 + score1) / 2
        return sum(counts) * (score1 - score0) * lead / _cautious_moments(_by_score(counts))[1]

    def verdict(self, llr: float) -> str | None:
        lower, upper = self.bounds
        return "H1" if llr >= upper else "H0" if llr <= lower else None


class Mean:
    """A running mean and variance, by Welford's method."""

    def __init__(self) -> None:
        self._count, self._mean, self._squares = 0, 0.0, 0.0

    def add(self, value: float) -> None:
        self._count += 1
        step = value - self._mean
        self._mean += step / self._count
        self._squares += step * (value - self._mean)

    def estimate(self) -> tuple[float | None, float | None, float | None]:
        """The mean, and Student's 95% interval once the values show a spread to go by."""
        count, mean = self._count, self._mean
        if not (count and math.isfinite(mean)):
            return None, None, None
        if not _ROUNDING * mean * mean < self._squares < math.inf:
            return mean, None, None
        radius = _student(count) * math.sqrt(self._squares / (count - 1) / count)
        return mean, mean - radius, mean + radius


def _student(samples: int) -> float:
    """What takes the place of `_Z` when the variance is estimated: Fisher's series."""
    terms = (
        _Z,
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    series = sum(term / (samples - 1) ** power for power, term in enumerate(terms))
    return _FEW_SAMPLES.get(samples, series)


def _by_score(counts: Sequence[int]) -> dict[float, float]:
    return {index / (len(counts) - 1): count for index, count in enumerate(counts)}


def _cautious_moments(counts: Mapping[float, float]) -> tuple[float, float]:
    """The mean and variance, with one more result at each extreme.

    A short or one-sided match may show no variance, which does not mean that there is none.
    """
    padded = [*counts.items(), (0.0, 1), (1.0, 1)]
    total = sum(count for _, count in padded)
    mean = sum(score * count for score, count in padded) / total
    return mean, sum(count * (score - mean) ** 2 for score, count in padded) / total
