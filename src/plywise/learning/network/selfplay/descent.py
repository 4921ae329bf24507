"""Cohen-Solal's Descent: best-first minimax, with each line followed to the end of the game."""

import math
from typing import Final

from plywise.algorithms.best_first import BestFirst
from plywise.algorithms.mcts.playouts import HERE
from plywise.compiler import Array
from plywise.learning.network.replay import Replay
from plywise.learning.network.selfplay.base import MOST_LESSONS, SelfPlay
from plywise.runtime.setup import Setup

_DESCENTS: Final = 2  # a move
LONGEST_DESCENT: Final = 60
_EXPLORATION: Final = 0.2
_SHARPNESS: Final = 24.0


class Descent(SelfPlay, BestFirst):
    """Every position that the search expands is a lesson. What it found is the minimax value.

    Minimax alone would hardly look ahead, since the loser of a line always has a move left that
    looks better. So surprises are carried back along each descent.
    """

    most_whim, trust = 0.4, 0.85

    def __init__(self, setup: Setup, halt: Array[int], replay: Replay) -> None:
        super().__init__(setup, halt, replay)
        self.exploration = self.root_exploration = _EXPLORATION
        self.lesson_nodes: Array[int] = Array("int32", len(self.trusts) + 1)

    def take_turn(self) -> bool:
        tree = self.tree
        for _ in range(_DESCENTS):
            if tree.is_full() or self.lessons >= MOST_LESSONS:
                self.close_lessons()
                tree.plant()
            if not tree.proof[tree.root] or not tree.count[tree.root]:
                self.descend(LONGEST_DESCENT)
        return self.move_to(self.random_child(tree.root) or self.best_child(tree.root))

    def close_lessons(self) -> None:
        tree = self.tree
        for lesson in range(self.lessons):
            node = self.lesson_nodes[lesson]
            for player in range(self.replay.outputs):
                self.set_target(lesson, player, tree.mean(node, player), tree.mean(node, player))
            if tree.proof[node] or self.lesson_nodes[lesson + 1] not in tree.children(node):
                self.trusts[lesson] = 0.0
            if self.replay.move_codes:
                self._teach_priors(lesson, node)
        super().close_lessons()

    def _teach_priors(self, lesson: int, node: int) -> None:
        tree, player = self.tree, self.tree.mover[node]
        for place in range(tree.count[node]):
            loss = tree.mean(node, player) - tree.mean(tree.first[node] + place, player)
            self.odds[place] = math.exp(-_SHARPNESS * self.share_of_range(max(loss, 0.0)))
        self.set_choices(lesson, node)

    def _expand(self, node: int) -> bool:
        self.lesson_nodes[self.note_lesson(self.rules.states[HERE])] = node
        ends = super()._expand(node)
        self.replay.estimated += self.tree.count[node]
        return ends
