"""What every worker that goes by a table has. This can also be compiled."""

from typing import Final

from plywise.algorithms.hidden.census import Census
from plywise.algorithms.mccfr.table import ABSENT, WIDTH_MASK, Table
from plywise.algorithms.mcts.selection import fraction
from plywise.compiler import Array, boundary
from plywise.core.bits import Bits
from plywise.core.game import CHANCE, Game
from plywise.core.keys import chained, scrambled, stable_key
from plywise.runtime.rules import MOVE_STACK
from plywise.runtime.setup import Setup

DEEPEST: Final = 400
"""A game that has lasted so many plies is taken to be worth nothing."""


class Follower(Census):
    """An entry has its moves in the order of their keys, since a game may list them in any."""

    estimates = False

    def __init__(self, setup: Setup, halt: Array[int]) -> None:
        super().__init__(setup, halt)
        self.table = Table(setup.game.players, 1, 1)
        self.move_keys: Array[Bits] = Array("bits", MOVE_STACK)
        self.ranks: Array[int] = Array("int32", MOVE_STACK)
        """For each of `rules.moves`, its place in the entry."""
        self.mix: Array[float] = Array("float64", MOVE_STACK)
        """Probabilities, in the entry's order."""
        self.top = self.limit = 0
        """The stretch of the table's numbers that is this thread's to fill."""
        self.added = 0

    def census_key(self, state: Game, count: int) -> Bits:
        return self.key_of(state, 0, count)

    def key_of(self, state: Game, start: int, end: int) -> Bits:
        """Of the mover's information set, whose moves have been listed. It also ranks them."""
        return self.entry_key(state, self.rank_moves(start, end), end - start)

    def entry_key(self, state: Game, moves: Bits, width: int) -> Bits:
        return (
            scrambled(chained(self.rules.bucket_key(state), moves)) >> 16 << 16 | width & WIDTH_MASK
        )

    @boundary
    def rank_moves(self, start: int, end: int) -> Bits:
        """Gives the sum of their keys."""
        keys, total = self.move_keys, Bits(0)
        for move in range(start, end):
            keys[move] = stable_key(self.rules.moves[move])
            total += keys[move]
        for move in range(start, end):
            rank = 0
            for other in range(start, move):
                rank += keys[other] <= keys[move]
            for other in range(move + 1, end):
                rank += keys[other] < keys[move]
            self.ranks[move] = rank
        return total

    def entry_for(self, key: Bits) -> int:
        """A new one if need be, unless there is no room."""
        if entry := self.table.find(key):
            return entry
        entry, size = self.top, self.table.size_of(int(key & WIDTH_MASK))
        if entry + size > self.limit or not self.table.enter(key, entry):
            return ABSENT
        self.top, self.added = entry + size, self.added + 1
        return entry

    def list_odds(self, state: Game, start: int) -> int:
        """List what may happen, with its odds if all play the average strategy."""
        end = self.rules.expand_outcomes(state, start)
        if state.player != CHANCE:
            entry = self.table.find(self.key_of(state, start, end))
            self.table.average(entry, end - start, self.mix, start)
            self.take_odds(start, end)
        return end

    def take_odds(self, start: int, end: int) -> None:
        for move in range(start, end):
            self.rules.odds[move] = self.mix[start + self.ranks[move]]

    def draw(self, start: int, end: int, dice: Bits) -> int:
        left, last = fraction(dice), start
        for move in range(start, end):
            if self.rules.odds[move] > 0:
                left, last = left - self.rules.odds[move], move
                if left < 0:
                    break
        return last
