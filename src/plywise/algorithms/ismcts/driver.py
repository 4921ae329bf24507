"""Running information-set MCTS on a job."""

import math
import random
from collections.abc import Hashable
from dataclasses import replace
from typing import Any, Final

from plywise.algorithms.hidden.answers import finished, unsearched
from plywise.algorithms.hidden.starts import start_for
from plywise.algorithms.hidden.views import moves_of
from plywise.algorithms.ismcts.search import ROOT_NODE, Forest, Sampler
from plywise.algorithms.ismcts.worlds import worlds_for
from plywise.algorithms.job import Job
from plywise.algorithms.mcts.playouts import HERE
from plywise.algorithms.sampling import Sampling
from plywise.core.bits import Bits
from plywise.core.errors import RulesError
from plywise.core.game import CHANCE, Game
from plywise.core.result import Result
from plywise.core.values import freeze

EXPLORATION: Final = 0.7
"""UCB1's constant, in units of the range of utilities that has been seen."""

_SIMULATIONS_AN_ENTRY: Final = 2000


class IsmctsSearch(Sampling):
    """The true position is used only for what the mover observes of it."""

    crew: list[Sampler]

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.crew = job.crew(Sampler)

    def begin(self) -> Result | None:
        job, options = self.job, self.job.options
        if ending := finished(job, "ismcts"):
            return ending
        if options.game_clock:
            job.clock.allow(min(options.game_clock.usual(), job.limits.time or 0))
        varies = options.level and options.seed is None
        dice = random.Random(None if varies else int(options.seed or 0))
        if not (worlds := worlds_for(job, dice)):
            return unsearched(job, "ismcts")
        if not job.runner.setup.evaluator.is_blind:
            job.runner.calibrate(start_for(job) or next(iter(worlds)))
        for world in worlds:
            job.runner.admit(world)
        self.crew[:] = job.crew(Sampler)  # They are new if a world needed a wider layout.
        exploration = EXPLORATION if options.exploration is None else float(options.exploration)
        for worker in self.crew:
            worker.configure(False, self.playout_plies(), exploration, job.last_depth())
            forest = Forest(options.memory / len(self.crew), min(self.budget(), 1 << 20))
            worker.begin(worlds, forest, Bits(dice.getrandbits(64)))
        return None

    def worthwhile(self) -> float:
        """In a tiny game, more time would only let noise choose among equal moves."""
        if any(worker.has_clash for worker in self.crew):
            return 0
        if self.job.limits.time is None or self.job.clock.pondering:
            return math.inf
        return _SIMULATIONS_AN_ENTRY * sum(worker.forest.top for worker in self.crew)

    def report(self) -> Result:
        for worker in self.crew:
            if worker.has_clash:
                raise _clash(worker.rules.states[HERE])
        return _result(self.job, self.crew) if self.job.spent else unsearched(self.job, "ismcts")


def _clash(state: Game) -> RulesError:
    return RulesError(
        f"observe({state.player}) gives {state.observe(state.player)!r:.200} in positions "
        "whose legal moves differ. It must show all that decides the player's moves.\n"
        f"Position: {Game.__repr__(state):.2000}\nMoves: {moves_of(state)!r:.500}"
    )


def _result(job: Job, crew: list[Sampler]) -> Result:
    """The most visited move. The line stops there: what follows depends on what is hidden."""
    players = job.state.players
    tallies: dict[Hashable, tuple[list[Any], list[float]]] = {}
    for worker in (worker for worker in crew if worker.nodes):
        is_dealing = job.state.player == CHANCE
        for place in range(1 if is_dealing else worker.forest.widths[ROOT_NODE]):
            line = [] if is_dealing else [worker.root_moves[place]]
            visits = worker.nodes if is_dealing else worker.forest.visits[ROOT_NODE + 1 + place]
            totals = worker.root_totals.items[place * players : (place + 1) * players]
            _, sums = tallies.setdefault(freeze(line), (line, [0.0] * (players + 1)))
            sums[:] = [old + new for old, new in zip(sums, [visits, *totals])]
    mover = 1 + max(job.state.player, 0)
    line, (visits, *totals) = max(
        tallies.values(), key=lambda entry: (entry[1][0], entry[1][mover])
    )
    depth = max(worker.deepest for worker in crew)
    values = [total / visits for total in totals]
    return replace(
        job.result_for_all("ismcts", values, line, depth=depth, proven=False), plies=None
    )
