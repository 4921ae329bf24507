"""Minimax and alpha-beta, as the textbook gives them.

Player 0 is MAX and player 1 is MIN. A position is named by its ply on the current path. The one
liberty taken is that `value` asks whose turn it is, because a player may move twice running.
"""

from plywise.algorithms.scores import DRAW, HIGHEST, LOWEST, Score, estimated, finished
from plywise.compiler import Array
from plywise.core.limits import MAX_PLY
from plywise.runtime.setup import Setup
from plywise.runtime.worker import Lines, Worker


class Textbook(Worker):
    """The words that the algorithms are written in. A subclass can trace them by overriding."""

    entry_points = ("decide",)

    def __init__(self, setup: Setup, halt: Array[int]) -> None:
        super().__init__(setup, halt)
        self.lines = Lines(setup.move_shape)
        self.tops: Array[int] = Array("int64", MAX_PLY + 2)
        self.depth = 0
        self.deepest = 0
        self.guessed = False
        self.bottomless = False

    def decide(self, depth: int) -> Score:
        """The value of `states[0]` for MAX. If a stop cuts it short, the best so far."""
        self.depth, self.deepest = depth, 0
        self.stopped = self.guessed = self.bottomless = False
        score = self.root_value()
        self.lines.keep()
        return score

    def root_value(self) -> Score:
        raise NotImplementedError

    def leaf_value(self, ply: int) -> tuple[bool, Score]:
        """The terminal and cutoff tests: whether to stop here, and the utility or estimate."""
        rules, state = self.rules, self.rules.states[ply]
        self.lines.clear(ply)
        if not self.visit():
            return True, DRAW
        self.deepest = max(self.deepest, ply)
        over, utility = rules.judge(state)
        if over:
            return True, finished(utility, 0)
        if ply == self.depth or (ply > 0 and rules.is_cut_off(state, ply)):
            self.guessed = True
            return True, estimated(rules.estimate(state))
        if ply == MAX_PLY:
            self.stopped = self.bottomless = True
            return True, DRAW
        return False, DRAW

    def is_max(self, ply: int) -> bool:
        return self.rules.states[ply].player == 0

    def actions(self, ply: int) -> range:
        self.tops[ply + 1] = self.rules.expand(self.rules.states[ply], self.tops[ply])
        return range(self.tops[ply], self.tops[ply + 1])

    def result(self, ply: int, action: int) -> int:
        self.rules.make(ply, action, ply + 1)
        return ply + 1

    def choose(self, ply: int, action: int) -> None:
        self.lines.extend(ply, self.rules.moves[action])


class Minimax(Textbook):
    def root_value(self) -> Score:
        return self.value(0)

    def value(self, ply: int) -> Score:
        is_leaf, value = self.leaf_value(ply)
        if is_leaf:
            return value
        return self.max_value(ply) if self.is_max(ply) else self.min_value(ply)

    def max_value(self, ply: int) -> Score:
        best = LOWEST
        for action in self.actions(ply):
            value = self.value(self.result(ply, action))
            if self.stopped:
                break
            if value > best:
                best = value
                self.choose(ply, action)
        return best

    def min_value(self, ply: int) -> Score:
        best = HIGHEST
        for action in self.actions(ply):
            value = self.value(self.result(ply, action))
            if self.stopped:
                break
            if value < best:
                best = value
                self.choose(ply, action)
        return best


class AlphaBeta(Textbook):
    """MAX can already get `alpha` on the path to a node, and MIN can hold MAX to `beta`.

    A result at or below `alpha` is an upper bound, one at or above `beta` a lower bound, and one
    between them the minimax value.
    """

    def root_value(self) -> Score:
        return self.value(0, LOWEST, HIGHEST)

    def value(self, ply: int, alpha: Score, beta: Score) -> Score:
        is_leaf, value = self.leaf_value(ply)
        if is_leaf:
            return value
        if self.is_max(ply):
            return self.max_value(ply, alpha, beta)
        return self.min_value(ply, alpha, beta)

    def max_value(self, ply: int, alpha: Score, beta: Score) -> Score:
        best = LOWEST
        for action in self.actions(ply):
            value = self.value(self.result(ply, action), alpha, beta)
            if self.stopped:
                break
            if value > best:
                best = value
                self.choose(ply, action)
                alpha = max(alpha, best)
            if alpha >= beta:
                break
        return best

    def min_value(self, ply: int, alpha: Score, beta: Score) -> Score:
        best = HIGHEST
        for action in self.actions(ply):
            value = self.value(self.result(ply, action), alpha, beta)
            if self.stopped:
                break
            if value < best:
                best = value
                self.choose(ply, action)
                beta = min(beta, best)
            if alpha >= beta:
                break
        return best
