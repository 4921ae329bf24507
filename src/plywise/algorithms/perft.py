"""Counting move sequences, to test a game's rules against known figures."""

from typing import Any

from plywise.core.foreign import cross
from plywise.core.limits import MAX_PLY, whole_number
from plywise.core.simultaneous import Sequenced, sequenced
from plywise.evaluators.evaluator import Evaluator
from plywise.runtime.clock import Clock
from plywise.runtime.profile import profile_of
from plywise.runtime.runner import Runner, check_position
from plywise.runtime.setup import Setup
from plywise.runtime.worker import NO_NODE_LIMIT, Worker


class Counter(Worker):
    entry_points = ("count",)
    estimates = False

    def count(self, ply: int, depth: int, start: int) -> int:
        """The sequences of `depth` moves from `states[ply]`. The last move is played too."""
        rules = self.rules
        if not self.visit() or rules.is_over(rules.states[ply]):
            return 0
        end = rules.expand(rules.states[ply], start)
        total = 0
        for move in range(start, end):
            rules.make(ply, move, ply + 1)
            child = rules.states[ply + 1]
            left = depth if isinstance(child, Sequenced) and child.chosen else depth - 1
            total += self.count(ply + 1, left, end) if left else 1
        return total


def perft(state: Any, depth: int, *, compiled: bool = True) -> int:
    """The number of move sequences of exactly this length. A chance outcome counts as a move.

    So do the moves that all players make at once, together.
    """
    if crossing := cross(state, may_compile=compiled):
        bridge, position = crossing
        state = bridge.for_counting(position)
    check_position(state := sequenced(state))
    depth = whole_number("depth", depth, least=0, most=MAX_PLY)
    if depth == 0:
        return 1
    clock = Clock()
    runner = Runner(
        Setup(profile_of(type(state)), Evaluator(type(state))),
        clock,
        compiled=compiled,
        scored=False,
    )

    def count() -> int:
        (counter,) = runner.workers(Counter, 1)
        counter.start_on(state, NO_NODE_LIMIT)
        total = runner.call(counter.count, 0, depth, 0)
        if counter.stopped:  # A handler swallowed Ctrl-C, and half a count is no answer.
            raise KeyboardInterrupt
        return total

    try:
        clock.start(None)
        return runner.run(state, count)
    finally:
        clock.finish()
