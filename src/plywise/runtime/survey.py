"""Seeded random games, from which all that a game does not declare is learnt."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import dropwhile
from typing import Any

from plywise.core.game import Game
from plywise.core.playing import branches
from plywise.runtime import faults
from plywise.system.patience import Overdue, Patience

_MOVES_KEPT = 8


@dataclass
class Survey:
    positions: list[Game]
    moves: list[Any] = field(default_factory=list)
    """A few of each position's legal moves."""
    utilities: list[Any] = field(default_factory=list)
    """As `outcome` gave them, in the games that ended."""


def survey(
    start: Game,
    games: int = 4,
    plies: int = 60,
    seed: int = 0,
    most_moves: float = math.inf,
    after_each_ply: Callable[[], None] = lambda: None,
) -> Survey:
    """It begins no third game once `most_moves` have been listed."""
    dice, found, listed = random.Random(seed), Survey([start]), 0
    with Patience() as patience:
        for game in range(games):
            if game > 1 and listed > most_moves:
                break
            last = start
            try:
                for _ in range(plies):
                    patience.renew()
                    state = last.copy()
                    if (utility := state.outcome()) is not None:
                        found.utilities.append(utility)
                        break
                    if not (moves := branches(state)[0]):
                        found.utilities.append(state.stuck())
                        break
                    found.moves += [*moves[:: len(moves) // _MOVES_KEPT + 1], moves[-1]]
                    listed += len(moves) + _MOVES_KEPT
                    state.play(dice.choice(moves))
                    found.positions.append(last := state)
                    after_each_ply()
            except Exception as error:
                # Any other mistake is the search's to report, and only if it gets there.
                if isinstance(error.__cause__ or error, Overdue):
                    calls = dropwhile(lambda frame: frame.filename != __file__, patience.stuck_in)
                    raise faults.endless_error(faults.users_line(calls), last) from None
    return found
