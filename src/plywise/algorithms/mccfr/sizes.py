"""How large a game is, in the ways that decide whether `mccfr` suits it."""

import math
import random
from dataclasses import dataclass
from statistics import fmean
from typing import Final

from plywise.algorithms.cfr.tree import estimate_size
from plywise.algorithms.job import Job
from plywise.algorithms.mccfr.follower import DEEPEST
from plywise.algorithms.mccfr.poker import Poker, poker_of
from plywise.core.game import Game
from plywise.core.playing import after, branches, utilities_of

LARGEST_TRAVERSAL: Final = 2e6

_PLIES: Final = 1500
_HOPELESS: Final = 1e4 * LARGEST_TRAVERSAL
_MOST_POSITIONS: Final = 1e9


@dataclass
class Sizes:
    start: Game
    traversal: float
    """The positions that one iteration visits."""
    positions: float = math.inf
    poker: Poker | None = None
    information_sets: float | None = None
    """Those that sampling keeps meeting, once they have been counted."""
    width: float = 1.0


def sizes_for(job: Job, start: Game) -> Sizes:
    if (sizes := job.profile.facts.get(Sizes)) is None or sizes.start != start:
        with job.clock.paused():
            sizes = Sizes(start.copy(), _traversal(start))
            if sizes.traversal <= LARGEST_TRAVERSAL:
                positions = estimate_size(start, _MOST_POSITIONS)
                sizes.positions = positions if positions <= _MOST_POSITIONS else math.inf
                sizes.poker = poker_of(start)
        job.profile.facts.put(sizes)
    return sizes


def _traversal(start: Game) -> float:
    """Knuth's estimate from random games, in which only one player's moves branch."""
    dice, totals, plies = random.Random(0), list[float](), 0
    while plies < _PLIES:
        state, lines, total = start, [1.0] * start.players, 0.0
        for _ in range(DEEPEST):
            if utilities_of(state) is not None or total > _HOPELESS:
                break
            moves, odds = branches(state)
            if state.player >= 0:
                lines[state.player] *= len(moves)
            state, total = after(state, dice.choices(moves, odds)[0]), total + sum(lines)
            plies += 1
        else:
            return math.inf
        if total > _HOPELESS:
            return total
        totals.append(total)
        plies += 1
    return fmean(totals)
