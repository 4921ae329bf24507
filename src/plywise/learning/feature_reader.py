"""Reading the features of the position at the end of a line, for learning weights."""

from array import array
from collections.abc import Sequence
from typing import Any, Final, NamedTuple

from plywise.compiler import Array, Misfit, NotCompilable, boundary
from plywise.core.game import Game
from plywise.evaluators.linear import Linear
from plywise.runtime.clock import Clock
from plywise.runtime.profile import GameProfile, profile_of
from plywise.runtime.runner import Runner
from plywise.runtime.setup import Setup
from plywise.runtime.worker import Worker

_NOT_ESTIMATED: Final = -1


class Row(NamedTuple):
    """A position's features that are not zero, by their places in the flat vector of weights."""

    indices: Sequence[int]
    amounts: Sequence[float]


class Extractor(Worker):
    """Leaves a position's row at the front of `indices` and `amounts`."""

    entry_points = ("follow",)

    def __init__(self, setup: Setup, halt: Array[int], linear: Linear) -> None:
        super().__init__(setup, halt)
        self.linear = linear
        places = len(linear.coefficients)
        self.indices: Array[int] = Array("int32", places)
        self.amounts: Array[float] = Array("float64", places)
        self.totals: Array[float] = Array("float64", places)
        self.is_listed: Array[int] = Array("uint8", places)
        self.listed = 0

    def follow(self, plies: int, player: int) -> int:
        """Play `moves[:plies]` from `states[0]`. Gives the row's length, or `_NOT_ESTIMATED`."""
        rules = self.rules
        for ply in range(plies):
            rules.make(ply, ply, ply + 1)
        leaf = rules.states[plies]
        if rules.judge_all(leaf) or rules.must_respond(leaf) or rules.repeats(leaf):
            return _NOT_ESTIMATED
        rules.estimate_all(leaf)  # This holds the features to their contract.
        self._gather(leaf, player)
        return self._pack()

    @boundary
    def _gather(self, state: Any, player: int) -> None:
        for place, amount in self.linear.amounts(state, player):
            self._add(place, amount)

    def _add(self, place: int, amount: float) -> None:
        if not self.is_listed[place]:
            self.is_listed[place] = 1
            self.indices[self.listed] = place
            self.listed += 1
        self.totals[place] += amount

    def _pack(self) -> int:
        """Drop the amounts that cancel out, and clear the totals for the next position."""
        length = 0
        for entry in range(self.listed):
            place = self.indices[entry]
            if self.totals[place]:
                self.indices[length], self.amounts[length] = place, self.totals[place]
                length += 1
            self.totals[place], self.is_listed[place] = 0.0, 0
        self.listed = 0
        return length


class FeatureReader:
    """Reads one game's features on one thread, in compiled code if the game allows it."""

    def __init__(self, game: type[Game], *, compiled: bool = True) -> None:
        self._setup = Setup(profile_of(game), Linear(game))
        self._runner = Runner(self._setup, Clock(), compiled=compiled)

    @property
    def compiled(self) -> bool:
        return self._runner.compiled

    def read(self, state: Game, line: Sequence[Any] = (), player: int = 0) -> Row | None:
        """The row of the position after these legal moves; with more than two players, for one.

        None where no search asks for an estimate: the game is over, the position is a repetition,
        or the mover must respond.
        """
        try:
            return self._runner.run(state, lambda: self._read(state, line, player))
        except Misfit:  # The runner makes room for positions, but knows nothing of the line.
            self._runner = Runner(
                self._setup, Clock(), compiled=_widened(self._setup.profile, state, line)
            )
            return self._runner.run(state, lambda: self._read(state, line, player))

    def _read(self, state: Game, line: Sequence[Any], player: int) -> Row | None:
        runner = self._runner
        (extractor,) = runner.workers(Extractor, 1, Linear(self._setup.game))
        extractor.rules.states[0] = state
        for ply, move in enumerate(line):
            extractor.rules.moves[ply] = move
        length = runner.call(extractor.follow, len(line), player)
        if length == _NOT_ESTIMATED:
            return None
        indices, amounts = (part.items[:length] for part in (extractor.indices, extractor.amounts))
        return Row(array("i", indices.tobytes()), array("d", amounts.tobytes()))


def _widened(profile: GameProfile, state: Game, moves: Sequence[Any]) -> bool:
    """Make the game's layouts hold these moves, if any can."""
    try:
        profile.widen(profile.layouts_for(state), [state], list(moves))
    except NotCompilable:
        return False
    return True
