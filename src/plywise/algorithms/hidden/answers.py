"""The results that the algorithms for hidden information share."""

from dataclasses import replace

from plywise.algorithms.hidden.views import moves_of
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


def unsearched(job: Job, algorithm: str) -> Result:
    """A legal move when there was no time for more. The moves' own order might tell a secret."""
    state = job.state.copy()
    line = sorted(moves_of(state), key=format_literal)[:1]
    result = job.result_for_all(algorithm, [0] * state.players, line, depth=0, proven=False)
    return replace(result, plies=None)
