"""The heuristics of `pvs`: which ones a game offers, and the rule that each goes by.

Margins are multiples of the game's `quiet_margin`, so they suit an estimate of any scale.
"""

import math
import re
from collections.abc import Iterable
from typing import Final

from plywise.compiler import inline
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import Game

HISTORY: Final = 1
EXCHANGES: Final = 2
QUIESCENCE: Final = 4
EXTENSIONS: Final = 8
NULL_MOVE: Final = 16
REDUCTIONS: Final = 32
FUTILITY: Final = 64

ORDERING: Final = HISTORY | EXCHANGES
"""These only reorder the main search's moves, which leaves its value as it is."""
PRUNING: Final = NULL_MOVE | REDUCTIONS | FUTILITY
"""These may overlook a win that lies within the depth searched."""
SELECTIVE: Final = QUIESCENCE | EXTENSIONS | PRUNING
EVERYTHING: Final = ORDERING | SELECTIVE

_NAMES_AND_HOOKS: Final = {
    "history": (HISTORY, "moves"),
    "exchanges": (EXCHANGES, "move_gain"),
    "quiescence": (QUIESCENCE, "noisy_moves"),
    "extensions": (EXTENSIONS, "must_respond"),
    "null-move": (NULL_MOVE, "pass_turn"),
    "reductions": (REDUCTIONS, "reduce_late_moves"),
    "futility": (FUTILITY, "quiet_margin"),
}

_FUTILE_DEPTH: Final = 7  # Further from the horizon, the estimate says too little to prune by.
_RESTING_DEPTH: Final = 3  # Deeper, a lead may be the bait of an attack, which a pass would show.
_TABLED: Final = 64
_LOGARITHMS: Final = tuple(math.log(max(n, 1)) for n in range(_TABLED))


def heuristics_named(names: str | Iterable[str]) -> int:
    """The flags for some names, which one string may join with `+`, commas or spaces."""
    if isinstance(names, str):
        names = re.findall(r"[^\s,+]+", names)
    flags = 0
    for name in names if isinstance(names, Iterable) else [names]:
        spelled = str(name).lower().replace("_", "-")
        if spelled not in _NAMES_AND_HOOKS:
            raise PlywiseError(
                f"There is no heuristic {name!r}. Choose from: {', '.join(_NAMES_AND_HOOKS)}."
            )
        flags |= _NAMES_AND_HOOKS[spelled][0]
    return flags


def offered_by(game: type[Game], hooks: frozenset[str]) -> int:
    """The heuristics that a game opts into. Pruning takes an opponent for granted."""
    flags = sum(
        flag for flag, hook in _NAMES_AND_HOOKS.values() if hook in hooks and getattr(game, hook)
    )
    return flags if game.players == 2 else flags & ~NULL_MOVE


class Heuristics:
    """What a game does not offer is a constant, and leaves no trace in its compiled search."""

    offered: Final[int]

    def __init__(self, game: type[Game], hooks: frozenset[str]) -> None:
        self.offered = offered_by(game, hooks)
        self.allowed = EVERYTHING
        margin = game.quiet_margin if "quiet_margin" in hooks else 0.0
        if not isinstance(margin, int | float) or not 0 <= margin < math.inf:
            raise RulesError(f"{game.__name__}.quiet_margin must be above 0, not {margin!r}.")
        self.margin = float(margin)

    @inline
    def use(self, flags: int) -> bool:
        """Whether any of these is on."""
        return self.offered & flags != 0 and self.allowed & self.offered & flags != 0

    def is_far_ahead(self, lead: float, depth: int, improving: bool) -> bool:
        """Whether the opponent's few remaining moves cannot be expected to undo this lead."""
        return depth <= _RESTING_DEPTH and lead >= self.margin * (depth - improving)

    def is_far_behind(self, deficit: float, depth: int) -> bool:
        """Whether a quiet move, and the few that follow it, cannot make up this deficit."""
        return depth <= _FUTILE_DEPTH and deficit >= self.margin * (depth + 1)

    def is_too_late(self, moves_tried: int, depth: int, improving: bool) -> bool:
        """Near the horizon, a quiet move that ranks this low is almost never the best."""
        enough = 3 + depth * depth
        return depth <= _FUTILE_DEPTH and moves_tried >= (enough if improving else enough // 2 + 1)

    def is_too_costly(self, gain: float, depth: int) -> bool:
        """Whether a sacrifice is more than could be won back before the horizon."""
        return gain < -self.margin * depth

    def null_move_reduction(self, lead: float, depth: int) -> int:
        """Plies to take off the search after a pass. The greater the lead, the less it needs."""
        extra = int(min(lead / (2 * self.margin), 3.0)) if self.margin else 0
        return 3 + depth // 4 + extra


def late_move_reduction(depth: int, moves_tried: int, promise: float) -> int:
    """Plies to take off a quiet move that is ranked late. It is searched again if it surprises.

    The chance that a move is best falls with its rank about as a power law, and each ply multiplies
    the cost, so the reduction grows with both logarithms. `promise` gives back that many plies.
    """
    lateness = _LOGARITHMS[min(depth, _TABLED - 1)] * _LOGARITHMS[min(moves_tried + 1, _TABLED - 1)]
    return max(0, min(int(0.75 + lateness / 2.25 - promise), depth - 2))
