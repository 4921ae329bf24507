"""Tic-tic-tic: tic-tac-toe with nobody to get in the way."""

from plywise import PlywiseError
from plywise.games.grid import EMPTY, GridGame, O, X


class TicTicTic(GridGame):
    """One player makes `k` marks, and scores 1 if they form a line and 0 if not."""

    players = 1
    utility_range = (0, 1)

    def play(self, move: int) -> None:
        self.cells[move] = X

    def outcome(self) -> int | None:
        if self.cells.count(X) < self.k:
            return None
        return 0 if self.line_owner() == EMPTY else 1

    def settle(self) -> None:
        if O in self.cells:
            raise PlywiseError("Tic-tic-tic has one player, so the board can have no o.")
        if self.cells.count(X) > self.k:
            raise PlywiseError(
                f"The board has {self.cells.count(X)} marks, but {self.k} end a game."
            )
