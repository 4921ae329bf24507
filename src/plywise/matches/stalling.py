"""Noticing a game of chance that only goes in circles, long before its ply limit."""

from plywise.core.game import Game
from plywise.core.values import freeze

_LEAST_PATIENCE = 1000  # plies
_SHARE_OF_LIMIT = 100
_MOST_REMEMBERED = 10_000  # positions


class Stalling:
    """The limit suits a long game of 2048. Two players who always pass would take hours over it."""

    def __init__(self, start: Game, max_plies: int) -> None:
        patience = max(_LEAST_PATIENCE, max_plies // _SHARE_OF_LIMIT)
        self._patience = patience if hasattr(start, "chances") else max_plies
        self._seen: set[object] = set()
        self._plies = self._repeats = 0

    def has_stalled(self, state: Game) -> bool:
        """Note a ply's position. Most games are short, so the first plies are not looked at."""
        self._plies += 1
        if self._plies > self._patience:
            key = freeze(state)
            self._repeats = self._repeats + 1 if key in self._seen else 0
            if len(self._seen) >= _MOST_REMEMBERED:
                self._seen.clear()
            self._seen.add(key)
        return self._repeats >= self._patience
