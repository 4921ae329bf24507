"""The algorithms that can be explained, and which games each one fits."""

from typing import Final

from plywise.algorithms.catalogue import ALGORITHMS
from plywise.core.errors import PlywiseError
from plywise.engine.options import either
from plywise.engine.plan import check_suits
from plywise.runtime.traits import Traits

TITLES: Final = {
    "alphabeta": "Alpha-beta",
    "minimax": "Minimax",
    "expectimax": "Expectiminimax",
    "maxn": "Max-n",
}


def canonical(algorithm: object) -> str:
    """The name that `search` uses, from any usual spelling."""
    name = "".join(filter(str.isalpha, str(algorithm).lower()))
    name = "expectimax" if name == "expectiminimax" else name
    if name != "auto" and name not in TITLES:
        raise PlywiseError(
            f"explain traces the textbook's algorithms, and {algorithm!r} is not one. "
            f"Use auto, {either(list(TITLES))}."
        )
    return name


def fitting(algorithm: str, traits: Traits, subject: str) -> str:
    """The algorithm asked for if it fits, or for `auto` the first that does."""
    if algorithm == "auto":
        return next(name for name in TITLES if ALGORITHMS[name].fits(traits))
    check_suits(algorithm, list(TITLES), traits, subject)
    return algorithm


def averages(algorithm: str, traits: Traits) -> bool:
    """Whether estimates are read as expected utilities, and not ranked between wins and losses."""
    return algorithm == "expectimax" or not traits.is_plain()
