"""Estimating how many things there are to store, from random games. This can also be compiled."""

from typing import Final

from plywise.algorithms.mcts.playouts import HERE, ROOT, Playouts
from plywise.compiler import Array
from plywise.core.bits import Bits
from plywise.core.game import CHANCE, Game
from plywise.core.limits import MAX_PLY
from plywise.runtime.setup import Setup

_SLOTS: Final = 1 << 19
_MOST_SEEN: Final = _SLOTS // 2
_LEAST_NOVELTY: Final = 200  # It ends once all has been seen so many times, on average.


class Census(Playouts):
    """A subclass says in `census_key` what counts as one thing."""

    def __init__(self, setup: Setup, halt: Array[int]) -> None:
        super().__init__(setup, halt, MAX_PLY + 2)
        self.sightings: Array[Bits] = Array("bits", _SLOTS)
        """A key, with in its low bits the ply where it was first seen and how often, up to 3."""
        self.once: Array[int] = Array("int32", MAX_PLY)
        self.twice: Array[int] = Array("int32", MAX_PLY)
        self.mean_width = 1.0
        """The number of moves, over the distinct things seen."""

    def count(self, decisions: int) -> float:
        """About how many there are at least, after `states[ROOT]`.

        This is Chao's estimate of unseen species, made for each ply.
        """
        rules, seen, met, widths = self.rules, 0, 0, 0
        self.dice = Bits(0)
        while met < min(decisions, _LEAST_NOVELTY * (seen + 1)) and seen < _MOST_SEEN:
            rules.states[HERE], self.ply, met = rules.states[ROOT], 0, met + 1
            state = rules.states[HERE]
            while self.ply < MAX_PLY and not rules.judge_all(state):
                if state.player != CHANCE:
                    count, met = rules.expand(state, 0), met + 1
                    if (key := self.census_key(state, count)) and self._is_new(key):
                        seen, widths = seen + 1, widths + count
                self._play(rules.moves[self._pick(state)])
        self.mean_width, total = widths / max(seen, 1), float(seen)
        for ply in range(MAX_PLY):
            total += self.once[ply] * (self.once[ply] - 1.0) / (2 * self.twice[ply] + 2)
        return total

    def clear_census(self) -> None:
        self.sightings.clear()
        self.once.clear()
        self.twice.clear()

    def census_key(self, state: Game, count: int) -> Bits:
        """0 for a position that does not count. So many moves have been listed."""
        raise NotImplementedError

    def _is_new(self, key: Bits) -> bool:
        slot = int(key >> 40) & _SLOTS - 1
        while (entry := self.sightings[slot]) and entry >> 16 != key >> 16:
            slot = slot + 1 & _SLOTS - 1
        entry = entry or key >> 16 << 16 | self.ply << 2
        ply, times = int(entry >> 2 & 0x3FFF), int(entry & 3)
        self.sightings[slot] = entry + (times < 3)
        self.once[ply] += (times == 0) - (times == 1)
        self.twice[ply] += (times == 1) - (times == 2)
        return times == 0
