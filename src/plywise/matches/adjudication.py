"""Ending a game early when both players agree how it will end."""

import math
from collections import deque

from plywise.core.game import Game
from plywise.matches.players import UCI, Player

_WINNING_LEAD, _MOVES_TO_WIN = 6.0, 4
_LEVEL_LEAD, _MOVES_TO_DRAW = 0.1, 8
_PLIES_BEFORE_A_DRAW = 60  # A level opening has all its play still to come.


def counts_pawns(game: type[Game], players: list[Player]) -> bool:
    """Whether the players' values are on the scale that the margins are for."""
    is_chess = any(base.__module__.startswith("plywise.games.chess.") for base in game.__mro__)
    return all(
        one.name == UCI or (is_chess and one.name != "mcts" and "evaluate" not in one.options)
        for one in players
    )


class Adjudicator:
    """Follows one game. A player that gives no value, as `random` does, agrees to nothing."""

    def __init__(self, in_pawns: bool = True) -> None:
        """On any other scale a margin means nothing, and only a forced win counts."""
        self._in_pawns = in_pawns
        self._leads: list[deque[float]] = [deque(maxlen=_MOVES_TO_DRAW) for _ in range(2)]
        self._plies = 0

    def note(self, side: int, lead: float | None) -> None:
        """Take note of a move, and of how far ahead its player thought itself."""
        self._plies += 1
        if lead is None or not (self._in_pawns or math.isinf(lead)):
            self._leads[side].clear()
        else:
            self._leads[side].append(-lead if side else lead)

    def verdict(self) -> tuple[float, str] | None:
        """Player 0's score and the reason for it, once there is one."""
        if leads := self._latest(_MOVES_TO_WIN):
            seen = f"a lead of {_WINNING_LEAD:g} or more" if self._in_pawns else "a forced win"
            reason = f"both saw {seen} for {_MOVES_TO_WIN} moves"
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
