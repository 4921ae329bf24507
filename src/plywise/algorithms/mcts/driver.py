"""Running Monte Carlo tree search on a job."""

import math
import random
from collections.abc import Collection
from time import perf_counter

from plywise.algorithms.job import Job
from plywise.algorithms.mcts.results import result_of, root_moves
from plywise.algorithms.mcts.selection import PUCT_EXPLORATION, usual_exploration
from plywise.algorithms.mcts.simulator import Simulator
from plywise.algorithms.mcts.tree import Tree
from plywise.algorithms.sampling import ROUNDS_A_MOVE, Sampling
from plywise.core.bits import Bits
from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE
from plywise.core.result import Result

_PRUNING_A_NODE = 20e-9  # seconds
_OVERTIME = 2.0  # A move that is in doubt may take so many times the usual.


class MctsSearch(Sampling):
    """Each thread grows a tree of its own, in an equal part of the memory."""

    name, kind = "mcts", Simulator
    crew: list[Simulator]

    def __init__(self, job: Job, barred: Collection[int] = (), memory_share: float = 1.0) -> None:
        """`barred` has the places of root moves to leave out."""
        super().__init__(job)
        self._barred = barred
        size = job.threads()
        self._megabytes = job.options.memory * memory_share / size
        leader = job.worker(self.kind, self._megabytes)
        self._everyone = job.runner.workers(self.kind, max(size, leader.crew_size), self._megabytes)
        self.crew, leader.crew_size = self._everyone[:size], size

    def begin(self) -> Result | None:
        job, options = self.job, self.job.options
        if job.runner.interpreted_rules().judge_all(job.state.copy()):
            return job.at_a_glance(self.name)
        if job.state.player == CHANCE and options.among:
            raise PlywiseError("Chance is to move, so there are no moves to choose among.")
        for worker in self._everyone:
            allowed = self._megabytes if worker in self.crew else 0.0
            if worker.tree.megabytes != allowed:
                worker.tree = Tree(job.runner.setup, allowed)
        barred, plies = {*self._barred, *job.excluded_places()}, self.playout_plies()
        exploration = options.exploration
        if exploration is None:
            exploration = self.usual_exploration()
        varies = options.level and options.seed is None
        seeds = random.Random(None if varies else int(options.seed or 0) * 1_000_003 + job.age)
        for worker in self.crew:
            worker.configure(job.traits.zero_sum, plies, float(exploration), job.last_depth())
            worker.set_root(job.state, barred, proves_every_move=options.lines > 1)
            job.runner.call(worker.begin, Bits(seeds.getrandbits(64)))
        return None

    def usual_exploration(self) -> float:
        if self.crew[0].selector.has_policy:
            return PUCT_EXPLORATION
        return usual_exploration(self.crew[0].tree.has_rave, self.playout_plies())

    def report(self) -> Result:
        return result_of(self.name, self.job, self.crew)

    def worthwhile(self) -> float:
        """None once the root is proven, or if there is no time left to prune a full tree."""
        trees = [worker.tree for worker in self.crew]
        pruning = max(tree.top if tree.is_full() else 0 for tree in trees) * _PRUNING_A_NODE
        is_proven = any(tree.proof[tree.root] for tree in trees)
        return 0 if is_proven or pruning > self.job.clock.deadline - perf_counter() else math.inf

    def is_enough(self, usual: float, rate: float) -> bool:
        """Stop once the best move cannot be caught. Run over while the second looks better."""
        player, now = self.job.state.player, self.job.clock.elapsed()
        best, *others = root_moves(self.crew, player)
        if not others:
            return True
        second = others[0]
        if player == CHANCE or best.proof or second.proof:
            return now >= usual
        if second.means[player] > best.means[player] and 4 * second.visits > best.visits:
            return now >= _OVERTIME * usual
        knows_rate = now >= usual / ROUNDS_A_MOVE
        return knows_rate and best.visits - second.visits >= rate * (usual - now)
