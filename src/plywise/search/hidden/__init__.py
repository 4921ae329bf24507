"""Games with hidden information. No answer depends on more than its player observes."""

from plywise.core.result import Result
from plywise.search.hidden.cfr import is_quick_to_solve, run_cfr, run_solver
from plywise.search.job import Job

__all__ = ["run_any", "run_cfr", "run_ismcts", "run_solver"]


def run_any(job: Job) -> Result:
    """Solve a game that is small enough, and sample in any other."""
    return run_cfr(job) if is_quick_to_solve(job) else run_ismcts(job)


def run_ismcts(job: Job) -> Result:
    from plywise.search.hidden import sampling

    return sampling.run_ismcts(job)
