"""The match that decides whether new weights are better."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, Self

from plywise.core.game import Game
from plywise.core.weights import Weights
from plywise.lab.match import match
from plywise.lab.players import Player
from plywise.lab.pool import Pool
from plywise.lab.selfplay import opening_length
from plywise.lab.statistics import estimate
from plywise.lab.tuning.samples import Batch, frozen
from plywise.lab.tuning.settings import Budget

_PAIRS_A_BATCH = 5


@dataclass(frozen=True)
class Validation:
    """From the side of the new weights."""

    verdict: str
    """It is "better" or "worse" if the 95% interval says so, and otherwise "not shown"."""
    games: int
    wins: int
    draws: int
    losses: int
    elo: float
    elo_low: float
    elo_high: float

    @classmethod
    def of(cls, wins: int, draws: int, losses: int, pairs: Sequence[int], repeats: int) -> Self:
        """A small game has few openings, and a game played again is no further evidence."""
        games = wins + draws + losses
        fresh = 1 - repeats / max(games, 1)
        elo, low, high = estimate([round(count * fresh) for count in pairs])
        verdict = "better" if low > 0 else "worse" if high < 0 else "not shown"
        return cls(verdict, games, wins, draws, losses, elo, low, high)


@dataclass(frozen=True)
class Judge:
    start: Game
    pool: Pool
    options: dict[str, Any]
    games: int
    seed: int

    def trials(
        self, new: Weights, first: Weights, holder: Weights | None, budget: Budget
    ) -> tuple[Validation, Validation | None]:
        """Against the starting weights, and against those that the file holds, if any."""
        if holder is None or holder == first:
            trial = self.trial(new, first, budget.deadline(1))
            return trial, None if holder is None else trial
        against_first = self.trial(new, first, budget.deadline(1 / 3))
        return against_first, self.trial(new, holder, budget.deadline(1))

    def trial(self, new: Weights, old: Weights, deadline: float) -> Validation:
        both = [self.options | {"weights": frozen(weights)} for weights in (new, old)]
        if self.start.players == 1:
            return self._race(both, deadline)
        result = match(
            self.start,
            Player("pvs", both[0], "new"),
            Player("pvs", both[1], "old"),
            games=self.games,
            seed=self.seed,
            deadline=deadline,
            pool=self.pool,
        )
        counts = result.wins, result.draws, result.losses
        return Validation.of(*counts, result.pairs, result.duplicates)

    def _race(self, both: list[dict[str, Any]], deadline: float) -> Validation:
        """With no opponent, each plays out the same openings, and the higher utility wins."""
        numbers, opening = range(self.games), opening_length(self.start)
        tasks = (
            [Batch(numbers[first:][:_PAIRS_A_BATCH], self.seed, opening, deadline, o) for o in both]
            for first in numbers[::_PAIRS_A_BATCH]
        )
        in_time = takewhile(lambda _: time.time() < deadline, tasks)
        races = [race for part in self.pool.run(race_batch, in_time) for race in part]
        losses, draws, wins = counts = [sum(lead == n for lead, _ in races) for n in (-1, 0, 1)]
        return Validation.of(wins, draws, losses, counts, len(races) - len(set(races)))


def race_batch(start: Game, batches: list[Batch]) -> list[tuple[int, str]]:
    """For each opening, the sign of the first engine's lead, and the moves that both played."""
    new, old = (list(batch.play(start)) for batch in batches)
    return [
        ((one.utility > other.utility) - (one.utility < other.utility), f"{one.moves}{other.moves}")
        for one, other in zip(new, old)
    ]
