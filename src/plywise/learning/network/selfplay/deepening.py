"""Self-play by a shallow `pvs`, for games such as chess, in which one ply shows too little."""

from typing import Final

from plywise.algorithms.mcts.playouts import ROOT
from plywise.algorithms.mcts.selection import fraction
from plywise.algorithms.pvs.root import Root
from plywise.algorithms.scores import UNDECIDED
from plywise.compiler import Array
from plywise.learning.network.replay import Replay
from plywise.learning.network.selfplay.base import SelfPlay
from plywise.runtime.rules import side
from plywise.runtime.setup import Setup
from plywise.runtime.table import Memory

_NODES: Final = 50  # With fewer, a search goes a ply deeper.
_DEEPEST: Final = 12
_TABLE_MEGABYTES: Final = 0.25
_DECIDED: Final = 0.9  # of the greatest utility


class Deepening(SelfPlay):
    """Only quiet positions are lessons, since `pvs` plays exchanges out before it estimates."""

    most_whim, trust = 0.04, 0.7
    studies = 2.5, 2.5

    def __init__(self, setup: Setup, halt: Array[int], replay: Replay) -> None:
        super().__init__(setup, halt, replay)
        self.searcher = Root(setup, halt, Memory(_TABLE_MEGABYTES))

    def take_turn(self) -> bool:
        rules, searcher, state = self.rules, self.searcher, self.rules.states[ROOT]
        if not self.lessons:
            self._forget_estimates()
        searcher.rules.states[0] = state
        searcher.begin(False, 0)
        for depth in range(1, _DEEPEST):
            if searcher.nodes >= _NODES or searcher.settled:
                break
            searcher.deepen(depth)
        self.replay.estimated += searcher.nodes
        value = side(state) * searcher.value
        if searcher.tier == UNDECIDED and not searcher.settled:
            value = self.network.utility_of(value)
        is_last = searcher.settled or searcher.tier != UNDECIDED
        is_last |= self.network.layers.is_bounded and abs(value) > _DECIDED * self.network.spread
        if not (rules.must_respond(state) or (not is_last and searcher.noisy[searcher.best])):
            self.set_target(self.note_lesson(state), 0, value, value)
        elif is_last:
            self._end_line(value)
        if is_last:
            return False
        move, count = searcher.best, rules.expand(state, 0)
        if fraction(self._roll()) < self.whim:
            self._end_line(value)
            move = int(fraction(self._roll()) * count)
        self.make_move(move)
        return True

    def _end_line(self, value: float) -> None:
        """The last lesson looks ahead to this value, and no further."""
        if self.lessons and self.trusts[last := self.lessons - 1]:
            found = self.expected[last] * self.network.spread
            self.set_target(last, 0, found + self.trust * (value - found), found)
            self.trusts[last] = 0.0

    def _forget_estimates(self) -> None:
        """The weights have changed since the last game."""
        self.searcher.rules.evaluator.layers.reset()  # type: ignore[attr-defined]
        for word in range(len(self.searcher.table.words)):
            self.searcher.table.words[word] = 0
