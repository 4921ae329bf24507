"""Gumbel self-play (Danihelka and others, 2022), which improves priors from a few simulations."""

import math
from typing import Final

from plywise.algorithms.mcts.playouts import HERE, ROOT
from plywise.algorithms.mcts.selection import PUCT_EXPLORATION, fraction
from plywise.compiler import Array
from plywise.core.limits import MAX_MOVES
from plywise.evaluators.network.evaluator import odds_of
from plywise.learning.network.replay import Replay
from plywise.learning.network.selfplay.base import START, SelfPlay
from plywise.runtime.setup import Setup

_CANDIDATES: Final = 4
_SHARPNESS: Final = 50.0
_PARENT: Final = START + 1


class Gumbel(SelfPlay):
    """Candidates are drawn by their priors, and the worse half drops out until one is left."""

    most_whim, trust = 0.0, 0.85
    studies = 8.0, 8.0

    def __init__(self, setup: Setup, halt: Array[int], replay: Replay) -> None:
        super().__init__(setup, halt, replay)
        self.playout_plies = 0
        self.exploration = self.root_exploration = PUCT_EXPLORATION
        self.luck: Array[float] = Array("float64", MAX_MOVES)
        """For each move, the logarithm of its prior, plus Gumbel noise."""
        self.scores: Array[float] = Array("float64", MAX_MOVES)
        self.candidates: Array[int] = Array("int32", _CANDIDATES)

    def take_turn(self) -> bool:
        tree, rules = self.tree, self.rules
        tree.plant()
        root, lesson, before = tree.root, self.note_lesson(rules.states[ROOT]), self.nodes
        rules.states[HERE] = rules.states[ROOT]
        rules.states[_PARENT] = rules.states[ROOT]
        self._expand(root)
        rules.estimate_all(rules.states[ROOT])
        tree.write(root, rules.shares)
        chosen = self._halve(root)
        rules.states[ROOT] = rules.states[_PARENT]
        self._teach(lesson, root, chosen)
        self.replay.estimated += self.nodes - before
        return self.move_to(chosen)

    def _halve(self, root: int) -> int:
        tree, first, player = self.tree, self.tree.first[root], self.tree.mover[root]
        for place in range(tree.count[root]):
            noise = -math.log(1e-12 - math.log(fraction(self._roll()) + 1e-18))
            self.scores[place] = self.luck[place] = math.log(tree.prior[first + place]) + noise
        left, visits = min(_CANDIDATES, tree.count[root]), 1
        while True:
            self._keep_best(left, tree.count[root])
            if left == 1 and visits > 1:
                return first + self.candidates[0]
            for rank in range(left):
                place = self.candidates[rank]
                self._visit(first + place, visits)
                self.scores[place] = self.luck[place] + self._merit(first + place, player)
            left, visits = (left + 1) // 2, 2 * visits

    def _keep_best(self, count: int, moves: int) -> None:
        """Put those with the best `scores` in `candidates`, and strike out every score."""
        for rank in range(count):
            best = 0
            for place in range(1, moves):
                best = place if self.scores[place] > self.scores[best] else best
            self.candidates[rank], self.scores[best] = best, -math.inf
        for place in range(moves):
            self.scores[place] = -math.inf

    def _visit(self, child: int, visits: int) -> None:
        self.rules.moves[0] = self.tree.moves[child]
        self.rules.make(_PARENT, 0, ROOT)
        self.tree.root = child
        if not self.tree.visits[child]:
            self._note_end(child, ROOT)
        self.simulate(visits)

    def _merit(self, node: int, player: int) -> float:
        return _SHARPNESS * self.share_of_range(self.tree.mean(node, player))

    def _teach(self, lesson: int, root: int, chosen: int) -> None:
        """The better priors: the old ones, raised by what the search showed of each move."""
        tree, usual = self.tree, self._usual_merit(root)
        for child in tree.children(root):
            is_known = tree.visits[child] or tree.proof[child]
            gain = self._merit(child, tree.mover[root]) - usual if is_known else 0.0
            self.odds[child - tree.first[root]] = tree.prior[child] * odds_of(gain)
        self.set_choices(lesson, root)
        for output in range(self.replay.outputs):
            self.set_target(lesson, output, tree.mean(chosen, output), tree.mean(chosen, output))

    def _usual_merit(self, root: int) -> float:
        """What stands in for the moves that were not tried: the mean of those that were."""
        tree, total, weight = self.tree, 0.0, 0.0
        for child in tree.children(root):
            if tree.visits[child] or tree.proof[child]:
                total += tree.prior[child] * self._merit(child, tree.mover[root])
                weight += tree.prior[child]
        return total / weight
