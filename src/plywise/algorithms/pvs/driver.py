"""Running `pvs` on a job: its threads, its runners-up, and its result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import product
from typing import Any

from plywise.algorithms.deepening import Deepening
from plywise.algorithms.job import Job
from plywise.algorithms.pvs.heuristics import ORDERING
from plywise.algorithms.pvs.root import Root
from plywise.algorithms.scores import UNDECIDED, Score
from plywise.core.limits import MAX_PLY
from plywise.core.result import Result
from plywise.runtime.worker import NO_NODE_LIMIT


class PvsSearch(Deepening):
    """The calling thread leads. Helpers deepen at their own pace, and share the table."""

    def __init__(self, job: Job, budget: int = NO_NODE_LIMIT, *, to_proof: bool = False) -> None:
        """It spends at most `budget` nodes. With `to_proof`, it looks for no quicker win."""
        super().__init__(job)
        self.crew = job.crew(Root, job.memory)
        self.leader, *self.helpers = self.crew
        self.heuristics = job.options.heuristics
        self.margin = self.leader.heuristics.margin
        self.needs_every_depth = job.options.lines > 1 or to_proof
        self._budget, self._to_proof = budget, to_proof

    def run(self) -> Result:
        job = self.job
        self.begin()
        if not (self.helpers or job.options.among):  # A match makes many thousands of these.
            return self.deepen()
        with _barring(self.crew, job.excluded_places()), self._assisted(job.last_depth()):
            result = self.deepen()
        ahead = max(self.crew, key=lambda worker: (worker.settled, worker.proven, worker.depth))
        if ahead is not self.leader and job.options.lines == 1:
            result = self._best_of(ahead)
            job.report(result)
        return replace(result, nodes=job.spent)

    def begin(self) -> None:
        job, exact = self.job, self.job.options.exact
        self._before = job.spent
        self._ranked: list[Result] = []
        job.memory.hold((self.leader, exact, self.heuristics))
        seed, share = job.tie_seed(), min(self._budget, job.nodes_left()) // len(self.crew)
        for worker in self.crew:
            worker.start_on(job.state, share)
            worker.begin(exact, seed, self.heuristics)
            worker.table.begin(job.age, len(self.crew), worker is self.leader)

    def step(self, last: int, once: bool) -> bool:
        job, leader = self.job, self.leader
        job.runner.call(leader.deepen, leader.depth + 1 if once else last)
        if job.options.lines > 1 and leader.root_moves and not leader.stopped:
            self._find_runners_up()
        job.spent = self._before + leader.nodes + sum(helper.tally[0] for helper in self.helpers)
        self.depth = leader.depth
        return not leader.stopped

    def report(self) -> Result:
        result = self._best_of(self.leader)
        if not self._ranked:
            return result
        # Values compare only within a depth, so an unfinished one counts only for a proof.
        best = result if result.proven else self.job.with_effort(self._ranked[0])
        others = [other for other in self._ranked if other.move != best.move]
        return replace(best, alternatives=tuple(others[: self.job.options.lines - 1]))

    def is_final(self, result: Result) -> bool:
        return self.leader.settled or (self._to_proof and result.proven)

    def is_in_endgames(self) -> bool:
        self.leader.start_on(self.job.state, 0)
        return self.job.runner.call(self.leader.look_up_root)

    def has_one_move(self) -> bool:
        return self.leader.root_moves == 1

    def plunge(self) -> Result | None:
        """One pass to the end of the game, if the budget is enough to prove its value.

        Deepening would search most positions once for each ply. What this finishes is in the table.
        """
        self.begin()
        for worker in self.crew:
            worker.depth = MAX_PLY - 1
            worker.heuristics.allowed &= ORDERING
        with self._assisted(MAX_PLY):
            self.job.runner.call(self.leader.deepen, MAX_PLY)
        if not self.leader.proven or self.leader.guessed:
            return None
        result = self._best_of(self.leader)
        return replace(result, depth=len(result.line))

    def losing_moves(self, depth: int) -> list[int]:
        """After `run`, the places of the moves that lose by force, unless all do.

        Alpha-beta has shown only that one of them does not.
        """
        job, leader = self.job, self.leader
        leader.start_on(job.state, job.nodes_left())
        leader.table.begin(job.age, 1, True)
        losing = losing_moves(leader, depth, lambda *at: job.runner.call(leader.rate, *at))
        job.spent += leader.nodes
        return losing

    @contextmanager
    def _assisted(self, last: int) -> Iterator[None]:
        with self.job.runner.assisted([helper.deepen for helper in self.helpers], last):
            yield
        self.job.spent = self._before + sum(worker.nodes for worker in self.crew)

    def _find_runners_up(self) -> None:
        """Rank the best moves at the depth reached. A stop leaves those of the depth before."""
        leader = self.leader
        open_moves = leader.root_moves - sum(leader.barred.items[: leader.root_moves])
        ranked, taken = [(leader.score(), self._best_of(leader))], [leader.best]
        with _barring([leader], taken):
            while len(taken) < min(self.job.options.lines, open_moves) and not leader.stopped:
                tier, value, haste, best = self.job.runner.call(leader.runner_up)
                if leader.stopped:
                    return
                score = tier, value, haste
                leader.barred[best] = 1
                taken.append(best)
                leader.settled &= not leader.guessed or leader.is_unbeatable(score)
                proven = not leader.guessed or leader.is_proof(score)
                ranked.append((score, self._result(leader, score, leader.lines.at_root(), proven)))
        if not leader.stopped:
            ranked.sort(key=lambda pair: pair[0], reverse=True)
            self._ranked = [result for _, result in ranked]

    def _best_of(self, worker: Root) -> Result:
        if worker.rules.endgames and worker.proven:
            self.job.runner.call(worker.finish_line)
        return self._result(worker, worker.score(), worker.lines.kept(), worker.proven)

    def _result(self, worker: Root, score: Score, line: list[Any], proven: bool) -> Result:
        tier, value, haste = score
        plies = (len(line) if tier == UNDECIDED else abs(haste)) if proven else None
        if worker.rules.endgames and (tier == UNDECIDED or not worker.rules.has_distances()):
            plies = None
        return self.job.result("pvs", value, line, depth=worker.depth, proven=proven, plies=plies)


def losing_moves(root: Root, depth: int, rate: Callable[[int, int], Score]) -> list[int]:
    """This can also be compiled."""
    losing: list[int] = []
    for plies in range(2, depth + 1):
        for place in range(root.root_moves):
            if place not in losing and not root.stopped:
                tier, _, _ = rate(place, plies)
                if tier < UNDECIDED and not root.stopped:
                    losing.append(place)
    return losing if len(losing) < root.root_moves else []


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
