"""Seeded games of an engine against itself, for learning and testing an evaluation."""

import math
import random
import statistics
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from plywise.core.blame import running_rules
from plywise.core.game import Game
from plywise.core.notation import after, legal_moves
from plywise.core.result import Result
from plywise.lab.openings import random_opening
from plywise.search import Engine

LONGEST_GAME = 600
"""Plies after which a game is called endless, and worth 0."""

_LONGEST_OPENING = 24
_TABLE_MEGABYTES = 16
_engines = threading.local()


@dataclass(frozen=True)
class PlayedGame:
    moves: list[Any]
    """Every move from the start, the random opening's included."""
    turns: list[tuple[Game, Result]]
    """Each position that the engine searched, and what it found there."""
    utility: float
    """Player 0's."""


def self_play(
    start: Game,
    numbers: Iterable[int],
    *,
    seed: int = 0,
    opening: int | None = None,
    deadline: float = math.inf,
    **options: Any,
) -> Iterator[PlayedGame]:
    """The games with these numbers, played in this process by an `Engine` with these options.

    Each begins with up to `opening` random plies, and ties between moves are broken at random, so
    that even an engine with no estimate varies its play. With no time limit in the options, a game
    depends only on `seed` and its number. The games end early at `deadline`, a `time.time()`.
    """
    engine = shared_engine(start)
    opening = opening_length(start) if opening is None else opening
    with stopping(engine, deadline):
        for number in numbers:
            rng = random.Random(f"{seed}/{number}")
            moves = random_opening(start, rng.randint((opening + 3) // 4, opening), rng)
            game = _play(start, moves, engine, {"seed": rng.getrandbits(32)} | options, deadline)
            if game is None:
                return
            yield game


def opening_length(start: Game) -> int:
    """Random plies enough to vary a game, yet leave most of it to play."""
    rng, lengths = random.Random(0), []
    for _ in range(9):
        state, plies = start, 0
        while plies < 2 * _LONGEST_OPENING and (moves := legal_moves(state)):
            state, plies = after(state, rng.choice(moves)), plies + 1
        lengths.append(plies)
    return int(statistics.median(lengths)) // 2


def shared_engine(start: Game) -> Engine:
    """This thread's engine for a game. Keeping it saves loading the compiled search again."""
    if getattr(_engines, "game", None) is not type(start):
        _engines.game, _engines.engine = type(start), Engine(memory=_TABLE_MEGABYTES)
    engine: Engine = _engines.engine
    return engine


@contextmanager
def stopping(engine: Engine, deadline: float) -> Iterator[None]:
    """Stop whichever search is running at `deadline`, however deep it was asked to go."""
    if deadline == math.inf:
        yield
        return
    done = threading.Event()

    def watch() -> None:
        pause = min(deadline - time.time(), threading.TIMEOUT_MAX)
        while not done.wait(pause):
            engine.stop()
            pause = 0.01  # A search may have been just about to start.

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _play(
    state: Game, moves: list[Any], engine: Engine, options: dict[str, Any], deadline: float
) -> PlayedGame | None:
    for move in moves:
        state = after(state, move)
    engine.clear()
    turns = []
    while len(moves) < LONGEST_GAME:
        with running_rules(state):
            result = engine.search(state, **options)
        if time.time() >= deadline:
            return None
        if not result.line:
            return PlayedGame(moves, turns, result.values[0])
        turns.append((state, result))
        moves.append(result.move)
        state = after(state, result.move)
    return PlayedGame(moves, turns, 0)
