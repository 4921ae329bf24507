"""Quick games between two networks of one design, at one ply of search. This is compiled."""

import math
from typing import Final, cast

from plywise.algorithms.mcts.playouts import HERE, ROOT, Playouts
from plywise.compiler import Array, boundary
from plywise.core.bits import Bits
from plywise.core.game import CHANCE, Game
from plywise.evaluators.network.evaluator import NetworkEvaluator
from plywise.learning.network.selfplay.base import LONGEST_GAME, START
from plywise.learning.network.selfplay.guessing import WORLD, Imagination
from plywise.runtime.setup import Setup

MOST_NODES: Final = 400_000
"""No game is begun after so much work. After twice as much, the last is finished at random."""

_RANDOM_OPENING: Final = 4  # plies
_NODES_AN_EFFORT: Final = 4


class Trial(Playouts):
    entry_points = ("play",)

    def __init__(self, setup: Setup, halt: Array[int]) -> None:
        super().__init__(setup, halt, WORLD + 1)
        self.imagination = Imagination(setup)
        self.network = own = cast(NetworkEvaluator, self.rules.evaluator)
        self.rival = NetworkEvaluator(setup.game, own.design, bytes(4 * own.design.size), own.base)

    def play(self, seed: Bits, seat: int) -> None:
        """A game against `rival`, at one ply of search. Its utilities are left in `shares`."""
        rules, state = self.rules, self.rules.states[HERE]
        self.dice = seed
        self.network.layers.reset()
        self.rival.layers.reset()
        rules.states[HERE] = rules.states[START]
        for ply in range(LONGEST_GAME):
            if rules.judge_all(state):
                return
            is_random = state.player == CHANCE or ply < _RANDOM_OPENING
            is_random = is_random or self.nodes > 2 * MOST_NODES or not self._imagine()
            move = self._pick(state) if is_random else self._greedy(state.player == seat)
            rules.make(HERE, move, ROOT)
            rules.states[HERE] = rules.states[ROOT]
        for player in range(state.players):
            rules.shares[player] = 0.0

    def _imagine(self) -> bool:
        dealer = self.imagination.dealer
        before = 0 if dealer is None else dealer.effort
        is_found = self.imagination.imagine(self.rules, HERE, self._roll())
        self.nodes += 0 if dealer is None else _NODES_AN_EFFORT * (dealer.effort - before)
        return is_found

    def _greedy(self, is_own: bool) -> int:
        rules, player = self.rules, self.rules.states[WORLD].player
        best, best_value = 0, -math.inf
        for move in range(rules.expand(rules.states[WORLD], 0)):
            rules.make(WORLD, move, ROOT)
            if not rules.judge_all(rules.states[ROOT]):
                self._judge(rules.states[ROOT], is_own)
            self.nodes += 1
            if rules.shares[player] > best_value:
                best, best_value = move, rules.shares[player]
        return best

    @boundary
    def _judge(self, state: Game, is_own: bool) -> None:
        if is_own:
            self.network.values(state, self.rules.shares)
        else:
            self.rival.values(state, self.rules.shares)
