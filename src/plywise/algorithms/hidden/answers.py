"""The results and refusals that the algorithms for hidden information share."""

from dataclasses import replace

from plywise.algorithms.hidden.views import Referee
from plywise.algorithms.job import Job
from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE
from plywise.core.result import Result
from plywise.notation.literals import format_literal


def refuse_options(job: Job, algorithm: str, *names: str) -> None:
    for name in ("exact", "without", *names):
        value = getattr(job.options, name, None)
        if value is not None and value is not False and value != ():
            raise PlywiseError(f"{algorithm} has no use for the option {name}.")


def finished(job: Job, algorithm: str) -> Result | None:
    """The result of a game that is over. What was won is no secret."""
    utilities = Referee(type(job.state)).utilities(job.state.copy())
    if utilities is None:
        return None
    return job.result_for_all(algorithm, utilities, [], depth=0, proven=True)


def unsearched(job: Job, algorithm: str) -> Result:
    """A legal move when there was no time for more. The moves' own order might tell a secret."""
    state = job.state.copy()
    moves = [] if state.player == CHANCE else Referee(type(state)).moves(state)
    line = sorted(moves, key=format_literal)[:1]
    result = job.result_for_all(algorithm, [0] * state.players, line, depth=0, proven=False)
    return replace(result, plies=None)
