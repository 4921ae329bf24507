"""How much each move of a game gave away."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from plywise.core.game import Game
from plywise.core.playing import legal_moves
from plywise.core.result import Result
from plywise.engine.engine import Engine
from plywise.formats.records import GameRecord
from plywise.formats.replay import steps

MISTAKES = {"blunder": 0.15, "mistake": 0.10, "inaccuracy": 0.05}
"""The least loss of expected score that earns each name."""

SCALES = {"chess": 2.7, "checkers": 1.0}
"""The estimate at which the odds of winning are e to 1: a score of 73%."""


class Judgement(NamedTuple):
    state: Game
    move: Any
    played: Result
    """The search of the move that was played. Its value is for the mover, as is `best`'s."""
    best: Result
    loss: float
    """The expected score, from 0 to 1, that the mover gave up."""

    @property
    def mistake(self) -> str | None:
        return next((name for name, least in MISTAKES.items() if self.loss >= least), None)


def judge_game(
    record: GameRecord, game: type[Game], engine: Engine, scale: float
) -> Iterator[Judgement]:
    """Each move of the main line. `scale` is the game's entry in `SCALES`."""
    engine.clear()  # So that a game's values do not depend on the games before it.
    for state, move in steps(record, game):
        if move is None:
            return
        yield judge_move(state, move, engine.search, partial(expected_score, scale=scale))


def judge_move(
    state: Game, move: Any, search: Callable[..., Result], score: Callable[[Result], float]
) -> Judgement:
    """`score` gives what a result is worth to the mover, from 0 to 1."""
    best = played = search(state)
    if not legal_moves(state):  # They played on, though neither side could win.
        return Judgement(state, move, played, best, 0.0)
    if best.move != move:
        # A proof ends a search early, at a depth that may not do another move justice.
        is_deep = best.proven or best.visits is not None
        same_depth: dict[str, Any] = {} if is_deep else {"depth": max(1, best.depth)}
        played = search(state, among=[move], **same_depth)
    loss = score(best) - score(played)
    return Judgement(state, move, played, best if loss >= 0 else played, max(0.0, loss))


def expected_score(result: Result, scale: float) -> float:
    """From 0 to 1. On this scale a pawn matters when the game is level, and hardly in a rout."""
    if result.proven:
        return 1.0 if result.value > 0 else 0.0 if result.value < 0 else 0.5
    return (1 + math.tanh(result.value / scale / 2)) / 2


def mate_in(result: Result) -> int | None:
    """The winner's moves to the end, negative if the mover loses. None unless a win is proven."""
    if not (result.proven and result.value and result.plies is not None):
        return None
    return (result.plies + 1) // 2 * (1 if result.value > 0 else -1)
