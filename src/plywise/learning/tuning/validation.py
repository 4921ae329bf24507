"""The match that decides whether new weights are better."""

from dataclasses import dataclass, fields
from typing import Any, Self

from plywise.core.game import Game
from plywise.evaluators.weights import Weights
from plywise.learning.selfplay import compare
from plywise.learning.tuning.samples import frozen
from plywise.learning.tuning.settings import Budget
from plywise.matches.result import MatchResult, Score
from plywise.parallel import Pool


@dataclass(frozen=True)
class Validation(Score):
    """The new weights' score against the old."""

    measure: str
    """What the verdict goes by: "elo", or for "utility", the `lead`."""
    verdict: str
    """It is "better" or "worse" if the 95% interval says so, and otherwise "not shown"."""

    @classmethod
    def of(cls, result: MatchResult) -> Self:
        score = {field.name: getattr(result, field.name) for field in fields(Score)}
        low, high = result.elo_low, result.elo_high
        if result.measure == "utility" and result.lead_low is not None:
            low, high = score["lead_low"], score["lead_high"]
        verdict = "better" if low > 0 else "worse" if high < 0 else "not shown"
        return cls(**score, measure=result.measure, verdict=verdict)


@dataclass(frozen=True)
class Judge:
    start: Game
    pool: Pool
    options: dict[str, Any]
    games: int
    seed: int

    def trials(
        self, new: Weights, first: Weights, holder: Weights | None, budget: Budget
    ) -> tuple[Validation, Validation | None]:
        """Against the starting weights, and against those that the file holds, if any."""
        if holder is None or holder == first:
            trial = self.trial(new, first, budget.deadline(1))
            return trial, None if holder is None else trial
        against_first = self.trial(new, first, budget.deadline(1 / 3))
        return against_first, self.trial(new, holder, budget.deadline(1))

    def trial(self, new: Weights, old: Weights, deadline: float) -> Validation:
        rivals = [
            (name, self.options | {"weights": frozen(weights)})
            for name, weights in (("new", new), ("old", old))
        ]
        return Validation.of(
            compare(
                self.pool, self.start, rivals, games=self.games, seed=self.seed, deadline=deadline
            )
        )
