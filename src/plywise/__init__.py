"""Write a game's rules in plain Python and get a compiled search engine."""

from plywise.core.bits import Bits
from plywise.core.errors import IllegalMove, PlywiseError, RulesError
from plywise.core.game import CHANCE, Game

__all__ = ["CHANCE", "Bits", "Game", "IllegalMove", "PlywiseError", "RulesError"]
