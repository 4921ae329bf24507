"""Running expectiminimax on a job."""

import math
from dataclasses import replace
from time import thread_time

from plywise.algorithms.deepening import Deepening
from plywise.algorithms.expectimax.search import FINAL, GUESS, Expectimax
from plywise.algorithms.job import Job
from plywise.core.result import Result
from plywise.runtime.rules import Rules

_GRACE = 0.0005  # seconds


class ExpectimaxSearch(Deepening):
    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.worker = job.worker(Expectimax, job.memory)

    def run(self) -> Result:
        self.begin()
        if self.job.runner.call(self.worker.is_finished):
            return self.job.at_a_glance("expectimax")
        return self.deepen()

    def begin(self) -> None:
        job, worker = self.job, self.worker
        job.memory.hold(worker)
        worker.table.begin(job.age, 1, True)
        worker.start_on(job.state, job.nodes_left())
        worker.begin(job.tie_seed(), *range_of_leaves(worker.rules))
        self._before, self._began = job.spent, thread_time()
        self._grace = min(_GRACE, (job.limits.time or 0) / 10)
        self._first_proof: Result | None = None

    def step(self, last: int, once: bool) -> bool:
        job, worker = self.job, self.worker
        job.runner.call(worker.deepen, last, once)
        if worker.stopped and thread_time() - self._began < self._grace:
            # A busy machine ran others instead. One blind move costs more than being a bit later.
            job.clock.allow(job.clock.elapsed() + self._grace)
            worker.stopped, self._grace = False, 0.0
            job.runner.call(worker.deepen, last, once)
        job.spent, self.depth = self._before + worker.nodes, worker.depth
        return not worker.stopped

    def report(self) -> Result:
        job, worker = self.job, self.worker
        if not worker.depth:
            return job.at_a_glance("expectimax")
        values = (worker.score, -worker.score)[: job.state.players]
        result = job.result_for_all(
            "expectimax",
            values,
            worker.lines.kept(),
            depth=worker.depth,
            proven=worker.trust != GUESS,
        )
        if not result.proven:
            return result
        first = self._first_proof = self._first_proof or result
        # Where play can come round again, the first of two wins might be put off for ever.
        if worker.returned and result.value == first.value:
            return replace(result, move=first.move, line=first.line)
        return result

    def is_final(self, result: Result) -> bool:
        """A depth that was asked for is reached, if it could change the answer."""
        to_depth = self.job.limits.depth and not self.job.options.level
        return self.worker.trust == FINAL or (result.proven and not to_depth)

    def has_one_move(self) -> bool:
        return self.worker.root_moves == 1


def range_of_leaves(rules: Rules) -> tuple[float, float]:
    """Bounds on utilities and estimates, which let Star1 skip those that it has not seen."""
    least, most = rules.evaluator.bounds()
    least, most = min(least, rules.lowest, 0.0), max(most, rules.highest, 0.0)
    return (least, most) if math.isfinite(most - least) else (-math.inf, math.inf)
