"""Driving expectiminimax within a job's limits."""

import math
import random
from dataclasses import replace
from time import thread_time
from typing import Any

from plywise.algorithms.expectimax.search import FINAL, GUESS, Expectimax
from plywise.algorithms.job import Job
from plywise.algorithms.time_manager import Pacer
from plywise.core.limits import MAX_PLY
from plywise.core.result import Result

_GRACE = 0.0005  # seconds


def run_expectimax(job: Job) -> Result:
    """Deepen until a limit or a proof. A given depth is reached if it could change the answer."""
    runner, options, clock = job.runner, job.options, job.runner.clock
    worker = _worker(job)
    if runner.call(worker, "is_finished"):
        return _from_first(job, worker.rules.shares[0], [], depth=0, proven=True)
    last = min(job.limits.depth or MAX_PLY, MAX_PLY)
    pacer = Pacer(options.game_clock) if options.game_clock else None
    stepwise, to_depth = bool(options.progress or pacer), job.limits.depth and not options.level
    before, quickest = job.spent, None
    began, grace = thread_time(), min(_GRACE, (job.limits.time or 0) / 10)
    while True:
        reached = worker.depth
        runner.call(worker, "deepen", last, stepwise)
        if worker.stopped and thread_time() - began < grace:
            # A busy machine ran others instead. One blind move costs more than being a bit later.
            clock.allow(clock.elapsed() + grace)
            worker.stopped, grace = False, 0.0
            runner.call(worker, "deepen", last, stepwise)
        job.spent = before + worker.nodes
        result = _result(job, worker)
        if result.proven:
            quickest = quickest or result
            # Where play can come round again, the first of two wins might be put off for ever.
            if worker.returned and result.value == quickest.value:
                result = replace(result, move=quickest.move, line=quickest.line)
        if worker.depth > reached:
            job.report(result)
        settled = worker.trust == FINAL or (result.proven and not to_depth)
        if worker.stopped or settled or worker.depth == last:
            return result
        enough = pacer and (pacer.is_enough(result, clock.elapsed(), 0) or worker.root_moves == 1)
        if enough and not clock.pondering:
            return result


def _worker(job: Job) -> Expectimax:
    runner, options = job.runner, job.options
    (worker,) = runner.workers(
        Expectimax, 1, lambda: Expectimax(runner.setup, runner.clock.halt, job.memory)
    )
    seed = 0
    if options.seed is not None and not options.exact:
        seed = random.Random(int(options.seed)).randrange(1, 1 << 62)
    job.memory.hold(worker)
    worker.table.begin(job.age, 1, True)
    worker.rules.states[0] = job.state
    worker.begin(seed, *_range_of_leaves(job, worker))
    worker.node_limit = job.nodes_left()
    return worker


def _range_of_leaves(job: Job, worker: Expectimax) -> tuple[float, float]:
    """Bounds on utilities and estimates. A pruned estimate is never seen, so it takes a promise."""
    rules, setup = worker.rules, job.runner.setup
    least, most = rules.least_estimate, rules.most_estimate
    if math.isfinite(setup.scale.low):
        least, most = setup.scale.low, setup.scale.high
    elif not setup.has_estimate and "expected_utility" not in setup.hooks:
        least = most = 0.0
    least, most = min(least, rules.lowest, 0.0), max(most, rules.highest, 0.0)
    return (least, most) if math.isfinite(most - least) else (-math.inf, math.inf)


def _result(job: Job, worker: Expectimax) -> Result:
    if worker.depth:
        proven = worker.trust != GUESS
        return _from_first(job, worker.score, worker.lines.kept(), worker.depth, proven)
    rules, state = job.runner.interpreted_rules(), job.state.copy()
    rules.expand_outcomes(state, 0)
    return _from_first(job, rules.expectation(state), [rules.moves[0]], depth=0, proven=False)


def _from_first(job: Job, value: float, line: list[Any], depth: int, proven: bool) -> Result:
    """A result from player 0's value."""
    values = (value, -value)[: job.state.players]
    return job.result_for_all("expectimax", values, line, depth=depth, proven=proven)
