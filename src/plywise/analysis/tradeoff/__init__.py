"""Knowledge against depth: a cheap evaluation searched deep, a costly one searched shallow."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from plywise.analysis.tradeoff.report import Bout, Pace, Tradeoff
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.limits import MAX_PLY, amount, whole_number
from plywise.evaluators.methods import NONE
from plywise.evaluators.naming import OWN, Evaluation, evaluation_named
from plywise.learning.fitness import open_traits
from plywise.learning.selfplay import compare
from plywise.matches import MatchResult
from plywise.parallel import Pool, open_pool

__all__ = ["Bout", "Tradeoff", "tradeoff"]

# What is not asked for is sized to the game, so that a match takes about `MATCH_SECONDS`.
MATCH_SECONDS = 1.0
FEWEST_GAMES, MOST_GAMES = 20, 100
EXTRA_DEPTHS = (0, 1, 2, 4, 6, 8)
SHORTEST_TIME = 0.001
"""A search cannot be stopped more finely than this."""


def tradeoff(
    start: Game,
    cheap: str | os.PathLike[str] = NONE,
    costly: str | os.PathLike[str] = OWN,
    *,
    depth: int = 2,
    deepest: int | None = None,
    times: Sequence[float] = (),
    games: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    compiled: bool = True,
) -> Tradeoff:
    """Play `cheap`, at depths up to `deepest`, against `costly` at `depth`; then at equal times."""
    open_traits(start, "tradeoff")
    depth = whole_number("depth", depth, least=1, most=MAX_PLY)
    if deepest is not None:
        deepest = whole_number("deepest", deepest, least=depth, most=MAX_PLY)
    if games is not None:
        games = whole_number("games", games, least=1)
    for time in times:
        if not 0 < amount("time", time, "seconds") < math.inf:
            raise PlywiseError(f"time must be above 0 seconds and finite, not {time}.")
    rivals = evaluation_named(type(start), cheap), evaluation_named(type(start), costly)
    with open_pool(start, workers, timed=True) as pool:
        matches = _Matches(start, *rivals, pool, games, seed, compiled)
        by_depth = list(matches.depth_matches(depth, deepest))
        times = sorted(set(times)) or matches.usual_times(by_depth[0])
        by_time = [matches.timed_match(time) for time in times]
    names = type(start).__name__, rivals[0].name, rivals[1].name
    return Tradeoff(*names, depth, by_depth, by_time, _warnings(by_depth + by_time))


@dataclass
class _Matches:
    start: Game
    cheap: Evaluation
    costly: Evaluation
    pool: Pool
    games: int | None
    seed: int
    compiled: bool
    _moves_a_game: float = 0.0

    def depth_matches(self, depth: int, deepest: int | None) -> Iterator[Bout]:
        """A match at each depth; with no `deepest`, until the cheap side leads or is too slow."""
        usual = [depth + extra for extra in EXTRA_DEPTHS if depth + extra <= MAX_PLY]
        costly = {"depth": depth}
        self._play(costly, costly, games=2)  # A first game also pays for warming up.
        results, depths = [self._play(costly, costly, games=2)], [depth]
        for index, deeper in enumerate(range(depth, deepest + 1) if deepest else usual):
            expected = _forecast(results, depths, deeper)
            if deepest is None and index >= 2:
                is_ahead = index > 2 and results[-1].elo_low > 0
                if is_ahead or self._affordable(expected) < FEWEST_GAMES:
                    return
            result = self._play({"depth": deeper}, costly, self._games_for(expected))
            results, depths = [*results, result], [*depths, deeper]
            self._moves_a_game = sum(effort.moves for effort in result.effort) / result.games
            yield Bout.of(result, depth=deeper)

    def timed_match(self, time: float) -> Bout:
        games = self._games_for(time * self._moves_a_game)
        return Bout.of(self._play({"time": time}, {"time": time}, games), time=time)

    def usual_times(self, shallow: Bout) -> list[float]:
        """A round time in which the costly side reaches its depth; unless slow, thrice that too."""
        time = max(SHORTEST_TIME, float(f"{shallow.costly.seconds:.1g}"))
        is_slow = (
            time > SHORTEST_TIME and self._affordable(time * self._moves_a_game) < FEWEST_GAMES
        )
        return [time] if is_slow else [time, round(3 * time, 6)]

    def _affordable(self, seconds_a_game: float) -> float:
        return MATCH_SECONDS * self.pool.size / max(seconds_a_game, 1e-9)

    def _games_for(self, seconds_a_game: float) -> int:
        tens = int(min(self._affordable(seconds_a_game), MOST_GAMES)) // 10
        return self.games or max(FEWEST_GAMES, 10 * tens)

    def _play(self, cheap: dict[str, Any], costly: dict[str, Any], games: int) -> MatchResult:
        # A seed breaks ties at random. Without it, a coarse evaluation plays the first move listed.
        shared = {"seed": self.seed, "compiled": self.compiled}
        rivals = [
            (rival.name, rival.options() | limit | shared)
            for rival, limit in ((self.cheap, cheap), (self.costly, costly))
        ]
        return compare(self.pool, self.start, rivals, games=games, seed=self.seed)


def _forecast(results: list[MatchResult], depths: list[int], depth: int) -> float:
    """The seconds that a game will take with the cheap side at `depth`, going by earlier matches.

    The shallowest match is mostly fixed costs. The rest of the time grows as the nodes have done.
    """
    fixed, latest = min(map(_seconds_a_game, results)), _seconds_a_game(results[-1])
    if depths[-1] == depths[0]:
        return fixed * (1 + depth - depths[0])
    before, after = (max(Pace.of(result.effort[0]).nodes, 1) for result in results[-2:])
    growth: float = (after / before) ** ((depth - depths[-1]) / (depths[-1] - depths[-2]))
    return fixed + (latest - fixed) * growth


def _seconds_a_game(result: MatchResult) -> float:
    return max(sum(effort.seconds for effort in result.effort) / result.games, 1e-9)


def _warnings(bouts: list[Bout]) -> list[str]:
    repeats, games = sum(bout.duplicates for bout in bouts), sum(bout.games for bout in bouts)
    if repeats * 10 <= games:
        return []
    return [f"{repeats:,} of the {games:,} games repeat another, and add no evidence."]
