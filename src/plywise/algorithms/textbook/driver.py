"""Driving searches on utility tuples: for any number of players, and for general sums."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from plywise.algorithms.job import Job
from plywise.algorithms.pvs.driver import textbook_pass
from plywise.algorithms.textbook.maxn import MaxN, Paranoid
from plywise.algorithms.textbook.minimax import AlphaBeta
from plywise.algorithms.textbook.tuples import TupleSearch
from plywise.algorithms.time_manager import Pacer
from plywise.core.game import CHANCE
from plywise.core.limits import MAX_PLY
from plywise.core.playing import after, legal_moves
from plywise.core.result import Result

T = TypeVar("T", bound=TupleSearch)

Pass = Callable[[int], tuple[Result, bool] | None]
"""Searches to a depth. Gives what it reported and whether that is final; None if stopped."""


def run_maxn(job: Job) -> Result:
    if job.traits.is_plain():
        return _as_alphabeta(job, "maxn")
    worker = ready_worker(job, MaxN, lambda: MaxN(job.runner.setup, job.runner.clock.halt))
    return deepen_tuples(job, "maxn", worker, is_proven=lambda: not worker.guessed)


def run_paranoid(job: Job) -> Result:
    """Spite is perfect play only in a zero-sum game of two, so elsewhere it proves nothing."""
    traits, runner = job.traits, job.runner
    if traits.is_plain():
        return _as_alphabeta(job, "paranoid")
    worker = ready_worker(job, Paranoid, lambda: Paranoid(runner.setup, runner.clock.halt))

    def is_proven() -> bool:
        return not worker.guessed and (worker.zero_sum or not worker.suspected)

    return deepen_tuples(job, "paranoid", worker, is_proven)


def ready_worker(job: Job, kind: type[T], build: Callable[[], T]) -> T:
    (worker,) = job.runner.workers(kind, 1, build)
    worker.rules.states[0] = job.state
    worker.nodes, worker.node_limit = 0, job.nodes_left()
    worker.hero = job.state.player if 0 < job.state.player < job.state.players else 0
    worker.zero_sum = job.traits.zero_sum
    worker.choice = worker.incumbent = -1
    return worker


def deepen_tuples(
    job: Job,
    algorithm: str,
    worker: TupleSearch,
    is_proven: Callable[[], bool],
    loyal: bool = False,
) -> Result:
    """With a depth, ties go to the first best move, unless the search is `loyal` to its last."""
    before = job.spent

    def one_pass(depth: int) -> tuple[Result, bool] | None:
        job.runner.call(worker, "decide", depth)
        job.spent = before + worker.nodes
        if worker.stopped:
            return None
        if loyal or job.limits.depth is None:
            worker.incumbent = worker.choice
        values, line, proven = worker.values.at_root(), worker.lines.at_root(), is_proven()
        result = job.result_for_all(algorithm, values, line, depth=depth, proven=proven)
        if proven:
            result = _with_length(job, result)
        job.report(result)
        return result, proven or not worker.guessed

    return _deepen(job, algorithm, one_pass)


def _as_alphabeta(job: Job, algorithm: str) -> Result:
    """Where minimax applies, both algorithms come down to it, and its order of values holds."""
    runner = job.runner
    (worker,) = runner.workers(AlphaBeta, 1, lambda: AlphaBeta(runner.setup, runner.clock.halt))
    worker.rules.states[0] = job.state
    worker.nodes, worker.node_limit = 0, job.nodes_left()

    def one_pass(depth: int) -> tuple[Result, bool] | None:
        result = textbook_pass(job, worker, depth)
        return None if worker.stopped else (result, result.proven)

    return _deepen(job, algorithm, one_pass)


def _deepen(job: Job, algorithm: str, one_pass: Pass) -> Result:
    clock, result = job.runner.clock, None
    pacer = Pacer(job.options.game_clock) if job.options.game_clock else None
    for depth in range(1, min(job.limits.depth or MAX_PLY, MAX_PLY) + 1):
        if (finished := one_pass(depth)) is None:
            break
        result, is_final = finished
        is_enough = pacer and pacer.is_enough(result, clock.elapsed(), 0) and not clock.pondering
        if is_final or is_enough:
            break
    return replace(result or _at_a_glance(job, algorithm), nodes=job.spent, seconds=clock.elapsed())


def _at_a_glance(job: Job, algorithm: str) -> Result:
    """For when not even one ply could be searched: the first move, and the estimates."""
    rules, state, line = job.runner.interpreted_rules(), job.state.copy(), []
    over = rules.judge_all(state)
    if not over:
        rules.expand_chance(state, 0) if state.player == CHANCE else rules.expand(state, 0)
        rules.estimate_all(state)
        line = [rules.moves[0]]
    return job.result_for_all(algorithm, list(rules.shares.items), line, depth=0, proven=over)


def _with_length(job: Job, result: Result) -> Result:
    """The length of perfect play is known if its line meets no chance on the way to the end."""
    state = job.state
    for move in result.line:
        state = after(state, move)
    plies = None if legal_moves(state) else len(result.line)
    return replace(result, plies=plies, depth=0 if plies == 0 else result.depth)
