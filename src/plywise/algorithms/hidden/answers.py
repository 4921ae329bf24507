"""The results that the algorithms for hidden information share."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from plywise.algorithms.hidden.views import moves_of, view_of, view_text
from plywise.algorithms.job import Job
from plywise.core.playing import utilities_of
from plywise.core.result import Result
from plywise.notation.literals import format_literal


def finished(job: Job, algorithm: str) -> Result | None:
    """The result of a game that is over. What was won is no secret."""
    utilities = utilities_of(job.state.copy())
    if utilities is None:
        return None
    return job.result_for_all(algorithm, utilities, [], depth=0, proven=True)


def drawn(job: Job, result: Result, mix: Sequence[tuple[Any, float]]) -> Result:
    """The result with a move drawn by these weights, and by the seed and the mover's view."""
    seed, total = job.options.seed, sum(weight for _, weight in mix)
    dice = random.Random(None if seed is None else f"{int(seed)} {view_text(view_of(job.state))}")
    line = dice.choices(*zip(*mix)) if mix else []
    probabilities = tuple((move, weight / total) for move, weight in mix)
    return replace(result, move=next(iter(line), None), line=line, probabilities=probabilities)


def unsearched(job: Job, algorithm: str) -> Result:
    """A legal move when there was no time for more. The moves' own order might tell a secret."""
    state = job.state.copy()
    line = sorted(moves_of(state), key=format_literal)[:1]
    result = job.result_for_all(algorithm, [0] * state.players, line, depth=0, proven=False)
    return replace(result, plies=None)
