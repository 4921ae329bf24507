"""The match that decides whether what was learned is better."""

from dataclasses import dataclass
from typing import Any

from plywise.learning.selfplay import compare
from plywise.matches.result import Score
from plywise.parallel import Pool


@dataclass(frozen=True)
class Validation(Score):
    """The new player's score against the old."""

    measure: str
    """What the verdict goes by: "elo", or for "utility", the `lead`."""
    verdict: str
    """It is "better" or "worse" if the 95% interval says so, and otherwise "not shown"."""


def validate(
    pool: Pool, new: dict[str, Any], old: dict[str, Any], *, games: int, seed: int, deadline: float
) -> Validation:
    """A match between engines with these options, from the pool's position."""
    rivals = [("new", new), ("old", old)]
    result = compare(pool, pool.state, rivals, games=games, seed=seed, deadline=deadline)
    return Validation(**result.score_fields(), measure=result.measure, verdict=result.comparison)
