"""Driving the depth-limited algorithms within a job's limits."""

import random

from plywise.core.result import Result
from plywise.search.faults import unending_game_error
from plywise.search.job import Job
from plywise.search.pvs import Pvs
from plywise.search.rules import side
from plywise.search.scores import MAX_PLY, UNDECIDED
from plywise.search.textbook import AlphaBeta, Minimax, Textbook
from plywise.search.worker import NO_NODE_LIMIT

_TO_THE_END = -1


def run_pvs(job: Job, budget: int = NO_NODE_LIMIT) -> Result:
    """Deepen until a limit or a proof, spending at most `budget` of the job's nodes."""
    runner, options = job.runner, job.options
    crew = runner.workers(
        Pvs, job.threads(), lambda: Pvs(runner.setup, runner.clock.halt, job.memory)
    )
    leader, before = crew[0], job.spent
    job.memory.hold((leader, options.exact))
    seed = 0
    if options.seed is not None and not options.exact:
        seed = random.Random(int(options.seed)).randrange(1, 1 << 62)
    for worker in crew:
        worker.rules.states[0] = job.state
        worker.begin(options.exact, seed)
        worker.table.begin(job.age, len(crew), worker is leader)
        worker.node_limit = min(budget, job.nodes_left()) // len(crew)

    last = min(job.limits.depth or MAX_PLY, MAX_PLY)
    stepwise = len(crew) > 1 or options.progress is not None
    while True:
        reached = leader.depth
        for helper in crew[1:]:
            helper.follow(leader)
        runner.call_together(crew, "deepen", reached + 1 if stepwise else last)
        job.spent = before + sum(worker.nodes for worker in crew)
        result = _pvs_result(job, leader)
        if leader.depth > reached:
            job.report(result)
        if leader.stopped or leader.proven or leader.depth == last:
            return result


def _pvs_result(job: Job, leader: Pvs) -> Result:
    line, plies = leader.lines.kept(), None
    if leader.proven and leader.tier != UNDECIDED:
        plies = abs(leader.haste)
    elif leader.proven:
        plies = len(line)
    return job.result(
        "pvs", leader.value, line, depth=leader.depth, proven=leader.proven, plies=plies
    )


def run_textbook(job: Job) -> Result:
    """One pass of minimax or alpha-beta, to the depth, the cutoff or the end of the game.

    A pass to the end may be hopeless, so it gets half of any limit, and then deepening takes over.
    """
    runner, limits = job.runner, job.limits
    kind: type[Textbook] = Minimax if job.options.algorithm == "minimax" else AlphaBeta
    (worker,) = runner.workers(kind, 1, lambda: kind(runner.setup, runner.clock.halt))
    worker.rules.states[0] = job.state
    worker.nodes, worker.node_limit = 0, job.nodes_left()

    if limits.depth is not None or job.options.cutoff is not None:
        result = _pass(job, worker, min(limits.depth or _TO_THE_END, MAX_PLY))
        if worker.bottomless:
            raise unending_game_error(worker.rules.states[MAX_PLY], MAX_PLY)
        return result

    runner.clock.allow(None if limits.time is None else limits.time / 2)
    worker.node_limit //= 2
    result = _pass(job, worker, _TO_THE_END)
    runner.clock.allow(limits.time)
    worker.node_limit = worker.nodes + job.nodes_left()
    depth = 0
    while not result.proven and depth < MAX_PLY:
        depth += 1
        deeper = _pass(job, worker, depth)
        if worker.stopped:
            return job.result(
                result.algorithm, result.value, result.line, depth=result.depth, proven=False
            )
        result = deeper
    return result


def _pass(job: Job, worker: Textbook, depth: int) -> Result:
    """An unfinished pass has depth 0, and the best of the moves that it got through."""
    tier, value, _ = job.runner.call(worker, "decide", depth)
    job.spent = worker.nodes
    line, rules = worker.lines.kept(), worker.rules
    if worker.stopped and not line:
        line, value = job.runner.first_impression(job.state)
    extreme = tier != UNDECIDED and value == (rules.highest if value > 0 else rules.lowest)
    result = job.result(
        job.options.algorithm,
        side(job.state) * value,
        line,
        depth=0 if worker.stopped else worker.deepest,
        proven=not line or (not worker.stopped and (extreme or not worker.guessed)),
    )
    if not worker.stopped:
        job.report(result)
    return result
