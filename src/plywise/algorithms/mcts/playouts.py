"""Playing a simulation's moves in place, on one copy of the position."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Final

from plywise.algorithms.mcts.selection import fraction
from plywise.compiler import Array, Fault, Slots, boundary, inline
from plywise.core.bits import Bits
from plywise.core.contract import NotZeroSum, share_out
from plywise.core.game import CHANCE, Game
from plywise.core.keys import MIXER, scrambled
from plywise.core.limits import MAX_PLY
from plywise.runtime.rules import SURE
from plywise.runtime.runner import Runner
from plywise.runtime.setup import Setup
from plywise.runtime.worker import Worker

LONGEST_PLAYOUT: Final = 2000
"""A playout that has not ended after so many plies is given the estimate."""

# Places in `rules.states`: where simulations start, and where the one in progress has got to.
ROOT: Final = 0
HERE: Final = 1


class Playouts(Worker):
    """What every search that samples has, whatever its tree."""

    def __init__(self, setup: Setup, halt: Array[int], positions: int = HERE + 1) -> None:
        super().__init__(setup, halt, positions)
        self.zero_sum = True
        self.playout_plies = LONGEST_PLAYOUT
        self.exploration = 0.0
        self.depth_limit = MAX_PLY
        self.deepest = 0
        self.dice = Bits(0)
        self.ply = 0
        self.is_moving = False
        self.trail: Slots[Any] = Slots(setup.move_shape, MAX_PLY + LONGEST_PLAYOUT + 1)
        """The moves from `states[ROOT]` to `states[HERE]`, and in `movers` who made each."""
        self.movers: Array[int] = Array("int32", MAX_PLY + LONGEST_PLAYOUT + 1)

    def configure(self, zero_sum: bool, plies: int, exploration: float, depth: int) -> None:
        """What was learnt is kept only if samples still mean the same. Not for compiled code."""
        if (zero_sum, plies) != (self.zero_sum, self.playout_plies):
            self.forget()
        self.zero_sum, self.playout_plies = zero_sum, plies
        self.exploration, self.depth_limit = exploration, depth

    def simulate(self, simulations: int) -> None:
        """Run so many, unless the search is halted first."""
        raise NotImplementedError

    def _play_out(self) -> bool:
        """Leave a live leaf's utilities in `rules.shares`. False if the search was halted."""
        rules, state = self.rules, self.rules.states[HERE]
        for _ in range(self.playout_plies):
            if self.halt[0]:
                return False
            self._play(rules.moves[self._pick(state)])
            if self._is_over(state):
                return True
        rules.estimate_all(state)
        return True

    @inline
    def _pick(self, state: Game) -> int:
        """Where in `rules.moves` a playout's next move is."""
        rules, dice = self.rules, self._roll()
        if "chances" in rules.hooks and state.player == CHANCE:
            left = fraction(dice)
            for place in range(rules.expand_chance(state, 0)):
                left -= rules.odds[place]
                if left < 0:
                    return place
            return 0
        if "playout_move" in self.rules.hooks:
            rules.suggest(state, dice, 0)
            return 0
        return int((dice >> 32) * rules.expand(state, 0) >> 32)

    @inline
    def _play(self, move: Any) -> None:
        """A fault here names the root. The trail then leads to the position that is to blame."""
        states = self.rules.states
        self.trail[self.ply], self.movers[self.ply] = move, states[HERE].player
        self.is_moving = True
        self.rules.advance(states[ROOT], states[HERE], move)
        self.is_moving = False
        self.ply += 1

    @boundary
    def _is_over(self, state: Game) -> bool:
        rules = self.rules
        if not rules.judge_all(state):
            certainty, utility, _ = rules.look_up(state)
            if certainty == SURE:
                share_out(utility, rules.shares, state.players, "outcome")
            return certainty == SURE
        if state.players == 2 and self.zero_sum and rules.shares[0] != -rules.shares[1]:
            raise NotZeroSum((rules.shares[0], rules.shares[1]))
        return True

    @inline
    def _roll(self) -> Bits:
        """64 random bits: a counter, scrambled."""
        self.dice += MIXER
        return scrambled(self.dice)


@contextmanager
def blaming(runner: Runner, crew: Sequence[Playouts]) -> Iterator[None]:
    """Simulations keep no earlier positions, so the one in which a move failed is made again."""
    try:
        yield
    except BaseException as error:
        culprit = next((worker for worker in crew if worker.is_moving), None)
        for worker in crew:
            worker.forget()
            worker.is_moving = False
        if culprit is not None and isinstance(error, Exception):
            _retrace(runner, culprit, error)
        raise


def _retrace(runner: Runner, worker: Playouts, error: Exception) -> None:
    """Name that position in a fault, or in the interpreter, fail again from it."""
    rules = runner.interpreted_rules()
    rules.states[0] = worker.rules.states[ROOT]
    for ply in range(worker.ply + (not isinstance(error, Fault))):
        rules.moves[0] = worker.trail[ply]
        rules.make(0, 0, 1)
        rules.states[0] = rules.states[1]
    if isinstance(error, Fault):
        error.subject = rules.states[0]
