"""The tree policy: which child a simulation tries next."""

import math
from typing import Final

from plywise.algorithms.mcts.tree import NO_NODE, Tree
from plywise.compiler import Array, float_bits
from plywise.core.bits import Bits
from plywise.core.keys import MIXER
from plywise.runtime.setup import Setup

EXPLORATION: Final = 0.55
"""UCB1's constant, for utilities scaled to run from 0 to 1."""
ESTIMATE_EXPLORATION: Final = 0.25
"""Estimates vary less than the results of playouts do."""
RAVE_EXPLORATION: Final = 0.02
"""RAVE keeps every move's estimate alive, so that little need be tried for its own sake."""
PUCT_EXPLORATION: Final = 0.6
FIRST_PLAY_LOSS: Final = 0.1
"""PUCT takes a move that it has not tried to be worth this much less than its parent."""

PRIOR_VISITS: Final = 8.0
"""A prior counts as so many simulations, and as `PRIOR_RAVE_VISITS` of RAVE's."""
PRIOR_RAVE_VISITS: Final = 24.0
PRIOR_BIAS: Final = 0.6
"""The weight of a bonus for a high prior, which fades as the root of the move's visits."""
RAVE_EQUIVALENCE: Final = 2500.0
"""However many samples RAVE has, its bias makes them worth no more than so many real ones."""

_TINY: Final = 1e-12
_ONE: Final = 1023 << 52  # The encoding of 1.0.
_LOG_STEP: Final = math.log(2) / 2**52


class Selector:
    """Scores moves in units of the range of utilities that has been seen, whatever their scale."""

    is_guided: Final[bool]
    has_policy: Final[bool]

    def __init__(self, setup: Setup) -> None:
        game = setup.game
        self.has_policy = setup.evaluator.has_policy
        self.is_guided = self.has_policy or "rave" in setup.hooks or "move_prior" in setup.hooks
        self.least: Array[float] = Array("float64", game.players)
        self.most: Array[float] = Array("float64", game.players)
        self.has_range = False
        # Data and not constants, so that they can be tuned without compiling.
        self.prior_visits, self.prior_rave_visits = PRIOR_VISITS, PRIOR_RAVE_VISITS
        self.prior_bias, self.rave_bias = PRIOR_BIAS, 1 / RAVE_EQUIVALENCE

    def observe(self, utilities: Array[float], players: int) -> None:
        for player in range(players):
            utility = utilities[player]
            if utility < self.least[player] or not self.has_range:
                self.least[player] = utility
            if utility > self.most[player] or not self.has_range:
                self.most[player] = utility
        self.has_range = True

    def choose(self, tree: Tree, node: int, player: int, exploration: float) -> tuple[int, int]:
        """The open child that scores highest, and a proven one that beats that score, if any."""
        least = self.least[player]
        span = self.most[player] - least or 1.0
        curiosity = (exploration * math.sqrt(_rough_log(tree.visits[node] + 1)) + _TINY) * span
        family = float(tree.count[node])
        untried = tree.mean(node, player) - FIRST_PLAY_LOSS * span
        if self.has_policy:
            curiosity = exploration * math.sqrt(tree.visits[node] + 1.0) * span
        best = surest = NO_NODE
        best_score = sure_utility = -math.inf
        for child in tree.children(node):
            score = tree.mean(child, player)
            if tree.proof[child]:
                if score > sure_utility:
                    surest, sure_utility = child, score
                continue
            if self.has_policy:  # PUCT
                visits = tree.visits[child]
                score = (score if visits else untried) + curiosity * tree.prior[child] / (
                    visits + 1
                )
            elif self.is_guided:
                prior = tree.prior[child]
                hunch = least + span * prior * family / (prior * family + 1)
                bonus = curiosity + self.prior_bias * span * prior
                score = self._blend(tree, child, score, hunch) + bonus * min(tree.doubt[child], 1.5)
            else:
                score += curiosity * tree.doubt[child]
            if score > best_score:
                best, best_score = child, score
        return best, surest if sure_utility >= best_score else NO_NODE

    def _blend(self, tree: Tree, child: int, mean: float, hunch: float) -> float:
        """The move's own mean, its prior as virtual visits, and RAVE's mean.

        RAVE's share is m / (n + m + n m / equivalence), for n visits and m samples: the schedule
        of least squared error, by Gelly and Silver.
        """
        visits = tree.visits[child] + self.prior_visits
        total = tree.visits[child] * mean + self.prior_visits * hunch
        if tree.has_rave:
            samples = tree.rave_visits[child] + self.prior_rave_visits
            trust = 1 + samples * self.rave_bias
            visits = visits * trust + samples
            total = total * trust + tree.rave_total[child] + self.prior_rave_visits * hunch
        return total / visits


def usual_exploration(has_rave: bool, playout_plies: int) -> float:
    return RAVE_EXPLORATION if has_rave else EXPLORATION if playout_plies else ESTIMATE_EXPLORATION


def sample_outcome(tree: Tree, node: int, salt: Bits) -> int:
    """A chance node's child. Steps of the golden ratio keep the counts close to the odds."""
    start = (salt + node) * MIXER
    dice = (start ^ start >> 32) * MIXER + MIXER * tree.visits[node]
    return tree.outcome_at(node, fraction(dice))


def fraction(dice: Bits) -> float:
    """Random bits as a number from 0 up to 1."""
    return int(dice >> 11) / 2.0**53


def _rough_log(number: int) -> float:
    """A float's encoding is its logarithm to within 0.06, at a tenth of the cost."""
    return (float_bits(float(number)).signed() - _ONE) * _LOG_STEP
