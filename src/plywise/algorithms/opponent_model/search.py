"""Expectimax against a model of the other players, with perfect play worked out alongside."""

import math
from typing import Final

from plywise.algorithms.opponent_model.model import Model
from plywise.algorithms.textbook.tuples import Tuples, TupleSearch
from plywise.compiler import Array, bits_float, digest, float_bits
from plywise.core.bits import Bits
from plywise.core.keys import MIXER
from plywise.runtime.setup import Setup
from plywise.runtime.table import Memory, Table

DECIDED: Final = 2.0**600
"""Where minimax applies, `perfect` scales utilities by this, so that wins outrank estimates."""

_SOLVED, _GUESSED = 1, 2
_TIE: Final = 1e-12  # Averages that are this close differ only by rounding.


class AgainstModel(TupleSearch):
    """`values` is what each player expects, and `perfect` what each would get if nobody erred.

    A fallible opponent needs the second to know its best moves, and safe play to know its own.
    """

    def __init__(self, setup: Setup, halt: Array[int], memory: Memory) -> None:
        super().__init__(setup, halt)
        self.perfect = Tuples(setup.game.players)
        self.at_best = Tuples(setup.game.players)
        """The sum of `values` over an opponent's best moves."""
        self.table = Table(memory, halt, wide=True)
        self.model = Model(setup.opponent, self.rules)
        self.mistakes = 1.0
        """The chance that an opponent moves at random, unless `model` speaks for it."""
        self.safe = False
        self.plain = False

    def face(self, mistakes: float, *, safe: bool, plain: bool) -> None:
        """Not for compiled code."""
        self.mistakes, self.safe, self.plain = mistakes, safe, plain

    def root_value(self) -> None:
        self.value(0)

    def value(self, ply: int) -> None:
        if self.is_leaf(ply):
            return
        key = digest(self.rules.states[ply]) + MIXER * (self.depth - ply)
        if ply > 0 and self._recall(ply, key):
            return
        guessed_elsewhere, self.guessed = self.guessed, False
        if self.is_chance(ply):
            self._chance_value(ply)
        elif self.to_move(ply) == self.hero:
            self._own_value(ply)
        else:
            self._opponents_value(ply)
        if not self.stopped:
            self._remember(ply, key)
        self.guessed |= guessed_elsewhere

    def read_leaf(self, ply: int, over: bool) -> None:
        for player in range(self.values.players):
            share = self.rules.shares[player]
            self.perfect.put(ply, player, share * DECIDED if self.plain and over else share)
            self.values.put(ply, player, share)

    def _own_value(self, ply: int) -> None:
        """Safe play ranks moves by their perfect value first, and bold play by their expected."""
        soundest = chosen_perfect = chosen_expected = -math.inf
        for action in self.actions(ply):
            child = self.result(ply, action)
            self.value(child)
            if self.stopped:
                return
            perfect = self.perfect.share(child, self.hero)
            expected = self.values.share(child, self.hero)
            sounder, richer = _compare(perfect, chosen_perfect), _compare(expected, chosen_expected)
            preference = (sounder or richer) if self.safe else (richer or sounder)
            if preference > 0 or (preference == 0 and action == self.incumbent):
                chosen_perfect, chosen_expected = perfect, expected
                self.choose(ply, action)
            if perfect > soundest:
                soundest = perfect
                self.perfect.copy(ply, child)

    def _opponents_value(self, ply: int) -> None:
        """When it makes no mistake, the opponent is as likely to play one best move as another."""
        player, actions = self.to_move(ply), self.actions(ply)
        care = self._set_odds(ply)
        soundest, best_moves = -math.inf, 0
        self.values.clear(ply)
        for action in actions:
            if not (self.rules.odds[action] or care or self.safe):
                continue
            child = self.result(ply, action)
            self.value(child)
            if self.stopped:
                return
            self.values.add(ply, child, self.rules.odds[action])
            perfect = self.perfect.share(child, player)
            sounder = _compare(perfect, soundest)
            if sounder > 0:
                soundest, best_moves = perfect, 0
                self.perfect.copy(ply, child)
                self.at_best.clear(ply)
            if sounder >= 0 and care:
                best_moves += 1
                self._tally_best(ply, child)
        if care:
            for other in range(self.values.players):
                careful = care * self.at_best.share(ply, other) / best_moves
                self.values.put(ply, other, self.values.share(ply, other) + careful)

    def _set_odds(self, ply: int) -> float:
        """Give each of the opponent's moves its chance. Returns what is left for the best ones."""
        rules, start, end = self.rules, self.tops[ply], self.tops[ply + 1]
        if self.model.function is not None:
            rules.states[ply + 1] = rules.states[ply]
            self.model.consult(rules.states[ply], rules.states[ply + 1], start, end)
            return 0.0
        for action in range(start, end):
            rules.odds[action] = self.mistakes / (end - start)
        return 1 - self.mistakes

    def _tally_best(self, ply: int, child: int) -> None:
        for player in range(self.values.players):
            total = self.at_best.share(ply, player) + self.values.share(child, player)
            self.at_best.put(ply, player, total)

    def _chance_value(self, ply: int) -> None:
        self.values.clear(ply)
        self.perfect.clear(ply)
        for outcome in self.actions(ply):
            child = self.result(ply, outcome)
            self.value(child)
            if self.stopped:
                return
            self.values.add(ply, child, self.rules.odds[outcome])
            self.perfect.add(ply, child, self.rules.odds[outcome])

    def _entries(self) -> int:
        """A position takes an entry for each player, unless player 0's tells all."""
        return 1 if self.plain else self.values.players

    def _remember(self, ply: int, key: Bits) -> None:
        payload = _GUESSED if self.guessed else _SOLVED
        for player in range(self._entries()):
            expected = float_bits(self.values.share(ply, player)).signed()
            perfect = float_bits(self.perfect.share(ply, player)).signed()
            self.table.store(
                (key + player).signed(), self.depth - ply, payload, (expected, perfect)
            )

    def _recall(self, ply: int, key: Bits) -> bool:
        payload = 0
        for player in range(self._entries()):
            payload, (expected, perfect) = self.table.find((key + player).signed())
            if not payload:
                return False
            self.values.put(ply, player, bits_float(Bits(expected)))
            self.perfect.put(ply, player, bits_float(Bits(perfect)))
        if self.plain:
            self.values.put(ply, 1, -self.values.share(ply, 0))
            self.perfect.put(ply, 1, -self.perfect.share(ply, 0))
        self.guessed |= payload == _GUESSED
        return True


def _compare(one: float, other: float) -> int:
    slack = _TIE * max(1.0, abs(one))
    return 1 if one > other + slack else -1 if one < other - slack else 0
