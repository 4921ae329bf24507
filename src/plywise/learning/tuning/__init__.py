"""`tune`: learn a game's weights, test them in a match, and save them."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.limits import whole_number
from plywise.core.simultaneous import sequenced
from plywise.evaluators.weights import Weights, flatten, unflatten
from plywise.evaluators.weights_file import read_weights, write_weights
from plywise.games.loading import Subject, start_of
from plywise.learning.budget import Budget, path_text
from plywise.learning.fitness import live_traits
from plywise.learning.saving import Destination
from plywise.learning.selfplay import shared_engine
from plywise.learning.tuning.curve import CURVE_FILES, Round, curve_picture, curve_table
from plywise.learning.tuning.samples import frozen, shared_reader
from plywise.learning.tuning.settings import Settings
from plywise.learning.validation import Validation, validate
from plywise.parallel import open_pool
from plywise.system.extras import require

__all__ = ["Round", "TuneResult", "Validation", "tune"]

_VALIDATION_GAMES = 1000
_SIMULATIONS = 100  # for a move, in a game with hidden information
_SECONDS_TO_PLOT = 2.5  # Loading Matplotlib takes a good part of this.
_SECONDS_FOR_WORKERS = 2.0  # With less time than this, they would hardly have started.
_LEAST_SECONDS = 0.4
_SECONDS_TO_END = 0.9  # For the workers to stop, and for Python to start and exit.


@dataclass(frozen=True)
class TuneResult:
    weights: dict[str, Any]
    """The new weights, whatever the verdict."""
    validation: Validation
    """Their match against the starting weights."""
    against_file: Validation | None
    """Their match against the weights that `out` held, if it held any."""
    curve: list[Round]
    out: str | None
    """Where they were saved: the file asked for, or a spare name beside it."""
    kept: str | None
    """The file asked for, if it was left as it was."""
    curve_files: list[str]
    seconds: float

    @property
    def verdict(self) -> str:
        """Against the starting weights: "better", "worse" or "not shown"."""
        return self.validation.verdict


def tune(
    game: Subject,
    *,
    time: float | None = None,
    games: int | None = None,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
    method: str | None = None,
    weights: Weights | str | os.PathLike[str] | None = None,
    zero: bool = False,
    data: str | os.PathLike[str] | None = None,
    for_mover: bool = False,
    depth: int | None = None,
    nodes: int | None = None,
    ridge: float = Settings.ridge,
    validation: int = _VALIDATION_GAMES,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    compiled: bool = True,
    progress: Callable[[Round], object] | None = None,
) -> TuneResult:
    """Learn the weights of a game's features, and find out whether they play better.

    Args:
        game: A position to play from, a game's class, or a spec such as "kalah:pits=4".
        time: Seconds for everything but compiling. With no `games` or `data`, 15.
        games: Games of self-play. Without `time`, the same `seed` gives the same weights.
        out: The file for the weights. The learning curve is saved beside it.
        method: "results" fits each position to its result; "td" is temporal-difference learning.
            By default, "td" for self-play and "results" for `data`.
        weights, zero: Begin with these weights, or with zeros, and not with the game's own.
        data: Learn from this file of positions with results, and not from self-play.
        for_mover: The file's results take the side of the player to move.
        depth, nodes: Limits of each search in self-play and validation. With neither, depth 3,
            or with hidden information 100 nodes.
        ridge: How strongly weights are drawn towards the starting ones.
        validation: The most games in each validation match.
        workers, scheduler: Local processes, or the address of a Dask scheduler.
        force: Replace `out` and its curve, whatever they hold and whatever the verdict.
        compiled: False runs the searches in the interpreter.
        progress: Called with each point of the learning curve.
    """
    data = path_text("data", data)
    settings = Settings(time, games, seed, method, depth, nodes, zero, data, for_mover, ridge)
    validation = whole_number("validation", validation, least=2)
    budget = Budget(settings.time and settings.time - min(_SECONDS_TO_END, settings.time / 4))
    state = sequenced(start_of(game))
    _check_fit(state, data)
    if hasattr(state, "observe") and not (depth or nodes):
        settings.nodes = _SIMULATIONS
    rules, first = type(state), _starting_weights(state, weights, zero)
    target = path_text("out", out)
    inputs = [data, os.fspath(weights) if isinstance(weights, str | os.PathLike) else None]
    read = partial(read_weights, game=rules)
    destination = None if target is None else Destination(target, read, CURVE_FILES, force, inputs)
    for module in ("numpy", "scipy"):
        require(module, "tune")
    from plywise.learning.tuning.training import Learner, learn_from_file, learn_from_play

    options = {**settings.limits(), "compiled": compiled}
    with budget.paused():  # Compile once, here. The workers then load the code from the cache.
        shared_engine(state).search(state, depth=1, weights=first, compiled=compiled)
        reader = shared_reader(state, compiled)
        reader.read(state)
    learner = Learner(state, flatten(rules, first), settings, progress or (lambda _: None))
    about: dict[str, Any] = {}
    if isinstance(game, str | os.PathLike) and not isinstance(weights, Mapping):
        about["command"] = settings.command(os.fspath(game), path_text("weights", weights))

    def write(path: Path) -> None:
        write_weights(path, rules, learner.weights, about)

    budget.ensure(min(_LEAST_SECONDS, settings.time or 0))
    if workers is None and scheduler is None and budget.left() < _SECONDS_FOR_WORKERS:
        workers = 1
    try:
        with open_pool(state, workers, scheduler) as pool:
            if settings.data is None:
                learn_from_play(learner, state, pool, budget, options)
            else:
                learn_from_file(learner, settings.data, reader, budget)
            learner.finish()
            curves = _curves(learner.curve, rules, budget) if destination else {}

            def match_against(old: Weights, share_of_time: float) -> Validation:
                deadline = budget.deadline(share_of_time)
                other_seed = settings.seed + 1  # For openings that were not learned from.
                sides = (options | {"weights": frozen(each)} for each in (learner.weights, old))
                return validate(pool, *sides, games=validation, seed=other_seed, deadline=deadline)

            old_weights = destination.old if destination else None
            if old_weights is None or old_weights == first:
                against_start = match_against(first, 1)
                against_file = None if old_weights is None else against_start
            else:
                against_start = match_against(first, 1 / 3)
                against_file = match_against(old_weights, 1)
    except (KeyboardInterrupt, PlywiseError) as stop:
        if destination and learner.curve:
            spare, curves = destination.spare(), {".csv": curve_table(learner.curve)}
            about["verdict"] = "untested"
            destination.save(spare, write, curves)
            stop.add_note(f"The weights so far, untested, are in {spare}.")
        raise

    saved, kept, curve_files = None, None, []
    if destination:
        beaten = against_file is not None and against_file.verdict == "better"
        path = destination.path if destination.is_free(beaten) else destination.spare()
        about |= {"games": learner.curve[-1].games, "verdict": against_start.verdict}
        curve_files = destination.save(path, write, curves)
        saved, kept = str(path), None if path == destination.path else target
    return TuneResult(
        weights=learner.weights,
        validation=against_start,
        against_file=against_file,
        curve=learner.curve,
        out=saved,
        kept=kept,
        curve_files=curve_files,
        seconds=budget.elapsed(),
    )


def _check_fit(state: Game, data: str | None) -> None:
    traits, name = live_traits(state, "tune"), type(state).__name__
    if not hasattr(state, "features"):
        hook = "features(player)" if traits.players > 2 else "features()"
        raise PlywiseError(
            f"{name} has no features, so there is nothing to tune. Give it a dict `weights` of "
            f"name to weight, and a method {hook} with one number a name."
        )
    if traits.players == 2 and not traits.zero_sum:
        raise PlywiseError(
            f"{name} has {traits.describe()}, and features() gives one estimate for both players. "
            "Tune a version whose outcome() is player 0's lead, or compare evaluations with match."
        )
    if traits.players > 2 and data is not None:
        raise PlywiseError(
            f"A file gives one result a position, and {name} has {traits.players} players. "
            "Leave out data, to learn from self-play."
        )


def _starting_weights(state: Game, start: Any, zero: bool) -> dict[str, Any]:
    game = type(state)
    own = flatten(game)
    if not own:
        raise PlywiseError(f"{game.__name__}.weights is empty, so there is nothing to tune.")
    if zero and start is not None:
        raise PlywiseError("Give weights or zero, not both.")
    if isinstance(start, str | os.PathLike):
        return read_weights(start, game)
    return unflatten(game, [0.0] * len(own) if zero else flatten(game, start))


def _curves(curve: list[Round], game: type[Game], budget: Budget) -> dict[str, bytes]:
    curves = {".csv": curve_table(curve)}
    if find_spec("matplotlib") and budget.left() > _SECONDS_TO_PLOT:
        curves[".png"] = curve_picture(curve, game.__name__)
    return curves
