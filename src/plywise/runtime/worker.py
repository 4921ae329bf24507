"""What every algorithm has: the rules, a node count, and a way to be stopped."""

from typing import Any, ClassVar, Final

from plywise.compiler import Array, Shape, Slots
from plywise.core.game import Game
from plywise.core.limits import MAX_PLY
from plywise.runtime.rules import Rules
from plywise.runtime.setup import Setup

NO_NODE_LIMIT: Final = 1 << 62

_ROW: Final = MAX_PLY + 1


class Worker:
    """One thread's share of a search. Its methods run interpreted or compiled, unchanged."""

    entry_points: ClassVar[tuple[str, ...]]
    """The methods that Python calls through `Runner.call`."""

    estimates: ClassVar[bool] = True

    def __init__(self, setup: Setup, halt: Array[int], positions: int = MAX_PLY + 2) -> None:
        self.rules = Rules(setup, positions)
        self.halt = halt
        self.nodes = 0
        self.node_limit = NO_NODE_LIMIT
        self.stopped = False

    def start_on(self, state: Game, node_limit: int) -> None:
        """Take up a new root, and count nodes afresh."""
        self.rules.states[0] = state
        self.nodes, self.node_limit, self.stopped = 0, node_limit, False

    def forget(self) -> None:
        """Drop what earlier searches left, other than in the table."""

    def rehearse(self, move: int) -> tuple[int, float]:
        """List the moves of `states[0]`, and make the one at this place, if it is not negative.

        Gives their number and the game's estimate, or 0 with the utilities in `shares`.
        """
        rules, state = self.rules, self.rules.states[0]
        if rules.judge_all(state):
            return 0, 0.0
        count = rules.expand_outcomes(state, 0)
        if move >= 0:
            rules.make(0, move, 1)
        elif self.estimates and rules.is_own_estimate:
            rules.estimate_each(state)
            return count, rules.shares[0]
        return count, 0.0

    def visit(self) -> bool:
        """Count a node, or return False: the search must then unwind and trust no more results."""
        if self.nodes >= self.node_limit or self.halt[0]:
            self.stopped = True
            return False
        self.nodes += 1
        return True


class Lines:
    """The best line found from each ply, collected as the search backs up."""

    def __init__(self, move_shape: Shape | None) -> None:
        self.moves: Slots[Any] = Slots(move_shape, (_ROW + 1) * _ROW)
        self.lengths: Array[int] = Array("int64", _ROW + 1)

    def clear(self, ply: int) -> None:
        self.lengths[ply + 1] = 0

    def extend(self, ply: int, move: Any) -> None:
        """The line from `ply` is now this move, then the line from the next ply."""
        row, length = (ply + 1) * _ROW, self.lengths[ply + 2]
        self.moves[row] = move
        for index in range(length):
            self.moves[row + 1 + index] = self.moves[row + _ROW + index]
        self.lengths[ply + 1] = length + 1

    def keep(self) -> None:
        """Save the root's line in row 0, where an unfinished search cannot spoil it."""
        self.lengths[0] = self.lengths[1]
        for index in range(self.lengths[0]):
            self.moves[index] = self.moves[_ROW + index]

    def kept(self) -> list[Any]:
        return [self.moves[index] for index in range(self.lengths[0])]

    def at_root(self) -> list[Any]:
        return [self.moves[_ROW + index] for index in range(self.lengths[1])]
