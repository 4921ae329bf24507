"""One player's results against one opponent, or against all, in a game of any kind."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from plywise.formats.match_record import RULES, RecordedGame
from plywise.matches.result import Score
from plywise.matches.statistics import Mean, estimate, mean_score


class Finish(NamedTuple):
    """How one seat did in one game."""

    player: int
    rank: float
    """Higher is better."""
    utility: float | None
    """None if the game gives nothing that could be averaged."""


Contest = list[Finish]


def contests(games: Sequence[RecordedGame]) -> list[Contest]:
    """A set's games. Players who each play alone compete with each other on the same dice."""
    each = [_finishes(game) for game in games]
    return [[finish for (finish,) in each]] if len(each[0]) == 1 else each


def _finishes(game: RecordedGame) -> Contest:
    if game.utilities is not None:
        scored = game.ending == RULES
        pairs = zip(game.players, game.utilities)
        return [Finish(player, utility, utility if scored else None) for player, utility in pairs]
    if len(game.players) == 2:
        lead = 2 * game.score - 1
        return [Finish(game.players[0], lead, lead), Finish(game.players[1], -lead, -lead)]
    return [Finish(player, -math.inf, None) for player in game.players]


class Ledger:
    """The games of a set are not independent, but sets are, so intervals are computed over sets."""

    def __init__(self, player: int, opponent: int | None) -> None:
        self.player, self.opponent = player, opponent
        self.sets = [0] * 5
        """How many sets gave each number of half points. A point is for outdoing one rival."""
        self._games = 0
        self._results = [0] * 3  # losses, draws, wins
        self._utility, self._lead = Mean(), Mean()

    def add(self, contests: list[Contest]) -> None:
        """Count a set, if both sides played in it."""
        own = [list(filter(self._is_own, contest)) for contest in contests]
        rivals = [list(filter(self._is_rival, contest)) for contest in contests]
        if not own[0] or (self.opponent is not None and not rivals[0]):
            return
        self._games += len(contests)
        utility, against = _mean_utility(own), _mean_utility(rivals)
        if utility is not None:
            self._utility.add(utility)
            if against is not None:
                self._lead.add(utility - against)
        if rivals[0]:
            self._compare(own, rivals)

    def score(self, names: list[str]) -> Score:
        losses, draws, wins = self._results
        return Score(
            names[self.player],
            None if self.opponent is None else names[self.opponent],
            self._games,
            wins,
            draws,
            losses,
            mean_score(self.sets),
            *estimate(self.sets),
            tuple(self.sets),
            *self._utility.estimate(),
            *self._lead.estimate(),
        )

    def _is_own(self, finish: Finish) -> bool:
        return finish.player == self.player

    def _is_rival(self, finish: Finish) -> bool:
        return finish.player != self.player and self.opponent in (None, finish.player)

    def _compare(self, own: list[Contest], rivals: list[Contest]) -> None:
        points = []
        for ours, theirs in zip(own, rivals):
            best, rival = (max(finish.rank for finish in side) for side in (ours, theirs))
            self._results[_half_points(best, rival)] += 1
            points += [_half_points(one.rank, other.rank) for one in ours for other in theirs]
        if not any(self.sets):
            self.sets = [0] * (2 * len(points) + 1)
        self.sets[sum(points)] += 1


def _half_points(own: float, rival: float) -> int:
    if own == rival:
        return 1
    return 2 if own > rival else 0


def _mean_utility(contests: list[Contest]) -> float | None:
    """None unless every seat has one, since a part of a set would favour some seats."""
    utilities = [finish.utility for contest in contests for finish in contest]
    known = [utility for utility in utilities if utility is not None]
    complete = known and len(known) == len(utilities)
    return sum(utility / len(known) for utility in known) if complete else None
