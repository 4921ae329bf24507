"""Finding a position's exact value."""

from plywise.core.result import Result
from plywise.search.deepening import run_pvs
from plywise.search.job import Job


def run_solver(job: Job, fastest: bool) -> Result:
    return run_pvs(job)
