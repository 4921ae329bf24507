"""Running the matrix solver on a job."""

import math
from dataclasses import replace
from typing import Any, Final

from plywise.algorithms.hidden.answers import drawn, finished
from plywise.algorithms.job import Job, Search
from plywise.algorithms.matrix.search import MatrixSolver, Values
from plywise.algorithms.mcts.playouts import blaming
from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE
from plywise.core.result import Result

_SETTLED: Final = 1e-10
_MOST_SWEEPS: Final = 20_000
_CENSUS: Final = 200_000  # decisions
_CENSUS_TO_PLAY: Final = 10_000
_RATE: Final = 1_000_000  # The most positions that a second may solve.
_SLOWNESS: Final = 100  # of the interpreter's census
_DOUBT: Final = 4  # How far past the memory an estimate must be for it to be believed.
_FIRST_MEGABYTES: Final = 1
_GROWTH: Final = 12


class MatrixSearch(Search):
    """For two players whose utilities cancel. Its table lasts from move to move."""

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.worker = job.worker(MatrixSolver)

    def run(self) -> Result | None:  # type: ignore[override]
        """None if a limit came first."""
        if (result := self.within(self.job.nodes_left(), _CENSUS)) or self.job.is_over():
            return result
        raise PlywiseError(
            f"{type(self.job.state).__name__} has over {self._size:,.0f} positions, or too long a "
            f"line, to solve with memory={self.job.options.memory:g}. Give it more memory, solve "
            "a smaller variant, or search it. If it keeps a score, cash_in() merges positions."
        )

    def within(self, nodes: int, census: int = _CENSUS_TO_PLAY) -> Result | None:
        """None if it is too large, or a limit came first."""
        job, worker = self.job, self.worker
        if ending := finished(job, "matrix"):
            return ending
        worker.start_on(job.state, nodes)
        worker.clear_census()
        with blaming(job.runner, [worker]):
            self._size = job.runner.call(
                worker.count, census // (1 if job.runner.compiled else _SLOWNESS)
            )
        seconds = math.inf if job.is_solving or job.limits.time is None else job.limits.time
        if self._size > min(_DOUBT * Values(job.options.memory).room, _RATE * seconds):
            return None
        # Pages cost time when they are first touched, so a small game gets a small table.
        megabytes = min(job.options.memory, max(_FIRST_MEGABYTES, self._size / 2000))
        if job.limits.nodes or len(worker.table.keys) < len(Values(megabytes).keys):
            worker.table = Values(megabytes)
        while (value := self._settle(nodes)) is None and worker.is_too_large:
            self._size = max(self._size, len(worker.table.keys) - worker.table.room)
            is_hopeless, worker.table = worker.table.room >= 0, Values(0)
            if is_hopeless or megabytes == job.options.memory:
                return None
            worker.table = Values(megabytes := min(job.options.memory, _GROWTH * megabytes))
        return None if value is None else self._result(value)

    def _settle(self, nodes: int) -> float | None:
        job, worker = self.job, self.worker
        for _ in range(_MOST_SWEEPS):
            worker.start_on(job.state, nodes - job.spent)
            worker.is_too_large = False
            value = job.runner.call(worker.sweep)
            job.spent += worker.nodes
            if worker.stopped:
                return None
            if worker.change <= _SETTLED:
                break
        return value

    def _result(self, value: float) -> Result:
        job, worker = self.job, self.worker
        state: Any = job.state
        value = round(value, 12)
        line = (
            [] if state.player == CHANCE or state.is_choice() else [worker.rules.moves[worker.best]]
        )
        result = job.result_for_all(
            "matrix", [value, -value], line, depth=0, proven=not worker.guesses
        )
        if state.is_choice():
            count = len(job.runner.listed_moves(state))
            mix = [(worker.rules.moves[row], worker.simplex.mix[row]) for row in range(count)]
            result = drawn(job, result, mix)
        job.report(result := replace(result, plies=None))
        return result
