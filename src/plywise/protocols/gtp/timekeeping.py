"""A player's clock: main time, and then byo-yomi."""

from dataclasses import dataclass
from typing import NamedTuple

_FEWEST_MOVES_TO_PLAN_FOR = 15
_SAFE_SHARE = 0.9
_LAG_SECONDS = 0.1  # For the reply to reach the client's clock.


class TimeSettings(NamedTuple):
    main: float = 0.0
    period: float = 0.0
    stones: int = 0
    """How many must be played in each period."""
    japanese: bool = False
    """Whether each move has a whole period, and `time_left` counts periods in place of stones."""

    def is_unlimited(self) -> bool:
        return self.stones <= 0 if self.period > 0 else self.main <= 0


@dataclass
class Timekeeper:
    """Keeps its own count, since a client need not send `time_left`."""

    settings: TimeSettings
    left: float | None = None
    """Of the main time, or of the period. None if there is no limit."""
    stones: int = 0
    """Still to play in this period; 0 during the main time."""

    def __post_init__(self) -> None:
        if not self.settings.is_unlimited():
            self.correct(self.settings.main, 0)

    def correct(self, left: float, stones: int) -> None:
        self.left, self.stones = left, max(0, min(stones, 1) if self.settings.japanese else stones)
        if left <= 0 and not self.stones and self.settings.period > 0:
            self._begin_period()

    def allowance(self, empty_points: int) -> float | None:
        """Seconds for the next move."""
        if self.left is None:
            return None
        if self.stones:
            share = self.left / self.stones
        else:
            # Each side fills about a third of what is empty. Main time runs on into byo-yomi.
            share = self.left / max(_FEWEST_MOVES_TO_PLAN_FOR, empty_points / 3)
            share += self.settings.period / self.settings.stones if self.settings.stones > 0 else 0
        return max(0.0, share * _SAFE_SHARE - _LAG_SECONDS, share / 4)

    def charge(self, seconds: float) -> None:
        """Take a move's time off."""
        if self.left is None:
            return
        self.left -= seconds
        if self.left < 0 and not self.stones and self.settings.period > 0:
            overrun = -self.left
            self._begin_period()
            self.left -= overrun
        if self.stones == 1 and self.settings.period > 0:
            self._begin_period()
        elif self.stones > 1:
            self.stones -= 1

    def _begin_period(self) -> None:
        self.left, self.stones = self.settings.period, self.settings.stones
