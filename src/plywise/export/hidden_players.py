"""An exported engine's players for hidden information. All of this is compiled."""

import math
from typing import Any

from plywise.algorithms.ismcts.driver import EFFORT_A_ROUND, LEAST_EFFORT, MOST_EFFORT
from plywise.algorithms.ismcts.forest import NO_NODE
from plywise.algorithms.ismcts.search import DealingSampler, Sampler
from plywise.algorithms.matrix.search import MatrixSolver
from plywise.algorithms.mccfr.follower import Follower
from plywise.algorithms.mccfr.table import Clerk
from plywise.algorithms.mcts.playouts import ROOT
from plywise.algorithms.mcts.selection import fraction
from plywise.core.simultaneous import Sequenced
from plywise.export.desk import Desk
from plywise.export.players import Player, Request

_CENSUS = 3000  # decisions
_SOLVING_SHARE = 0.5


class SamplingPlayer(Player):
    """`ismcts`. With a `solver`, a small game of simultaneous moves is solved instead."""

    def __init__(self, desk: Desk, worker: Sampler, solver: MatrixSolver | None = None) -> None:
        super().__init__(desk, samples=True)
        self.worker, self.solver = worker, solver

    def think(self, request: Request) -> None:
        desk, worker, state = self.desk, self.worker, self.desk.positions[0]
        if self.solver is not None and self._solve(self.solver, request):
            return
        worker.forest.clear()
        worker.root_totals.clear()
        worker.depth_limit = request.depth
        worker.restart(NO_NODE, request.dice)
        worker.worlds[0] = state
        if isinstance(worker, DealingSampler):
            self._find_a_deal(worker, request)
        seconds = desk.deadline.seconds()
        desk.deadline.allow(math.inf)  # However late it is, the answer rests on a simulation.
        worker.simulate(1)
        desk.deadline.allow(seconds)
        worker.simulate(request.nodes - 1)
        if worker.has_clash:
            raise ValueError("observe() does not show all that decides the player's moves")

        forest, totals, width = worker.forest, worker.root_totals, state.players + 1
        places = range(forest.widths[worker.root])
        best = max(places, key=lambda p: (totals[p * width], totals[p * width + 1 + state.player]))
        desk.give([totals[best * width + seat] / totals[best * width] for seat in range(1, width)])
        if isinstance(state, Sequenced) and state.is_choice():
            best = _drawn([forest.shares[edge] for edge in forest.edges(worker.root)], request)
        desk.answer(worker.root_moves[best], worker.deepest, worker.nodes, False)

    def _find_a_deal(self, worker: DealingSampler, request: Request) -> None:
        if request.is_fresh:
            worker.dealer.forget()
            worker.finding = 0
        worker.rules.states[ROOT] = self.desk.positions[0]
        worker.aim()
        while not worker.find(EFFORT_A_ROUND):
            if worker.dealer.effort > (LEAST_EFFORT if worker.halt[0] else MOST_EFFORT):
                if not worker.settle_for_nearest():
                    raise ValueError("no play fits what the player observes: define redeal()")
                return

    def _solve(self, solver: MatrixSolver, request: Request) -> bool:
        desk, seconds = self.desk, self.desk.deadline.seconds()
        state: Any = desk.positions[0]
        solver.start_on(state, int(request.nodes * _SOLVING_SHARE))
        solver.clear_census()
        if solver.count(_CENSUS) > len(solver.table.keys) / 2:
            return False
        if solver.table.room < len(solver.table.keys) / 4:
            solver.table.clear()
        desk.deadline.allow(seconds * _SOLVING_SHARE)
        solver.is_too_large = False
        value = solver.sweep()
        desk.deadline.allow(seconds)
        if solver.stopped or solver.guesses:
            return False
        best, count = solver.best, solver.rules.expand(state, 0)
        if state.is_choice():
            best = _drawn([solver.simplex.mix[row] for row in range(count)], request)
        desk.answer(solver.rules.moves[best], 0, solver.nodes, True)
        desk.give_first(value)
        return True


class StrategyPlayer(Player):
    """It plays a strategy from `cfr` or `mccfr`, whose columns the clerk holds."""

    def __init__(self, desk: Desk, follower: Follower, clerk: Clerk) -> None:
        super().__init__(desk)
        self.follower, self.clerk, self.is_unpacked = follower, clerk, False

    def think(self, request: Request) -> None:
        if not self.is_unpacked:
            self.is_unpacked = self.clerk.unpack() > 0
        follower, state = self.follower, self.desk.positions[0]
        count, table = follower.list_odds(state, 0), follower.table
        entry = table.find(follower.key_of(state, 0, count))
        self.desk.answer(follower.rules.moves[follower.draw(0, count, request.dice)], 0, 0, False)
        if entry:
            self.desk.give([table.numbers[entry + 1 + seat] for seat in range(state.players)])


def _drawn(weights: list[float], request: Request) -> int:
    left = fraction(request.dice) * sum(weights)
    for place, weight in enumerate(weights):
        if (left := left - weight) < 0:
            return place
    return weights.index(max(weights))
