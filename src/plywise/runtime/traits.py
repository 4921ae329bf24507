"""The ways in which games differ, which decide the algorithms that fit."""

from typing import NamedTuple


class Traits(NamedTuple):
    players: int
    chance: bool
    hidden: bool
    zero_sum: bool
    """Whether player 0's utility tells all: there is one player, or two whose utilities cancel."""
    simultaneous: bool = False
    """Such moves count as hidden information too."""

    def is_plain(self) -> bool:
        """Whether minimax applies."""
        return self.zero_sum and not self.chance and not self.hidden

    def describe(self) -> str:
        """What keeps the game from being plain."""
        found = {
            "chance": self.chance,
            "simultaneous moves" if self.simultaneous else "hidden information": self.hidden,
            f"{self.players} players": self.players > 2,
            "utilities that do not sum to zero": self.players == 2 and not self.zero_sum,
        }
        return " and ".join(name for name, present in found.items() if present)
