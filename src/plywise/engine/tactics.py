"""What `auto` does without an estimate: an exact search first, for what sampling would miss."""

import math
from dataclasses import replace

from plywise.algorithms.expectation.driver import solve_within
from plywise.algorithms.job import Job
from plywise.algorithms.mcts.driver import run_mcts
from plywise.algorithms.pvs.root import Root
from plywise.algorithms.scores import UNDECIDED
from plywise.core.limits import Limits
from plywise.core.result import Result
from plywise.engine.plan import usual_driver

_TIME_SHARE = 0.25
_NODE_SHARE = 0.5
_MEMORY_SHARE = 0.25
_SCREENING_SHARE = 0.35  # Of the exact search's part, for finding every move that loses.
_SOLVING_SHARE = 0.5  # Of the same, for solving a game with chance or utility tuples.
_SOLVING_NODES_A_MB = 1500  # So few stay well within the exact search's share of the memory.
_UNTIMED_NODES = 4_000_000  # The exact search's part of a search with no end in view.
_COMPILED_SPEED = 100


def run_with_proofs(job: Job) -> Result:
    """A small game comes back proven, a short win is played, and a short loss is avoided."""
    options, traits = job.options, job.traits
    selects = options.lines > 1 or options.among
    # A game that guides its own playouts is one in which a few plies show little.
    if "playout_move" in job.runner.setup.hooks or (selects and not traits.is_plain()):
        return run_mcts(job)

    if not traits.is_plain() and (solved := _solved(job)) and solved.proven:
        job.report(solved)
        return solved

    search, is_duel = usual_driver(traits), traits.is_plain() and traits.players == 2
    with job.memory.confined(_MEMORY_SHARE):
        first = _part(job, 1 - _SCREENING_SHARE if is_duel else 1)
        exact = search(first)
        job.spent = first.spent
        if exact.proven:
            job.report(exact)
            return exact
        if is_duel and exact.value:  # The game is decided, and what is left is to find the margin.
            job.runner.clock.allow(job.limits.time)
            deeper = search(job)
            return deeper if deeper.depth >= exact.depth else _standing(exact, deeper)
        losing = _losing_moves(job, exact.depth) if is_duel else []

    job.runner.clock.allow(job.limits.time)
    sampled = run_mcts(job, losing, 1 - _MEMORY_SHARE)
    # Alone, a player is sure of any reward that the exact search has found.
    has_plan = traits.is_plain() and exact.value > max(0, sampled.value) and not sampled.proven
    return _standing(exact, sampled) if has_plan else sampled


def _solved(job: Job) -> Result | None:
    """These games' searches to a depth cannot follow a cycle, and max-n has no table."""
    part = _part(job, _SOLVING_SHARE)
    fitting = int(job.options.memory * _SOLVING_NODES_A_MB)
    result = solve_within(part, min(part.nodes_left(), fitting))
    job.spent = part.spent
    return result


def _standing(earlier: Result, later: Result) -> Result:
    """A result that further work did not better."""
    return replace(earlier, nodes=later.nodes, seconds=later.seconds)


def _part(job: Job, share: float) -> Job:
    """The job, quiet and with the clock cut down to a share of the exact search's part."""
    clock, game_clock = job.runner.clock, job.options.game_clock
    seconds = math.inf if job.limits.time is None else job.limits.time
    seconds = min(seconds, game_clock.usual() if game_clock else math.inf) * _TIME_SHARE * share
    nodes = job.limits.nodes and job.limits.nodes * _NODE_SHARE
    if not nodes and (clock.pondering or math.isinf(seconds)):
        nodes = _UNTIMED_NODES / (1 if job.runner.compiled else _COMPILED_SPEED)
    clock.allow(seconds)
    options = replace(job.options, clock=None, progress=None)
    limits = Limits(seconds, None, math.ceil(nodes * share) if nodes else None)
    return replace(job, options=options, limits=limits)


def _losing_moves(job: Job, depth: int) -> list[int]:
    """The places of the moves that lose by force. Alpha-beta showed only that one does not."""
    if job.options.lines > 1 or job.options.among:
        return []
    runner = job.runner
    (worker,) = runner.workers(Root, 1, lambda: Root(runner.setup, runner.clock.halt, job.memory))
    worker.nodes, worker.stopped = 0, False
    worker.node_limit = _part(job, 1).nodes_left()
    worker.table.begin(job.age, 1, True)
    losing: list[int] = []
    for plies in range(2, depth + 1):
        for place in range(worker.root_moves):
            if place not in losing and not worker.stopped:
                tier, _, _ = runner.call(worker, "rate", place, plies)
                losing += [place] if tier < UNDECIDED and not worker.stopped else []
    job.spent += worker.nodes
    return losing if len(losing) < worker.root_moves else []
