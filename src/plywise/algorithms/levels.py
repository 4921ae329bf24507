"""Playing below full strength, as a person does: by seeing less far, and by misjudging.

Limits are in plies and nodes, so a level is the same on any machine. Misjudgement is measured
against how much the moves differ, so it is the same for an estimate of any scale.
"""

import math
import random
from dataclasses import replace
from typing import Any, NamedTuple

from plywise.algorithms.deepening import Deepening
from plywise.algorithms.job import Job
from plywise.algorithms.pvs.driver import PvsSearch
from plywise.algorithms.pvs.heuristics import ORDERING, QUIESCENCE
from plywise.algorithms.pvs.root import Root
from plywise.algorithms.scores import UNDECIDED, Score
from plywise.compiler import digest
from plywise.core.limits import MAX_PLY, Limits
from plywise.core.result import Result


class Level(NamedTuple):
    depth: int
    nodes: int
    noise: float
    """The error in judging a move, in units of the typical gap between moves."""

    def budget(self, samples: bool) -> int:
        """A simulation costs many nodes."""
        return self.nodes // (10 if samples else 1)

    def nodes_to_rate(self, depth: int, limit: int) -> int:
        """However many moves there are, it sees a win in one, and from level 2 a loss in one."""
        return limit if depth <= 2 else min(limit, self.nodes)


# An odd ply shows only more of one's own chances, and gains little, so the noise falls there.
LEVELS = {
    1: Level(depth=1, nodes=100, noise=3.0),
    2: Level(depth=2, nodes=500, noise=3.0),
    3: Level(depth=3, nodes=1_000, noise=1.6),
    4: Level(depth=4, nodes=2_000, noise=1.1),
    5: Level(depth=5, nodes=4_000, noise=0.75),
    6: Level(depth=6, nodes=6_000, noise=0.55),
    7: Level(depth=7, nodes=12_000, noise=0.15),
    8: Level(depth=MAX_PLY, nodes=20_000, noise=0),
    9: Level(depth=MAX_PLY, nodes=80_000, noise=0),
    10: Level(depth=MAX_PLY, nodes=500_000, noise=0),
}
_SEES_EXCHANGES = 3  # The shallowest levels stop in the middle of one, as beginners do.


class _Rating(NamedTuple):
    score: Score
    guessed: bool
    line: list[Any]


def limited_to_level(job: Job, samples: bool) -> Job:
    """The job within its level's depth and nodes."""
    level, limits = _level_of(job), job.limits
    nodes = min(level.budget(samples), limits.nodes or level.nodes)
    depth = limits.depth if samples else min(level.depth, limits.depth or MAX_PLY)
    return replace(job, limits=Limits(limits.time, depth, nodes))


class MisjudgingSearch(Deepening):
    """Rates every move, ever deeper, and takes the one that seems best."""

    def __init__(self, job: Job) -> None:
        self.level, seed = _level_of(job), job.options.seed
        depth = min(self.level.depth, job.limits.depth or MAX_PLY)
        super().__init__(replace(job, limits=replace(job.limits, depth=depth)))
        self.worker = job.worker(Root, job.memory)
        self.dice = random.Random(None if seed is None else f"{int(seed)} {digest(job.state)}")

    def run(self) -> Result:
        job = self.job
        if not self.level.noise:
            options = replace(job.options, seed=self.dice.getrandbits(62))
            return PvsSearch(replace(job, options=options), self.level.nodes).run()
        self.begin()
        return self.result if self.result.proven else self.deepen()

    def begin(self) -> None:
        job, worker = self.job, self.worker
        heuristics = job.options.heuristics & heuristics_for(job.last_depth())
        job.memory.hold((worker, True, heuristics))
        self._nodes = job.nodes_left()
        worker.start_on(job.state, self._nodes)
        worker.begin(exact=True, seed=0, heuristics=heuristics)
        worker.table.begin(job.age, 1, True)
        job.runner.call(worker.deepen, 0)
        line = worker.lines.kept()
        self.result = job.result("pvs", worker.value, line, depth=0, proven=worker.proven)
        self._errors = [self.dice.gauss(0, self.level.noise) for _ in range(worker.root_moves)]

    def step(self, last: int, once: bool) -> bool:
        job, worker, ratings = self.job, self.worker, []
        worker.node_limit = self.level.nodes_to_rate(self.depth + 1, self._nodes)
        for move in range(worker.root_moves):
            tier, value, haste = job.runner.call(worker.rate, move, self.depth + 1)
            job.spent = worker.nodes
            if worker.stopped:
                return False
            ratings.append(_Rating((tier, value, haste), worker.guessed, worker.lines.kept()))
        self.depth = worker.depth = self.depth + 1
        self.result = self._choose(ratings)
        return True

    def report(self) -> Result:
        return self.job.with_effort(self.result)

    def is_final(self, result: Result) -> bool:
        return result.proven

    def _choose(self, ratings: list[_Rating]) -> Result:
        scores = [rating.score for rating in ratings]
        score, _, line = ratings[seeming_best(scores, self._errors)]
        settled = not any(rating.guessed for rating in ratings) or self.worker.is_unbeatable(score)
        proven = settled and score == max(scores)
        plies = (abs(score[2]) or len(line)) if proven else None
        return self.job.result("pvs", score[1], line, depth=self.depth, proven=proven, plies=plies)


def heuristics_for(depth: int) -> int:
    return ORDERING | QUIESCENCE if depth >= _SEES_EXCHANGES else ORDERING


def seeming_best(scores: list[Score], errors: list[float]) -> int:
    """Errors blur estimates only: a win or a loss that is in sight is never mistaken.

    This can also be compiled.
    """
    gap = _typical_gap([value for tier, value, _ in scores if tier == UNDECIDED])

    def impression(move: int) -> tuple[int, float, int, float]:
        tier, value, haste = scores[move]
        blurred = value + gap * errors[move] if tier == UNDECIDED else value
        return tier, blurred, haste, errors[move]

    return max(range(len(scores)), key=impression)


def _level_of(job: Job) -> Level:
    assert job.options.level is not None
    return LEVELS[job.options.level]


def _typical_gap(values: list[float]) -> float:
    """The median distance from the median, which one dreadful move does not inflate."""
    finite = [value for value in values if math.isfinite(value)]
    if not finite:
        return 0.0
    middle = _median(finite)
    return _median([abs(value - middle) for value in finite])


def _median(values: list[float]) -> float:
    ordered = sorted(values)
    return (ordered[(len(values) - 1) // 2] + ordered[len(values) // 2]) / 2
