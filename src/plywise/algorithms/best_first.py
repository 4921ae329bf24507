"""Best-first minimax: expand the leaf at the end of the best line, and back its value up.

It needs no depth, and follows the lines that the estimate believes in much further than the
others. That suits a network, which is slow and good. It shares the tree of `mcts`, in which
`means` then holds minimax values.
"""

import math
from typing import Final

from plywise.algorithms.mcts.driver import MctsSearch
from plywise.algorithms.mcts.playouts import HERE, ROOT
from plywise.algorithms.mcts.selection import sample_outcome
from plywise.algorithms.mcts.simulator import Simulator
from plywise.algorithms.mcts.tree import NO_NODE
from plywise.compiler import Array
from plywise.core.game import CHANCE
from plywise.runtime.setup import Setup

EXPLORATION: Final = 0.1
"""The bonus for a move that has been tried little, in utilities that run from 0 to 1."""


class BestFirst(Simulator):
    """Each position that it estimates counts as a node."""

    def __init__(self, setup: Setup, halt: Array[int], megabytes: float) -> None:
        super().__init__(setup, halt, megabytes)
        self.defers_ends = self.selector.is_guided = False  # type: ignore[misc]

    def simulate(self, simulations: int) -> None:
        start, end = self.nodes, self.nodes + simulations
        while self.nodes < end and self._may_go_on(self.nodes > start):
            self.nodes = min(end, self.nodes + max(1, self.descend(1)))

    def descend(self, expansions: int) -> int:
        """Follow the best open line, and extend it by so many plies. Gives the nodes added."""
        tree, states, before = self.tree, self.rules.states, self.tree.top
        states[HERE] = states[ROOT]
        self.ply = 0
        node = self.path[0] = tree.root
        while self.ply < self.depth_limit:
            if not tree.count[node]:
                self._expand(node)
                expansions -= 1
                if self._settle(node, tree.mover[node]) or not expansions or tree.is_full():
                    break
            node = self._next(node)
            self._play(tree.moves[node])
            self.path[self.ply] = node
        self.deepest = max(self.deepest, min(self.ply + 1, self.depth_limit))
        for ply in range(self.ply, -1, -1):
            self.back_up(self.path[ply], ply < self.ply and tree.proof[self.path[ply + 1]] != 0)
        return tree.top - before

    def back_up(self, node: int, may_be_proven: bool) -> None:
        """Give a node its mover's best value, or its expected one."""
        tree = self.tree
        tree.visits[node] += 1
        tree.doubt[node] = 1 / math.sqrt(tree.visits[node] + 1.0)
        if not tree.count[node] or tree.proof[node]:
            return
        if may_be_proven and self._settle(node, tree.mover[node]):
            return
        if tree.mover[node] == CHANCE:
            tree.average(node)
        else:
            tree.copy_means(self.best_child(node), node)

    def best_child(self, node: int) -> int:
        tree, player = self.tree, self.tree.mover[node]
        best, best_value = NO_NODE, -math.inf
        for child in tree.children(node):
            if tree.mean(child, player) > best_value:
                best, best_value = child, tree.mean(child, player)
        return best

    def _next(self, node: int) -> int:
        tree, player = self.tree, self.tree.mover[node]
        if player == CHANCE:
            if not tree.proof[drawn := sample_outcome(tree, node, self.salt)]:
                return drawn
            return next(child for child in tree.children(node) if not tree.proof[child])
        span = self.selector.most[player] - self.selector.least[player]
        curiosity = span * (self.exploration if self.ply else self.root_exploration)
        curiosity *= math.sqrt(math.log(tree.visits[node] + 1.0)) if curiosity else 0.0
        best, best_score = NO_NODE, -math.inf
        for child in tree.children(node):
            score = tree.mean(child, player) + curiosity * tree.doubt[child]
            if score > best_score and not tree.proof[child]:
                best, best_score = child, score
        return best

    def _note_end(self, node: int, slot: int) -> bool:
        if super()._note_end(node, slot):
            return True
        tree, shares = self.tree, self.rules.shares
        self.rules.estimate_all(self.rules.states[slot])
        self.selector.observe(shares, tree.players)
        tree.doubt[node] = 1.0
        tree.write(node, shares)
        return False


class BestFirstSearch(MctsSearch):
    name, kind = "bestfirst", BestFirst

    def usual_exploration(self) -> float:
        return EXPLORATION
