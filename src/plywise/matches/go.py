"""What a match of Go needs beyond its rules: agreeing on dead stones, and resigning."""

from typing import Any, cast

from plywise.core.game import Game
from plywise.games.go import Go
from plywise.games.go.counting import result_text, without
from plywise.games.go.practice import Resigner
from plywise.matches.gtp import GtpSeat
from plywise.matches.seats import EngineSeat, Resignation, Scoresheet, Seat


class ResigningSeat(EngineSeat):
    def begin(self, seed: str, sheet: Scoresheet) -> None:
        super().begin(seed, sheet)
        self._resigner = Resigner()

    def _choose(self, state: Game) -> tuple[Any, float]:
        choice = super()._choose(state)
        if self._resigner.gives_up(cast(Go, state), self.lead):
            raise Resignation("resigned")
        return choice


def agreed_result(state: Game, seats: list[Seat]) -> tuple[float, str] | None:
    """Black's score and the reason for it, if taking off dead stones changes who has won.

    The rules count every stone as alive, and an outside engine may have passed without knowing
    that. Each side says what is dead. In a dispute about the winner, the rules' count stands.
    """
    assert isinstance(state, Go)
    views = [seat.dead_stones(state) if isinstance(seat, GtpSeat) else None for seat in seats]
    margins = [without(state, state.dead_stones() if v is None else v).score() for v in views]
    first, second, counted = (_score(margin) for margin in (*margins, state.score()))
    if first != second or first == counted:
        return None
    return first, f"{result_text(min(margins, key=abs))} without the stones that both saw as dead"


def _score(margin: float) -> float:
    return 0.5 if margin == 0 else float(margin > 0)
