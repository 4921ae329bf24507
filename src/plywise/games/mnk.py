"""The m,n,k game: tic-tac-toe on any board. Gomoku is 15,15,5."""

import random
from typing import ClassVar

from plywise import Bits, PlywiseError
from plywise.games.grid import EMPTY, GridGame, O, X


class MNK(GridGame):
    """X and O take turns to mark a cell. The first with `k` in a line wins; a full board draws."""

    m = n = k = 4
    zero_sum = True
    utility_range = (-1, 1)

    lines_through: ClassVar[list[list[int]]]
    """For each cell, the indices in `lines` of the lines that it lies on."""
    codes: ClassVar[list[list[Bits]]]
    """For each symmetry of the board, the random number that stands for each cell."""

    @classmethod
    def prepare(cls) -> None:
        super().prepare()
        m, n = cls.m, cls.n
        cls.lines_through = [[] for _ in cls.cells]
        for index, line in enumerate(cls.lines):
            for cell in line:
                cls.lines_through[cell].append(index)

        dice = random.Random(0)
        grid = [[Bits(dice.getrandbits(64)) for _ in range(m)] for _ in range(n)]
        views = [grid, [list(column) for column in zip(*grid)]] if m == n else [grid]
        views += [view[::-1] for view in views]
        views += [[row[::-1] for row in view] for view in views]
        cls.codes = [[code for row in view for code in row] for view in views]

    def play(self, move: int) -> None:
        self.cells[move] = X if self.player == 0 else O
        self.player = 1 - self.player

    def outcome(self) -> int | None:
        winner = self.line_owner()
        if winner != EMPTY:
            return 1 if winner == X else -1
        return None if EMPTY in self.cells else 0

    def evaluate(self) -> float:
        """Marks count where their line can still be won, and more the fuller it is."""
        lead = 0
        for index in range(len(self.lines)):
            crosses, noughts = self.tally(index)
            if not (crosses and noughts):
                lead += crosses * crosses - noughts * noughts
        return lead / (abs(lead) + 2 * self.k * self.k)

    def tally(self, index: int) -> tuple[int, int]:
        """How many marks X and O have on a line."""
        crosses = noughts = 0
        for cell in self.lines[index]:
            crosses += self.cells[cell] == X
            noughts += self.cells[cell] == O
        return crosses, noughts

    # The next four are hints: without them the search finds the same values, only more slowly.

    def move_priority(self, move: int) -> int:
        """The weight of the open lines that a move extends or blocks. A mark doubles a line's."""
        weight = 0
        for index in self.lines_through[move]:
            crosses, noughts = self.tally(index)
            if not (crosses and noughts):
                weight += 1 << (crosses + noughts)
        return weight

    def proof_moves(self) -> list[int]:
        """A win, or else a forced block, or else the cells that matter to open lines."""
        open_lines = [0] * len(self.cells)
        block = -1
        for index, line in enumerate(self.lines):
            crosses, noughts = self.tally(index)
            if crosses and noughts:
                continue
            for cell in line:
                if self.cells[cell] == EMPTY:
                    open_lines[cell] += 1
                    if (noughts if self.player else crosses) == self.k - 1:
                        return [cell]
                    if crosses + noughts == self.k - 1:
                        block = cell
        if block >= 0:
            return [block]

        # A cell that lies on just one open line is no better than any other cell of that line.
        useful = [cell for cell, count in enumerate(open_lines) if count > 1]
        for index, line in enumerate(self.lines):
            if all(open_lines[cell] <= 1 for cell in line) and 0 in self.tally(index):
                useful.append(next(cell for cell in line if self.cells[cell] == EMPTY))
        return useful if useful else [self.cells.index(EMPTY)]

    def value_bounds(self) -> tuple[int, int]:
        """Erdős and Selfridge: a player whose open lines weigh too little can always be blocked.

        A line weighs 1 when full, and half as much for each mark that it lacks. The opponent holds
        the draw if the total is under 1 on the opponent's turn, or under 1/2 on the player's own.
        """
        for_x = for_o = 0
        for index in range(len(self.lines)):
            crosses, noughts = self.tally(index)
            for_x += 0 if noughts else 1 << crosses
            for_o += 0 if crosses else 1 << noughts
        x_may_win = for_x << (self.player == 0) >= 1 << self.k
        o_may_win = for_o << (self.player == 1) >= 1 << self.k
        return -1 if o_may_win else 0, 1 if x_may_win else 0

    def table_key(self) -> Bits:
        """One key for all the turns and reflections of a board: the least of their hashes."""
        least = ~Bits(0)
        for codes in self.codes:
            key = Bits(self.player)
            for cell, mark in enumerate(self.cells):
                key += codes[cell] * mark
            least = min(least, key)
        return least

    def format_ending(self) -> str:
        return f"{self.k} in a line." if self.outcome() else "The board is full."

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
