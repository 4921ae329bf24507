"""Games with hidden information. No answer depends on more than its player observes."""

from plywise.algorithms.cfr.driver import is_quick_to_solve, run_cfr
from plywise.algorithms.job import Job
from plywise.core.result import Result


def run_any(job: Job) -> Result:
    """Solve a game that is small enough, and sample in any other."""
    return run_cfr(job) if is_quick_to_solve(job) else run_ismcts(job)


def run_ismcts(job: Job) -> Result:
    from plywise.algorithms.ismcts import driver as sampling

    return sampling.run_ismcts(job)
