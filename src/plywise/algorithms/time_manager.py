"""Spending a game's clock: how long one move may take, and when it has taken enough."""

import math
from numbers import Real
from typing import Any, NamedTuple, Self

from plywise.core.errors import PlywiseError
from plywise.core.result import Result

_MOVES_TO_PLAN_FOR = 24
_RESERVE = 0.01  # seconds, for stopping the search and handing the move over


class GameClock(NamedTuple):
    """Seconds left, seconds added after each move, and moves until more time is given."""

    left: float
    increment: float = 0.0
    moves_to_go: float | None = None

    @classmethod
    def of(cls, given: Any) -> Self:
        parts = list(given) if isinstance(given, tuple | list) else [given]
        numbers = parts[:2] + [part for part in parts[2:] if part is not None]
        if 1 <= len(parts) <= 3 and all(isinstance(n, Real) and not math.isnan(n) for n in numbers):
            return cls(*(max(0.0, float(number)) for number in numbers))
        raise PlywiseError(
            f"clock is the seconds left, or (left, increment, moves to go), not {given!r}."
        )

    def usual(self) -> float:
        """An even share of the time, for a move that is neither plain nor in doubt."""
        moves = min(self.moves_to_go or math.inf, _MOVES_TO_PLAN_FOR)
        return min(self.left / moves + 0.7 * self.increment, self.most())

    def most(self) -> float:
        """Where a search is cut off. Some time is always kept for the moves to come."""
        moves = min(self.moves_to_go or math.inf, _MOVES_TO_PLAN_FOR)
        spare = max(self.left / 2, self.left - _RESERVE) * (0.8 if moves <= 1 else 0.4)
        return min(3.5 * (self.left / moves + self.increment), spare)


class Pacer:
    """Decides after each iteration whether another is worth its time."""

    def __init__(self, clock: GameClock) -> None:
        self._usual = clock.usual()
        self._doubt = 1.0
        self._last: Result | None = None

    def is_enough(self, result: Result, seconds: float, margin: float) -> bool:
        """A move that keeps changing, or a value that falls by part of `margin`, earns more time.

        The next iteration costs about as much as all before it, so it starts only early.
        """
        last, self._last = self._last, result
        self._doubt *= 0.7
        if last is not None:
            falls = 0 < margin / 4 < last.value - result.value
            self._doubt += (result.move != last.move) + falls
        return seconds >= self._usual * (0.55 + 0.5 * self._doubt)
