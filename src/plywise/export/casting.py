"""Which players an exported engine has: those of the plans that an `Engine` would follow."""

from dataclasses import replace
from typing import Any, NamedTuple

from plywise.algorithms.catalogue import METHODS
from plywise.algorithms.cfr.solution import Solution
from plywise.algorithms.expectimax.search import Expectimax
from plywise.algorithms.hidden.starts import no_start, start_for
from plywise.algorithms.ismcts.forest import Forest
from plywise.algorithms.ismcts.search import DealingSampler, Sampler
from plywise.algorithms.job import Job
from plywise.algorithms.matrix.search import MatrixSolver, Values
from plywise.algorithms.mccfr.blueprint import Blueprint
from plywise.algorithms.mccfr.driver import strategy_file
from plywise.algorithms.mccfr.follower import Follower
from plywise.algorithms.mccfr.table import Clerk, Table
from plywise.algorithms.pvs.root import Root
from plywise.algorithms.textbook.maxn import MaxN, Paranoid
from plywise.algorithms.textbook.minimax import AlphaBeta, Minimax
from plywise.compiler import Array
from plywise.core.bits import Bits
from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE
from plywise.core.limits import MAX_PLY, Limits
from plywise.engine.plan import plan_search
from plywise.export.desk import Desk
from plywise.export.hidden_players import SamplingPlayer, StrategyPlayer
from plywise.export.players import (
    ExpectimaxPlayer,
    Player,
    PvsPlayer,
    TextbookPlayer,
    TreePlayer,
    TuplePlayer,
)
from plywise.runtime.setup import Setup
from plywise.runtime.table import Memory

_TREE_SHARE = 0.25  # Of `memory`, which the table takes besides.
_SOLVING = Limits(time=20.0)


class Role(NamedTuple):
    """Requests with equal roles share a player."""

    stages: tuple[str, ...]
    evaluator: type


def role_for(job: Job) -> Role:
    """Of the plan's stages, those that can be exported. A strategy has no use for the others."""
    stages = [stage.algorithm for stage in plan_search(job.profile, job.options, job.traits).stages]
    if "mccfr" in stages and strategy_file(job):
        stages = ["mccfr"]
    elif job.options.algorithm == "mccfr":
        raise PlywiseError("Find a strategy with `plywise solve --out`, and give it as --strategy.")
    elif stages == ["cfr"] or ("cfr" in stages and _has_small_tree(job)):
        stages = ["cfr"]
    else:
        stages = [name for name in stages if name not in ("expectation", "cfr", "mccfr")]
    return Role(tuple(stages), type(job.runner.setup.evaluator))


def _has_small_tree(job: Job) -> bool:
    is_plain = not job.options.level and "bucket" not in job.profile.hooks
    return is_plain and METHODS["cfr"].search(job.clock)(job).suits()  # type: ignore[attr-defined]


class Casting:
    def __init__(self, setup: Setup, megabytes: float) -> None:
        """All the players have the layouts of `setup`."""
        self.desk, self._layouts = Desk(setup), setup
        self._megabytes, self._memory = megabytes, Memory(megabytes)
        self._stacks: Any = None

    def player(self, job: Job, stages: tuple[str, ...], misjudges: bool = False) -> Player:
        desk, name = self.desk, stages[-1]
        match name:
            case "pvs" | "misjudging":
                return PvsPlayer(desk, self._worker(job, Root, self._memory), misjudges=misjudges)
            case "minimax" | "alphabeta" | "ranking":
                kind = Minimax if name == "minimax" else AlphaBeta
                return TextbookPlayer(desk, self._worker(job, kind))
            case "expectimax":
                return ExpectimaxPlayer(desk, self._worker(job, Expectimax, self._memory))
            case "maxn" | "paranoid":
                worker = self._worker(job, MaxN if name == "maxn" else Paranoid)
                return TuplePlayer(desk, worker, job.traits.zero_sum, name == "paranoid")
            case "cfr" | "mccfr":
                return self._strategist(job, name)
        search: Any = METHODS[name].search(job.clock)(job)
        settings = search.playout_plies(), search.usual_exploration(), MAX_PLY
        if name == "ismcts":
            return self._sampler(job, stages, settings)
        worker = self._worker(job, search.kind, self._megabytes * _TREE_SHARE)
        worker.configure(job.traits.zero_sum, *settings)
        return TreePlayer(desk, worker, self.player(job, stages[:1]) if stages[1:] else None)

    def _sampler(self, job: Job, stages: tuple[str, ...], settings: tuple[Any, ...]) -> Player:
        worker = self._worker(job, Sampler if "redeal" in job.profile.hooks else DealingSampler)
        worker.configure(False, *settings)
        forest = Forest(self._megabytes * _TREE_SHARE, 1 << 20)
        worker.begin({job.state: 1.0}, forest, 0, Bits(0))
        if isinstance(worker, DealingSampler):
            if (start := start_for(job)) is None:
                raise no_start(job)
            worker.dealer.rules.states[0] = start
        solver = self._worker(job, MatrixSolver) if "matrix" in stages else None
        if solver:
            solver.table = Values(self._megabytes * _TREE_SHARE)
        return SamplingPlayer(self.desk, worker, solver)

    def _strategist(self, job: Job, name: str) -> Player:
        start = job.profile.start or job.state
        if name == "mccfr":
            blueprint = Blueprint.load(strategy_file(job) or "", start, None, compiled=True)
            packer, (count, shares, _) = blueprint.packed()
        else:
            packer = self._listed_strategy(job)
            count, shares, _ = packer.pack(1)
        follower = self._worker(job, Follower)
        follower.table = Table(start.players, 2 * count + 1, count + 2 * shares + 2)
        clerk = Clerk(follower.table)
        clerk.keys, clerk.shares = Array("bits", count), Array("uint16", shares)
        clerk.keys.items[:], clerk.stake = packer.keys.items[:count], packer.stake
        clerk.shares.items[:] = packer.shares.items[:shares]
        return StrategyPlayer(self.desk, follower, clerk)

    def _listed_strategy(self, job: Job) -> Clerk:
        """That of `cfr`, in the table of `mccfr`, which compiled code can read."""
        if "bucket" in job.profile.hooks:
            raise PlywiseError(
                "In a game with buckets, only a strategy from mccfr can be exported."
            )
        job.clock.allow(None)
        METHODS["cfr"].search(job.clock)(replace(job, limits=_SOLVING)).run()
        solution = job.kept.get(Solution)
        assert solution is not None
        tree, players = solution.tree, job.state.players
        setup = replace(job.runner.setup, position_shape=None, move_shape=None)
        reader = Follower(setup, job.clock.halt)
        size = len(tree.decisions) * (1 + players) + 2 * tree.choices + 2
        table = reader.table = Table(players, 4 * len(tree.decisions), size)
        reader.top, reader.limit = 1, size
        for decision in tree.decisions.values():
            if (state := decision.example).player != CHANCE:
                count = reader.rules.expand(state, 0)
                entry = reader.entry_for(reader.key_of(state, 0, count))
                for place, number in enumerate([1.0, *solution.values(decision)]):
                    table.numbers[entry + place] = number
                for move, share in zip(decision.moves, solution.probabilities(decision)):
                    place = [reader.rules.moves[m] for m in range(count)].index(move)
                    table.numbers[table.regrets(entry) + count + reader.ranks[place]] = share
        clerk = Clerk(table)
        clerk.keys, clerk.shares = Array("bits", len(tree.decisions)), Array("uint16", size)
        clerk.stake = max(abs(float(share)) for shares in tree.outcomes for share in shares) or 1.0
        return clerk

    def _worker(self, job: Job, kind: Any, *extras: Any) -> Any:
        """Only one runs at a time, so they share their largest stacks."""
        shapes = self._layouts.position_shape, self._layouts.move_shape
        setup = replace(job.runner.setup, position_shape=shapes[0], move_shape=shapes[1])
        worker = kind(setup, self.desk.deadline, *extras)
        self._stacks = self._stacks or (worker.rules.moves, worker.rules.odds)
        worker.rules.moves, worker.rules.odds = self._stacks
        return worker
