"""Exact expected values, for any game that hides nothing and whose positions fit in memory."""

import contextlib
import os
from dataclasses import replace
from typing import Any

from plywise.algorithms.expectation.explorer import Explorer
from plywise.algorithms.job import Job
from plywise.core.errors import PlywiseError
from plywise.core.limits import Limits
from plywise.core.result import Result

_SHARE = 0.9  # of a limit. The rest is kept for an estimate, in case there is no proof.
_INTERPRETED_PER_MB = 2000  # positions: as many as it can list before a refusal seems slow


def run_solver(job: Job) -> Result:
    clock, limits = job.runner.clock, job.limits
    clock.allow(None if limits.time is None else limits.time * _SHARE)
    try:
        result = solve_within(job, int(job.nodes_left() * _SHARE))
    finally:
        clock.allow(limits.time)
    if result is not None:
        job.report(result)
        return result
    if not limits and (explorer := _explorer(job)).full:
        raise _too_large(job, explorer)
    return _estimate(job, job.traits.zero_sum and job.options.algorithm != "maxn")


def solve_within(job: Job, nodes: int) -> Result | None:
    """None if the nodes, the time or the memory run out first."""
    explorer = _explorer(job)
    explorer.nodes, explorer.node_limit = 0, max(1, nodes)
    root = _explore(job, explorer)
    job.spent += explorer.nodes
    return None if explorer.stopped else _solution(job, explorer, root)


class _GeneralExplorer(Explorer):
    """A runner keeps one worker of each class, and a game may turn out not to be zero-sum."""


def _explorer(job: Job) -> Explorer:
    runner, megabytes = job.runner, _megabytes(job)
    zero_sum = job.traits.zero_sum
    kind = Explorer if zero_sum else _GeneralExplorer

    def build() -> Explorer:
        try:
            explorer = kind(
                runner.setup,
                runner.clock.halt,
                zero_sum=zero_sum,
                budget=int(megabytes * 2**20),
                object_bytes=400 + 4 * len(repr(job.state)),
            )
        except (OSError, OverflowError) as error:
            raise PlywiseError(f"There is no room for a table of {megabytes:g} MB.") from error
        if not runner.compiled:
            explorer.most_positions = int(megabytes * _INTERPRETED_PER_MB)
        return explorer

    return runner.workers(kind, 1, build)[0]


def _megabytes(job: Job) -> float:
    """What was asked for, but never more than half of what the machine has."""
    with contextlib.suppress(AttributeError, OSError, ValueError):  # Not every system tells.
        installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        return min(job.options.memory, installed // 2**21)
    return job.options.memory


def _explore(job: Job, explorer: Explorer) -> int:
    """The root's number. What earlier jobs solved is used, unless it leaves too little room."""
    if explorer.stopped or not explorer.sound:
        explorer.forget()
    while True:
        inherited = explorer.graph.count
        explorer.rules.states[0] = job.state
        try:
            root: int = job.runner.call(explorer, "explore")
        except BaseException:
            explorer.sound = False
            raise
        if not (explorer.full and inherited):
            return root
        explorer.forget()


def _solution(job: Job, explorer: Explorer, root: int) -> Result:
    """The line ends with the game, before chance moves, or where it would repeat."""
    graph = explorer.graph
    line: list[Any] = []
    seen = {-1}
    while (position := job.runner.call(explorer, "follow")) not in seen:
        seen.add(position)
        line.append(explorer.rules.moves[0])
    ends = position < 0 and job.runner.interpreted_rules().judge_all(explorer.rules.states[0])
    return job.result_for_all(
        "expectimax" if graph.zero_sum and job.options.algorithm != "maxn" else "maxn",
        [graph.worth(root, player) for player in range(graph.players)],
        line,
        depth=explorer.deepest,
        proven=explorer.sound,
        plies=len(line) if ends and explorer.sound else None,
    )


def _estimate(job: Job, zero_sum: bool) -> Result:
    """Spend what is left of the limits on a search that needs no list of positions."""
    if zero_sum:
        from plywise.algorithms.expectimax.driver import run_expectimax as run
    else:
        from plywise.algorithms.textbook.driver import run_maxn as run
    nodes = job.limits.nodes and max(1, job.nodes_left())
    result = run(replace(job, limits=Limits(job.limits.time, None, nodes), spent=0))
    total = job.spent + result.nodes
    return replace(result, nodes=min(total, job.limits.nodes or total))


def _too_large(job: Job, explorer: Explorer) -> PlywiseError:
    megabytes = _megabytes(job)
    limit = f"memory={megabytes:g} MB" + " in the interpreter" * (not job.runner.compiled)
    advice = "Raise memory, give"
    if megabytes < job.options.memory:
        limit, advice = f"{megabytes:g} MB, half of this machine's memory", "Give"
    return PlywiseError(
        f"{type(job.state).__name__} is too large to solve: it has more than the "
        f"{explorer.graph.count:,} positions that fit in {limit}. "
        f"{advice} a time limit for an estimate, or use search."
    )
