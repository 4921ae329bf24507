"""Which cells make a move, in a game that does not say."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.playing import after, legal_moves
from plywise.pictures.board_detection import changes, find_board, looks_of
from plywise.pictures.canvas import Canvas, Spot
from plywise.pictures.fields import Board

MOVES_TRIED = 4


class MoveDetector:
    """A move names cells only if playing it bears that out: `3` may as well be a column."""

    def __init__(self, state: Game, board: Board, canvas: Canvas) -> None:
        self.state, self.board, self.canvas = state, board, canvas

    def keys(self, move: Any, *, is_past: bool) -> list[str]:
        if hasattr(self.state, "observe"):
            spots = self._in_secret(move)
        elif self.board.rows == 2 and type(move) is int:
            spots = [] if is_past else self._in_own_row(move)
        elif self._reads_flat is not None:
            spots = self.canvas.named_spots(move, flat=self._reads_flat)
        elif is_past or self.board.rows == 1:
            spots = []
        else:
            changed = self._changed(self.state, move)
            spots = changed if len(changed) == 1 else []
        return [spot.name for spot in spots]

    @cached_property
    def _reads_flat(self) -> bool | None:
        """Whether two numbers are two cells, or a row and a column. None if moves name none."""
        state = self.state
        if not legal_moves(state):
            with suppress(PlywiseError, TypeError):  # Not every game has a start.
                state = type(state)()
        legal = legal_moves(state)
        for flat in self.board.flat, not self.board.flat:
            named = [(move, self.canvas.named_spots(move, flat=flat)) for move in legal]
            named = [(move, spots) for move, spots in named if spots]
            sample = named[:: len(named) // MOVES_TRIED + 1]
            if sample and all(self._bears_out(state, move, spots) for move, spots in sample):
                return flat
        return None

    def _in_own_row(self, move: int) -> list[Spot]:
        """Where each player has a row of pits or a track, a number is a place in the mover's."""
        spots = self.canvas.named_spots((self.state.player, move), flat=False)
        return spots if spots and self._bears_out(self.state, move, spots) else []

    def _in_secret(self, move: Any) -> list[Spot]:
        """Trying a move would tell what it uncovers, so only its form and the view may count."""
        if isinstance(move, tuple) or self._moves_are_the_empty_cells:
            return self.canvas.named_spots(move)
        return []

    @cached_property
    def _moves_are_the_empty_cells(self) -> bool:
        looks = looks_of(type(self.state), self.board)
        return legal_moves(self.state) == [at for at, look in enumerate(looks) if look is None]

    def _bears_out(self, state: Game, move: Any, spots: list[Spot]) -> bool:
        """A piece that is copied, as in Ataxx, stays on the cell that the move starts from."""
        changed, board = self._changed(state, move), find_board(state, 0)[0]
        looks = looks_of(type(state), board) if board else []
        held = [self.canvas.spots.get(at) for at, look in enumerate(looks) if look is not None]
        return spots[-1] in changed and (spots[0] in changed or spots[0] in held)

    def _changed(self, state: Game, move: Any) -> list[Spot]:
        old, new = (find_board(at, 0)[0] for at in (state, after(state, move)))
        if not (old and new and len(old.cells) == len(new.cells) == len(self.board.cells)):
            return []
        return [self.canvas.spots[at] for at in changes(old.cells, new.cells)]
