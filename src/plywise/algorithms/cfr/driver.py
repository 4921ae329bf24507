"""Solving a game with hidden information, and playing from its strategy."""

import math
import os
from dataclasses import replace
from typing import Final, NoReturn

from plywise.algorithms.cfr.solution import POSITIONS_A_VIEW, Solution
from plywise.algorithms.cfr.tree import estimate_size
from plywise.algorithms.hidden.answers import drawn, finished, unsearched
from plywise.algorithms.hidden.starts import may_be_start, no_start, start_for
from plywise.algorithms.hidden.views import check_same_moves, moves_of, view_of
from plywise.algorithms.job import Job, Search
from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE, Game
from plywise.core.limits import MAX_PLY
from plywise.core.result import Result
from plywise.core.values import duplicate
from plywise.runtime.table import DEFAULT_MEMORY

MOST_POSITIONS: Final = 1_000_000
"""In a tree, with the default memory."""
QUICK_POSITIONS: Final = 60_000
"""So many are listed off the clock, as code is compiled, and `auto` solves no larger game."""

_LISTING_RATE: Final = 15_000  # positions a second
_FIRST_ROUND: Final = 16  # iterations
_DOUBT: Final = 1.5  # How far past a limit an estimate must be for it to be believed.
_ESTIMATES_KEPT: Final = 16
_HARMLESS: Final = 10  # Forgetting that costs less than so many tolerances is let pass.


class CfrSearch(Search):
    """Improves the engine's strategy until it is solved or a limit is met, and draws a move."""

    def prepare(self) -> None:
        solution = _solution(self.job, _most_positions(self.job), strict=True)
        if solution is not None and solution.tree.is_whole() and not solution.has_strategy():
            solution.restart(self.job.options.compiled)

    def suits(self) -> bool:
        """Whether the game is small enough for this to suit the job better than sampling does."""
        job = self.job
        solution = _solution(job, min(QUICK_POSITIONS, _most_positions(job)), strict=False)
        if solution is None or not solution.tree.is_whole() or not solution.covers(job.state):
            return False
        return job.last_depth() >= solution.tree.depth

    def can_solve(self) -> bool:
        """Whether the tree fits, and can be listed in half the time that there is."""
        job, seconds = self.job, self.job.limits.time
        in_time = math.inf if seconds is None else QUICK_POSITIONS + seconds * _LISTING_RATE / 2
        if start_for(job) is None:
            raise no_start(job)
        return _solution(job, int(min(_most_positions(job), in_time)), strict=False) is not None

    def run(self) -> Result:
        job = self.job
        if ending := finished(job, "cfr"):
            return ending
        solution = _solution(job, _most_positions(job), strict=True)
        assert solution is not None
        if not solution.tree.is_whole():
            return unsearched(job, "cfr")
        if not solution.covers(job.state):
            raise no_start(job)
        if job.last_depth() < solution.tree.depth:
            raise PlywiseError(
                f"cfr looks to the end of the game, {solution.tree.depth} plies, so it cannot stop "
                f"at depth {job.limits.depth}. Limit its iterations with nodes, or use ismcts."
            )
        if job.options.strategy is not None:
            _load(solution, job.options.strategy, job.options.compiled)
        else:
            _improve(job, solution)
        result = _result(job, solution)
        job.report(result)
        return result

    def solve(self) -> Result:
        """Like `run`, but it refuses to pass off as solved what no more iterations would solve."""
        result, solution = self.run(), self.job.kept.get(Solution)
        if solution is None or not solution.converged or (state := solution.tree.forgetful) is None:
            return result
        if result.exploitability is None or _is_solved(solution):
            return result
        raise PlywiseError(
            f"{type(state).__name__} cannot be solved, because observe() forgets what a player saw "
            "or did at an earlier turn, and that matters: going by it alone, the strategy has "
            f"exploitability {result.exploitability:.3g}. Add the player's past to it.\n"
            f"Position: {Game.__repr__(state):.2000}\n"
            f"Observation: {state.observe(state.player)!r:.200}"
        )


def _most_positions(job: Job) -> int:
    return int(MOST_POSITIONS * job.options.memory / DEFAULT_MEMORY)


def _solution(job: Job, limit: int, strict: bool) -> Solution | None:
    """The engine's solution for this game, with its tree listed as far as there was time to."""
    state, solution = job.state, job.kept.get(Solution)
    start = start_for(job)
    if start is None:
        if strict:
            raise no_start(job)
        return None
    if _estimate(job, start, limit) > _DOUBT * limit:
        return _refused(job, limit) if strict else None
    if solution is None or solution.tree.start != start:
        solution = job.kept.put(Solution(start, job.clock))
    elif solution.tree.is_whole() and solution.covers(state):
        return solution
    off_the_clock = QUICK_POSITIONS if job.options.strategy is None else limit
    try:
        fits = solution.list_tree(limit, off_the_clock)
        is_listed = fits and solution.tree.is_whole()
        if is_listed and not solution.covers(state) and may_be_start(job.profile, state):
            solution = job.kept.put(Solution(state, job.clock))
            fits = solution.list_tree(limit, off_the_clock)
    except BaseException:
        job.kept.drop(Solution)  # A position may have been lost halfway through its listing.
        raise
    return solution if fits else _refused(job, limit) if strict else None


def _refused(job: Job, limit: int) -> NoReturn:
    raise PlywiseError(
        f"{type(job.state).__name__} is too large for cfr. With memory={job.options.memory:g} it "
        f"lists at most {limit:,} positions, {limit // POSITIONS_A_VIEW:,} observations and "
        f"{MAX_PLY:,} plies. Use mccfr, search it with ismcts, or solve a smaller variant."
    )


class _Estimates(dict[tuple[Game, int], float]):
    """Of the positions that follow a start, counting up to a limit."""


def _estimate(job: Job, start: Game, limit: int) -> float:
    known = job.profile.facts.get(_Estimates) or job.profile.facts.put(_Estimates())
    if (start, limit) not in known:
        if len(known) > _ESTIMATES_KEPT:
            known.clear()
        with job.clock.paused():
            known[start.copy(), limit] = estimate_size(start, _DOUBT * limit)
    return known[start, limit]


def _load(solution: Solution, path: str | os.PathLike[str], compiled: bool) -> None:
    from plywise.algorithms.cfr.strategy_file import mix_of, read_strategy

    try:
        status = os.stat(path)
        source: object = os.fspath(path), status.st_ino, status.st_mtime_ns, status.st_size
    except OSError:
        source = object()  # Reading it will say what is wrong.
    if (solution.source, solution.compiled) != (source, compiled):
        strategy = read_strategy(path, type(solution.tree.start))
        solution.adopt(mix_of(strategy, solution.tree, path), source, compiled)


def _improve(job: Job, solution: Solution) -> None:
    """`nodes` limits the iterations behind the strategy, including those of earlier searches."""
    clock, most = job.clock, job.limits.nodes or solution.most_iterations()
    is_reusable = solution.has_strategy() and solution.compiled == job.options.compiled
    if not is_reusable or solution.source is not None or solution.iterations > most:
        solution.restart(job.options.compiled)
    if job.options.game_clock:
        clock.allow(min(job.options.game_clock.usual(), job.limits.time or 0))
    while not solution.converged and solution.iterations < most and not clock.is_over():
        if solution.iterations and job.options.progress:
            job.report(_result(job, solution))
        until = _FIRST_ROUND  # A fixed schedule: the strategy must not depend on earlier limits.
        while until <= solution.iterations:
            until += until // 2
        solution.improve(min(until, most))


def _is_solved(solution: Solution) -> bool:
    return solution.converged and solution.exploitability <= _HARMLESS * solution.tolerance() + 1e-9


def _result(job: Job, solution: Solution) -> Result:
    state, tree, view = job.state, solution.tree, view_of(job.state)
    decision = tree.decisions[view]
    if state.player != CHANCE:
        check_same_moves(state, moves_of(state), decision.example, decision.moves)
    # Later in a game, equilibria differ in what they leave a player to expect.
    is_start = decision.number == 0
    result = job.result_for_all(
        "cfr",
        solution.values(decision),
        [],
        depth=tree.depth,
        proven=is_start and _is_solved(solution) and tree.is_competitive(),
    )
    return replace(
        drawn(job, result, list(zip(duplicate(decision.moves), solution.probabilities(decision)))),
        plies=None,
        nodes=solution.iterations,
        compiled=solution.compiled,
        exploitability=solution.exploitability,
    )
