"""The table of algorithms. Each is imported only when it is used."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from plywise.algorithms.job import Search
from plywise.runtime.clock import Clock
from plywise.runtime.traits import Traits


class Algorithm(NamedTuple):
    home: str
    """Its `Search`, as `module:Class` within this package."""
    fits: Callable[[Traits], bool]
    takes: str
    """Its options, of those that only some algorithms take."""
    samples: bool = False
    """Whether it draws random numbers, and counts simulations as its nodes."""

    def search(self, clock: Clock) -> type[Search]:
        """Like compiling, importing is off the clock: it could use up a short first search."""
        module, name = f"{__package__}.{self.home}".split(":")
        if not hasattr(sys.modules.get(module), name):
            with clock.paused():
                import_module(module)
        found: type[Search] = getattr(sys.modules[module], name)
        return found


def _plain(traits: Traits) -> bool:
    return traits.is_plain()


def _open(traits: Traits) -> bool:
    return not traits.hidden


def _hidden(traits: Traits) -> bool:
    return traits.hidden


def _zero_sum(traits: Traits) -> bool:
    return traits.zero_sum and not traits.hidden


_ESTIMATES = "evaluate weights network"
_TO_A_DEPTH = f"{_ESTIMATES} exact without"
_SAMPLING = "evaluate weights level threads exploration playout"

ALGORITHMS = {
    "pvs": Algorithm(
        "pvs.driver:PvsSearch", _plain, f"{_TO_A_DEPTH} level opponent threads lines among endgames"
    ),
    "minimax": Algorithm("textbook.driver:MinimaxSearch", _plain, f"{_TO_A_DEPTH} cutoff"),
    "alphabeta": Algorithm("textbook.driver:AlphaBetaSearch", _plain, f"{_TO_A_DEPTH} cutoff"),
    "expectimax": Algorithm(
        "expectimax.driver:ExpectimaxSearch", _zero_sum, f"{_TO_A_DEPTH} level opponent"
    ),
    "maxn": Algorithm("textbook.driver:MaxNSearch", _open, f"{_TO_A_DEPTH} level opponent"),
    "paranoid": Algorithm("textbook.driver:ParanoidSearch", _open, f"{_TO_A_DEPTH} level"),
    "mcts": Algorithm(
        "mcts.driver:MctsSearch", _open, f"{_SAMPLING} network lines among endgames", samples=True
    ),
    "bestfirst": Algorithm(
        "best_first:BestFirstSearch",
        _open,
        f"{_ESTIMATES} level threads exploration lines among endgames",
        samples=True,
    ),
    "ismcts": Algorithm(
        "ismcts.driver:IsmctsSearch", _hidden, f"{_SAMPLING} network", samples=True
    ),
    "cfr": Algorithm("cfr.driver:CfrSearch", _hidden, "level strategy", samples=True),
    "mccfr": Algorithm(
        "mccfr.driver:MccfrSearch", _hidden, "level strategy threads checkpoint", samples=True
    ),
}
"""Those that a user can name."""

METHODS = ALGORITHMS | {
    "matrix": Algorithm("matrix.driver:MatrixSearch", _hidden, "", samples=True),
    "proof": Algorithm("proof.driver:ProofSearch", _plain, ""),
    "expectation": Algorithm("expectation.driver:ExpectationSearch", _open, ""),
    "opponent": Algorithm("opponent_model.driver:ModelSearch", _open, ""),
    "misjudging": Algorithm("levels:MisjudgingSearch", _plain, ""),
    "ranking": Algorithm("textbook.driver:RankingSearch", _plain, ""),
}
"""Also those that a plan puts in their place."""
