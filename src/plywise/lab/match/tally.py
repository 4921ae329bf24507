"""The order of a match's games, and the counting of them in memory that does not grow."""

import time
from array import array
from collections.abc import Iterator
from hashlib import blake2b
from itertools import combinations

from plywise.formats.match_record import ADJUDICATION, FORFEIT, PLY_LIMIT, RecordedGame, Work
from plywise.lab.match.result import Effort, MatchResult, Score, score_of
from plywise.lab.statistics import Sprt

_REMEMBERED_GAMES = 1 << 17
_TOLERABLE_DUPLICATES = 0.05


class Schedule:
    """Round after round, each pairing plays one opening from both sides."""

    def __init__(self, players: int, rounds: int) -> None:
        self.pairings = list(combinations(range(players), 2))
        self.games = 2 * rounds * len(self.pairings)

    def round(self, game: int) -> int:
        return game // 2 // len(self.pairings)

    def pairing(self, game: int) -> int:
        return game // 2 % len(self.pairings)

    def players(self, game: int) -> list[int]:
        one, other = self.pairings[self.pairing(game)]
        return [other, one] if game % 2 else [one, other]


class Tally:
    """Counts pairs in the schedule's order, whatever order they end in.

    A sequential test then stops at the same pair on any number of workers, and is not swayed by
    short games coming in first.
    """

    def __init__(self, names: list[str], schedule: Schedule, sprt: Sprt | None) -> None:
        self.verdict: str | None = None
        self.resumed = 0
        self._names, self._schedule, self._sprt = names, schedule, sprt
        self._began = time.perf_counter()
        self._next = 0
        self._waiting: dict[int, RecordedGame] = {}
        self._games = [[0] * 3 for _ in schedule.pairings]
        self._pairs = [[0] * 5 for _ in schedule.pairings]
        self._work = [Work(0, 0.0, 0, 0, 0) for _ in names]
        self._forfeits = [0] * len(names)
        self._first_forfeits: dict[int, RecordedGame] = {}
        self._capped = self._adjudicated = self._duplicates = 0
        self._mirrored = [0] * len(schedule.pairings)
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
        while self._next in self._waiting and self._next + 1 in self._waiting:
            self._next += 2
            self._count_pair(self._next - 2)

    def count_stragglers(self) -> None:
        """When a match is cut short: count the whole pairs that were waiting for earlier ones."""
        for game in sorted(self._waiting):
            if game % 2 == 0 and game + 1 in self._waiting:
                self._count_pair(game)

    def result(self, *, interrupted: bool = False) -> MatchResult:
        names = self._names
        standings = [self._standing(player) for player in range(len(names))]
        pairings = [
            score_of(names[one], names[other], games, pairs)
            for (one, other), games, pairs in zip(self._schedule.pairings, self._games, self._pairs)
        ]
        return MatchResult(
            **vars(pairings[0] if len(names) == 2 else standings[0]),
            planned=self._schedule.games,
            verdict=self.verdict,
            llr=self._sprt.llr(self._pairs[0]) if self._sprt else None,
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
            warnings=list(self._warnings(sum(pairing.games for pairing in pairings))),
            seconds=time.perf_counter() - self._began,
            interrupted=interrupted,
        )

    def _has(self, game: int) -> bool:
        return game < self._next or game in self._waiting

    def _count_pair(self, first: int) -> None:
        games = self._waiting.pop(first), self._waiting.pop(first + 1)
        if self.verdict or first >= self._schedule.games:
            return
        pairing = self._schedule.pairing(first)
        half_points = round(2 * games[0].score), 2 - round(2 * games[1].score)
        self._pairs[pairing][sum(half_points)] += 1
        for game, points in zip(games, half_points):
            self._games[pairing][points] += 1
            self._note(game)
        # The same game from both sides is a fair result, unless the players never differ.
        same = games[0].moves == games[1].moves and FORFEIT not in (g.ending for g in games)
        self._mirrored[pairing] += same
        if self._sprt:
            self.verdict = self._sprt.verdict(self._pairs[0])

    def _note(self, game: RecordedGame) -> None:
        for player, work in zip(game.players, game.work):
            self._work[player] = Work._make(map(sum, zip(self._work[player], work)))
        self._capped += game.ending == PLY_LIMIT
        self._adjudicated += game.ending == ADJUDICATION
        if game.ending == FORFEIT:
            loser = game.players[round(game.score)]
            self._forfeits[loser] += 1
            self._first_forfeits.setdefault(loser, game)
            return
        text = repr((game.players, game.position, game.opening + game.moves))
        digest = int.from_bytes(blake2b(text.encode(), digest_size=8).digest())
        self._duplicates += self._digests[digest % _REMEMBERED_GAMES] == digest
        self._digests[digest % _REMEMBERED_GAMES] = digest

    def _standing(self, player: int) -> Score:
        games, pairs = [0] * 3, [0] * 5
        for index, pairing in enumerate(self._schedule.pairings):
            if player in pairing:
                step = 1 if player == pairing[0] else -1
                games = [a + b for a, b in zip(games, self._games[index][::step])]
                pairs = [a + b for a, b in zip(pairs, self._pairs[index][::step])]
        return score_of(self._names[player], None, games, pairs)

    def _warnings(self, games: int) -> Iterator[str]:
        if self._duplicates > _TOLERABLE_DUPLICATES * games:
            yield (
                f"{self._duplicates:,} of {games:,} games are duplicates of earlier ones, so the "
                "interval may be too narrow. Use more or longer openings."
            )
        for (one, other), mirrored, pairs in zip(
            self._schedule.pairings, self._mirrored, self._pairs
        ):
            if mirrored == sum(pairs) > 1:
                yield (
                    f"{self._names[one]} and {self._names[other]} chose the same moves throughout, "
                    "so the second game of each pair is a duplicate of the first."
                )
        for player, game in sorted(self._first_forfeits.items()):
            yield (
                f"{self._names[player]} forfeited {self._forfeits[player]:,} of its games. "
                f"In game {game.game} it {game.reason}"
            )
        if self._capped:
            yield f"{self._capped:,} of {games:,} games reached the ply limit, and count as draws."
