"""Running information-set MCTS on a job."""

import math
import random
from collections.abc import Hashable
from dataclasses import replace
from typing import Any, Final, NamedTuple

from plywise.algorithms.hidden.answers import drawn, finished
from plywise.algorithms.hidden.starts import start_for
from plywise.algorithms.hidden.views import moves_of
from plywise.algorithms.ismcts.forest import NO_NODE, Forest
from plywise.algorithms.ismcts.search import DealingSampler, Sampler
from plywise.algorithms.ismcts.worlds import needs_dealer, worlds_for
from plywise.algorithms.job import Job
from plywise.algorithms.mcts.playouts import HERE, ROOT
from plywise.algorithms.sampling import Sampling
from plywise.compiler import Array
from plywise.core.bits import Bits
from plywise.core.dealing import REDEAL_EXAMPLE
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import CHANCE, Game
from plywise.core.result import Result
from plywise.core.simultaneous import Sequenced
from plywise.core.values import freeze
from plywise.runtime.faults import warn_caller

EXPLORATION: Final = 0.7
"""UCB1's constant, in units of the range of utilities that has been seen."""
ESTIMATE_EXPLORATION: Final = 0.25

_SIMULATIONS_AN_ENTRY: Final = 2000
# A dealer's effort to find a first deal: what it gets however short the time, and at most.
LEAST_EFFORT, MOST_EFFORT = 300_000, 6_000_000
EFFORT_A_ROUND: Final = 10_000
_COMPILED_SPEED: Final = 30
_FINDING_SHARE: Final = 0.75  # of the time


class _Trees(NamedTuple):
    """Each seat has its own, since what was sampled for another rests on that player's secrets."""

    crew: list[Sampler]
    by_seat: dict[tuple[int, int], tuple[Forest, int]]
    """For a seat and a thread, the forest and its last root."""


class IsmctsSearch(Sampling):
    """The true position is used only for what the mover observes of it."""

    crew: list[Sampler]

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._kind = DealingSampler if needs_dealer(job) else Sampler
        self.crew = job.crew(self._kind)

    def prepare(self) -> None:
        if not self.job.runner.setup.evaluator.is_blind and (start := start_for(self.job)):
            self.job.runner.calibrate(start)

    def begin(self) -> Result | None:
        job, options = self.job, self.job.options
        if ending := finished(job, "ismcts"):
            return ending
        if options.game_clock:
            job.clock.allow(min(options.game_clock.usual(), job.limits.time or 0))
        varies = options.level and options.seed is None
        dice = random.Random(None if varies else int(options.seed or 0))
        worlds = worlds_for(job, dice)
        if not job.runner.setup.evaluator.is_blind:
            job.runner.calibrate(start_for(job) or next(iter(worlds)))
        for world in worlds:
            job.runner.admit(world)
        self.crew[:] = job.crew(self._kind)  # They are new if a world needed a wider layout.
        plies = self.playout_plies()
        usual = self.usual_exploration()
        exploration = usual if options.exploration is None else float(options.exploration)
        trees = self._trees()
        for thread, worker in enumerate(self.crew):
            worker.configure(False, plies, exploration, job.last_depth())
            forest, earlier = trees.by_seat.pop((job.state.player, thread), (None, NO_NODE))
            if forest is None or 2 * forest.top > len(forest.labels):
                share = options.memory / len(self.crew) / len({*trees.by_seat, None})
                forest, earlier = Forest(share, min(self.budget(), 1 << 20)), NO_NODE
            worker.begin(worlds, forest, earlier, Bits(dice.getrandbits(64)))
            if isinstance(worker, DealingSampler):
                self._find_a_deal(worker)
        self._simulate_once(self.crew[0])
        for thread, worker in enumerate(self.crew):
            trees.by_seat[job.state.player, thread] = worker.forest, worker.root
        return None

    def usual_exploration(self) -> float:
        return EXPLORATION if self.playout_plies() else ESTIMATE_EXPLORATION

    def worthwhile(self) -> float:
        """In a tiny game, more time would only let noise choose among equal moves."""
        if any(worker.has_clash for worker in self.crew):
            return 0
        if self.job.limits.time is None or self.job.clock.pondering or self._is_mixed():
            return math.inf
        return _SIMULATIONS_AN_ENTRY * sum(worker.forest.top for worker in self.crew)

    def report(self) -> Result:
        """The most visited move. The line stops there: what follows depends on what is hidden."""
        job = self.job
        for worker in self.crew:
            if worker.has_clash:
                raise _clash(worker.rules.states[HERE])
        job.spent = max(job.spent, 1)
        tallies, mover = self._tallies(), 2 + max(job.state.player, 0)
        tried = (entry for entry in tallies if entry[1][1])
        line, (_, visits, *totals) = max(tried, key=lambda entry: (entry[1][0], entry[1][mover]))
        if self._is_mixed():
            _, visits, *totals = map(math.fsum, zip(*(sums for _, sums in tallies)))
        values, depth = [total / visits for total in totals], max(w.deepest for w in self.crew)
        result = job.result_for_all("ismcts", values, line, depth=depth, proven=False)
        if self._is_mixed():
            result = drawn(job, result, [(move, sums[0]) for (move,), sums in tallies])
        return replace(result, plies=None)

    def _is_mixed(self) -> bool:
        return isinstance(self.job.state, Sequenced) and self.job.state.is_choice()

    def _tallies(self) -> list[tuple[list[Any], list[float]]]:
        """Each first move's line, weight, visits in this search, and total for each player."""
        width, is_dealing = self.job.state.players + 1, self.job.state.player == CHANCE
        tallies: dict[Hashable, tuple[list[Any], list[float]]] = {}
        for worker in (worker for worker in self.crew if worker.nodes):
            forest = worker.forest
            weights = forest.shares if self._is_mixed() else forest.visits
            for place in range(1 if is_dealing else forest.widths[worker.root]):
                line = [] if is_dealing else [worker.root_moves[place]]
                row = worker.root_totals.items[place * width : (place + 1) * width]
                _, sums = tallies.setdefault(freeze(line), (line, [0.0] * (width + 1)))
                sums[:] = map(sum, zip(sums, [weights[worker.root + 1 + place], *row]))
        return list(tallies.values())

    def _trees(self) -> _Trees:
        """A search with no time limit repeats exactly, so it goes by no earlier one."""
        job, trees = self.job, self.job.kept.get(_Trees)
        is_fresh = job.age == 1 or job.limits.time is None or job.limits.depth
        if trees is None or trees.crew != self.crew or is_fresh:
            trees = job.kept.put(_Trees(self.crew.copy(), {}))
            for worker in self.crew:
                if isinstance(worker, DealingSampler):
                    worker.dealer.forget()
                    worker.finding = 0
        return trees

    def _find_a_deal(self, worker: DealingSampler) -> None:
        job, call, first = self.job, self.job.runner.call, self.crew[0]
        if isinstance(first, DealingSampler) and worker is not first:
            worker.dealer.saved.items[:] = first.dealer.saved.items
            worker.dealer.saved_lengths.items[:] = first.dealer.saved_lengths.items
        worker.rules.states[ROOT], worker.dealer.rules.states[0] = job.state, start_for(job)  # type: ignore[assignment]
        call(worker.aim)
        slowness = 1 if job.runner.compiled else _COMPILED_SPEED
        late = math.inf if job.limits.time is None else _FINDING_SHARE * job.limits.time
        while not call(worker.find, EFFORT_A_ROUND // slowness):
            effort = worker.dealer.effort * slowness
            is_late = job.clock.elapsed() > late or job.clock.was_stopped()
            if effort > MOST_EFFORT or (is_late and effort > LEAST_EFFORT):
                return self._do_without(call(worker.settle_for_nearest))

    def _do_without(self, has_nearest: bool) -> None:
        game = type(self.job.state).__name__
        problem = f"ismcts found no play from {game}() that fits what the player observes"
        cure = f"Give {game} a way to deal again all that a player cannot see:\n{REDEAL_EXAMPLE}"
        if not has_nearest:
            raise PlywiseError(f"{problem}. {cure}")
        if self.job.profile.is_first("misfit"):
            warn_caller(f"{problem}, so it goes by the nearest and plays less well. {cure}")

    def _simulate_once(self, worker: Sampler) -> None:
        """However late it is, so that every answer rests on a simulation."""
        halt, worker.halt = worker.halt, Array("int64", 1, shared=True)
        try:
            self.job.runner.call(worker.simulate, 1)
        finally:
            worker.halt = halt


def _clash(state: Game) -> RulesError:
    return RulesError(
        f"observe({state.player}) gives {state.observe(state.player)!r:.200} in positions "
        "whose legal moves differ. It must show all that decides the player's moves.\n"
        f"Position: {state!r:.2000}\nMoves: {moves_of(state)!r:.500}"
    )
