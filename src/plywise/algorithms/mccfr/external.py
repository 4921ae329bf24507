"""External sampling (Lanctot and others, 2009), with linear weights. This can also be compiled.

A traversal tries every move of one player, and samples chance and the other players.
"""

import math
from typing import ClassVar, Final

from plywise.algorithms.mccfr.follower import DEEPEST, Follower
from plywise.compiler import Array
from plywise.core.bits import Bits
from plywise.core.game import CHANCE
from plywise.core.keys import MIXER, scrambled
from plywise.runtime.rules import MOVE_STACK
from plywise.runtime.setup import Setup

_CROWDED: Final = 1 << 19  # visits
_THINNING: Final = 16
_BLUNDER: Final = 0.1  # of the stake
_FULL_TRAVERSAL_EVERY: Final = 10


class Trainer(Follower):
    entry_points: ClassVar[tuple[str, ...]] = ("iterate", "count")
    players: Final[int]

    def __init__(self, setup: Setup, halt: Array[int]) -> None:
        super().__init__(setup, halt)
        self.players = setup.game.players
        self.worths: Array[float] = Array("float64", (DEEPEST + 2) * self.players)
        """For each ply, what each player gets from there."""
        self.gains: Array[float] = Array("float64", MOVE_STACK)
        self.totals: Array[float] = Array("float64", self.players + 1)
        """The weight of this round's traversals, and then each player's utility in them."""
        self.iterations = self.done = self.crew_size = self.reserve = self.traverser = 0
        self.weight = self.stake = 0.0
        self.is_pruning = False

    def iterate(self, count: int) -> None:
        """After `iterations` by the whole crew. It ends early when it needs more room."""
        self.done, self.stopped = 0, False
        while self.done < count and not self.stopped and self.limit - self.top >= self.reserve:
            self.weight = 1.0 + self.iterations + self.done * self.crew_size
            for player in range(self.players):
                self.traverser = player
                self.traverse()
            self.done += not self.stopped

    def traverse(self) -> None:
        self.is_pruning = self._roll() % _FULL_TRAVERSAL_EVERY > 0
        self._walk(0, 0, self._roll(), 1.0)
        self.note_root()

    def note_root(self) -> None:
        self.totals[0] += self.weight * (not self.stopped)
        for player in range(0 if self.stopped else self.players):
            self.totals[1 + player] += self.weight * self.worths[player]

    def _walk(self, ply: int, start: int, deck: Bits, reach: float) -> None:
        """Every branch has the same `deck`, so that luck tells less between a player's moves."""
        rules, state, here = self.rules, self.rules.states[ply], ply * self.players
        is_over = rules.judge_all(state)
        if is_over or ply == DEEPEST or not self.visit():
            for player in range(self.players):
                self.worths[here + player] = rules.shares[player] if is_over else 0.0
                self.stake = max(self.stake, abs(self.worths[here + player]))
            return
        end = rules.expand_outcomes(state, start)
        if state.player == self.traverser:
            self._try_all(ply, start, end, deck, reach)
            return
        if state.player == CHANCE:
            move, deck = self.draw(start, end, scrambled(deck)), deck + MIXER
        else:
            entry = self.table.find(self.key_of(state, start, end))
            self.table.policy(entry, end - start, self.mix, start)
            if entry and state.player == (self.traverser + 1) % self.players:
                self.add_to_average(entry, start, end - start, self.weight)
            self.take_odds(start, end)
            move = self.draw(start, end, self._roll())
        rules.make(ply, move, ply + 1)
        self._walk(ply + 1, start, deck, reach)
        for place in range(here, here + self.players):
            self.worths[place] = self.worths[place + self.players]

    def _try_all(self, ply: int, start: int, end: int, deck: Bits, reach: float) -> None:
        rules, table, here = self.rules, self.table, ply * self.players
        entry = self.entry_for(self.key_of(rules.states[ply], start, end))
        table.policy(entry, end - start, self.mix, start)
        for player in range(self.players):
            self.worths[here + player] = 0.0
        for move in range(start, end):
            place = start + self.ranks[move]
            rules.make(ply, move, ply + 1)
            if self._is_hopeless(entry, self.ranks[move]) and not self.mix[place]:
                self.gains[place] = math.nan
                continue
            self._walk(ply + 1, end, deck, reach * self.mix[place])
            self.gains[place] = self.worths[here + self.players + self.traverser]
            for own in range(here, here + self.players):
                self.worths[own] += self.mix[place] * self.worths[own + self.players]
        if not entry or self.stopped:
            return
        for move in range(end - start):
            regret = self.gains[start + move] - self.worths[here + self.traverser]
            if not math.isnan(regret):
                table.numbers[table.regrets(entry) + move] += self.weight * regret
        if weight := self._thinned(table.numbers[entry], self.weight):
            table.numbers[entry] += weight
            for player in range(self.players):
                table.numbers[entry + 1 + player] += weight * self.worths[here + player]
        if self.players == 1:
            self.add_to_average(entry, start, end - start, self.weight * reach)

    def _is_hopeless(self, entry: int, rank: int) -> bool:
        """Most traversals skip a move that loses much, and more than luck would explain."""
        numbers = self.table.numbers
        regret = numbers[self.table.regrets(entry) + rank] if entry and self.is_pruning else 0.0
        is_bad = regret < -_BLUNDER * self.stake * numbers[entry]
        return is_bad and regret * regret > self.stake * self.stake * numbers[entry] * self.weight

    def add_to_average(self, entry: int, start: int, width: int, weight: float) -> None:
        numbers, sums, total = self.table.numbers, self.table.regrets(entry) + width, 0.0
        for move in range(width):
            total += numbers[sums + move]
        if weight := self._thinned(total, weight):
            for move in range(width):
                numbers[sums + move] += weight * self.mix[start + move]

    def _thinned(self, total: float, weight: float) -> float:
        """Single precision would drop a small addition, so a large one is made now and then."""
        while total > _CROWDED * weight > 0:
            weight *= _THINNING * (self._roll() % _THINNING == 0)
        return weight
