"""A game's strategy, from the listing of its tree to its exploitability. An engine keeps one."""

import copy
from array import array
from typing import Any, Final

from plywise.algorithms.cfr.regret import Minimiser
from plywise.algorithms.cfr.tree import Decision, Tree
from plywise.algorithms.hidden.views import view_of
from plywise.algorithms.mccfr.file import read_compact
from plywise.compiler import compile_methods
from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE, Game
from plywise.core.limits import MAX_PLY
from plywise.runtime.clock import Clock
from plywise.storage.text import FilePath
from plywise.storage.writing import check_output

TOLERANCE: Final = 1e-5
"""The exploitability at which a game counts as solved, as a share of what is at stake."""

POSITIONS_A_VIEW: Final = 5
"""A view takes the memory of so many positions."""

_ROUNDING: Final = 1e-12
_BATCH: Final = 500  # positions between looks at the clock
_MOST_WORK: Final = 10**10  # iterations times positions
_MOST_ITERATIONS: Final = 1_000_000
_HOPEFUL_SHARE: Final = 20  # A game that need not converge gets this much less.


class Solution:
    def __init__(self, start: Game, clock: Clock) -> None:
        self.tree = Tree(start)
        self.compiled = True
        self.converged = False
        """Whether the strategy is within the tolerance, for players who forget nothing."""
        self.exploitability = 0.0
        self.source: object = None
        """Which file the strategy is from, or None if it is found here."""
        self._clock = clock
        self._minimiser: Minimiser | None = None

    def list_tree(self, limit: int, off_the_clock: int) -> bool:
        """List positions until there are no more or time is up. False if they pass the limit."""
        tree = self.tree
        with self._clock.paused():
            tree.grow(min(limit, off_the_clock) + 1)
        while max(len(tree), POSITIONS_A_VIEW * len(tree.decisions)) <= limit:
            if tree.depth > MAX_PLY:
                break
            if tree.is_whole() or self._clock.is_over():
                return True
            tree.grow(len(tree) + _BATCH)
        return False

    def covers(self, state: Game) -> bool:
        """For a player, only the view may decide this."""
        if state.player == CHANCE:
            return state == self.tree.start or hash(state) in self.tree.deals
        return view_of(state) in self.tree.decisions

    @property
    def iterations(self) -> int:
        return self._minimiser.iterations if self._minimiser else 0

    def has_strategy(self) -> bool:
        return self._minimiser is not None

    def tolerance(self) -> float:
        return TOLERANCE * self.tree.stake()

    def most_iterations(self) -> int:
        most = min(_MOST_WORK // len(self.tree), _MOST_ITERATIONS)
        return most if self.tree.is_competitive() else most // _HOPEFUL_SHARE

    def restart(self, compiled: bool) -> None:
        """Begin with the strategy that plays at random."""
        self.compiled = compiled
        with self._clock.paused():
            self._minimiser = Minimiser(self.tree, self._clock.halt)
            if self.compiled:
                self._program = compile_methods(self._minimiser, *Minimiser.entry_points)
        self.source = None
        self.improve(0)

    def improve(self, until: int) -> None:
        """Iterate until there have been so many iterations in all, or time is up."""
        self._call("iterate", until)
        self._call("settle")
        self.exploitability = self._call("appraise")
        reached = self._call("shortfall") if self.tree.forgetful else self.exploitability
        self.converged = min(reached, self.exploitability) <= self.tolerance() + _ROUNDING

    def adopt(self, mix: list[float], source: object, compiled: bool) -> None:
        """Take a strategy from elsewhere. Its exploitability is measured, not believed."""
        self.restart(compiled)
        self._numbers().mix.items[:] = array("d", mix)
        self.exploitability = self._call("appraise")
        self.source, self.converged = source, self.exploitability <= self.tolerance()

    def probabilities(self, decision: Decision) -> list[float]:
        first = decision.first_choice
        shares: list[float] = (
            self._numbers().mix.items[first : first + len(decision.moves)].tolist()
        )
        return shares

    def values(self, decision: Decision) -> list[float]:
        """What each player expects, given the mover's view and that all follow the strategy."""
        numbers, players = self._numbers(), self.tree.players
        reach = numbers.view_reach[decision.number] or 1.0
        return [numbers.view_values[decision.number * players + p] / reach for p in range(players)]

    def save(self, path: FilePath, force: bool) -> None:
        from plywise.algorithms.cfr.strategy_file import check_strategy_output, write_strategy

        check_strategy_output(path, type(self.tree.start), None, force)
        check_output(path, self._unless_no_better, force=force)
        about = {"iterations": self.iterations, "exploitability": self.exploitability}
        write_strategy(path, self.tree, self._numbers().mix.items.tolist(), about)

    def _unless_no_better(self, path: FilePath) -> str | None:
        """The file's strategy is measured, since the rules may have changed after it was saved."""
        from plywise.algorithms.cfr.strategy_file import mix_of, read_strategy

        if read_compact(path, whole=False):
            return None if self.converged else "holds a strategy from mccfr, which may be better"
        strategy, saved = read_strategy(path, type(self.tree.start)), copy.copy(self)
        try:
            saved.adopt(mix_of(strategy, self.tree, path), path, self.compiled)
        except PlywiseError:
            return "holds a strategy for other rules or another start"
        if saved.exploitability < self.exploitability - _ROUNDING:
            return (
                f"holds a better strategy, with exploitability {saved.exploitability:.2g} "
                f"against {self.exploitability:.2g}"
            )
        return None

    def _numbers(self) -> Minimiser:
        assert self._minimiser is not None
        return self._minimiser

    def _call(self, method: str, *arguments: int) -> Any:
        if self.compiled:
            return self._program.call(self._numbers(), method, *arguments)
        return getattr(self._numbers(), method)(*arguments)
