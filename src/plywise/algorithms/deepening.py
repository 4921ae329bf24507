"""The one driver of every search that goes to a depth."""

from abc import abstractmethod

from plywise.algorithms.job import Search
from plywise.algorithms.time_manager import Pacer
from plywise.core.result import Result


class Deepening(Search):
    """Searches ever deeper, until a limit, a final answer, or enough of a game's clock."""

    depth = 0
    """That of the last finished iteration."""
    needs_every_depth = False
    margin = 0.0
    """A fall in value by a part of this is a cause for more thought."""

    @abstractmethod
    def begin(self) -> None:
        """Set the workers on the job's position."""

    @abstractmethod
    def step(self, last: int, once: bool) -> bool:
        """Deepen `once`, or else as far towards `last` as is handy. False if a limit came first."""

    @abstractmethod
    def report(self) -> Result:
        """The best so far."""

    @abstractmethod
    def is_final(self, result: Result) -> bool:
        """Whether going deeper would be of no use."""

    def has_one_move(self) -> bool:
        return False

    def run(self) -> Result:
        self.begin()
        return self.deepen()

    def deepen(self) -> Result:
        job, last = self.job, self.job.last_depth()
        pacer = Pacer(job.options.game_clock) if job.options.game_clock else None
        is_watched = bool(job.options.progress or pacer or self.needs_every_depth)
        while True:
            reached = self.depth
            finished = self.step(last, once=is_watched)
            result = self.report()
            if self.depth > reached:
                job.report(result)
            if not finished or self.depth >= last or self.is_final(result):
                return result
            if pacer is not None:
                is_enough = pacer.is_enough(result, job.clock.elapsed(), self.margin)
                if (is_enough or self.has_one_move()) and not job.clock.pondering:
                    return result
