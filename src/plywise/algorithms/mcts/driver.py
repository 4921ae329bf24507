"""Driving the simulations within a job's limits."""

import math
import random
from collections.abc import Collection
from time import perf_counter

from plywise.algorithms.job import Job
from plywise.algorithms.mcts.playouts import ROOT, blaming, playout_plies
from plywise.algorithms.mcts.results import result_of, root_moves
from plywise.algorithms.mcts.selection import usual_exploration
from plywise.algorithms.mcts.simulator import Simulator
from plywise.algorithms.mcts.tree import Tree
from plywise.algorithms.pvs.driver import excluded_places
from plywise.core.bits import Bits
from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE
from plywise.core.limits import MAX_PLY
from plywise.core.result import Result

_SIMULATIONS_A_PLY = 2000  # The budget, where `depth` is the only limit.
_LONGEST_ROUND = 0.1  # seconds between looks at the tree
_ROUNDS_A_MOVE = 20  # on a game's clock
_REPORT_EVERY = 0.25  # seconds
_PRUNING_A_NODE = 20e-9  # seconds
_OVERTIME = 2.0  # A move that is in doubt may take so many times the usual.
_EXPLORATION_FOR_LINES = 0.3  # At the root, so that the runners-up get real samples too.


def run_mcts(job: Job, barred: Collection[int] = (), memory_share: float = 1.0) -> Result:
    """Simulate until a limit or a proof. `barred` has the places of root moves to leave out."""
    if job.options.exact or job.options.without:
        raise PlywiseError("exact and without are for searches to a depth, and mcts only samples.")
    rules = job.runner.interpreted_rules()
    if rules.judge_all(job.state.copy()):
        return job.result_for_all("mcts", list(rules.shares.items), [], depth=0, proven=True)
    if job.state.player == CHANCE and job.options.among:
        raise PlywiseError("Chance is to move, so there are no moves to choose among.")
    barred = {*barred, *excluded_places(job)}
    crew = _crew(job, job.options.memory * memory_share)
    with blaming(job, crew):
        _begin(job, crew, barred)
        _simulate(job, crew)
    result = result_of(job, crew)
    job.report(result)
    return result


def _crew(job: Job, megabytes: float) -> list[Simulator]:
    """A worker for each thread, with an equal part of the memory."""
    runner, size = job.runner, job.threads()
    each = megabytes / size

    def build() -> Simulator:
        return Simulator(runner.setup, runner.clock.halt, each)

    (leader,) = runner.workers(Simulator, 1, build)
    everyone = runner.workers(Simulator, max(size, leader.crew_size), build)
    leader.crew_size = size
    for number, worker in enumerate(everyone):
        allowed = each if number < size else 0.0
        if worker.tree.megabytes != allowed:
            worker.tree = Tree(runner.setup, allowed)
    return everyone[:size]


def _begin(job: Job, crew: list[Simulator], barred: Collection[int]) -> None:
    options, exploration, plies = job.options, job.options.exploration, playout_plies(job)
    if exploration is None:
        exploration = usual_exploration(crew[0].tree.has_rave, plies)
    meaning = job.traits.zero_sum, plies
    varies = options.level and options.seed is None
    seeds = random.Random(None if varies else int(options.seed or 0) * 1_000_003 + job.age)
    for worker in crew:
        if meaning != (worker.zero_sum, worker.playout_plies):
            worker.forget()
        worker.zero_sum, worker.playout_plies = meaning
        worker.exploration = worker.root_exploration = float(exploration)
        worker.proves_every_move = options.lines > 1
        if options.lines > 1:
            worker.root_exploration = max(worker.exploration, _EXPLORATION_FOR_LINES)
        worker.depth_limit = min(job.limits.depth or MAX_PLY, MAX_PLY)
        worker.rules.states[ROOT] = job.state
        for place in barred:
            worker.barred[place] = 1
        job.runner.call(worker, "begin", Bits(seeds.getrandbits(64)))


def _simulate(job: Job, crew: list[Simulator]) -> None:
    """Work in rounds, between which the clock is consulted and progress is reported."""
    clock, options, limits = job.runner.clock, job.options, job.limits
    before, began, budget = job.spent, clock.elapsed(), job.nodes_left()
    if limits.depth and limits.time is None and limits.nodes is None:
        budget = _SIMULATIONS_A_PLY * limits.depth
    usual = options.game_clock.usual() if options.game_clock else math.inf
    round_time = min(_LONGEST_ROUND, usual / _ROUNDS_A_MOVE)
    quota = 16 if options.progress or options.game_clock else budget
    reported, done = began, 0
    while done < budget and not clock.is_over() and not _is_proven(crew):
        if _pruning_time(crew) > clock.deadline - perf_counter():
            break
        # The first thread to fill its quota ends the round, so the last few are left to one.
        working = crew if budget - done >= 64 * len(crew) else crew[:1]
        share = min(quota, (budget - done) // len(working))
        job.runner.call_together(working, "simulate", share)
        done = sum(worker.nodes for worker in crew)
        job.spent, now = before + done, clock.elapsed()
        rate = done / max(now - began, 1e-6)
        if quota < budget:
            quota = max(1, min(4 * quota, int(rate * round_time / len(crew))))
        if options.game_clock and not clock.pondering and _is_enough(job, crew, usual, rate):
            break
        if options.progress and now - reported >= _REPORT_EVERY:
            job.report(result_of(job, crew))
            reported = now


def _pruning_time(crew: list[Simulator]) -> float:
    return max(worker.tree.top * worker.tree.is_full() for worker in crew) * _PRUNING_A_NODE


def _is_proven(crew: list[Simulator]) -> bool:
    return any(worker.tree.proof[worker.tree.root] for worker in crew)


def _is_enough(job: Job, crew: list[Simulator], usual: float, rate: float) -> bool:
    """Stop once the best move cannot be caught. Run over while the second looks better than it."""
    player, now = job.state.player, job.runner.clock.elapsed()
    best, *others = root_moves(crew, player)
    if not others:
        return True
    second = others[0]
    if player == CHANCE or best.proof or second.proof:
        return now >= usual
    if second.means[player] > best.means[player] and 4 * second.visits > best.visits:
        return now >= _OVERTIME * usual
    knows_rate = now >= usual / _ROUNDS_A_MOVE
    return knows_rate and best.visits - second.visits >= rate * (usual - now)
