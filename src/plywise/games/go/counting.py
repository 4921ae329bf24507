"""Counting a game as people do, with its dead stones taken off."""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from plywise.games.go.playouts import dead_stones
from plywise.games.go.rules import Rules


class Count(NamedTuple):
    dead: frozenset[int]
    owners: dict[int, int]
    """By point: the colour whose area it is, if it is either's."""
    margin: float
    """Black's lead, after the komi."""

    def area(self, colour: int) -> int:
        return sum(owner == colour for owner in self.owners.values())


def without(state: Rules, dead: Collection[int]) -> Rules:
    black, white = ([at for at in state.stones(side) if at not in dead] for side in (0, 1))
    return state.with_stones(black, white, state.player, state.komi)


@lru_cache(maxsize=16)  # Judging takes playouts, and a verdict and its picture both ask.
def _count(state: Rules) -> Count:
    dead = frozenset(dead_stones(state))
    cleared = without(state, dead)
    owners = cleared.owners()
    owned = {point: owners[point] for point in state.points if owners[point] in (0, 1)}
    return Count(dead, owned, cleared.score())


def final_count(state: Rules) -> Count:
    return _count(state.copy())


def result_text(margin: float) -> str:
    """As GTP and SGF write it: `B+2.5`, `W+7` or `0`."""
    return f"{'B' if margin > 0 else 'W'}+{abs(margin):.12g}" if margin else "0"
