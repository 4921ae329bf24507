"""Making sure that rules which loop over a set do not rest on its order.

Python promises no order, and compiled code has one of its own. Moves may come in either.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from plywise.compiler import Fault, Misfit, Program, cache
from plywise.compiler.fingerprint import fingerprint
from plywise.core.game import Game
from plywise.core.values import freeze
from plywise.runtime.rules import Rules
from plywise.runtime.setup import Setup
from plywise.runtime.worker import Worker

Rehearse = Callable[[int], tuple[int, float]]
"""`Worker.rehearse`, compiled or not."""

_ROUNDING = 1e-9  # Floats that are added in another order differ by less.


def passes(setup: Setup, worker: Worker, program: Program) -> bool:
    """Whether a compiled worker agrees with Python in the game's survey."""
    profile = setup.profile
    if (test := (worker.estimates, setup.position_shape)) not in profile.rehearsed:
        twin = Worker(replace(setup, position_shape=None, move_shape=None), worker.halt)
        twin.estimates = worker.estimates  # type: ignore[misc]
        compiled = worker.rules, partial(program.call, worker, "rehearse")
        interpreted = twin.rules, twin.rehearse
        agree = partial(_agree, profile.sample_positions(), compiled, interpreted)
        key = fingerprint(program.key, worker.estimates, "rehearsed")
        profile.rehearsed[test] = cache.has_passed(key, agree)
    return profile.rehearsed[test]


def _agree(states: Iterable[Game], *sides: tuple[Rules, Rehearse]) -> bool:
    """A position in which a guard trips is left to the search."""
    for number, state in enumerate(states):
        with suppress(Fault, Misfit):
            (moves, numbers), (others, twins) = (_survey(state, *side) for side in sides)
            if Counter(moves) != Counter(others) or not all(map(is_close, numbers, twins)):
                return False
            if moves:
                places = number % len(moves), others.index(moves[number % len(moves)])
                one, other = (_child(state, p, *side) for p, side in zip(places, sides))
                if freeze(one) != freeze(other):
                    return False
    return True


def _survey(state: Game, rules: Rules, rehearse: Rehearse) -> tuple[list[Any], list[float]]:
    rules.states[0] = state.copy()
    count, estimate = rehearse(-1)
    moves = [freeze(rules.moves[place]) for place in range(count)]
    return moves, [estimate] if count else list(rules.shares.items)


def _child(state: Game, place: int, rules: Rules, rehearse: Rehearse) -> Game:
    rules.states[0] = state.copy()
    rehearse(place)
    return rules.states[1]


def is_close(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=_ROUNDING, abs_tol=_ROUNDING)
