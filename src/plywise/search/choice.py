"""Which algorithm runs: the one that suits the game, or the one asked for if it fits."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.result import Result
from plywise.search.deepening import solve_by_deepening
from plywise.search.job import Job
from plywise.search.levels import limited_to_level, run_level
from plywise.search.options import Options
from plywise.search.solving import run_solver
from plywise.search.traits import Traits, traits_of

Driver = Callable[[Job], Result]


class Algorithm(NamedTuple):
    driver: str
    """`module:function` within this package. It is imported only when it is used."""
    fits: Callable[[Traits], bool]


_ALGORITHMS = {
    "pvs": Algorithm("deepening:run_pvs", Traits.is_plain),
    "minimax": Algorithm("deepening:run_textbook", Traits.is_plain),
    "alphabeta": Algorithm("deepening:run_textbook", Traits.is_plain),
    "expectimax": Algorithm("chance:run_expectimax", lambda t: t.zero_sum and not t.hidden),
    "maxn": Algorithm("many:run_maxn", lambda t: not t.hidden),
    "paranoid": Algorithm("many:run_paranoid", lambda t: not t.hidden),
    "mcts": Algorithm("mcts:run_mcts", lambda t: not t.hidden),
    "ismcts": Algorithm("hidden:run_ismcts", lambda t: t.hidden),
    "cfr": Algorithm("hidden:run_cfr", lambda t: t.hidden),
}


def run_search(job: Job) -> Result:
    game, options = type(job.state), job.options
    traits = _checked_traits(game, options)
    samples = traits.hidden or options.algorithm == "mcts"
    if options.opponent is not None:
        driver = "opponents:run_against_model"
    elif options.algorithm != "auto":
        driver = _ALGORITHMS[options.algorithm].driver
    elif traits.hidden:
        driver = "hidden:run_any"
    elif prefers_playouts(game, options):
        driver, samples = "mcts:run_with_proofs", True
    elif (options.lines > 1 or options.among) and not traits.is_plain():
        driver = _ALGORITHMS["mcts"].driver
    else:
        driver = _ALGORITHMS[_usual(traits)].driver
    if not options.level:
        return _imported(driver)(job)
    if driver == _ALGORITHMS["pvs"].driver:
        return run_level(job)
    return _imported(driver)(limited_to_level(job, samples))


def run_solve(job: Job, fastest: bool) -> Result:
    """An algorithm that deepens, if it is asked for, goes on until it has a proof."""
    game, options = type(job.state), job.options
    traits, algorithm = _checked_traits(game, options), options.algorithm
    if algorithm == "ismcts":
        raise PlywiseError("ismcts only samples, so it cannot solve a game. Use cfr.")
    if options.opponent is not None:
        return _imported("opponents:run_against_model")(job)
    if traits.is_plain() and algorithm in ("auto", "pvs"):
        if hasattr(game, "repeats") or hasattr(game, "plies_to_draw"):
            return solve_by_deepening(job, fastest)
        return run_solver(job, fastest)
    if fastest and traits.is_plain():
        raise PlywiseError(f"{algorithm} cannot find the fastest win. Use pvs.")
    if traits.hidden:
        return _imported("hidden:run_solver")(job)
    if algorithm in ("auto", "expectimax", "maxn") and job.limits.depth is None:
        return _imported("expectation:run_solver")(job)
    return _imported(_ALGORITHMS[_usual(traits) if algorithm == "auto" else algorithm].driver)(job)


def prefers_playouts(game: type[Game], options: Options) -> bool:
    """With no estimate, a search that stops short of the end learns nothing, and playouts do."""
    estimates = hasattr(game, "evaluate") or hasattr(game, "features") or options.evaluate
    if options.level and traits_of(game).is_plain() and not hasattr(game, "playout_move"):
        return False  # Seeing less far makes a more human opponent than sampling less does.
    return not (estimates or options.limits.depth or options.exact or options.without)


def usual_driver(traits: Traits) -> Driver:
    """The search to a depth that suits a game."""
    return _imported(_ALGORITHMS[_usual(traits)].driver)


def _usual(traits: Traits) -> str:
    return "pvs" if traits.is_plain() else "expectimax" if traits.zero_sum else "maxn"


def _checked_traits(game: type[Game], options: Options) -> Traits:
    traits = traits_of(game)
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
    module, function = f"plywise.search.{driver}".split(":")

    def run(job: Job) -> Result:
        if module not in sys.modules:
            with job.runner.clock.paused():
                import_module(module)
        found: Driver = getattr(import_module(module), function)
        return found(job)

    return run
