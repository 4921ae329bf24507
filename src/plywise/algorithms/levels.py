"""Playing below full strength, as a person does: by seeing less far, and by misjudging.

Limits are in plies and nodes, so a level is the same on any machine. Misjudgement is measured
against how much the moves differ, so it is the same for an estimate of any scale.
"""

import math
import random
from dataclasses import replace
from typing import Any, NamedTuple

from plywise.algorithms.job import Job
from plywise.algorithms.pvs.driver import run_pvs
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


def run_level(job: Job) -> Result:
    """Choose a move at the job's level. The job's own limits hold as well."""
    assert job.options.level is not None
    level, seed = LEVELS[job.options.level], job.options.seed
    dice = random.Random(None if seed is None else f"{int(seed)} {digest(job.state)}")
    depth = min(level.depth, job.limits.depth or MAX_PLY)
    if level.noise:
        return _misjudge(job, level._replace(depth=depth), dice)
    options = replace(job.options, seed=dice.getrandbits(62))
    limits = Limits(job.limits.time, depth, job.limits.nodes)
    return run_pvs(replace(job, options=options, limits=limits), level.nodes)


def limited_to_level(job: Job, samples: bool) -> Job:
    """For algorithms other than `pvs`, a level is only a budget. A playout costs many nodes."""
    assert job.options.level is not None
    level, limits = LEVELS[job.options.level], job.limits
    nodes = min(level.nodes // (10 if samples else 1), limits.nodes or level.nodes)
    depth = limits.depth if samples else min(level.depth, limits.depth or MAX_PLY)
    return replace(job, limits=Limits(limits.time, depth, nodes))


def _misjudge(job: Job, level: Level, dice: random.Random) -> Result:
    """Rate every move, ever deeper, and take the one that seems best."""
    runner = job.runner
    (worker,) = runner.workers(Root, 1, lambda: Root(runner.setup, runner.clock.halt, job.memory))
    heuristics = job.options.heuristics & (ORDERING | QUIESCENCE * (level.depth >= _SEES_EXCHANGES))
    job.memory.hold((worker, True, heuristics))
    worker.rules.states[0] = job.state
    worker.begin(exact=True, seed=0, heuristics=heuristics)
    worker.table.begin(job.age, 1, True)
    runner.call(worker, "deepen", 0)
    result = job.result("pvs", worker.value, worker.lines.kept(), depth=0, proven=worker.proven)
    errors = [dice.gauss(0, level.noise) for _ in range(worker.root_moves)]

    allowed = job.nodes_left()
    while not result.proven and worker.depth < level.depth:
        # However many moves there are, a level sees a win in one, and from level 2 a loss in one.
        worker.node_limit = allowed if worker.depth < 2 else min(allowed, level.nodes)
        ratings = _rate_moves(job, worker)
        job.spent = worker.nodes
        if not ratings:
            return replace(result, nodes=job.spent, seconds=runner.clock.elapsed())
        worker.depth += 1
        result = _choose(job, worker, ratings, errors)
        job.report(result)
    return result


def _rate_moves(job: Job, worker: Root) -> list[_Rating]:
    """Each move's score one ply deeper than before; nothing if a limit comes first."""
    ratings = []
    for move in range(worker.root_moves):
        tier, value, haste = job.runner.call(worker, "rate", move, worker.depth + 1)
        if worker.stopped:
            return []
        ratings.append(_Rating((tier, value, haste), worker.guessed, worker.lines.kept()))
    return ratings


def _choose(job: Job, worker: Root, ratings: list[_Rating], errors: list[float]) -> Result:
    """Errors blur estimates only: a win or a loss that is in sight is never mistaken."""
    scores = [rating.score for rating in ratings]
    gap = _typical_gap([value for tier, value, _ in scores if tier == UNDECIDED])

    def impression(move: int) -> tuple[float, ...]:
        tier, value, haste = scores[move]
        return tier, value + gap * errors[move] if tier == UNDECIDED else value, haste, errors[move]

    score, _, line = ratings[max(range(len(ratings)), key=impression)]
    settled = not any(rating.guessed for rating in ratings) or worker.is_unbeatable(score)
    proven = settled and score == max(scores)
    plies = (abs(score[2]) or len(line)) if proven else None
    return job.result("pvs", score[1], line, depth=worker.depth, proven=proven, plies=plies)


def _typical_gap(values: list[float]) -> float:
    """The median distance from the median, which one dreadful move does not inflate."""
    finite = [value for value in values if math.isfinite(value)]
    if not finite:
        return 0.0
    middle = _median(finite)
    return _median([abs(value - middle) for value in finite])


def _median(values: list[float]) -> float:
    """As `statistics.median`, a module whose import would slow every start."""
    ordered = sorted(values)
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
