"""Which algorithm runs: the one that suits the game, or the one asked for if it fits."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from plywise.algorithms.job import Job, unproven
from plywise.algorithms.levels import limited_to_level, run_level
from plywise.algorithms.proof.driver import run_solver
from plywise.algorithms.pvs.driver import solve_by_deepening
from plywise.core.errors import PlywiseError
from plywise.core.result import Result
from plywise.engine.options import Options
from plywise.runtime.profile import GameProfile
from plywise.runtime.traits import Traits
from plywise.runtime.worker import NO_NODE_LIMIT

Driver = Callable[[Job], Result]

_CONFIRMING_NODES = 200_000
_POSITIONS_TO_TEST_HINTS = 300


class Algorithm(NamedTuple):
    driver: str
    """`module:function` within this package. It is imported only when it is used."""
    fits: Callable[[Traits], bool]


_ALGORITHMS = {
    "pvs": Algorithm("algorithms.pvs.driver:run_pvs", Traits.is_plain),
    "minimax": Algorithm("algorithms.pvs.driver:run_textbook", Traits.is_plain),
    "alphabeta": Algorithm("algorithms.pvs.driver:run_textbook", Traits.is_plain),
    "expectimax": Algorithm(
        "algorithms.expectimax.driver:run_expectimax", lambda t: t.zero_sum and not t.hidden
    ),
    "maxn": Algorithm("algorithms.textbook.driver:run_maxn", lambda t: not t.hidden),
    "paranoid": Algorithm("algorithms.textbook.driver:run_paranoid", lambda t: not t.hidden),
    "mcts": Algorithm("algorithms.mcts.driver:run_mcts", lambda t: not t.hidden),
    "ismcts": Algorithm("algorithms.ismcts.driver:run_ismcts", lambda t: t.hidden),
    "cfr": Algorithm("algorithms.cfr.driver:run_cfr", lambda t: t.hidden),
}


def run_search(job: Job) -> Result:
    return _confirmed(job, _search(job))


def run_solve(job: Job, fastest: bool) -> Result:
    return _confirmed(job, _solve(job, fastest), insist=not job.limits)


def _confirmed(job: Job, result: Result, insist: bool = False) -> Result:
    """A proof that presumed a zero sum stands only once every ending has been seen to have one."""
    claims = result.proven or any(other.proven for other in result.alternatives)
    if not (claims and job.runner.presumes_zero_sum and job.traits.zero_sum):
        return result
    from plywise.algorithms.expectation.driver import solve_within

    job.runner.clock.allow(job.limits.time)
    if solve_within(job, NO_NODE_LIMIT if insist else _CONFIRMING_NODES) is not None:
        return result
    if insist and not job.runner.clock.was_stopped():
        raise PlywiseError(
            f"{type(job.state).__name__}.outcome() gives a utility for each player, and the game "
            "is too large to see whether they always cancel. If they do, give player 0's alone, "
            "or declare `zero_sum = True`."
        )
    return unproven(result)


def _prepare(job: Job, samples: bool, positions: int) -> None:
    profile = job.runner.setup.profile
    if profile.has_hints_to_test(positions):
        with job.runner.clock.paused():
            profile.test_promises(job.state, positions)
    averages = samples or job.options.opponent is not None or not job.traits.is_plain()
    if averages and not job.traits.hidden:
        job.runner.calibrate(profile.survey_from(job.state).positions[0])


def _search(job: Job) -> Result:
    profile, options = job.runner.setup.profile, job.options
    traits = _checked_traits(job)
    samples = traits.hidden or options.algorithm == "mcts"
    if options.opponent is not None:
        driver = "algorithms.opponent_model.driver:run_against_model"
    elif options.algorithm != "auto":
        driver = _ALGORITHMS[options.algorithm].driver
    elif traits.hidden:
        driver = "engine.hidden:run_any"
    elif options.asks_for_sampling():
        driver, samples = _ALGORITHMS["mcts"].driver, True
    elif prefers_playouts(profile, options):
        driver, samples = "engine.tactics:run_with_proofs", True
    elif (options.lines > 1 or options.among) and not traits.is_plain():
        driver = _ALGORITHMS["mcts"].driver
    else:
        driver = _ALGORITHMS[_usual(traits)].driver
    _prepare(job, samples, _POSITIONS_TO_TEST_HINTS)
    if not options.level:
        return _imported(driver)(job)
    if driver == _ALGORITHMS["pvs"].driver:
        return run_level(job)
    return _imported(driver)(limited_to_level(job, samples))


def _solve(job: Job, fastest: bool) -> Result:
    """An algorithm that deepens, if it is asked for, goes on until it has a proof."""
    game, options = type(job.state), job.options
    traits, algorithm = _checked_traits(job), options.algorithm
    if algorithm == "auto" and options.asks_for_sampling():
        algorithm = "ismcts" if traits.hidden else "mcts"
    _prepare(job, algorithm == "mcts", 10 * _POSITIONS_TO_TEST_HINTS)
    if algorithm == "ismcts":
        raise PlywiseError("ismcts only samples, so it cannot solve a game. Use cfr.")
    if options.opponent is not None:
        return _imported("algorithms.opponent_model.driver:run_against_model")(job)
    if traits.is_plain() and algorithm in ("auto", "pvs"):
        if hasattr(game, "repeats") or hasattr(game, "plies_to_draw"):
            return solve_by_deepening(job, fastest)
        return run_solver(job, fastest)
    if fastest and traits.is_plain():
        raise PlywiseError(f"{algorithm} cannot find the fastest win. Use pvs.")
    if traits.hidden:
        return _imported("algorithms.cfr.driver:run_solver")(job)
    if algorithm in ("auto", "expectimax", "maxn") and job.limits.depth is None:
        return _imported("algorithms.expectation.driver:run_solver")(job)
    return _imported(_ALGORITHMS[_usual(traits) if algorithm == "auto" else algorithm].driver)(job)


def prefers_playouts(profile: GameProfile, options: Options) -> bool:
    """With no estimate, a search that stops short of the end learns nothing, and playouts do."""
    estimates = profile.hooks & {"evaluate", "features"} or options.evaluate or options.weights
    if options.asks_for_sampling():
        return True
    if options.level and profile.traits.is_plain() and "playout_move" not in profile.hooks:
        return False  # Seeing less far makes a more human opponent than sampling less does.
    return not (estimates or options.limits.depth or options.exact or options.without)


def usual_driver(traits: Traits) -> Driver:
    """The search to a depth that suits a game."""
    return _imported(_ALGORITHMS[_usual(traits)].driver)


def _usual(traits: Traits) -> str:
    return "pvs" if traits.is_plain() else "expectimax" if traits.zero_sum else "maxn"


def _checked_traits(job: Job) -> Traits:
    game, options, traits = type(job.state), job.options, job.traits
    if (options.lines > 1 or options.among) and traits.hidden:
        raise PlywiseError(f"lines and among are not for {game.__name__}, which hides information.")
    if options.opponent is not None and traits.hidden:
        raise PlywiseError(f"A model of the opponent would see what {game.__name__} hides.")
    if options.algorithm != "auto" and not _ALGORITHMS[options.algorithm].fits(traits):
        nature = traits.describe() if options.algorithm not in ("cfr", "ismcts") else ""
        fitting = [name for name, algorithm in _ALGORITHMS.items() if algorithm.fits(traits)]
        raise PlywiseError(
            f"{options.algorithm} does not suit {game.__name__}, which has "
            f"{nature or 'no hidden information'}. Use {', '.join(fitting[:-1])} or {fitting[-1]}."
        )
    return traits


def _imported(driver: str) -> Driver:
    """Like compiling, importing is off the clock: it could use up a short first search."""
    module, function = f"plywise.{driver}".split(":")

    def run(job: Job) -> Result:
        if module not in sys.modules:
            with job.runner.clock.paused():
                import_module(module)
        found: Driver = getattr(import_module(module), function)
        return found(job)

    return run
