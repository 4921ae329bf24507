"""Carrying out a plan."""

from plywise.algorithms.catalogue import METHODS
from plywise.algorithms.job import Job, unproven
from plywise.core.errors import PlywiseError
from plywise.core.result import Result
from plywise.engine import stages
from plywise.engine.plan import Plan, plan_search, plan_solve
from plywise.runtime.worker import NO_NODE_LIMIT

_CONFIRMING_NODES = 200_000
# The positions that brute force may visit to test a user's hints.
_HINT_TEST_FOR_SEARCH = 300
_HINT_TEST_FOR_SOLVE = 3000
_SHORT_GAMES = 80  # positions in a survey


def run_search(job: Job) -> Result:
    plan = plan_search(job.profile, job.options, job.traits)
    _set_up(job, plan, _HINT_TEST_FOR_SEARCH)
    if job.options.level and plan.algorithm != "misjudging":
        from plywise.algorithms.levels import limited_to_level

        job = limited_to_level(job, plan.samples)
    return _confirmed(job, _follow(plan, job), insist=False)


def run_solve(job: Job) -> Result:
    plan = plan_solve(job.profile, job.options, job.traits, job.fastest)
    _set_up(job, plan, _HINT_TEST_FOR_SOLVE)
    return _confirmed(job, _follow(plan, job), insist=not job.limits)


def prepare_search(job: Job) -> None:
    plan = plan_search(job.profile, job.options, job.traits)
    _set_up(job, plan, _HINT_TEST_FOR_SEARCH)
    _compile_stages(job, plan)
    for stage in plan.stages:
        search = METHODS[stage.algorithm].search(job.clock)(job)
        if stage.run is not stages.if_suited or search.suits():  # type: ignore[attr-defined]
            search.prepare()
            if stage.algorithm == "cfr":  # It always has an answer.
                break
    if job.runner.presumes_zero_sum:
        METHODS["expectation"].search(job.clock)(job)


def _set_up(job: Job, plan: Plan, hint_test: int) -> None:
    profile = job.profile
    if profile.has_hints_to_test(hint_test):
        with job.clock.paused():
            profile.test_promises(job.state, hint_test)
    averages = plan.samples or plan.algorithm == "opponent" or not job.traits.is_plain()
    if averages and not job.traits.hidden:  # There, the start that all know is harder to find.
        job.runner.calibrate(profile.survey_from(job.state).positions[0])


def _compile_stages(job: Job, plan: Plan) -> None:
    """All at once, unless the game is so short that the first may well solve it."""
    runner = job.runner
    is_first = runner.compiled and not runner.has_workers and not job.traits.hidden
    if is_first and len(plan.stages) > 1 and len(job.profile.sample_positions()) > _SHORT_GAMES:
        with runner.gathering():
            for stage in plan.stages:
                METHODS[stage.algorithm].search(job.clock)(job)


def _follow(plan: Plan, job: Job) -> Result:
    found = stages.Findings()
    _compile_stages(job, plan)
    for stage in plan.stages:
        if result := stage.run(METHODS[stage.algorithm].search(job.clock), job, found):
            return result
    raise AssertionError("The last stage of a plan gave no result.")


def _confirmed(job: Job, result: Result, insist: bool) -> Result:
    """A proof that presumed a zero sum stands only once every ending has been seen to have one."""
    claims = result.proven or any(other.proven for other in result.alternatives)
    if not (claims and job.runner.presumes_zero_sum and job.traits.zero_sum):
        return result
    from plywise.algorithms.expectation.driver import ExpectationSearch

    job.clock.allow(job.limits.time)
    if ExpectationSearch(job).within(NO_NODE_LIMIT if insist else _CONFIRMING_NODES):
        return result
    if insist and not job.clock.was_stopped():
        raise PlywiseError(
            f"{type(job.state).__name__}.outcome() gives a utility for each player, and the game "
            "is too large to see whether they always cancel. If they do, give player 0's alone, "
            "or declare `zero_sum = True`."
        )
    return unproven(result)
