"""Finding a position in a database. This can also be compiled."""

from typing import Any, Final

from plywise.compiler import Shape, Slots, boundary, inline
from plywise.core.bits import Bits
from plywise.core.contract import Breach, finite
from plywise.core.game import Game
from plywise.core.keys import stable_key
from plywise.runtime.endgames.fields import Fields, fields_of
from plywise.runtime.endgames.tables import MISSING, Tables

NUMBERING: Final = frozenset({"endgame_slice", "endgame_index", "set_endgame", "endgame_size"})

_NEVER: Final = 1 << 62
_WON: Final = 100.0  # What a unit of utility is worth as an estimate.


def key_of_slice(slice: Any) -> Bits:
    return stable_key(slice) | 1


class Lookup:
    """One thread's way into the tables."""

    hooks: Final[frozenset[str]]
    is_sliced: Final[bool]
    fields: Final[Fields | None]
    has_distances: Final[bool]
    """A game that cashes in has only the plies to its next slice, as who wins is not yet known."""

    def __init__(
        self, game: type[Game], hooks: frozenset[str], shape: Shape | None, tables: Tables
    ) -> None:
        self.tables, self.hooks = tables, hooks
        self.is_sliced = hooks >= NUMBERING
        self.has_distances = not (self.is_sliced and "cash_in" in hooks)
        self.fields = (
            None if self.is_sliced else fields_of(game, getattr(game, "history_fields", ()))
        )
        self.spare: Slots[Game] = Slots(shape, 1)

    @boundary
    def verdict(self, state: Game) -> tuple[float, int]:
        """Player 0's utility in a live position and the plies, if no rule were to draw it."""
        secured, utility, plies = 0.0, 0.0, MISSING
        if not self.is_sliced:
            utility, plies = self.tables.verdict_by_key(self.key(state))
        elif (table := self.tables.slices.find(self.slice_key(state))) != MISSING:
            utility, plies = self.tables.verdict(table, self.index(state, self.tables.size(table)))
            if not self.has_distances:
                self.spare[0] = state
                secured = finite(self.spare[0].cash_in(), "cash_in")
        return secured + (utility if state.player == 0 else -utility), plies

    @boundary
    def shortfall(self, state: Game, utility: float, plies: int) -> int:
        """By how many plies a draw rule may come too soon for a verdict. If none, it is sure."""
        safe = _NEVER
        if "safe_plies" in self.hooks:
            safe = int(state.safe_plies())
        elif self.is_sliced or "history_fields" in self.hooks:
            if "repeats" in self.hooks:
                safe = 0
            elif "plies_to_draw" in self.hooks:
                safe = int(state.plies_to_draw())
        if safe == _NEVER or (utility == 0 and self.has_distances):
            return 0
        return max(0, plies + 1 - safe) if self.has_distances else 1

    @inline
    def estimate(self, state: Game) -> tuple[bool, float]:
        """Whether there is one. A win that may come too late is worth more, the less late it is."""
        utility, plies = self.verdict(state)
        if plies == MISSING:
            return False, 0.0
        shortfall = self.shortfall(state, utility, plies)
        return True, utility * (_WON + 1 / (1 + shortfall)) if shortfall else utility

    @boundary
    def slice_key(self, state: Game) -> Bits:
        slice = state.endgame_slice()
        return Bits(0) if slice is None else key_of_slice(slice)

    @boundary
    def index(self, state: Game, size: int) -> int:
        index = int(state.endgame_index())
        if not 0 <= index < size:
            raise Breach("endgame_index", f"gave {index}, but endgame_size() is {size}")
        return index

    @boundary
    def key(self, state: Game) -> Bits:
        """A name for the position without its history, which files can keep."""
        return self.fields.key(state) | 1 if self.fields is not None else Bits(0)
