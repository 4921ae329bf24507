"""The four ways in which games differ, which decide the algorithms that fit."""

from typing import NamedTuple
from weakref import WeakSet

from plywise.core.errors import RulesError
from plywise.core.game import Game

_general_sum: WeakSet[type[Game]] = WeakSet()


class Traits(NamedTuple):
    players: int
    chance: bool
    hidden: bool
    zero_sum: bool
    """Whether player 0's utility tells all: there is one player, or two whose utilities cancel."""

    def is_plain(self) -> bool:
        """Whether minimax applies."""
        return self.zero_sum and not self.chance and not self.hidden

    def describe(self) -> str:
        """What keeps the game from being plain."""
        found = {
            "chance": self.chance,
            "hidden information": self.hidden,
            f"{self.players} players": self.players > 2,
            "utilities that do not sum to zero": self.players == 2 and not self.zero_sum,
        }
        return " and ".join(name for name, present in found.items() if present)


def traits_of(game: type[Game]) -> Traits:
    """Two players' utilities are taken to cancel, until the game says or shows otherwise."""
    if not isinstance(game.players, int) or game.players < 1:
        raise RulesError(f"{game.__name__}.players must be 1 or more, not {game.players!r}.")
    cancel = getattr(game, "zero_sum", True) and game not in _general_sum
    zero_sum = game.players == 1 or (game.players == 2 and cancel)
    return Traits(game.players, hasattr(game, "chances"), hasattr(game, "observe"), zero_sum)


def note_utility(game: type[Game], utility: object) -> None:
    """Learn from an outcome, or an estimate, that a playout or a search has met."""
    if isinstance(utility, tuple | list) and len(utility) == 2 and utility[0] != -utility[1]:
        _general_sum.add(game)
