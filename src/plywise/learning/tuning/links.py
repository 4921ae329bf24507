"""How an estimate stands for a result. Each link makes fitting a convex problem.

Estimates are first scaled to `signals`, and results to `shares`, so that whatever the game's units,
a middling result is a share of 1/2, and one more unit of signal there predicts 1/4 more.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import Game
from plywise.core.inheritance import offers
from plywise.runtime.profile import traits_of

Vector = NDArray[np.float64]

_REACH, _STEP = 16, 1 / 64  # The signals at which `expected_utility` is tabulated.


class Link(Protocol):
    @property
    def spread(self) -> float:
        """The estimate that makes one unit of signal."""

    def signals(self, estimates: Vector) -> Vector: ...

    def shares(self, utilities: Vector) -> Vector: ...

    def predict(self, signals: Vector) -> Vector:
        """The share to expect."""

    def cost(self, signals: Vector, shares: Vector) -> float:
        """What a fit minimises. Its slope in each signal is the prediction less the share."""

    def loss(self, signals: Vector, shares: Vector) -> float:
        """The mean error, as it is reported."""


def link_for(start: Game, utilities: Sequence[float]) -> Link:
    if traits_of(type(start)).is_plain():
        return Ranking.of(utilities, start.players)
    return Expectation.of(utilities, start)


@dataclass(frozen=True)
class Ranking:
    """For minimax, which only ranks estimates, so that they may have any scale.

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
        centre, typical = _moments(utilities, players)
        return cls(centre, typical / 2 or 1.0, has_margins=True)

    def signals(self, estimates: Vector) -> Vector:
        return (estimates - self.centre) / self.spread

    def shares(self, utilities: Vector) -> Vector:
        if self.has_margins:
            return self.predict(self.signals(utilities))
        return np.asarray(np.sign(utilities) / 2 + 0.5)

    def predict(self, signals: Vector) -> Vector:
        return np.asarray(expit(signals))

    def cost(self, signals: Vector, shares: Vector) -> float:
        softplus = np.maximum(signals, 0) + np.log1p(np.exp(-np.abs(signals)))
        return float((softplus - shares * signals).sum())

    def loss(self, signals: Vector, shares: Vector) -> float:
        """The cross-entropy. Calling every game even scores 0.693."""
        return self.cost(signals, shares) / len(shares)


class Expectation:
    """For searches that average, in which `expected_utility(estimate)` must be the mean result.

    The cost is the integral of the prediction, less the signal times the share. That is least
    squares if the game has no such hook, and logistic regression if the hook is `tanh`.
    """

    def __init__(self, hook: Callable[[float], float], mean: float, typical: float, spread: float):
        self.mean, self.typical, self.spread = mean, typical, spread
        grid = np.arange(-_REACH, _REACH + _STEP, _STEP) * spread
        self._heights = self.shares(np.array([hook(x) for x in grid.tolist()], np.float64))
        self._areas = np.append(0, np.cumsum(self._heights[1:] + self._heights[:-1]) * _STEP / 2)

    @classmethod
    def of(cls, utilities: Sequence[float], start: Game) -> Self:
        def hook(estimate: float) -> float:
            if not offers(type(start), "expected_utility"):
                return estimate
            with running_rules(start):
                if not math.isfinite(expected := start.expected_utility(estimate)):
                    raise RulesError(f"expected_utility({estimate:g}) gave {expected}.")
            return expected

        mean, typical = _moments(utilities, start.players)
        typical = typical or abs(mean) or 1.0
        for reach in (2.0**power for power in range(-30, 50)):
            if (rise := hook(reach) - hook(-reach)) >= typical / 2:
                return cls(hook, mean, typical, spread=reach * typical / rise)
        raise PlywiseError(
            f"{type(start).__name__}.expected_utility() cannot match its results, which run from "
            f"{min(utilities):g} to {max(utilities):g}. Make it rise over that range."
        )

    def signals(self, estimates: Vector) -> Vector:
        return estimates / self.spread

    def shares(self, utilities: Vector) -> Vector:
        return 0.5 + (utilities - self.mean) / (2 * self.typical)

    def predict(self, signals: Vector) -> Vector:
        return self._on_the_curve(signals)[0]

    def cost(self, signals: Vector, shares: Vector) -> float:
        return float((self._on_the_curve(signals)[1] - shares * signals).sum())

    def loss(self, signals: Vector, shares: Vector) -> float:
        """The squared error, over that of calling every game average."""
        return 4 * float(np.square(self.predict(signals) - shares).mean())

    def _on_the_curve(self, signals: Vector) -> tuple[Vector, Vector]:
        """Its heights, and the areas under it. It is straight in each step, and past the ends."""
        steps = (signals + _REACH) / _STEP
        cells = np.clip(np.nan_to_num(steps), 0, len(self._heights) - 2).astype(np.intp)
        left, past = self._heights[cells], steps - cells
        heights = left + past * (self._heights[cells + 1] - left)
        return heights, self._areas[cells] + past * _STEP * (left + heights) / 2


def _moments(utilities: Sequence[float], players: int) -> tuple[float, float]:
    """A middling result, which between two players is a draw, and a typical distance from it."""
    centre = 0.0 if players == 2 else float(np.mean(utilities))
    return centre, math.sqrt(np.mean(np.square(np.subtract(utilities, centre))))
