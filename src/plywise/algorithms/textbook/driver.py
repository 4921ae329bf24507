"""Running the textbook's algorithms on a job."""

from dataclasses import replace
from typing import ClassVar

from plywise.algorithms.deepening import Deepening
from plywise.algorithms.job import Job
from plywise.algorithms.scores import UNDECIDED
from plywise.algorithms.textbook.maxn import MaxN, Paranoid
from plywise.algorithms.textbook.minimax import AlphaBeta, Minimax, Textbook
from plywise.algorithms.textbook.tuples import TupleSearch
from plywise.core.limits import MAX_PLY
from plywise.core.playing import after, legal_moves
from plywise.core.result import Result
from plywise.runtime.faults import unending_game_error
from plywise.runtime.rules import side

_TO_THE_END = -1


class RankingSearch(Deepening):
    """Alpha-beta, ever deeper. Where minimax applies, max-n and paranoid come down to this."""

    kind: ClassVar[type[Textbook]] = AlphaBeta

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.worker = job.worker(self.kind)
        self.result: Result | None = None

    def begin(self) -> None:
        self.worker.start_on(self.job.state, self.job.nodes_left())

    def step(self, last: int, once: bool) -> bool:
        result = self.one_pass(self.depth + 1)
        if not self.worker.stopped:
            self.depth, self.result = self.depth + 1, result
        return not self.worker.stopped

    def report(self) -> Result:
        return self.job.with_effort(self.result or self._glance())

    def is_final(self, result: Result) -> bool:
        return result.proven

    def one_pass(self, depth: int) -> Result:
        """An unfinished pass has depth 0, and the best of the moves that it got through."""
        job, worker = self.job, self.worker
        tier, value, _ = job.runner.call(worker.decide, depth)
        job.spent, line = worker.nodes, worker.lines.kept()
        if worker.stopped and not line:
            return self._glance()
        greatest = worker.rules.highest if value > 0 else worker.rules.lowest
        is_sure = not worker.guessed or (tier != UNDECIDED and value == greatest)
        return job.result(
            job.options.algorithm,
            side(job.state) * value,
            line,
            depth=0 if worker.stopped else worker.deepest,
            proven=not line or (is_sure and not worker.stopped),
        )

    def _glance(self) -> Result:
        return self.job.at_a_glance(self.job.options.algorithm, averages=False)


class AlphaBetaSearch(RankingSearch):
    """One pass, to the depth, the cutoff or the end of the game.

    A pass to the end may be hopeless, so it gets half of any limit, and then deepening takes over.
    """

    def run(self) -> Result:
        job, worker, limits = self.job, self.worker, self.job.limits
        self.begin()
        has_horizon = limits.depth is not None or job.options.cutoff is not None
        if not has_horizon:
            job.clock.allow(None if limits.time is None else limits.time / 2)
            worker.node_limit //= 2
        self.result = self.one_pass(min(limits.depth or _TO_THE_END, MAX_PLY))
        if has_horizon and worker.bottomless:
            raise unending_game_error(worker.rules.states[MAX_PLY], MAX_PLY)
        if not worker.stopped:
            job.report(self.result)
        if has_horizon or self.result.proven:
            return self.result
        job.clock.allow(limits.time)
        worker.node_limit = worker.nodes + job.nodes_left()
        return self.deepen()


class MinimaxSearch(AlphaBetaSearch):
    kind = Minimax


class MaxNSearch(Deepening):
    name = "maxn"
    keeps_its_move = False
    """Whether a tie goes to the last iteration's move even if a depth was asked for."""

    def __init__(self, job: Job, worker: TupleSearch | None = None) -> None:
        super().__init__(job)
        self.worker = worker or job.worker(MaxN)
        self.result: Result | None = None

    def begin(self) -> None:
        self._before = self.job.spent
        self.worker.begin(self.job.state, self.job.nodes_left(), self.job.traits.zero_sum)

    def step(self, last: int, once: bool) -> bool:
        job, worker = self.job, self.worker
        job.runner.call(worker.decide, self.depth + 1)
        job.spent = self._before + worker.nodes
        if worker.stopped:
            return False
        self.depth += 1
        if self.keeps_its_move or job.limits.depth is None:
            worker.incumbent = worker.choice
        proven = self.is_proven()
        values, line = worker.values.at_root(), worker.lines.at_root()
        result = job.result_for_all(self.name, values, line, depth=self.depth, proven=proven)
        self.result = self._with_length(result) if proven else result
        return True

    def report(self) -> Result:
        return self.job.with_effort(self.result or self.job.at_a_glance(self.name))

    def is_final(self, result: Result) -> bool:
        return result.proven or not self.worker.guessed

    def is_proven(self) -> bool:
        return not self.worker.guessed

    def _with_length(self, result: Result) -> Result:
        """The length of perfect play is known if its line meets no chance on the way to the end."""
        state = self.job.state
        for move in result.line:
            state = after(state, move)
        plies = None if legal_moves(state) else len(result.line)
        return replace(result, plies=plies, depth=0 if plies == 0 else result.depth)


class ParanoidSearch(MaxNSearch):
    name = "paranoid"
    worker: Paranoid

    def __init__(self, job: Job) -> None:
        super().__init__(job, job.worker(Paranoid))

    def is_proven(self) -> bool:
        """Spite is perfect play only in a zero-sum game of two, so elsewhere it proves nothing."""
        return not self.worker.guessed and (self.worker.zero_sum or not self.worker.suspected)
