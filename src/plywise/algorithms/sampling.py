"""The one driver of every search that samples."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import Final

from plywise.algorithms.job import Search
from plywise.algorithms.mcts.playouts import LONGEST_PLAYOUT, Playouts, blaming
from plywise.core.result import Result

SIMULATIONS_A_PLY: Final = 2000  # The budget, where `depth` is the only limit.
_FIRST_ROUND: Final = 16  # simulations
_LEAST_SHARE: Final = 64  # simulations for each thread
_LONGEST_ROUND: Final = 0.1  # seconds
_REPORT_EVERY: Final = 0.25  # seconds
ROUNDS_A_MOVE: Final = 20  # on a game's clock


class Sampling(Search):
    """Simulates in rounds, between which it consults the clock and reports progress."""

    crew: Sequence[Playouts]

    @abstractmethod
    def begin(self) -> Result | None:
        """Set the crew on the job's position, or give the result if there is nothing to sample."""

    @abstractmethod
    def report(self) -> Result:
        """The best so far."""

    @abstractmethod
    def worthwhile(self) -> float:
        """How many simulations in all are worth running, as things stand."""

    @abstractmethod
    def usual_exploration(self) -> float: ...

    def is_enough(self, usual: float, rate: float) -> bool:
        """Whether to stop on a game's clock, given a move's `usual` seconds."""
        return self.job.clock.elapsed() >= usual

    def budget(self) -> int:
        limits = self.job.limits
        if limits.depth and limits.time is None and limits.nodes is None:
            return SIMULATIONS_A_PLY * limits.depth
        return self.job.nodes_left()

    def playout_plies(self) -> int:
        """By default an estimate stands in for playouts, if it is meant as an expected utility."""
        job, setup = self.job, self.job.runner.setup
        if job.options.playout is not None:
            return int(min(job.options.playout, LONGEST_PLAYOUT))
        is_meant = "expected_utility" in setup.hooks or not job.traits.is_plain()
        is_chosen = not setup.evaluator.is_games_own
        is_chosen |= is_meant and "playout_move" not in setup.hooks
        return 0 if is_chosen and not setup.evaluator.is_blind else LONGEST_PLAYOUT

    def run(self) -> Result:
        with blaming(self.job.runner, self.crew):
            if (answer := self.begin()) is not None:
                return answer
            self._simulate()
        result = self.report()
        self.job.report(result)
        return result

    def _simulate(self) -> None:
        job, crew, clock, game_clock = (
            self.job,
            self.crew,
            self.job.clock,
            self.job.options.game_clock,
        )
        before, budget, done = job.spent, self.budget(), sum(w.nodes for w in crew)
        usual = game_clock.usual() if game_clock else math.inf
        round_time = min(_LONGEST_ROUND, usual / ROUNDS_A_MOVE)
        quota = _FIRST_ROUND if job.options.progress or game_clock else budget
        began = reported = clock.elapsed()
        while (left := int(min(budget, self.worthwhile())) - done) > 0 and not clock.is_over():
            # The first thread to fill its quota ends the round, so the last few are left to one.
            working = crew if left >= _LEAST_SHARE * len(crew) else crew[:1]
            job.runner.race(
                [worker.simulate for worker in working], min(quota, left // len(working))
            )
            done, now = sum(worker.nodes for worker in crew), clock.elapsed()
            job.spent, rate = before + done, done / max(now - began, 1e-6)
            if quota < budget:
                quota = max(1, min(4 * quota, int(rate * round_time / len(crew))))
            if game_clock and not clock.pondering and self.is_enough(usual, rate):
                break
            if job.options.progress and now - reported >= _REPORT_EVERY:
                job.report(self.report())
                reported = now
