"""Driving the depth-limited algorithms within a job's limits."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import product
from typing import Any

from plywise.algorithms.job import Job
from plywise.algorithms.pvs.heuristics import ORDERING, PRUNING
from plywise.algorithms.pvs.root import Root
from plywise.algorithms.scores import UNDECIDED, Score
from plywise.algorithms.textbook.minimax import AlphaBeta, Minimax, Textbook
from plywise.algorithms.time_manager import Pacer
from plywise.core.errors import IllegalMove
from plywise.core.limits import MAX_PLY
from plywise.core.result import Result
from plywise.runtime.faults import unending_game_error
from plywise.runtime.rules import side
from plywise.runtime.survey import legal_moves
from plywise.runtime.worker import NO_NODE_LIMIT

_TO_THE_END = -1


def run_pvs(job: Job, budget: int = NO_NODE_LIMIT, *, to_proof: bool = False) -> Result:
    """Deepen until a limit or a final answer, spending at most `budget` of the job's nodes.

    With `to_proof` any proof is final, though a quicker win might yet be found.
    """
    before, crew = job.spent, _crew(job, budget)
    leader, *helpers = crew
    last = min(job.limits.depth or MAX_PLY, MAX_PLY)
    # Helpers deepen at their own pace. Whoever lags finds the others' work in the table.
    with _barring(crew, excluded_places(job)), job.runner.assisted(helpers, "deepen", last):
        result = _lead(job, leader, helpers, last, to_proof)
    job.spent = before + sum(worker.nodes for worker in crew)
    if not helpers:
        return result
    ahead = max(crew, key=lambda worker: (worker.settled, worker.proven, worker.depth))
    if ahead is not leader and job.options.lines == 1:
        result = _best_so_far(job, ahead)
        job.report(result)
    return replace(result, nodes=job.spent)


def _lead(job: Job, leader: Root, helpers: list[Root], last: int, to_proof: bool) -> Result:
    """The calling thread's share: it also reports progress, and decides when to stop."""
    options, before = job.options, job.spent
    pacer = Pacer(options.game_clock) if options.game_clock else None
    stepwise = options.progress or pacer or options.lines > 1 or to_proof
    ranked: list[Result] = []
    while True:
        reached = leader.depth
        job.runner.call(leader, "deepen", reached + 1 if stepwise else last)
        settled = leader.settled
        if options.lines > 1 and leader.root_moves:
            found, all_settled = _runners_up(job, leader)
            ranked = ranked if leader.stopped else found
            leader.settled = settled = settled and all_settled
        job.spent = before + leader.nodes + sum(helper.tally[0] for helper in helpers)
        result = _best_so_far(job, leader)
        if ranked:
            rest = [other for other in ranked if other.move != result.move]
            ranked = [result, *rest[: options.lines - 1]]
            result = replace(result, alternatives=tuple(ranked[1:]))
        if leader.depth > reached:
            job.report(result)
        if leader.stopped or settled or leader.depth == last or (to_proof and result.proven):
            return result
        if pacer and _is_enough(job, pacer, leader, result):
            return result


def solve_by_deepening(job: Job, fastest: bool) -> Result:
    """For games with draw rules, whose histories the prover's table cannot tell apart."""
    options = replace(job.options)
    if fastest:
        options.heuristics &= ~PRUNING
    return run_pvs(replace(job, options=options), to_proof=not fastest)


def plunge(job: Job, budget: int) -> Result | None:
    """One pass to the end of the game, if so many nodes prove its value.

    Deepening would search most positions once for each ply. What this finishes stays in the table.
    """
    leader, *helpers = crew = _crew(job, budget)
    for worker in crew:
        worker.depth = MAX_PLY - 1
        worker.heuristics.allowed &= ORDERING
    with job.runner.assisted(helpers, "deepen", MAX_PLY):
        job.runner.call(leader, "deepen", MAX_PLY)
    job.spent += sum(worker.nodes for worker in crew)
    if not leader.proven or leader.guessed:
        return None
    result = _best_so_far(job, leader)
    return replace(result, depth=len(result.line))


def _crew(job: Job, budget: int) -> list[Root]:
    """A worker for each thread, ready to start on the job."""
    runner, options = job.runner, job.options
    crew = runner.workers(
        Root, job.threads(), lambda: Root(runner.setup, runner.clock.halt, job.memory)
    )
    job.memory.hold((crew[0], options.exact, options.heuristics))
    seed = 0
    if options.seed is not None and not options.exact:
        seed = random.Random(int(options.seed)).randrange(1, 1 << 62)
    for worker in crew:
        worker.rules.states[0] = job.state
        worker.begin(options.exact, seed, options.heuristics)
        worker.table.begin(job.age, len(crew), worker is crew[0])
        worker.node_limit = min(budget, job.nodes_left()) // len(crew)
    return crew


def excluded_places(job: Job) -> list[int]:
    """The places of the root's moves that `among` leaves out."""
    among = job.options.among
    if among is None or not job.runner.first_impression(job.state)[0]:
        return []
    legal = legal_moves(job.state)
    for move in among:
        if move not in legal:
            raise IllegalMove(f"{move!r}, given in among, is illegal in {job.state!r}.")
    return [place for place, move in enumerate(legal) if move not in among]


@contextmanager
def _barring(crew: list[Root], places: list[int]) -> Iterator[None]:
    """Bar some of the root's moves for a time. The list may grow meanwhile."""
    for worker, place in product(crew, places):
        worker.barred[place] = 1
    try:
        yield
    finally:
        for worker, place in product(crew, places):
            worker.barred[place] = 0


def _runners_up(job: Job, leader: Root) -> tuple[list[Result], bool]:
    """The next best moves at the depth reached, and whether all their values are final."""
    open_moves = leader.root_moves - sum(leader.barred.items[: leader.root_moves])
    ranked, taken, settled = [], [leader.best], True
    if leader.stopped:
        return [], False
    with _barring([leader], taken):
        while len(taken) < min(job.options.lines, open_moves):
            tier, value, haste, best = job.runner.call(leader, "runner_up")
            score = tier, value, haste
            if leader.stopped:
                return [], False
            leader.barred[best] = 1
            taken.append(best)
            settled &= not leader.guessed or leader.is_unbeatable(score)
            proven = not leader.guessed or leader.is_proof(score)
            ranked.append((score, _result(job, leader, score, leader.lines.at_root(), proven)))
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    return [result for _, result in ranked], settled


def _is_enough(job: Job, pacer: Pacer, leader: Root, result: Result) -> bool:
    clock = job.runner.clock
    enough = pacer.is_enough(result, clock.elapsed(), leader.heuristics.margin)
    return not clock.pondering and (enough or leader.root_moves == 1)


def _best_so_far(job: Job, worker: Root) -> Result:
    return _result(job, worker, worker.score(), worker.lines.kept(), worker.proven)


def _result(job: Job, leader: Root, score: Score, line: list[Any], proven: bool) -> Result:
    plies = (len(line) if score[0] == UNDECIDED else abs(score[2])) if proven else None
    return job.result("pvs", score[1], line, depth=leader.depth, proven=proven, plies=plies)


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
        result = textbook_pass(job, worker, min(limits.depth or _TO_THE_END, MAX_PLY))
        if worker.bottomless:
            raise unending_game_error(worker.rules.states[MAX_PLY], MAX_PLY)
        return result

    runner.clock.allow(None if limits.time is None else limits.time / 2)
    worker.node_limit //= 2
    result = textbook_pass(job, worker, _TO_THE_END)
    runner.clock.allow(limits.time)
    worker.node_limit = worker.nodes + job.nodes_left()
    depth = 0
    while not result.proven and depth < MAX_PLY:
        depth += 1
        deeper = textbook_pass(job, worker, depth)
        if worker.stopped:
            return job.result(
                result.algorithm, result.value, result.line, depth=result.depth, proven=False
            )
        result = deeper
    return result


def textbook_pass(job: Job, worker: Textbook, depth: int) -> Result:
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
