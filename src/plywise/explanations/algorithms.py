"""The algorithms that can be explained, and which games each one fits."""

from collections.abc import Callable
from typing import Final

from plywise.core.errors import PlywiseError
from plywise.runtime.traits import Traits

TITLES: Final = {
    "alphabeta": "Alpha-beta",
    "minimax": "Minimax",
    "expectimax": "Expectiminimax",
    "maxn": "Max-n",
}

_FITS: Final[dict[str, Callable[[Traits], bool]]] = {
    "alphabeta": Traits.is_plain,
    "minimax": Traits.is_plain,
    "expectimax": lambda traits: traits.zero_sum,
    "maxn": lambda traits: True,
}


def canonical(algorithm: object) -> str:
    """The name that `search` uses, from any usual spelling."""
    name = "".join(filter(str.isalpha, str(algorithm).lower()))
    name = "expectimax" if name == "expectiminimax" else name
    if name != "auto" and name not in TITLES:
        raise PlywiseError(
            f"explain traces the textbook's algorithms, and {algorithm!r} is not one. "
            f"Use auto, {_either(list(TITLES))}."
        )
    return name


def fitting(algorithm: str, traits: Traits, subject: str) -> str:
    """The algorithm asked for if it fits, or for `auto` the first that does."""
    fit = [name for name, fits in _FITS.items() if fits(traits)]
    if algorithm == "auto":
        return fit[0]
    if algorithm not in fit:
        raise PlywiseError(
            f"{algorithm} does not suit {subject}, which has {traits.describe()}. "
            f"Use {_either(fit)}."
        )
    return algorithm


def averages(algorithm: str, traits: Traits) -> bool:
    """Whether estimates are read as expected utilities, and not ranked between wins and losses."""
    return algorithm == "expectimax" or not traits.is_plain()


def _either(names: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
