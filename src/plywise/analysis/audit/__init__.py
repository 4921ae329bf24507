"""The three tests of an evaluation function.

It should order finished games as the utility does, be quick, and reflect the chance of winning.
"""

import os
from dataclasses import dataclass

from plywise.analysis.audit.agreement import Agreement, assess_agreement
from plywise.analysis.audit.calibration import Calibration, assess_calibration
from plywise.analysis.audit.cost import Cost, assess_cost
from plywise.analysis.audit.samples import Sampler
from plywise.analysis.audit.verdict import Grade
from plywise.core.game import Game
from plywise.core.limits import whole_number
from plywise.evaluators.naming import OWN, Evaluation, evaluation_named
from plywise.learning.fitness import open_traits

__all__ = ["Audit", "audit"]


@dataclass(frozen=True)
class Audit:
    game: str
    evaluation: str
    depth: int
    agreement: Agreement
    cost: Cost
    calibration: Calibration

    @property
    def ok(self) -> bool:
        tests = self.agreement, self.cost, self.calibration
        return all(test.verdict.grade != Grade.FAIL for test in tests)


def audit(
    start: Game,
    evaluation: Evaluation | str | os.PathLike[str] = OWN,
    *,
    games: int | None = None,
    depth: int = 2,
    seed: int = 0,
    compiled: bool = True,
) -> Audit:
    """Test an evaluation on seeded games from a position: so many, or a few seconds' worth."""
    games = None if games is None else whole_number("games", games, least=1)
    depth = whole_number("depth", depth, least=1)
    open_traits(start, "audit")
    if not isinstance(evaluation, Evaluation):
        evaluation = evaluation_named(type(start), evaluation)
    sampler = Sampler(start, evaluation, games, seed)
    steered = sampler.steered_games()
    self_played = sampler.self_played_games(depth, compiled)
    return Audit(
        game=type(start).__name__,
        evaluation=evaluation.name,
        depth=depth,
        agreement=assess_agreement(start, steered + self_played),
        cost=assess_cost(sampler.setup, start, steered, compiled),
        calibration=assess_calibration(start, self_played, steered),
    )
