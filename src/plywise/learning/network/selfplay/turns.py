"""Self-play for games of chance, in which each position played is a lesson."""

from typing import Final

from plywise.algorithms.best_first import BestFirst
from plywise.algorithms.mcts.playouts import ROOT
from plywise.learning.network.selfplay.base import SelfPlay

_MOST_EXPANSIONS: Final = 6


class Turns(SelfPlay, BestFirst):
    """It searches one ply, or to the end of a turn of several steps.

    Each surprise is measured from the position that came up, so the luck of the dice cancels.
    """

    most_whim, trust = 0.03, 0.9  # Dice give variety by themselves.

    def take_turn(self) -> bool:
        tree, root = self.tree, self.tree.root
        lesson, before = self.note_lesson(self.rules.states[ROOT]), tree.top
        for _ in range(_MOST_EXPANSIONS):
            if not self._is_turn_open(root):
                break
            self.descend(1)
        self.replay.estimated += tree.top - before
        child = self.random_child(root) or self.best_child(root)
        for player in range(self.replay.outputs):
            self.set_target(lesson, player, tree.mean(root, player), tree.mean(child, player))
        goes_on = self.move_to(child)
        if not tree.count[child]:
            tree.plant()
        return goes_on

    def _is_turn_open(self, node: int) -> bool:
        """Whether the best line stops while the same player is to move."""
        tree, player = self.tree, self.rules.states[ROOT].player
        if not tree.count[node]:
            return True
        while tree.count[node] and player >= 0:
            node = self.best_child(node)
        return not tree.proof[node] and not tree.count[node] and tree.mover[node] == player

    def _note_end(self, node: int, slot: int) -> bool:
        self.tree.mover[node] = self.rules.states[slot].player
        return super()._note_end(node, slot)
