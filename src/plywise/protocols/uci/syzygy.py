"""Choosing moves by Syzygy's tablebases, which python-chess reads."""

import os
from typing import NamedTuple

from plywise.core.errors import PlywiseError
from plywise.core.playing import after
from plywise.games.chess import Chess
from plywise.system.extras import require

_DISTANCE_AFTER_PROGRESS = {2: 1, 1: 101, 0: 0, -1: -101, -2: -1}
"""By the mover's result, in which 1 is a win that the fifty-move rule spoils."""


class Advice(NamedTuple):
    moves: list[int]
    """The best, between which a search may choose."""
    result: int
    """For the mover, under the fifty-move rule."""


class Tablebases:
    def __init__(self, folders: str) -> None:
        self._chess = require("chess", "chess")
        self._tables = require("chess.syzygy", "chess").Tablebase()
        for folder in filter(None, folders.split(os.pathsep)):
            try:
                self._tables.add_directory(os.path.expanduser(folder))
            except OSError as error:
                raise PlywiseError(f"SyzygyPath is not used: {folder}: {error.strerror}.") from None

    def advise(self, state: Chess, moves: list[int]) -> Advice | None:
        """None if a table is missing, or cannot be read."""
        if state.castling or state.occupied().bit_count() > 7:
            return None
        try:
            ranks = {move: self._rank(state, after(state, move)) for move in moves}
        except (KeyError, OSError):
            return None
        best = max(ranks.values())
        return Advice([move for move in moves if ranks[move] == best], best[0])

    def _rank(self, state: Chess, child: Chess) -> tuple[int, int, int]:
        """The result; that with no fifty-move rule; and how soon a winner next makes progress."""
        if (outcome := child.outcome()) is not None:
            return abs(outcome), abs(outcome), 0
        board = self._chess.Board(child.format_position())
        if child.idle == 0:
            distance, idle = _DISTANCE_AFTER_PROGRESS[-self._tables.probe_wdl(board)], 0
        else:
            distance, idle = -self._tables.probe_dtz(board), state.idle
            distance += (distance > 0) - (distance < 0)
        sign = (distance > 0) - (distance < 0)
        return sign * (abs(distance) + idle <= state.patience), sign, -distance
