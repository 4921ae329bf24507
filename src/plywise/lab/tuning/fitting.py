"""Fitting weights to results: logistic regression, and temporal-difference learning."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from plywise.lab.tuning.samples import Sample

Vector = NDArray[np.float64]

_TD_SWEEPS = 3
_DIGITS = 4


class Link(NamedTuple):
    """How an estimate stands for a share of the game, from 0 (lost) to 1 (won).

    Where a game is only won, drawn or lost, the estimate is the log-odds of winning. Where it ends
    in a margin or a score, results pass through the same curve as estimates. An estimate is then in
    the game's own units, and a rout counts for little more than a clear win.
    """

    centre: float = 0.0
    spread: float = 1.0
    has_margins: bool = False

    @classmethod
    def of(cls, utilities: Sequence[float], players: int) -> Self:
        if players == 2 and len({abs(utility) for utility in utilities} - {0}) <= 1:
            return cls()
        centre = 0.0 if players == 2 else float(np.mean(utilities))
        typical = math.sqrt(np.mean(np.square(np.subtract(utilities, centre))))
        return cls(centre, typical / 2 or 1.0, has_margins=True)

    def log_odds(self, estimates: Vector) -> Vector:
        return (estimates - self.centre) / self.spread

    def shares(self, utilities: Vector) -> Vector:
        shares = (
            expit(self.log_odds(utilities)) if self.has_margins else np.sign(utilities) / 2 + 0.5
        )
        return np.asarray(shares)


@dataclass(frozen=True)
class Data:
    features: Any
    """A sparse matrix with a row for each position and a column for each weight."""
    shares: Vector
    """What player 0 got from each position's game."""
    lengths: list[int]
    """How many positions each game has."""
    link: Link

    @classmethod
    def of(cls, samples: Sequence[Sample], columns: int, link: Link) -> Self:
        def joined(name: str, kind: type) -> Any:
            parts: list[Any] = [np.asarray(getattr(sample, name), kind) for sample in samples]
            return np.concatenate([np.zeros(0, kind), *parts])

        ends = np.cumsum(np.append(0, joined("lengths", np.int64)))
        arrays = joined("amounts", np.float64), joined("indices", np.int32), ends
        features = csr_array(arrays, shape=(len(ends) - 1, columns))
        features.sum_duplicates()
        lengths = [len(sample.lengths) for sample in samples]
        shares = link.shares(np.array([sample.utility for sample in samples], np.float64))
        return cls(features, np.repeat(shares, lengths), lengths, link)

    def __len__(self) -> int:
        return len(self.shares)

    def loss(self, weights: Vector) -> float:
        """The mean cross-entropy of the results. Calling every game even scores 0.693."""
        log_odds = self.link.log_odds(self.features @ weights)
        return _cross_entropy(log_odds, self.shares) / len(self)


def rescaled(data: Data, weights: Vector) -> Vector:
    """The multiple of these weights that predicts best. Weights set by hand have any scale."""
    estimates = csr_array((data.features @ weights)[:, np.newaxis])
    zero = np.zeros(1)
    (factor,) = _regress(estimates, data.shares, data.link, zero, zero, 1.0, math.inf)
    return weights * max(float(factor), 0.0)


def fit_logistic(
    data: Data, guess: Vector, prior: Vector, ridge: float, deadline: float = math.inf
) -> Vector:
    """The weights that best predict the results, drawn towards `prior` with strength `ridge`."""
    return _regress(data.features, data.shares, data.link, guess, prior, ridge, deadline)


def fit_td(
    data: Data, guess: Vector, prior: Vector, ridge: float, decay: float, deadline: float = math.inf
) -> Vector:
    """TD(lambda) in batch form: fit each position to its lambda-return, and repeat.

    Solving each step in full, as least-squares policy evaluation does, needs no learning rate.
    """
    for _ in range(_TD_SWEEPS):
        targets = lambda_returns(data, guess, decay)
        guess = _regress(data.features, targets, data.link, guess, prior, ridge, deadline)
        if time.time() >= deadline:
            break
    return guess


def lambda_returns(data: Data, weights: Vector, decay: float) -> Vector:
    """For each position, a mean of the later predictions and the result, the nearest foremost."""
    predictions = expit(data.link.log_odds(data.features @ weights))
    returns, lengths = data.shares.copy(), np.array(data.lengths)
    ends = np.cumsum(lengths)
    for back in range(2, lengths.max() + 1):
        rows = ends[lengths >= back] - back
        returns[rows] = (1 - decay) * predictions[rows + 1] + decay * returns[rows + 1]
    return returns


def rounded(weights: Vector) -> Vector:
    """Few digits read well, and keep the last bits of a machine's arithmetic out of the games."""
    return np.array([float(f"{weight:.{_DIGITS}g}") + 0.0 for weight in weights.tolist()])


def _regress(
    features: Any,
    targets: Vector,
    link: Link,
    guess: Vector,
    prior: Vector,
    ridge: float,
    deadline: float,
) -> Vector:
    # Each weight is measured by the log-odds that a typical amount of its feature adds, so the
    # penalty is the same at any scale, and tells most on the table entries that are seldom seen.
    columns = features.shape[1]
    seen = np.bincount(features.indices, features.data != 0, columns)
    squares = np.bincount(features.indices, np.square(features.data), columns)
    typical = np.where(squares > 0, np.sqrt(squares / np.maximum(seen, 1)), 1.0) / link.spread
    # The optimiser's steps are in units that give the loss about the same curvature every way.
    unit = 1 / (typical * np.sqrt(seen / 4 + ridge + 1))
    transposed = features.T

    def objective(steps: Vector) -> tuple[float, Vector]:
        weights = prior + unit * steps
        log_odds, drift = link.log_odds(features @ weights), typical * unit * steps
        loss = _cross_entropy(log_odds, targets) + ridge / 2 * float(np.square(drift).sum())
        slope = transposed @ (expit(log_odds) - targets) / link.spread + ridge * drift * typical
        return loss, unit * slope

    def keep_time(_: Vector) -> None:
        if time.time() >= deadline:
            raise StopIteration

    # A slope of 0.01 in these units is a small fraction of a weight's standard error.
    limits = {"maxiter": 200, "gtol": 0.01, "ftol": 1e-12}
    first = np.where(seen > 0, (guess - prior) / unit, 0.0)
    found = minimize(
        objective, first, jac=True, method="L-BFGS-B", callback=keep_time, options=limits
    )
    return np.asarray(prior + unit * found.x)


def _cross_entropy(log_odds: Vector, targets: Vector) -> float:
    softplus = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds)))
    return float((softplus - targets * log_odds).sum())
