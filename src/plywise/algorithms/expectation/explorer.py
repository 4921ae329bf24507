"""Walking a game's graph depth first, and solving each strongly connected component as it closes.

This is Tarjan's algorithm, with its own stack, since a path may be as long as the game is large.
Without cycles every component is one position, and this is memoised backward induction.
"""

from typing import Any

from plywise.algorithms.expectation.chain import FILL_SHARE
from plywise.algorithms.expectation.graph import (
    EDGE_BYTES,
    MEMBER_BYTES,
    MOST_ITEMS,
    ON_PATH,
    SOLVED,
    room_for,
)
from plywise.algorithms.expectation.strategies import Strategies
from plywise.compiler import Array, Slots, digest, noinline
from plywise.core.game import CHANCE
from plywise.runtime.setup import Setup
from plywise.runtime.worker import Worker

_FRAME_BYTES = 20


class Explorer(Worker):
    """What it solves is kept for later jobs, so a game solved once is then played at no cost."""

    entry_points = ("explore", "follow")
    estimates = False

    def __init__(
        self, setup: Setup, halt: Array[int], zero_sum: bool, budget: int, object_bytes: int
    ) -> None:
        """`budget` is in bytes, and `object_bytes` is what a position takes in the interpreter."""
        position, move = setup.position_shape, setup.move_shape
        self.frame_bytes = _FRAME_BYTES + (position.size if position else object_bytes)
        self.edge_bytes = EDGE_BYTES + (move.size if move else 100)
        frames = min(budget // self.frame_bytes, MOST_ITEMS) + 2
        super().__init__(setup, halt, frames)
        self.graph = Strategies(setup.game.players, zero_sum, budget, halt)
        self.moves: Slots[Any] = Slots(move, room_for(budget, self.edge_bytes))
        self.budget = budget - budget // FILL_SHARE
        self.most_positions = MOST_ITEMS

        # For each ply of the path.
        self.path: Array[int] = Array("int32", frames)
        self.starts: Array[int] = Array("int32", frames)
        self.cursors: Array[int] = Array("int32", frames)
        self.ends: Array[int] = Array("int32", frames)
        self.earliest: Array[int] = Array("int32", frames)
        """The earliest unsolved position that can be reached from here."""

        self.edges = 0
        self.deepest = self.most_edges = self.most_members = 0
        self.full = False
        self.sound = True
        """False once some value held is unfinished, or belongs to no stable strategy."""

    def forget(self) -> None:
        self.graph.clear()
        self.graph.unit = 0.0
        self.edges = self.deepest = self.most_edges = self.most_members = 0
        self.sound = True

    def explore(self) -> int:
        """Solve `states[0]` and give its number, unless the search is stopped or full."""
        graph, rules = self.graph, self.rules
        self.stopped = self.full = False
        root = self._meet(0)
        ply = 0 if root >= 0 and graph.places[root] == ON_PATH else -1
        while ply >= 0 and not self.stopped:
            edge = self.cursors[ply]
            if edge == self.ends[ply]:
                self._leave(ply)
                ply -= 1
                continue
            self.cursors[ply] = edge + 1
            rules.moves[0] = self.moves[edge]
            rules.make(ply, 0, ply + 1)
            known = graph.count
            target = graph.targets[edge] = self._meet(ply + 1)
            if target >= 0 and graph.places[target] != SOLVED:
                if target == known:
                    ply += 1
                else:
                    self.earliest[ply] = min(self.earliest[ply], target)
        return root

    def follow(self) -> int:
        """Play the best move, `moves[0]`, in `states[0]`. Gives that position's number, or -1."""
        rules, state = self.rules, self.rules.states[0]
        if rules.judge_all(state) or state.player == CHANCE:
            return -1
        position = self.graph.find(digest(state).signed())
        targets = []
        for move in range(rules.expand(state, 0)):
            rules.make(0, move, 1)
            targets.append(self.graph.find(digest(rules.states[1]).signed()))
        rank = min(self.graph.choices[position], len(targets) - 1)
        rules.moves[0] = rules.moves[targets.index(sorted(targets)[rank])]
        rules.make(0, 0, 1)
        rules.states[0] = rules.states[1]
        return position

    def _meet(self, ply: int) -> int:
        """The number of `states[ply]`. A new position is solved if it is over, or else entered."""
        graph, rules, state = self.graph, self.rules, self.rules.states[ply]
        key = digest(state).signed()
        position = graph.find(key)
        if not self.visit() or position >= 0:
            return position
        if not self._make_room(ply):
            self.stopped = self.full = True
            return -1
        position = graph.add(key)
        if rules.judge_zero_sum(state) if graph.zero_sum else rules.judge_all(state):
            graph.places[position] = SOLVED
            for share in range(graph.width):
                graph.values[position * graph.width + share] = rules.shares[share]
                graph.unit = max(graph.unit, min(1.0, abs(rules.shares[share])))
        else:
            graph.places[position] = ON_PATH
            self.path[ply] = self.earliest[ply] = position
            self._list_moves(ply)
        return position

    @noinline
    def _list_moves(self, ply: int) -> None:
        rules, state, first = self.rules, self.rules.states[ply], self.edges
        by_chance = "chances" in rules.hooks and state.player == CHANCE
        count = rules.expand_outcomes(state, 0)
        for index in range(count):
            self.moves[first + index] = rules.moves[index]
            self.graph.odds[first + index] = rules.odds[index] if by_chance else 1.0
        self.starts[ply] = self.cursors[ply] = first
        self.ends[ply] = self.edges = first + count

    @noinline
    def _leave(self, ply: int) -> None:
        """All moves from here have been followed. If none leads further back, a component ends."""
        graph, position = self.graph, self.path[ply]
        graph.push(position, self.rules.states[ply].player, self.starts[ply], self.ends[ply])
        if self.earliest[ply] < position:
            self.earliest[ply - 1] = min(self.earliest[ply - 1], self.earliest[ply])
            return
        base = graph.top - 1
        while base > 0 and graph.members[base - 1] > position:
            base -= 1
        self.sound &= graph.solve_component(base)
        self.edges = self.starts[ply]
        self.stopped = self.halt[0] != 0

    @noinline
    def _make_room(self, ply: int) -> bool:
        """Whether one more position fits. A page once touched stays in use, so peaks count."""
        graph = self.graph
        self.deepest = max(self.deepest, ply)
        self.most_edges = max(self.most_edges, self.edges)
        self.most_members = max(self.most_members, graph.top + ply)
        crowded = graph.is_crowded()
        used = (
            graph.count * graph.position_bytes
            + (graph.mask + 1) * (8 if crowded else 4)
            + (self.deepest + 1) * self.frame_bytes
            + self.most_edges * self.edge_bytes
            + self.most_members * MEMBER_BYTES
        )
        if used > self.budget or graph.count >= self.most_positions or self.edges >= MOST_ITEMS:
            return False
        if crowded:
            graph.grow()
            self.stopped = self.halt[0] != 0
        return True
