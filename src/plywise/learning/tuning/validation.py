"""The match that decides whether new weights are better."""

from dataclasses import dataclass
from typing import Any

from plywise.core.game import Game
from plywise.evaluators.weights import Weights
from plywise.learning.selfplay import compare
from plywise.learning.tuning.samples import frozen
from plywise.matches.result import Score
from plywise.parallel import Pool


@dataclass(frozen=True)
class Validation(Score):
    """The new weights' score against the old."""

    measure: str
    """What the verdict goes by: "elo", or for "utility", the `lead`."""
    verdict: str
    """It is "better" or "worse" if the 95% interval says so, and otherwise "not shown"."""


def validate(
    pool: Pool,
    start: Game,
    new: Weights,
    old: Weights,
    options: dict[str, Any],
    games: int,
    seed: int,
    deadline: float,
) -> Validation:
    rivals = [
        ("new", options | {"weights": frozen(new)}),
        ("old", options | {"weights": frozen(old)}),
    ]
    result = compare(pool, start, rivals, games=games, seed=seed, deadline=deadline)
    return Validation(**result.score_fields(), measure=result.measure, verdict=result.comparison)
