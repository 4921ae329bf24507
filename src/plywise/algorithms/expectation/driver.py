"""Running the solver of expected values on a job."""

import contextlib
import os
from typing import Any

from plywise.algorithms.expectation.explorer import Explorer
from plywise.algorithms.job import Job, Search
from plywise.core.errors import PlywiseError
from plywise.core.playing import utilities_of
from plywise.core.result import Result

_INTERPRETED_PER_MB = 2000  # positions: as many as it can list before a refusal seems slow


class _GeneralExplorer(Explorer):
    """A runner keeps one worker of each class, and a game may turn out not to be zero-sum."""


class ExpectationSearch(Search):
    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.megabytes, zero_sum = _megabytes(job), job.traits.zero_sum
        budget, object_bytes = int(self.megabytes * 2**20), 400 + 4 * len(repr(job.state))
        try:
            kind = Explorer if zero_sum else _GeneralExplorer
            self.explorer = job.worker(kind, zero_sum, budget, object_bytes)
        except (OSError, OverflowError) as error:
            message = f"There is no room for a table of {self.megabytes:g} MB."
            raise PlywiseError(message) from error
        if not job.runner.compiled:
            self.explorer.most_positions = int(self.megabytes * _INTERPRETED_PER_MB)

    def run(self) -> Result:
        """With no limit, a game that does not fit is refused."""
        if result := self.within(self.job.nodes_left()):
            return result
        if self.explorer.full:
            raise self._too_large()
        return self.job.at_a_glance(self._name())

    def within(self, nodes: int) -> Result | None:
        """None if the nodes, the time or the memory run out first."""
        root = self._explore(max(1, nodes))
        self.job.spent += self.explorer.nodes
        return None if self.explorer.stopped else self._solution(root)

    def _explore(self, nodes: int) -> int:
        """The root's number. What earlier jobs solved is used, unless it leaves too little room."""
        explorer, visited = self.explorer, 0
        if explorer.stopped or not explorer.sound:
            explorer.forget()
        while True:
            inherited = explorer.graph.count
            explorer.start_on(self.job.state, nodes - visited)
            try:
                root = self.job.runner.call(explorer.explore)
            except BaseException:
                explorer.sound = False
                raise
            visited = explorer.nodes = visited + explorer.nodes
            if not (explorer.full and inherited):
                return root
            explorer.forget()

    def _solution(self, root: int) -> Result:
        """The line ends with the game, before chance moves, or where it would repeat."""
        job, explorer = self.job, self.explorer
        line: list[Any] = []
        seen = {-1}
        while (position := job.runner.call(explorer.follow)) not in seen:
            seen.add(position)
            line.append(explorer.rules.moves[0])
        ends = position < 0 and utilities_of(explorer.rules.states[0]) is not None
        return job.result_for_all(
            self._name(),
            [explorer.graph.worth(root, player) for player in range(job.state.players)],
            line,
            depth=explorer.deepest,
            proven=explorer.sound,
            plies=len(line) if ends and explorer.sound else None,
        )

    def _name(self) -> str:
        is_duel = self.job.traits.zero_sum and self.job.options.algorithm != "maxn"
        return "expectimax" if is_duel else "maxn"

    def _too_large(self) -> PlywiseError:
        job, megabytes = self.job, self.megabytes
        limit = f"memory={megabytes:g} MB" + ("" if job.runner.compiled else " in the interpreter")
        advice = "Raise memory, give"
        if megabytes < job.options.memory:
            limit, advice = f"{megabytes:g} MB, half of this machine's memory", "Give"
        return PlywiseError(
            f"{type(job.state).__name__} is too large to solve: it has more than the "
            f"{self.explorer.graph.count:,} positions that fit in {limit}. "
            f"{advice} a time limit for an estimate, or use search."
        )


def _megabytes(job: Job) -> float:
    """What was asked for, but never more than half of what the machine has."""
    with contextlib.suppress(AttributeError, OSError, ValueError):  # Not every system tells.
        installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        return min(job.options.memory, installed // 2**21)
    return job.options.memory
