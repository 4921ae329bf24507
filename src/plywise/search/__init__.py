"""The search algorithms, each written once to run interpreted or compiled, and their facade."""

from plywise.search.counting import perft
from plywise.search.engine import Engine, search, solve
from plywise.search.faults import InterpreterWarning

__all__ = ["Engine", "InterpreterWarning", "perft", "search", "solve"]
