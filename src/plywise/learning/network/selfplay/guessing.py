"""Self-play with hidden information. A move is chosen in a deal that fits its player's view."""

import math
from typing import Final

from plywise.algorithms.ismcts.dealer import Dealer
from plywise.algorithms.mcts.playouts import HERE, ROOT
from plywise.algorithms.mcts.selection import fraction
from plywise.compiler import Array
from plywise.core.bits import Bits
from plywise.core.game import CHANCE
from plywise.learning.network.replay import Replay
from plywise.learning.network.selfplay.base import START, SelfPlay
from plywise.runtime.rules import Rules
from plywise.runtime.setup import Setup

WORLD: Final = START + 1
"""The place in `rules.states` of the deal that the mover imagines."""

_MOST_OUTCOMES_AVERAGED: Final = 12
_FINDING_EFFORT: Final = 50_000
_STEPS: Final = 12


class Imagination:
    def __init__(self, setup: Setup) -> None:
        needs_dealer = "observe" in setup.hooks and "redeal" not in setup.hooks
        self.dealer = Dealer(setup) if needs_dealer else None

    def imagine(self, rules: Rules, real: int, dice: Bits) -> bool:
        """Put in `states[WORLD]` a position that looks like a real one. False if none is found."""
        states, dealer = rules.states, self.dealer
        if dealer is None:
            states[WORLD] = states[real]
            rules.redeal(states[real], states[WORLD], states[real].player, dice)
            return True
        dealer.rules.states[0], dealer.dice = states[START], dice
        dealer.aim(states[real])
        if not dealer.find(_FINDING_EFFORT):
            return False
        for _ in range(_STEPS):
            dealer.vary()
        states[WORLD] = dealer.rules.states[dealer.length]
        return True


class Guessing(SelfPlay):
    """The lessons are of the true positions, since a search asks about whole deals too."""

    most_whim, trust = 0.03, 0.95

    def __init__(self, setup: Setup, halt: Array[int], replay: Replay) -> None:
        super().__init__(setup, halt, replay)
        self.imagination = Imagination(setup)
        self.means: Array[float] = Array("float64", replay.outputs)

    def take_turn(self) -> bool:
        rules, state = self.rules, self.rules.states[ROOT]
        lesson, is_averaged = self.note_lesson(state), False
        if state.player == CHANCE:
            is_averaged = self._average_outcomes()
            move = self._pick(state)
        elif (
            fraction(self._roll()) < self.whim
            or rules.expand(state, 0) == 1
            or not self.imagination.imagine(rules, ROOT, self._roll())
        ):
            move = self._pick(state)
        else:
            move = self._best_in_world()
        is_over = self._weigh(ROOT, move)
        for player in range(self.replay.outputs):
            found = self.means[player] if is_averaged else rules.shares[player]
            self.set_target(lesson, player, found, rules.shares[player])
        self.make_move(move)
        return not is_over

    def _average_outcomes(self) -> bool:
        """The surprise is then measured from the outcome that came up, so that its luck cancels."""
        count = self.rules.expand_chance(self.rules.states[ROOT], 0)
        for player in range(len(self.means)):
            self.means[player] = 0.0
        for move in range(count if count <= _MOST_OUTCOMES_AVERAGED else 0):
            self._weigh(ROOT, move)
            for player in range(len(self.means)):
                self.means[player] += self.rules.odds[move] * self.rules.shares[player]
        return count <= _MOST_OUTCOMES_AVERAGED

    def _best_in_world(self) -> int:
        world, best, best_value = self.rules.states[WORLD], 0, -math.inf
        for move in range(self.rules.expand(world, 0)):
            self._weigh(WORLD, move)
            if self.rules.shares[world.player] > best_value:
                best, best_value = move, self.rules.shares[world.player]
        return best

    def _weigh(self, slot: int, move: int) -> bool:
        """Leave in `shares` what a move leads to. True if that is the game's end."""
        self.rules.make(slot, move, HERE)
        self.replay.estimated += 1
        if not (is_over := self.rules.judge_all(self.rules.states[HERE])):
            self.rules.estimate_all(self.rules.states[HERE])
        return is_over
