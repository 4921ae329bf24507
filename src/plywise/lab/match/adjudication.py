"""Ending a game early when both players agree how it will end."""

from collections import deque

_WINNING_LEAD, _MOVES_TO_WIN = 6.0, 4
_LEVEL_LEAD, _MOVES_TO_DRAW = 0.1, 8
_PLIES_BEFORE_A_DRAW = 60  # A level opening has all its play still to come.


class Adjudicator:
    """Follows one game. A player that gives no value, as `random` does, agrees to nothing."""

    def __init__(self) -> None:
        self._leads: list[deque[float]] = [deque(maxlen=_MOVES_TO_DRAW) for _ in range(2)]
        self._plies = 0

    def note(self, side: int, lead: float | None) -> None:
        """Take note of a move, and of how far ahead its player thought itself."""
        self._plies += 1
        if lead is None:
            self._leads[side].clear()
        else:
            self._leads[side].append(-lead if side else lead)

    def verdict(self) -> tuple[float, str] | None:
        """Player 0's score and the reason for it, once there is one."""
        if leads := self._latest(_MOVES_TO_WIN):
            reason = f"both saw a lead of {_WINNING_LEAD:g} or more for {_MOVES_TO_WIN} moves"
            if min(leads) >= _WINNING_LEAD:
                return 1.0, reason
            if max(leads) <= -_WINNING_LEAD:
                return 0.0, reason
        leads = self._latest(_MOVES_TO_DRAW)
        if leads and self._plies >= _PLIES_BEFORE_A_DRAW and max(map(abs, leads)) <= _LEVEL_LEAD:
            return 0.5, f"both saw a level game for {_MOVES_TO_DRAW} moves"
        return None

    def _latest(self, moves: int) -> list[float]:
        """Both players' last values, for player 0; none unless each has given so many."""
        if any(len(leads) < moves for leads in self._leads):
            return []
        return [lead for leads in self._leads for lead in list(leads)[-moves:]]
