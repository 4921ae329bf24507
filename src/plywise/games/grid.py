"""What tic-tac-toe and its relatives share: a board of marks, its lines, and its notation."""

import re
from collections.abc import Iterator
from itertools import product
from string import ascii_lowercase
from typing import ClassVar, Self

from plywise import Game, PlywiseError
from plywise.games import pictures

EMPTY, X, O = 0, 1, 2  # noqa: E741
MARKS = ".xo"
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
_READ_AS = str.maketrans("-_0", "..o")


class GridGame(Game):
    """A board of `m` columns and `n` rows, where `k` marks in a line count.

    A move is a cell's index, row by row from the top left. In text, a1 is the bottom left.
    """

    m = 3
    n = 3
    k = 3
    player_names = ("X", "O")
    lines: ClassVar[tuple[tuple[int, ...], ...]]

    cells: list[int]

    @classmethod
    def prepare(cls) -> None:
        m, n, k = cls.m, cls.n, cls.k
        if not (1 <= m <= len(ascii_lowercase) and 1 <= n <= len(ascii_lowercase)):
            raise PlywiseError(f"m and n must be from 1 to 26, not {m} and {n}.")
        if not 1 <= k <= max(m, n):
            raise PlywiseError(f"k must be from 1 to {max(m, n)} on a {m} by {n} board, not {k}.")
        lines = {
            tuple((row + step * down) * m + column + step * across for step in range(k))
            for row, column, (down, across) in product(range(n), range(m), DIRECTIONS)
            if row + (k - 1) * down < n and 0 <= column + (k - 1) * across < m
        }
        cls.lines = tuple(sorted(lines))
        cls.cells = [EMPTY] * (m * n)

    def moves(self) -> Iterator[int]:
        for cell, mark in enumerate(self.cells):
            if mark == EMPTY:
                yield cell

    def line_owner(self) -> int:
        """The mark that fills some line, or EMPTY."""
        cells = self.cells
        for line in self.lines:
            mark = cells[line[0]]
            if mark != EMPTY and mark == cells[line[-1]] and all(cells[i] == mark for i in line):
                return mark
        return EMPTY

    def settle(self) -> None:
        """Work out `player` from the marks, or refuse a board that no game can reach."""

    def format_move(self, move: int) -> str:
        row, column = divmod(move, self.m)
        return f"{ascii_lowercase[column]}{self.n - row}"

    def format_position(self) -> str:
        return "/".join("".join(MARKS[mark] for mark in row) for row in self.rows())

    @classmethod
    def parse_position(cls, text: str) -> Self:
        between_rows = r"[/\r\n]" if re.search(r"[/\r\n]", text) else r"[\s,;|]"
        rows = [re.sub(r"[\s,;|]", "", row) for row in re.split(between_rows, text)]
        rows = list(filter(None, rows))
        if len(rows) == 1 and len(cells := rows[0]) == cls.m * cls.n:
            rows = [cells[start : start + cls.m] for start in range(0, len(cells), cls.m)]
        widths = {len(row) for row in rows}
        game = cls
        if (widths, len(rows)) == ({cls.n}, cls.m) and cls.m != cls.n:
            game = cls.variant(m=cls.n, n=cls.m)  # Books differ on which of the two counts rows.
        elif (widths, len(rows)) != ({cls.m}, cls.n):
            raise PlywiseError(
                f"{text!r} is not {cls.n} rows of {cls.m} cells, like {cls().format_position()}"
            )
        marks = "".join(rows).lower().translate(_READ_AS)
        for mark in marks:
            if mark not in MARKS:
                raise PlywiseError(f"{text!r} has {mark!r} in it, but a cell is x, o or a dot.")
        position = game(cells=[MARKS.index(mark) for mark in marks])
        position.settle()
        return position

    def rows(self) -> list[list[int]]:
        return [self.cells[start : start + self.m] for start in range(0, len(self.cells), self.m)]

    sketch_board = pictures.hook("grid")

    def __str__(self) -> str:
        picture = [
            f"{self.n - index:>2}  " + " ".join(MARKS[mark].upper() for mark in row)
            for index, row in enumerate(self.rows())
        ]
        return "\n".join([*picture, "    " + " ".join(ascii_lowercase[: self.m])])
