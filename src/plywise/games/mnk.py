"""The m,n,k game: tic-tac-toe on any board. Gomoku is 15,15,5."""

from plywise import PlywiseError
from plywise.games.grid import EMPTY, GridGame, O, X


class MNK(GridGame):
    """X and O take turns to mark a cell. The first with `k` in a line wins; a full board draws."""

    m = n = k = 4

    def play(self, move: int) -> None:
        self.cells[move] = X if self.player == 0 else O
        self.player = 1 - self.player

    def outcome(self) -> int | None:
        winner = self.line_owner()
        if winner != EMPTY:
            return 1 if winner == X else -1
        return None if EMPTY in self.cells else 0

    def settle(self) -> None:
        crosses, noughts = self.cells.count(X), self.cells.count(O)
        if crosses - noughts not in (0, 1):
            raise PlywiseError(
                f"The board has {crosses} x and {noughts} o, but X starts and the turns alternate."
            )
        self.player = crosses - noughts
        to_move, moved = (X, O) if self.player == 0 else (O, X)
        made = {
            mark: [set(line) for line in self.lines if all(self.cells[i] == mark for i in line)]
            for mark in (X, O)
        }
        if made[X] and made[O]:
            raise PlywiseError("Both players have a line, but the first line ends the game.")
        if made[to_move]:
            raise PlywiseError(f"{self.player_names[self.player]} has a line, but play went on.")
        if made[moved] and not set.intersection(*made[moved]):
            raise PlywiseError("The winner has two lines that no one move could have made.")
