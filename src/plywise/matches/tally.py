"""The counting of a match's games."""

import time
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import combinations
from statistics import median
from typing import Any

from plywise.formats.match_record import ADJUDICATION, FORFEIT, PLY_LIMIT, RecordedGame, Work
from plywise.matches.ledger import Ledger, contests
from plywise.matches.repeats import Repeats
from plywise.matches.result import Effort, MatchResult, Score
from plywise.matches.schedule import Schedule
from plywise.matches.statistics import Sprt
from plywise.runtime.traits import Traits

_TOLERABLE_DUPLICATES = 0.05
_PATIENCE = 100
"""After so many repeated sets in a row, a sequential test has run out of games."""


class Tally:
    """Counts sets of games in the schedule's order, whatever order they end in.

    A sequential test then stops at the same set on any number of workers, and is not swayed by
    short games coming in first.

    Counts and means are of all the games. An interval or a verdict must hold both for all the sets,
    and for those with no duplicate in them.
    """

    def __init__(
        self,
        names: list[str],
        traits: Traits,
        schedule: Schedule,
        sprt: Sprt | None,
        repeats: Repeats,
    ) -> None:
        self.verdict: str | None = None
        self.resumed = 0
        self._names, self._schedule, self._sprt = names, schedule, sprt
        self._repeats, self._repeats_in_a_row = repeats, 0
        self._is_duel = traits.players == 2 and traits.zero_sum and not traits.hidden
        self._began = time.perf_counter()
        self._next = 0
        self._waiting: dict[int, RecordedGame] = {}
        self._standings = [Ledger(player, None) for player in range(len(names))]
        self._pairings = [Ledger(*pairing) for pairing in schedule.pairings]
        self._distinct: dict[Ledger, Ledger] = {}
        """Each ledger's twin, which leaves out repeated sets. Empty while there are none."""
        self._work = [Work(0, 0.0, 0, 0, 0) for _ in names]
        self._forfeits = [0] * len(names)
        self._first_forfeits: dict[int, RecordedGame] = {}
        self._played = self._capped = self._adjudicated = 0
        self._differing: set[tuple[int, ...]] = set()

    @property
    def has_stopped(self) -> bool:
        """Whether the sequential test is decided, or never will be."""
        return bool(self._sprt and (self.verdict or self._repeats_in_a_row >= _PATIENCE))

    def check(self, game: RecordedGame) -> None:
        """Raise a `ValueError` if a game from a record cannot be counted."""
        if self._has(game.game):
            raise ValueError(f"game {game.game} is on an earlier line too")
        if game.players != self._schedule.players(game.game):
            raise ValueError(f"game {game.game} has the wrong players")

    def missing(self) -> Iterator[int]:
        return (game for game in range(self._next, self._schedule.games) if not self._has(game))

    def add(self, game: RecordedGame) -> None:
        self._waiting[game.game] = game
        while self._is_whole(self._next):
            self._count_set(self._next)
            self._next += self._schedule.set_size

    def count_stragglers(self) -> None:
        """When a match is cut short: count the whole sets that were waiting for earlier ones."""
        for game in sorted(self._waiting):
            if game % self._schedule.set_size == 0 and self._is_whole(game):
                self._count_set(game)

    def result(self, *, interrupted: bool = False) -> MatchResult:
        standings = list(map(self._score, self._standings))
        pairings = list(map(self._score, self._pairings))
        return MatchResult(
            **vars(pairings[0] if len(pairings) == 1 else standings[0]),
            measure="elo" if self._is_duel else "utility",
            played=self._played,
            planned=self._schedule.games,
            verdict=self.verdict,
            llr=self._llr(self._sprt) if self._sprt else None,
            llr_bounds=self._sprt.bounds if self._sprt else None,
            standings=standings,
            pairings=pairings,
            effort=[
                Effort(work.moves, work.seconds, work.nodes, work.depths / max(1, work.unproven))
                for work in self._work
            ],
            forfeits=self._forfeits.copy(),
            duplicates=self._repeats.duplicates,
            capped=self._capped,
            adjudicated=self._adjudicated,
            resumed=self.resumed,
            warnings=list(self._warnings()),
            seconds=time.perf_counter() - self._began,
            interrupted=interrupted,
        )

    def _score(self, ledger: Ledger) -> Score:
        score = ledger.score(self._names)
        if not self._distinct:
            return score
        return _widened(score, self._distinct[ledger].score(self._names))

    def _llr(self, sprt: Sprt) -> float:
        """The nearer to 0 of the two ratios, or 0 if they point opposite ways."""
        ledger = self._pairings[0]
        return median(
            [sprt.llr(ledger.sets), sprt.llr(self._distinct.get(ledger, ledger).sets), 0.0]
        )

    def _has(self, game: int) -> bool:
        return game < self._next or game in self._waiting

    def _is_whole(self, first: int) -> bool:
        return all(first + turn in self._waiting for turn in range(self._schedule.set_size))

    def _count_set(self, first: int) -> None:
        games = [self._waiting.pop(first + turn) for turn in range(self._schedule.set_size)]
        if self.has_stopped or first >= self._schedule.games:
            return
        ledgers, is_repeat = self._standings + self._pairings, self._repeats.add(games)
        self._repeats_in_a_row = self._repeats_in_a_row + 1 if is_repeat else 0
        if not self._repeats.duplicates:
            self._distinct = {}
        elif not self._distinct:
            self._distinct = {ledger: deepcopy(ledger) for ledger in ledgers}
        finishes = contests(games)
        for ledger in ledgers if is_repeat else [*ledgers, *self._distinct.values()]:
            ledger.add(finishes)
        for game in games:
            self._note(game)
        # The same game from both sides is a fair result, unless the players never differ.
        if any(game.moves != games[0].moves or game.ending == FORFEIT for game in games):
            lineup = {player for game in games for player in game.players}
            self._differing.update(combinations(sorted(lineup), 2))
        if self._sprt and not is_repeat:
            self.verdict = self._sprt.verdict(self._llr(self._sprt))

    def _note(self, game: RecordedGame) -> None:
        for player, work in zip(game.players, game.work):
            self._work[player] = Work._make(map(sum, zip(self._work[player], work)))
        if game.utilities and len(game.utilities) == 2 and sum(game.utilities):
            self._is_duel = False
        self._played += 1
        self._capped += game.ending == PLY_LIMIT
        self._adjudicated += game.ending == ADJUDICATION
        if game.ending == FORFEIT:
            loser = game.players[game.forfeiter()]
            self._forfeits[loser] += 1
            self._first_forfeits.setdefault(loser, game)

    def _warnings(self) -> Iterator[str]:
        games, duplicates = self._played, self._repeats.duplicates
        has_given_up = self.has_stopped and not self.verdict
        if has_given_up or duplicates > _TOLERABLE_DUPLICATES * games:
            fate = ", so the test stopped undecided" if has_given_up else ""
            yield (
                f"{duplicates:,} of {games:,} games are duplicates of earlier ones, and add no "
                f"evidence{fate}. Use more or longer openings."
            )
        for (one, other), ledger in zip(self._schedule.pairings, self._pairings):
            if (one, other) not in self._differing and sum(ledger.sets) > 1:
                yield (
                    f"{self._names[one]} and {self._names[other]} chose the same moves throughout, "
                    "so the games from each opening are duplicates of one."
                )
        for player, game in sorted(self._first_forfeits.items()):
            yield (
                f"{self._names[player]} forfeited {self._forfeits[player]:,} of its games. "
                f"In game {game.game} it {game.reason}"
            )
        if self._capped:
            fate = "count as draws" if self._schedule.seats == 2 else "are left out of the means"
            yield f"{self._capped:,} of {games:,} games reached the ply limit, and {fate}."


def _widened(score: Score, distinct: Score) -> Score:
    """The score, with intervals that take in those of its distinct sets."""
    ends: dict[str, Any] = {}
    for measure in "elo", "utility", "lead":
        for end, outermost in (f"{measure}_low", min), (f"{measure}_high", max):
            both = getattr(score, end), getattr(distinct, end)
            ends[end] = None if None in both else outermost(both)
    # A clean sweep is rated by its length.
    return replace(score, elo=distinct.elo if distinct.score == score.score else score.elo, **ends)
