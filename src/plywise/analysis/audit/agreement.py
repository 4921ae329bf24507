"""The first test: does the estimate agree with the utility on finished games?"""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from plywise.analysis.audit.samples import FEWEST_GAMES, Sample, distinct
from plywise.analysis.audit.verdict import Grade, Verdict
from plywise.core.game import Game
from plywise.learning.fitness import is_duel
from plywise.notation.moves import format_moves

_BACKWARDS = 0.9
"""The share of wrong answers from which an estimate is not just careless about the end."""

_HARMLESS = "The search scores finished games by outcome(), so this alone loses no game."


@dataclass(frozen=True)
class Example:
    moves: str
    utility: float
    estimate: float


@dataclass(frozen=True)
class Tally:
    right: int = 0
    tied: int = 0
    wrong: int = 0

    @property
    def total(self) -> int:
        return self.right + self.tied + self.wrong


@dataclass(frozen=True)
class Agreement:
    verdict: Verdict
    games: int
    sign: Tally
    """Won and lost games, by the estimate's sign. Only a zero-sum game of two has any."""
    order: Tally
    """Pairs of games with different utilities, by the order of their estimates."""
    wrong_sign: Example | None
    wrong_order: tuple[Example, Example] | None
    """A better game, and a worse one whose estimate is no lower."""


class _End(NamedTuple):
    utility: float
    estimate: float
    moves: list[Any]


def assess_agreement(start: Game, samples: list[Sample]) -> Agreement:
    samples = distinct(samples)
    finished = [(s.utility, s.final_estimate, s.moves) for s in samples if s.utility is not None]
    ends = [_End(utility, value, moves) for utility, value, moves in finished if value is not None]
    ends.sort(key=lambda end: len(end.moves))  # The first counter-example is then the shortest.
    decided = [end for end in ends if end.utility] if is_duel(start) else []
    signs = [_sign(end.utility) * _sign(end.estimate) for end in decided]
    sign, order = Tally(*map(signs.count, (1, 0, -1))), _order(ends)

    def example(end: _End) -> Example:
        return Example(" ".join(format_moves(start, end.moves)), end.utility, end.estimate)

    misjudged = decided[signs.index(min(signs))] if sign.right < sign.total else None
    pair = _misordered(ends) if order.right < order.total else None
    return Agreement(
        _verdict(ends, len(finished) - len(ends), sign, order),
        len(ends),
        sign,
        order,
        example(misjudged) if misjudged else None,
        (example(pair[0]), example(pair[1])) if pair else None,
    )


def _verdict(ends: list[_End], failures: int, sign: Tally, order: Tally) -> Verdict:
    enough = len(ends) >= FEWEST_GAMES
    if enough and order.total and order.wrong >= _BACKWARDS * order.total:
        message = "It ranks lost games above won ones. Is its sign flipped?"
        return Verdict(Grade.FAIL, "backwards", message)
    if failures:
        message = f"It raises an error, or gives no number, on {failures:,} finished games."
        return Verdict(Grade.WARN, "undefined", f"{message} {_HARMLESS}")
    if not order.total and sign.right == sign.total:
        reason = "Every game had the same result" if ends else "No game ended"
        return Verdict(Grade.UNKNOWN, "no-data", f"{reason}, so there is nothing to compare.")
    if order.total and len({end.estimate for end in ends}) == 1:
        message = f"It gives {ends[0].estimate:g} for every finished game, whoever won."
        return Verdict(Grade.WARN, "constant", f"{message} {_HARMLESS}")
    if sign.right == sign.total and order.right == order.total:
        return Verdict(Grade.PASS, "agrees", "It ranks every finished game as the utility does.")
    if sign.right < sign.total:
        message = f"It misses the winner of {sign.total - sign.right:,} games in {sign.total:,}."
    else:
        message = "It ranks some finished games out of order."
    return Verdict(Grade.WARN, "disagrees", f"{message} {_HARMLESS}")


def _order(ends: list[_End]) -> Tally:
    right = tied = wrong = 0
    worse: list[float] = []
    for _, group in groupby(sorted(ends, key=attrgetter("utility")), attrgetter("utility")):
        estimates = [end.estimate for end in group]
        for estimate in estimates:
            below, up_to = bisect_left(worse, estimate), bisect_right(worse, estimate)
            right, tied, wrong = right + below, tied + up_to - below, wrong + len(worse) - up_to
        worse = sorted(worse + estimates)
    return Tally(right, tied, wrong)


def _misordered(ends: list[_End]) -> tuple[_End, _End] | None:
    """The earliest pair in which the better game does not get the higher estimate."""
    extremes: dict[float, tuple[_End, _End]] = {}  # each utility's lowest and highest estimate
    for end in ends:
        for utility, (lowest, highest) in extremes.items():
            if utility > end.utility and lowest.estimate <= end.estimate:
                return lowest, end
            if utility < end.utility and highest.estimate >= end.estimate:
                return end, highest
        rivals, estimate = (*extremes.get(end.utility, ()), end), attrgetter("estimate")
        extremes[end.utility] = min(rivals, key=estimate), max(rivals, key=estimate)
    return None


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)
