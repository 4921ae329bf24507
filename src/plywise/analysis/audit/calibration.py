"""The third test: does the estimate reflect the chance of winning?"""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import combinations, groupby, pairwise
from operator import attrgetter
from statistics import correlation, fmean
from typing import NamedTuple

from plywise.analysis.audit.samples import FEWEST_GAMES, Sample, distinct
from plywise.analysis.audit.statistics import Curve, evidence, fit_curve, ranks, score_interval
from plywise.analysis.audit.verdict import Grade, Verdict
from plywise.core.game import Game
from plywise.core.values import freeze
from plywise.learning.fitness import is_duel

_BANDS = 9
_LIKELY, _SURE = 2.0, 3.0  # standard errors
_NEAR_EVEN = 0.05
_SEESAW = -0.4  # a rank correlation; a sound estimate changes little from one move to the next


@dataclass(frozen=True)
class Band:
    """Positions with neighbouring estimates, and how their games ended for player 0."""

    lowest: float
    highest: float
    median: float
    positions: int
    games: int
    score: float
    score_low: float
    score_high: float
    fitted: float | None


@dataclass(frozen=True)
class Calibration:
    verdict: Verdict
    games: int
    positions: int
    bands: list[Band]
    bands_by_player: list[list[Band]]
    """The same, apart for each player to move."""
    curve: Curve | None
    utilities: tuple[float, float] | None
    """The utilities that score 0 and 1. None where a loss and a win do."""


class _Point(NamedTuple):
    estimate: float
    score: float
    game: int
    player: int


def assess_calibration(
    start: Game, self_played: list[Sample], steered: list[Sample]
) -> Calibration:
    scores = _scores(start, self_played)
    counted, numbers = self_played, list(range(len(self_played)))
    if not hasattr(start, "chances"):
        # A game that is played again is one game still, unless dice happened to fall alike.
        number_of = {freeze(sample.moves): number for number, sample in enumerate(self_played)}
        counted, numbers = distinct(self_played), [number_of[freeze(s.moves)] for s in self_played]
    points = sorted(
        _Point(turn.estimate, score, number, turn.player)
        for number, sample, score in zip(numbers, self_played, scores)
        for turn in sample.turns
    )
    curve = fit_curve([point.estimate for point in points], [point.score for point in points])
    bands = _bands(points, _BANDS, curve)
    return Calibration(
        _fault(start, counted, steered) or _quality(start, counted, bands, curve),
        len(self_played),
        len(points),
        bands,
        [
            _bands([point for point in points if point.player == player], _BANDS - 2, curve)
            for player in range(start.players)
        ],
        curve,
        None if is_duel(start) else _extremes(self_played),
    )


def _extremes(samples: list[Sample]) -> tuple[float, float]:
    utilities = [sample.utility or 0.0 for sample in samples]
    return min(utilities), max(utilities)


def _scores(start: Game, samples: list[Sample]) -> list[float]:
    """Each game's result from 0 to 1. One that never ends is worth a utility of 0."""
    utilities = [sample.utility or 0.0 for sample in samples]
    if is_duel(start):
        return [1.0 if utility > 0 else 0.0 if utility < 0 else 0.5 for utility in utilities]
    worst, best = _extremes(samples)
    return [1.0 if u == best else (u - worst) / (best - worst) for u in utilities]


def _bands(points: list[_Point], most: int, curve: Curve | None) -> list[Band]:
    """Sorted points in bands of about equal size. Equal estimates stay together."""
    members: dict[int, list[_Point]] = {}
    below = 0
    for _, group in groupby(points, attrgetter("estimate")):
        equals = list(group)
        members.setdefault(int((below + len(equals) / 2) * most / len(points)), []).extend(equals)
        below += len(equals)
    return [_band(band, curve) for band in members.values()]


def _band(points: list[_Point], curve: Curve | None) -> Band:
    by_game, score = Counter(point.game for point in points), fmean(p.score for p in points)
    return Band(
        points[0].estimate,
        points[-1].estimate,
        points[len(points) // 2].estimate,
        len(points),
        len(by_game),
        score,
        *score_interval(score, list(by_game.values())),
        fmean(curve.score(point.estimate) for point in points) if curve else None,
    )


def _evidence(start: Game, *sets: list[Sample], player: int | None = None) -> float:
    """How well estimates foretell results, on one player's turns or all, in standard errors."""
    found = []
    for samples in sets:
        # Openings say little about the result, and would only add noise.
        endings = [sample.turns[len(sample.turns) // 2 :] for sample in samples]
        estimates = [[t.estimate for t in turns if player in (None, t.player)] for turns in endings]
        if (strength := evidence(estimates, _scores(start, samples))) is not None:
            found.append(strength)
    return sum(found) / math.sqrt(len(found)) if found else 0.0


def _fault(start: Game, self_played: list[Sample], steered: list[Sample]) -> Verdict | None:
    """A mistake in the evaluation's form, if it has one.

    Steered games count too: under a mover's-side estimate one side plays to lose, so that self-play
    alone may give a single result and show nothing.
    """
    samples = self_played + steered
    estimates = {turn.estimate for sample in samples for turn in sample.turns}
    if len(estimates) == 1 and any(len(sample.turns) > 1 for sample in samples):
        message = f"It gives {min(estimates):g} for every position, so it tells the search nothing."
        return Verdict(Grade.FAIL, "constant", message)
    if is_duel(start):
        first, second = (_evidence(start, self_played, steered, player=p) for p in (0, 1))
        are_opposed = min(first, second) < -_LIKELY and max(first, second) > _LIKELY
        if are_opposed or (min(first, second) < _SURE and _seesaws(self_played)):
            return Verdict(
                Grade.FAIL,
                "movers-side",
                "It changes sides with the turn, as if it were for the player to move. "
                "An estimate is always from player 0's side.",
            )
    against = min(_evidence(start, self_played, steered), _evidence(start, steered))
    if against < -_SURE and _evidence(start, self_played) < _SURE:
        message = "The higher the estimate, the worse player 0 does. Is its sign flipped?"
        return Verdict(Grade.FAIL, "backwards", message)
    return None


def _seesaws(samples: list[Sample]) -> bool:
    """Whether a high estimate on one player's turn tends to go with a low one on the other's."""
    pairs = [
        (one.estimate, other.estimate) if one.player == 0 else (other.estimate, one.estimate)
        for sample in samples
        for one, other in pairwise(sample.turns)
        if one.player != other.player
    ]
    firsts, seconds = ranks([first for first, _ in pairs]), ranks([second for _, second in pairs])
    if len(samples) < FEWEST_GAMES or len(firsts) < 2 or len(seconds) < 2:
        return False
    return correlation([firsts[x] for x, _ in pairs], [seconds[y] for _, y in pairs]) < _SEESAW


def _quality(start: Game, samples: list[Sample], bands: list[Band], curve: Curve | None) -> Verdict:
    scores = Counter(_scores(start, samples))
    if len(samples) < FEWEST_GAMES:
        return Verdict(Grade.UNKNOWN, "no-data", "That is too few different games to tell.")
    if len(samples) - max(scores.values()) < FEWEST_GAMES // 4:
        message = "Nearly every game had the same result, so there is nothing to foretell."
        return Verdict(Grade.UNKNOWN, "no-data", message)
    if _evidence(start, samples) < _SURE:
        message = "These games do not show that it foretells the result better than a guess."
        return Verdict(Grade.WARN, "uninformative", message)
    for lower, higher in combinations(bands, 2):
        if higher.score_high < lower.score_low:
            return Verdict(
                Grade.WARN,
                "uneven",
                f"It foretells the result on the whole, but estimates near {higher.median:+.3g} "
                f"score less than those near {lower.median:+.3g}.",
            )
    for band in bands:
        too_high = band.lowest > 0 and band.score_high < 0.5 - _NEAR_EVEN
        too_low = band.highest < 0 and band.score_low > 0.5 + _NEAR_EVEN
        if is_duel(start) and (too_high or too_low):
            return Verdict(
                Grade.WARN,
                "offset",
                f"It rises with the score, but estimates near {band.median:+.3g} score "
                f"{band.score:.0%}. The search takes 0 for an even game, so it misjudges draws.",
            )
    message = "The higher the estimate, the better player 0 does."
    if curve and curve.slope > 0:
        even, ahead = curve.estimate_for(0.5), curve.estimate_for(0.75)
        message += f" It scores 50% at {even:+.3g} and 75% at {ahead:+.3g}."
    return Verdict(Grade.PASS, "calibrated", message)
