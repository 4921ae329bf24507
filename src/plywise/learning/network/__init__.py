"""`learn`: learn a network by self-play, test it in a match, and save it."""

import os
import shlex
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.simultaneous import sequenced
from plywise.engine.options import Options
from plywise.evaluators.choice import own_evaluator
from plywise.evaluators.network.file import check_fits, read_network, rules_digest, write_network
from plywise.evaluators.network.model import MOST_PLAYERS, Network
from plywise.games.loading import Subject, start_of
from plywise.learning.budget import Budget, Effort, path_text
from plywise.learning.fitness import live_traits
from plywise.learning.network.curve import CURVE_FILES, Checkpoint, curve_picture, curve_table
from plywise.learning.network.design import design_for
from plywise.learning.network.exam import Exam, searches_for
from plywise.learning.network.rounds import Course
from plywise.learning.network.training import first_weights
from plywise.learning.saving import Destination
from plywise.learning.validation import Validation
from plywise.parallel import open_pool
from plywise.storage.text import FilePath

__all__ = ["Checkpoint", "LearnResult", "learn"]

USUAL_SECONDS = 60.0


@dataclass(frozen=True)
class LearnResult:
    network: Network
    """The new network, whatever the verdict. `Engine` takes it as it takes a file."""
    validation: Validation
    """Its match against the network that there was before, or else the engine without one."""
    move_seconds: float
    """What each side had for a move in that match."""
    curve: list[Checkpoint]
    out: str | None
    """Where it was saved: the file asked for, or a spare name beside it."""
    kept: str | None
    """The file asked for, if it was left as it was."""
    curve_files: list[str]
    seconds: float

    @property
    def verdict(self) -> str:
        """It is "better", "worse" or "not shown"."""
        return self.validation.verdict


def learn(
    game: Subject,
    *,
    time: float | None = None,
    games: int | None = None,
    seed: int = 0,
    out: FilePath | None = None,
    network: FilePath | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    progress: Callable[[Checkpoint], object] | None = None,
) -> LearnResult:
    """Learn a network for a game from its rules alone, and find out whether it plays better.

    Args:
        game: A position to play from, a game's class, or a spec such as "kalah:pits=4".
        time: Seconds for everything but compiling. With no `games`, 60.
        games: Games of self-play. On one worker and without `time`, a `seed` repeats its weights.
        out: The file for the network. The curve of its strength is saved beside it.
        network: Go on from this network.
        workers, scheduler: Local processes, or the address of a Dask scheduler.
        force: Replace `out` and its curve, whatever they hold and whatever the verdict.
        progress: Called with each point of the curve.
    """
    effort = Effort(USUAL_SECONDS if time is None and games is None else time, games, seed)
    budget, start = Budget(effort.time), sequenced(start_of(game))
    rules, target = type(start), path_text("out", out)
    if live_traits(start, "learn").players > MOST_PLAYERS:
        raise PlywiseError(f"learn takes games of up to {MOST_PLAYERS} players.")

    def read(path: FilePath) -> Network:
        return _fitting(read_network(path), rules)

    first = None if network is None else _fitting(Options.of({"network": network}).network, rules)
    destination = None if target is None else Destination(target, read, CURVE_FILES, force)
    old = (destination and destination.old) or first
    with budget.paused():  # Compile once, here. The workers then load the code from the cache.
        course = Course(start, first or _untrained(start, effort.seed, effort.time or 0.0))

    # Checkpoints never take the place of a file, since they have not been tested.
    draft = destination and (destination.spare() if destination.is_taken() else destination.path)
    about: dict[str, Any] = (
        {"command": _command(game, effort, network)} if isinstance(game, str) else {}
    )
    try:
        with open_pool(start, workers, scheduler) as pool:
            with budget.paused():
                course.prepare(pool)
            exam = Exam(pool, course, effort, budget)
            for point in course.run(pool, effort.seed, exam.begins_at, effort.games):
                about |= {"games": point.games, "verdict": "untested"}
                if draft:
                    write_network(draft, replace(course.network, about=about))
                if progress:
                    progress(point)
            new, validation = exam.hold(old)
    except (KeyboardInterrupt, PlywiseError) as stop:
        if draft and course.curve:
            stop.add_note(f"The last checkpoint, untested, is in {draft}.")
        raise

    new = replace(new, about=about | {"verdict": validation.verdict})
    saved, curve_files = None, []
    if destination and draft:
        is_free = draft == destination.path or destination.is_free(validation.verdict == "better")
        saved = destination.path if is_free else draft
        curves = _curves(course.curve, start)
        curve_files = destination.save(saved, lambda path: write_network(path, new), curves)
        if saved != draft:
            with suppress(OSError):
                os.remove(draft)
    return LearnResult(
        network=new,
        validation=validation,
        move_seconds=exam.move_seconds,
        curve=course.curve,
        out=str(saved) if saved else None,
        kept=target if saved and saved != Path(target or "") else None,
        curve_files=curve_files,
        seconds=budget.elapsed(),
    )


def _fitting(network: Network, game: type[Game]) -> Network:
    check_fits(network, game)
    return network


def _untrained(start: Game, seed: int, seconds: float = 0.0) -> Network:
    game = type(start)
    design = design_for(start, own_evaluator(game), seconds)
    search = searches_for(game, design)[0]
    return Network(game.__name__, rules_digest(game), design, first_weights(design, seed), search)


def _command(spec: str, effort: Effort, network: FilePath | None) -> str:
    """The command line that repeats this run."""
    flags = {"time": effort.time, "games": effort.games, "seed": effort.seed, "network": network}
    words = [[f"--{name}", str(v).removesuffix(".0")] for name, v in flags.items() if v is not None]
    return shlex.join(["plywise", "learn", spec, *(word for pair in words for word in pair)])


def _curves(curve: list[Checkpoint], start: Game) -> dict[str, bytes]:
    curves = {".csv": curve_table(curve)}
    if find_spec("matplotlib"):
        curves[".png"] = curve_picture(curve, type(start).__name__, start.players == 1)
    return curves
