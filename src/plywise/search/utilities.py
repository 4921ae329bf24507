"""The range of a game's utilities."""

import math

from plywise.core.game import Game


def utility_range(game: type[Game]) -> tuple[float, float]:
    low, high = getattr(game, "utility_range", (-math.inf, math.inf))
    return float(low), float(high)
