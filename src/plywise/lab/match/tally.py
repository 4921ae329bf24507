"""The counting of a match's games, in memory that does not grow."""

import time
from array import array
from collections.abc import Iterator
from hashlib import blake2b
from itertools import combinations

from plywise.formats.match_record import ADJUDICATION, FORFEIT, PLY_LIMIT, RecordedGame, Work
from plywise.lab.match.ledger import Ledger, contests
from plywise.lab.match.result import Effort, MatchResult
from plywise.lab.match.schedule import Schedule
from plywise.lab.statistics import Sprt
from plywise.search.traits import Traits

_REMEMBERED_GAMES = 1 << 17
_TOLERABLE_DUPLICATES = 0.05


class Tally:
    """Counts sets of games in the schedule's order, whatever order they end in.

    A sequential test then stops at the same set on any number of workers, and is not swayed by
    short games coming in first.
    """

    def __init__(
        self, names: list[str], traits: Traits, schedule: Schedule, sprt: Sprt | None
    ) -> None:
        self.verdict: str | None = None
        self.resumed = 0
        self._names, self._schedule, self._sprt = names, schedule, sprt
        self._has_luck = traits.chance
        self._is_duel = traits.players == 2 and traits.zero_sum and not traits.hidden
        self._began = time.perf_counter()
        self._next = 0
        self._waiting: dict[int, RecordedGame] = {}
        self._standings = [Ledger(player, None) for player in range(len(names))]
        self._pairings = [Ledger(*pairing) for pairing in schedule.pairings]
        self._work = [Work(0, 0.0, 0, 0, 0) for _ in names]
        self._forfeits = [0] * len(names)
        self._first_forfeits: dict[int, RecordedGame] = {}
        self._played = self._capped = self._adjudicated = self._duplicates = 0
        self._differing: set[tuple[int, ...]] = set()
        # A newer game may take an older one's slot, so a very long match misses some repeats.
        self._digests = array("Q", [0]) * _REMEMBERED_GAMES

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
        standings = [ledger.score(self._names) for ledger in self._standings]
        pairings = [ledger.score(self._names) for ledger in self._pairings]
        return MatchResult(
            **vars(pairings[0] if len(pairings) == 1 else standings[0]),
            measure="elo" if self._is_duel else "utility",
            played=self._played,
            planned=self._schedule.games,
            verdict=self.verdict,
            llr=self._sprt.llr(self._pairings[0].sets) if self._sprt else None,
            llr_bounds=self._sprt.bounds if self._sprt else None,
            standings=standings,
            pairings=pairings,
            effort=[
                Effort(work.moves, work.seconds, work.nodes, work.depths / max(1, work.unproven))
                for work in self._work
            ],
            forfeits=self._forfeits.copy(),
            duplicates=self._duplicates,
            capped=self._capped,
            adjudicated=self._adjudicated,
            resumed=self.resumed,
            warnings=list(self._warnings()),
            seconds=time.perf_counter() - self._began,
            interrupted=interrupted,
        )

    def _has(self, game: int) -> bool:
        return game < self._next or game in self._waiting

    def _is_whole(self, first: int) -> bool:
        return all(first + turn in self._waiting for turn in range(self._schedule.set_size))

    def _count_set(self, first: int) -> None:
        games = [self._waiting.pop(first + turn) for turn in range(self._schedule.set_size)]
        if self.verdict or first >= self._schedule.games:
            return
        finishes = contests(games)
        for ledger in self._standings + self._pairings:
            ledger.add(finishes)
        for game in games:
            self._note(game)
        # The same game from both sides is a fair result, unless the players never differ.
        if any(game.moves != games[0].moves or game.ending == FORFEIT for game in games):
            lineup = {player for game in games for player in game.players}
            self._differing.update(combinations(sorted(lineup), 2))
        if self._sprt:
            self.verdict = self._sprt.verdict(self._pairings[0].sets)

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
        elif not self._has_luck:  # Fair dice that fall the same way twice are still evidence.
            self._note_repeat(game)

    def _note_repeat(self, game: RecordedGame) -> None:
        text = repr((game.players, game.position, game.opening + game.moves))
        digest = int.from_bytes(blake2b(text.encode(), digest_size=8).digest())
        self._duplicates += self._digests[digest % _REMEMBERED_GAMES] == digest
        self._digests[digest % _REMEMBERED_GAMES] = digest

    def _warnings(self) -> Iterator[str]:
        games = self._played
        if self._duplicates > _TOLERABLE_DUPLICATES * games:
            yield (
                f"{self._duplicates:,} of {games:,} games are duplicates of earlier ones, so the "
                "interval may be too narrow. Use more or longer openings."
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
