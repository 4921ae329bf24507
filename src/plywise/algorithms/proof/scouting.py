"""Shallow searches by estimate, which tell a proof where to begin."""

import math
from typing import Final

from plywise.algorithms.move_order import Queue
from plywise.compiler import Array
from plywise.runtime.rules import MOVE_STACK, side
from plywise.runtime.setup import Setup
from plywise.runtime.worker import Worker

_STACK_BYTES: Final = 32 << 20


class Scout(Worker):
    """Positions lie on one stack, each at the same index as the move that led to it."""

    def __init__(self, setup: Setup, halt: Array[int]) -> None:
        size = setup.position_shape.size if setup.position_shape else 1024
        self.room = min(_STACK_BYTES // max(size, 1), MOVE_STACK // 2)
        super().__init__(setup, halt, self.room)
        self.queue = Queue()
        self.scouted = 0
        """How many of `nodes` went to scouting."""

    def scout_root(self, depth: int) -> float:
        """What `states[0]` seems to be worth to its mover."""
        self.stopped = False
        return self.scout(0, side(self.rules.states[0]), 1, depth, -math.inf, math.inf)

    def scout(
        self, node: int, viewer: int, start: int, depth: int, alpha: float, beta: float
    ) -> float:
        """Alpha-beta for one side, which need not be the mover. The stack is free from `start`."""
        rules, state = self.rules, self.rules.states[node]
        over, utility = rules.judge(state)
        if over:
            return viewer * utility
        end = rules.expand_for_proof(state, start) if depth > 0 else start
        if end == start or end > self.room:
            return viewer * rules.estimate(state)
        mover = side(state)
        if mover != viewer:
            alpha, beta = -beta, -alpha
        for child in range(start, end):
            merit = 0.0
            if depth > 1:
                rules.make(node, child, child)
                merit = self.scout(child, mover, end, 0, alpha, beta)
            self.queue.put(child, child, merit)
        best, place = -math.inf, start
        while place < end and best < beta and self.visit():
            child = self.queue.take(start, place, end)
            if depth == 1:
                rules.make(node, child, child)
            best = max(best, self.scout(child, mover, end, depth - 1, max(alpha, best), beta))
            place += 1
            self.scouted += 1
        return viewer * mover * best
