"""The ways in which a plan runs an algorithm. A stage that gives None leaves it to the next."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from plywise.algorithms.job import Job
from plywise.algorithms.pvs.heuristics import PRUNING
from plywise.core.limits import Limits
from plywise.core.result import Result

# Without an estimate, exact searches get these shares of the limits, and sampling has the rest.
TIME_SHARE = 0.25
NODE_SHARE = 0.5
_MEMORY_SHARE = 0.25
SCREENING_SHARE = 0.35  # Of the exact part, for finding every move that loses.
_SOLVING_SHARE = 0.5  # Of the same, for solving a game with chance or utility tuples.
_SOLVING_NODES_A_MB = 1500  # So few stay well within the exact part of the memory.
_UNTIMED_NODES = 4_000_000  # The exact part of a search with no end in view.
_COMPILED_SPEED = 100
_BRIEF_SIMULATIONS = 2000
_SOLVE_SHARE = 0.9  # Of the limits of `solve`. The rest is for an estimate, if there is no proof.


@dataclass
class Findings:
    """What one stage leaves for the next."""

    exact: Result | None = None
    losing: list[int] = field(default_factory=list)
    """The places of the moves that lose by force."""


def whole(search: Any, job: Job, found: Findings) -> Result | None:
    """`search` is the algorithm's class, here and below."""
    result: Result = search(job).run()
    return result


class Stage(NamedTuple):
    algorithm: str
    run: Callable[[Any, Job, Findings], Result | None] = whole


def if_suited(search: Any, job: Job, found: Findings) -> Result | None:
    return whole(search, job, found) if search(job).suits() else None


def if_in_endgames(search: Any, job: Job, found: Findings) -> Result | None:
    return whole(search, job, found) if search(job).is_in_endgames() else None


def solve_if_listable(search: Any, job: Job, found: Findings) -> Result | None:
    return solve_hidden(search, job, found) if search(job).can_solve() else None


def solve_if_quick(search: Any, job: Job, found: Findings) -> Result | None:
    part = _part(job, 2)
    result = search(part).within(part.nodes_left())
    job.spent = part.spent
    job.clock.allow(job.limits.time)
    return result and _reported(job, result)


def sample_briefly(search: Any, job: Job, found: Findings) -> Result | None:
    """For an estimate, where `solve` has found nothing for the position."""
    job.clock.allow(None)
    return whole(search, replace(job, limits=Limits(nodes=_BRIEF_SIMULATIONS), spent=0), found)


def solve_hidden(search: Any, job: Job, found: Findings) -> Result | None:
    result: Result = search(job).solve()
    return result


def deepen_to_a_proof(search: Any, job: Job, found: Findings) -> Result | None:
    pvs = search(job, to_proof=not job.fastest)
    if job.fastest:
        pvs.heuristics &= ~PRUNING
    result: Result = pvs.run()
    return result


def solve_if_in_time(search: Any, job: Job, found: Findings) -> Result | None:
    job.clock.allow(None if job.limits.time is None else job.limits.time * _SOLVE_SHARE)
    result: Result | None = search(job).within(int(job.nodes_left() * _SOLVE_SHARE))
    job.clock.allow(job.limits.time)
    return result and _reported(job, result)


def solve_if_small(search: Any, job: Job, found: Findings) -> Result | None:
    """These games' searches to a depth cannot follow a cycle, and max-n has no table."""
    part = _part(job, _SOLVING_SHARE)
    fitting = int(job.options.memory * _SOLVING_NODES_A_MB)
    result = search(part).within(min(part.nodes_left(), fitting))
    job.spent = part.spent
    return _reported(job, result) if result and result.proven else None


def look_ahead(search: Any, job: Job, found: Findings) -> Result | None:
    """An exact search, for what sampling would miss."""
    is_duel = job.traits.is_plain() and job.traits.players == 2
    with job.memory.confined(_MEMORY_SHARE):
        part = _part(job, 1 - SCREENING_SHARE if is_duel else 1)
        exact: Result = search(part).run()
        job.spent, found.exact = part.spent, exact
        if exact.proven:
            return _reported(job, exact)
        if is_duel and exact.value:  # The game is decided, and what is left is to find the margin.
            job.clock.allow(job.limits.time)
            deeper: Result = search(job).run()
            return deeper if deeper.depth >= exact.depth else job.with_effort(exact)
        if is_duel and not job.options.given & {"lines", "among"}:
            part = _part(job, 1)
            found.losing, job.spent = search(part).losing_moves(exact.depth), part.spent
    return None


def sample(search: Any, job: Job, found: Findings) -> Result | None:
    job.clock.allow(job.limits.time)
    sampled: Result = search(job, found.losing, 1 - _MEMORY_SHARE).run()
    # Alone, a player is sure of any reward that the exact search has found.
    exact = found.exact
    if (
        exact
        and job.traits.is_plain()
        and exact.value > max(0, sampled.value)
        and not sampled.proven
    ):
        return job.with_effort(exact)
    return sampled


def _reported(job: Job, result: Result) -> Result:
    job.report(result)
    return result


def _part(job: Job, share: float) -> Job:
    """The job, quiet and with the clock cut down to a share of the exact part."""
    game_clock = job.options.game_clock
    seconds = math.inf if job.limits.time is None else job.limits.time
    seconds = min(seconds, game_clock.usual() if game_clock else math.inf) * TIME_SHARE * share
    nodes = job.limits.nodes and job.limits.nodes * NODE_SHARE
    if not nodes and (job.clock.pondering or math.isinf(seconds)):
        nodes = _UNTIMED_NODES / (1 if job.runner.compiled else _COMPILED_SPEED)
    job.clock.allow(seconds)
    options = replace(job.options, clock=None, progress=None)
    limits = Limits(seconds, None, math.ceil(nodes * share) if nodes else None)
    return replace(job, options=options, limits=limits)
