"""The order of values: every win, then estimates and draws, then every loss.

A score is `(tier, value, haste)` and compares as any tuple does. Estimates and utilities stay the
floats that the game gave, so no scale or rounding can disturb their order. `haste` counts plies,
signed so that quick wins and slow losses come first.
"""

import math
from typing import Final

Score = tuple[int, float, int]

LOSS: Final = -1
UNDECIDED: Final = 0
WIN: Final = 1

DRAW: Final[Score] = (UNDECIDED, 0.0, 0)
LOWEST: Final[Score] = (LOSS - 1, -math.inf, 0)
HIGHEST: Final[Score] = (WIN + 1, math.inf, 0)


def finished(utility: float, plies: int) -> Score:
    """The score of a game that ends after so many plies."""
    tier = WIN if utility > 0 else LOSS if utility < 0 else UNDECIDED
    return tier, utility, -tier * plies


def estimated(value: float) -> Score:
    return UNDECIDED, value, 0


def negated(score: Score) -> Score:
    """The same score from the other player's side."""
    return -score[0], -score[1], -score[2]


def stepped(score: Score, steps: int) -> Score:
    """With one step, a bound so near to `score` that no other score lies between them."""
    return score[0], score[1], score[2] + steps


def delayed(score: Score, plies: int) -> Score:
    """The same result, that many plies later."""
    return score[0], score[1], score[2] - score[0] * plies
