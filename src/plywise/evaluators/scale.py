"""Reading an estimate of any scale as an expected utility, for the searches that average."""

import math
from collections.abc import Sequence
from typing import Final, NamedTuple

_MARGIN: Final = 1e-11  # of the range of utilities, by which any estimate falls short of a sure win
_MOST_BEYOND: Final = 0.05  # the share of estimates that may lie outside the range
# The spread, in typical estimates. A curve that bent sooner would make a leader timid.
_FLATNESS: Final = 5.0


class Scale(NamedTuple):
    """Maps estimates, in their own order, to strictly between the lowest and highest utility."""

    low: float = -math.inf
    high: float = math.inf
    centre: float = 0.0
    spread: float = 0.0
    """How far from `centre` an estimate is all but a win. 0 if they are on scale."""


AS_GIVEN: Final = Scale()


def expected(estimate: float, low: float, high: float, centre: float, spread: float) -> float:
    """`estimate` on the `Scale` with these fields."""
    if low == -math.inf:
        return estimate
    half = (high - low) / 2
    margin = _MARGIN * half
    if spread:
        lead = estimate - centre
        return low + half + (half - margin) * lead / math.sqrt(lead * lead + spread * spread)
    # What lies beyond the range is pressed into its margins. No estimate at all stays 0.
    if estimate != 0 and (excess := estimate - (high - 2 * margin)) > 0:
        return high - 2 * margin + margin * excess / (excess + half)
    if estimate != 0 and (excess := low + 2 * margin - estimate) > 0:
        return low + 2 * margin - margin * excess / (excess + half)
    return estimate


def fitted(estimates: Sequence[float], low: float, high: float, *, is_sure: bool) -> Scale:
    """The scale for estimates like these. Unless the range `is_sure`, utilities may exceed it."""
    if not low < high:
        return AS_GIVEN
    room = 0.0 if is_sure else high - low
    beyond = sum(not low - room <= estimate <= high + room for estimate in estimates if estimate)
    if beyond <= _MOST_BEYOND * len(estimates):
        return Scale(low, high) if is_sure else AS_GIVEN
    straddles = min(estimates) <= 0 <= max(estimates) and low < 0 < high
    centre = 0.0 if straddles else math.fsum(estimates) / len(estimates)
    typical = math.sqrt(math.fsum((x - centre) ** 2 for x in estimates) / len(estimates))
    return Scale(low, high, centre, _FLATNESS * typical or abs(centre))
