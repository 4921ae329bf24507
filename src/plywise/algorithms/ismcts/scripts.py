"""Plays from a game's start, and changes to them. This can also be compiled."""

from typing import Final

from plywise.algorithms.mcts.selection import fraction
from plywise.compiler import Array, boundary
from plywise.core.bits import Bits
from plywise.core.game import CHANCE, Game
from plywise.core.keys import MIXER, scrambled, stable_key
from plywise.core.limits import MAX_PLY
from plywise.runtime.rules import Rules
from plywise.runtime.setup import Setup

DRAFT: Final = MAX_PLY + 1
"""Where the draft begins in `keys`, `odds` and `rules.states`. The script begins at 0."""
SPARE: Final = 2 * DRAFT
"""The first free place in `rules.states`."""

_TRIES_BEFORE_DOUBT: Final = 4.0
_LEAST_HOPE: Final = 0.03


class Scripts:
    """A *script* is a play, as the keys of its moves, with each position that it passes through.

    A *draft* is a changed script, which shares the plies before `fork` with it.
    """

    def __init__(self, setup: Setup, spare_positions: int) -> None:
        self.rules = Rules(setup, SPARE + spare_positions)
        self.keys: Array[Bits] = Array("bits", SPARE)
        self.odds: Array[float] = Array("float64", SPARE)
        """Of each move, if players move at random."""
        self.length = self.fork = self.drafted = 0
        self.viewer = self.mover = 0
        self.view = Bits(0)
        """The key of what the viewer must observe at the end, where `mover` is to move."""
        self.tries: Array[float] = Array("float64", MAX_PLY)
        self.successes: Array[float] = Array("float64", MAX_PLY)
        self.dice = Bits(0)
        self.effort = 0
        """Positions made and looked at."""

    def vary(self) -> None:
        """One step of a Metropolis walk among the scripts that end in the view.

        In the long run it visits each as often as play leads to it.
        """
        self.effort += 1
        if not self.length:
            return
        ply = self.below(self.length)
        while fraction(self.roll()) > self._hope(ply):
            ply = self.below(self.length)
        self.tries[ply] += 1
        if self.change(ply) and self.replay(self.length) and self.fits(self.end()):
            ratio = 1.0
            for later in range(ply, self.length):
                ratio *= self.odds[DRAFT + later] / self.odds[later]
            if fraction(self.roll()) < ratio:
                self.successes[ply] += 1
                self.accept()

    def change(self, ply: int) -> bool:
        """Draft another move at a ply. It may trade places with the old one, as cards would.

        Each such change is as likely as the one that undoes it.
        """
        self.begin_draft(ply)
        count = self.rules.expand_outcomes(self.rules.states[ply], 0)
        old, new = self.keys[ply], self.key_of(self.below(count))
        reach = self.below(3)
        self.swap(old, new, ply, MAX_PLY if reach == 2 else reach + 1)
        return new != old

    def begin_draft(self, fork: int) -> None:
        for ply in range(fork, self.length):
            self.keys[DRAFT + ply] = self.keys[ply]
        self.rules.states[DRAFT + fork] = self.rules.states[fork]
        self.fork = self.drafted = fork

    def swap(self, one: Bits, other: Bits, first: int, most: int) -> None:
        for ply in range(DRAFT + first, DRAFT + self.length):
            if most and (self.keys[ply] == one or self.keys[ply] == other):
                self.keys[ply], most = self.keys[ply] ^ one ^ other, most - 1

    def replay(self, length: int) -> bool:
        """Play the draft for as long as it is legal and the game goes on. True if all of it is."""
        rules = self.rules
        while self.drafted < length:
            count = rules.expand_outcomes(rules.states[self.end()], 0)
            place = self._place_of(self.keys[self.end()], count)
            if place < 0 or not self.step(place, count):
                return False
        return True

    def step(self, place: int, count: int) -> bool:
        """Add one of the listed moves to the draft, unless it ends the game."""
        rules, at = self.rules, self.end()
        self.effort += 1
        self.keys[at] = self.key_of(place)
        self.odds[at] = rules.odds[place] if rules.states[at].player == CHANCE else 1 / count
        rules.make(at, place, at + 1)
        if rules.judge_all(rules.states[at + 1]):
            return False
        self.drafted += 1
        return True

    def end(self) -> int:
        return DRAFT + self.drafted

    def accept(self) -> None:
        states = self.rules.states
        for ply in range(self.fork, self.drafted):
            self.keys[ply], self.odds[ply] = self.keys[DRAFT + ply], self.odds[DRAFT + ply]
            states[ply + 1] = states[DRAFT + ply + 1]
        self.length = self.drafted

    def fits(self, slot: int) -> bool:
        state = self.rules.states[slot]
        return state.player == self.mover and self.view_of(state) == self.view

    @boundary
    def view_of(self, state: Game) -> Bits:
        return stable_key(state.observe(self.viewer))

    @boundary
    def key_of(self, place: int) -> Bits:
        return stable_key(self.rules.moves[place])

    def roll(self) -> Bits:
        self.dice += MIXER
        return scrambled(self.dice)

    def below(self, limit: int) -> int:
        return int((self.roll() >> 32) * limit >> 32)

    @boundary
    def _place_of(self, key: Bits, count: int) -> int:
        for place in range(count):
            if stable_key(self.rules.moves[place]) == key:
                return place
        return -1

    def _hope(self, ply: int) -> float:
        """Moves that the viewer saw can never change, so they are tried ever more seldom."""
        share = (4 * self.successes[ply] + _TRIES_BEFORE_DOUBT) / (self.tries[ply] + 1e-9)
        return max(share, _LEAST_HOPE)
