"""What each call into a game costs the search, measured in a loop like the search's own."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any, Final

from plywise.compiler import Array, NotCompilable
from plywise.core.game import Game
from plywise.runtime.clock import Clock
from plywise.runtime.runner import Runner
from plywise.runtime.setup import Setup
from plywise.runtime.worker import Worker

_SHORTEST_RUN = 0.004  # seconds; a call from Python takes about a thousandth of it
_LONG_RUN = 0.1
_RERUNS = 4


@dataclass(frozen=True)
class Costs:
    """Seconds a call."""

    estimate: float
    move: float
    """Copying a position and playing a move on the copy."""
    outcome: float
    listing: float
    """Listing all of a position's moves."""


class Repeater(Worker):
    """Calls one hook on `states[:count]`, over and over.

    Each loop stores or adds up its answers, so that the optimiser cannot drop the work.
    """

    entry_points = ("estimate", "move", "outcome", "listing")
    is_plain: Final[bool]

    def __init__(self, setup: Setup, halt: Array[int], count: int) -> None:
        super().__init__(setup, halt, 2 * count)
        self.count = count
        self.is_plain = setup.profile.traits.is_plain()

    def estimate(self, rounds: int) -> float:
        rules, total = self.rules, 0.0
        for _ in range(rounds):
            for index in range(self.count):
                if self.is_plain:
                    total += rules.estimate(rules.states[index])
                else:
                    rules.estimate_all(rules.states[index])
                    total += rules.shares[0]
        return total

    def move(self, rounds: int) -> None:
        for _ in range(rounds):
            for index in range(self.count):
                self.rules.make(index, index, self.count + index)

    def outcome(self, rounds: int) -> float:
        rules, total = self.rules, 0.0
        for _ in range(rounds):
            for index in range(self.count):
                if self.is_plain:
                    total += rules.judge(rules.states[index])[1]
                else:
                    total += rules.judge_all(rules.states[index])
        return total

    def listing(self, rounds: int) -> int:
        rules, total = self.rules, 0
        for _ in range(rounds):
            for index in range(self.count):
                total += rules.expand(rules.states[index], self.count) - self.count
        return total


def measure_costs(
    setup: Setup, steps: Sequence[tuple[Game, Any]], *, compiled: bool
) -> Costs | None:
    """The mean costs over live positions, each given with a legal move.

    None if compiled costs are asked for and the game does not compile.
    """
    states, moves = [state for state, _ in steps], [move for _, move in steps]
    if compiled:
        with contextlib.suppress(NotCompilable):  # The runner meets it again, and says why.
            setup.profile.widen(setup.profile.layouts_for(states[0]), states, moves)
    runner = Runner(setup, Clock(), compiled=compiled)

    def measure() -> Costs | None:
        shapes = runner.setup.position_shape, runner.setup.move_shape
        if compiled and not all(
            shape and all(map(shape.fits, values)) for shape, values in zip(shapes, (states, moves))
        ):
            return None
        (repeater,) = runner.workers(Repeater, 1, len(steps))
        for index, (state, move) in enumerate(steps):
            repeater.rules.states[index], repeater.rules.moves[index] = state, move
        loops = {
            name: partial(runner.call, getattr(repeater, name)) for name in Repeater.entry_points
        }
        return Costs(**{name: _seconds_a_round(loop) / len(steps) for name, loop in loops.items()})

    return runner.run(states[0], measure)


def _seconds_a_round(loop: Callable[[int], object]) -> float:
    """The quickest of a few runs, since whatever else the machine does can only add time."""

    def timed(rounds: int) -> float:
        began = perf_counter()
        loop(rounds)
        return perf_counter() - began

    rounds = 1
    while (first := timed(rounds)) < _SHORTEST_RUN and rounds < 1 << 30:
        rounds *= 4
    reruns = _RERUNS if first < _LONG_RUN else 1
    return min(first, *(timed(rounds) for _ in range(reruns))) / rounds
