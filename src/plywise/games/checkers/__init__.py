"""English checkers, also called straight checkers or English draughts."""

from plywise.games.checkers.rules import Checkers

__all__ = ["Checkers"]
