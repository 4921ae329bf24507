"""What the games of a design show."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple, Self

from plywise.formats.match_record import PLY_LIMIT, RecordedGame
from plywise.matches.statistics import Mean, share_interval

_TOLERABLE_REPEATS = 0.5


class Played(NamedTuple):
    number: int
    lineup: list[int]
    shares: list[float]
    """Of the win, for each seat."""
    plies: int
    margin: float
    is_capped: bool
    moves: int
    """Their hash."""

    @classmethod
    def of(cls, game: RecordedGame) -> Self:
        moves, seats = (*game.opening, *game.moves), len(game.players)
        utilities = game.utilities or ([game.score, 1 - game.score] if seats == 2 else [0] * seats)
        best, *others = sorted(utilities, reverse=True)
        shares = [(own == best) / utilities.count(best) for own in utilities]
        is_lead = others == [-best]
        margin = (best if is_lead else best - max(others, default=0)) * bool(game.utilities)
        shares = shares if others else [float(best > 0)]
        is_capped = game.ending == PLY_LIMIT
        return cls(game.game, game.players, shares, len(moves), margin, is_capped, hash(moves))


@dataclass(frozen=True)
class Share:
    """A share of wins with ties split, or a difference of two, and its 95% interval."""

    name: str
    score: float
    score_low: float
    score_high: float


@dataclass(frozen=True)
class Spread:
    mean: float
    mean_low: float | None
    mean_high: float | None
    least: float
    tenth: float
    """A tenth of the games have no more than this, and a tenth no less than `ninetieth`."""
    median: float
    ninetieth: float
    most: float


@dataclass(frozen=True)
class Balance:
    game: str
    player: str
    games: int
    draws: int
    """Games in which first place is shared."""
    plies: float
    seats: list[Share]
    lengths: Spread
    margins: Spread
    """The winner's utility less the runner-up's. Alone, or where two cancel, the utility."""
    skill: Share | None
    """The player's share of wins against the weaker one, whose name it has."""
    differences: list[Share] | None
    """Each seat's share, less that in the first design, if it has as many seats."""
    warnings: list[str]


def balance_of(
    game: str,
    seats: list[str],
    players: list[str],
    alike: list[Played],
    unlike: list[Played],
    is_random: bool,
) -> Balance:
    """Unless play `is_random`, a game that comes up again is no more evidence."""
    count, distinct = len(alike), len({one.moves for one in alike})
    warnings, evidence = [], count if is_random and distinct > 1 else distinct
    if evidence < _TOLERABLE_REPEATS * count:
        warnings.append(
            f"Only {distinct:,} of the {count:,} games of {game} differ, so intervals are wide. "
            "Give the player a level, or give some random opening plies."
        )
    if capped := sum(one.is_capped for one in alike):
        warnings.append(f"{capped:,} games of {game} reached the ply limit, and count as draws.")
    skill = None
    if unlike:
        skill = _share(
            players[-1], [one.shares[one.lineup.index(0)] for one in unlike], len(unlike)
        )
    return Balance(
        game=game,
        player=players[0],
        games=count,
        draws=sum(0 < max(one.shares) < 1 for one in alike),
        plies=fmean(one.plies for one in alike),
        seats=[
            _share(name, [one.shares[seat] for one in alike], evidence)
            for seat, name in enumerate(seats)
        ],
        lengths=_spread([one.plies for one in alike]),
        margins=_spread([one.margin for one in alike]),
        skill=skill,
        differences=None,
        warnings=warnings,
    )


def compared(design: Balance, first: Balance) -> Balance:
    if len(design.seats) != len(first.seats):
        return design
    return replace(design, differences=list(map(_difference, design.seats, first.seats)))


def _share(name: str, scores: Sequence[float], evidence: int) -> Share:
    counts = {score: times * evidence / len(scores) for score, times in Counter(scores).items()}
    score, (low, high) = fmean(scores), share_interval(counts)
    return Share(name, score, max(min(low, score), 0.0), min(max(high, score), 1.0))


def _difference(one: Share, other: Share) -> Share:
    """Newcombe's interval, which combines the ends of the two."""
    gap = one.score - other.score
    below = math.hypot(one.score - one.score_low, other.score_high - other.score)
    above = math.hypot(one.score_high - one.score, other.score - other.score_low)
    return Share(one.name, gap, gap - below, gap + above)


def _spread(values: Sequence[float]) -> Spread:
    ordered, mean = sorted(values), Mean()
    for value in ordered:
        mean.add(value)
    quantiles = (ordered[round(share * (len(ordered) - 1))] for share in (0, 0.1, 0.5, 0.9, 1))
    _, low, high = mean.estimate()
    return Spread(sum(value / len(values) for value in values), low, high, *quantiles)
