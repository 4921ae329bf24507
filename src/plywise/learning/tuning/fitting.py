"""Fitting weights to results: regression, and temporal-difference learning."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Self

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from plywise.learning.tuning.links import Expectation, Link, Vector
from plywise.learning.tuning.preconditioning import Preconditioner
from plywise.learning.tuning.samples import Sample

_TD_SWEEPS, _TD_SWEEPS_TO_SETTLE = 3, 8
_ROWS_COMPARED = 2000
_DIGITS = 4
_LARGE = 1_000_000  # amounts; from here on, a Preconditioner saves more than it costs
_AMOUNTS_A_BLOCK = 1 << 18


@dataclass(frozen=True)
class Data:
    features: Any
    """A sparse matrix with a row for each position and a column for each weight."""
    shares: Vector
    """How each position's game ended, for the side that its features take."""
    lengths: list[int]
    """How many positions each game has."""
    link: Link

    @classmethod
    def of(cls, samples: Sequence[Sample], columns: int, link: Link) -> Self:
        def joined(name: str, kind: type) -> Any:
            parts: list[Any] = [np.asarray(getattr(sample, name)) for sample in samples]
            return np.concatenate([np.zeros(0, kind), *parts], dtype=kind)

        amounts = joined("amounts", np.float64)
        # SciPy would widen every index to match ends that were wider than they need be.
        ends = np.cumsum(np.append(0, joined("lengths", np.int64)))
        ends = ends.astype(np.int32 if len(amounts) < 2**31 else np.int64)
        arrays = amounts, joined("indices", np.int32), ends
        features = csr_array(arrays, shape=(len(ends) - 1, columns))
        lengths = [len(sample.lengths) for sample in samples]
        shares = link.shares(np.array([sample.utility for sample in samples], np.float64))
        return cls(features, np.repeat(shares, lengths), lengths, link)

    def __len__(self) -> int:
        return len(self.shares)

    def loss(self, weights: Vector) -> float:
        return self.link.loss(self.link.signals(self.features @ weights), self.shares)


@contextmanager
def on_one_thread() -> Iterator[None]:
    """BLAS gains nothing here from its threads, and on busy cores they slow it a hundredfold."""
    with ExitStack() as limits:
        with suppress(ImportError):  # NumPy and SciPy alone still give the right answer.
            limits.enter_context(import_module("threadpoolctl").threadpool_limits(1))
        yield


def rescaled(data: Data, weights: Vector) -> Vector:
    """The multiple of these weights that predicts best. Weights set by hand have any scale."""
    estimates = csr_array((data.features @ weights)[:, np.newaxis])
    zero = np.zeros(1)
    (factor,) = _Regression(estimates, data.link, zero, zero, 1.0).fit(data.shares, zero, math.inf)
    return weights * max(float(factor), 0.0)


def unit_of(data: Data, usual: Vector, fitted: Vector) -> float:
    """What to divide fitted weights by, for their estimates to be as large as the usual ones'."""
    before, after = (float(np.abs(data.features @ weights).sum()) for weights in (usual, fitted))
    return after / before if before and after else 1.0


def fit_results(
    data: Data, guess: Vector, prior: Vector, ridge: float, deadline: float = math.inf
) -> Vector:
    """The weights that best predict the results, drawn towards `prior` with strength `ridge`."""
    return _Regression(data.features, data.link, guess, prior, ridge).fit(
        data.shares, guess, deadline
    )


def fit_td(
    data: Data, guess: Vector, prior: Vector, ridge: float, decay: float, deadline: float = math.inf
) -> Vector:
    """TD(lambda) in batch form: fit each position to its lambda-return, and repeat.

    Solving each step in full, as least-squares policy evaluation does, needs no learning rate.
    """
    regression = _Regression(data.features, data.link, guess, prior, ridge)

    def sweep(weights: Vector) -> Vector:
        return regression.fit(lambda_returns(data, weights, decay), weights, deadline)

    if isinstance(data.link, Expectation):
        # Features that miss much leave the settled estimates too large or too small.
        return rescaled(data, _fixed_point(sweep, guess, data, deadline))
    for _ in range(_TD_SWEEPS):
        guess = sweep(guess)
        if time.time() >= deadline:
            break
    return guess


def _fixed_point(
    sweep: Callable[[Vector], Vector], guess: Vector, data: Data, deadline: float
) -> Vector:
    """Weights that a sweep does not change, found by Anderson acceleration.

    A sweep carries a result back only a few moves. That soon ranks moves well, but an estimate
    that is averaged must also reach the size of the results, all through a long game.
    """
    sample = data.features[:: 1 + len(data) // _ROWS_COMPARED]
    swept, changes = [], []
    for _ in range(_TD_SWEEPS_TO_SETTLE):
        swept.append(sweep(guess))
        changes.append(data.link.signals(sample @ (swept[-1] - guess)))
        if time.time() >= deadline:
            break
        steps, shifts = np.diff(swept, axis=0).T, np.diff(changes, axis=0).T
        guess = swept[-1] - steps @ np.linalg.lstsq(shifts, changes[-1], rcond=1e-6)[0]
    return swept[int(np.argmin(np.linalg.norm(changes, axis=1)))]


def lambda_returns(data: Data, weights: Vector, decay: float) -> Vector:
    """For each position, a mean of the later predictions and the result, the nearest foremost."""
    predictions = data.link.predict(data.link.signals(data.features @ weights))
    returns, lengths = data.shares.copy(), np.array(data.lengths)
    ends = np.cumsum(lengths)
    for back in range(2, lengths.max() + 1):
        rows = ends[lengths >= back] - back
        returns[rows] = (1 - decay) * predictions[rows + 1] + decay * returns[rows + 1]
    return returns


def rounded(weights: Vector) -> Vector:
    """Few digits read well, and keep the last bits of a machine's arithmetic out of the games."""
    return np.array([float(f"{weight:.{_DIGITS}g}") + 0.0 for weight in weights.tolist()])


class _Regression:
    """Regression on one matrix, for any targets, with answers expected near `guess`."""

    def __init__(self, features: Any, link: Link, guess: Vector, prior: Vector, ridge: float):
        self.features, self.link, self.prior, self.ridge = features, link, prior, ridge
        self.seen, squares = _column_sums(features)
        # Each weight is measured by the signal that a typical amount of its feature adds, so the
        # penalty is the same at any scale, and tells most on the table entries seldom seen.
        sizes = np.sqrt(squares / np.maximum(self.seen, 1))
        self.typical = np.where(squares > 0, sizes, 1.0) / link.spread
        # The optimiser's steps are in units that give the loss about the same curvature every way.
        curvature = self.seen / 4 + ridge + 1
        self.unit = 1 / (self.typical * np.sqrt(curvature))
        self.preconditioner = None
        if features.nnz >= _LARGE and np.isfinite(squares).all():
            signals, scale = link.signals(features @ guess), self.unit / link.spread
            slopes = np.abs(link.predict(signals + 0.005) - link.predict(signals - 0.005)) * 100
            penalty = (ridge + 1) / curvature
            self.preconditioner = Preconditioner.of(features, scale, self.seen, slopes, penalty)

    def fit(self, targets: Vector, guess: Vector, deadline: float) -> Vector:
        features, link, preconditioner = self.features, self.link, self.preconditioner
        origin = np.where(self.seen > 0, guess, self.prior)

        def weights_at(point: Vector) -> Vector:
            return origin + self.unit * (preconditioner.steps(point) if preconditioner else point)

        def objective(point: Vector) -> tuple[float, Vector]:
            weights = weights_at(point)
            signals, drift = link.signals(features @ weights), self.typical * (weights - self.prior)
            loss = link.cost(signals, targets) + self.ridge / 2 * float(np.square(drift).sum())
            slope = features.T @ (link.predict(signals) - targets) / link.spread
            slope = self.unit * (slope + self.ridge * drift * self.typical)
            return loss, preconditioner.slope(slope) if preconditioner else slope

        def keep_time(_: Vector) -> None:
            if time.time() >= deadline:
                raise StopIteration

        # A gradient of 1 is about one standard error, but many if features are correlated.
        limits = {"maxiter": 200, "gtol": 0.1 if preconditioner else 0.01, "ftol": 1e-12}
        first = np.zeros(len(origin))
        found = minimize(
            objective, first, jac=True, method="L-BFGS-B", callback=keep_time, options=limits
        )
        return weights_at(found.x)


def _column_sums(features: Any) -> tuple[Vector, Vector]:
    """Each column's count of amounts that are not zero, and the sum of their squares."""
    columns = features.shape[1]
    seen, squares = np.zeros(columns), np.zeros(columns)
    for first in range(0, features.nnz, _AMOUNTS_A_BLOCK):  # In blocks, to save memory.
        block = slice(first, first + _AMOUNTS_A_BLOCK)
        indices, amounts = features.indices[block].astype(np.intp), features.data[block]
        seen += np.bincount(indices, amounts != 0, columns)
        squares += np.bincount(indices, np.square(amounts), columns)
    return seen, squares
