"""Fields that have a board's shape. The terminal and the default picture both go by these rules."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any

from plywise.core.game import Game

EMPTY_NAMES = ("empty", "none", "blank")
_OFF_THE_BOARD = ("off", "outside", "invalid", "void")


@dataclass(frozen=True)
class Board:
    grid: Sequence[Sequence[Any]]
    flat: bool = False
    """Whether the game keeps the rows in one list."""
    start: "Board | None" = None
    """The same field when the game begins."""
    field: str = ""

    @cached_property
    def cells(self) -> list[Any]:
        return [cell for row in self.grid for cell in row]

    @property
    def rows(self) -> int:
        return len(self.grid)

    @cached_property
    def columns(self) -> int:
        return max(map(len, self.grid))

    @property
    def is_rectangle(self) -> bool:
        return len(self.cells) == self.rows * self.columns

    def blank(self) -> int | None:
        """An empty cell is 0, unless the board starts with None in it, or full of -1."""
        first_cells = (self.start or self).cells
        if None in first_cells:
            return None
        return -1 if all(cell == -1 for cell in first_cells) else 0

    def has_symbol(self, symbol: str) -> bool:
        """Whether a cell holds it, now or at the start."""
        return symbol in map(_plain, self.cells + (self.start or self).cells)

    def holes(self) -> list[bool]:
        """Which cells are no part of the board: those named so, and spaces among dots."""
        has_dots = self.has_symbol(".")
        return [
            (has_dots and _plain(cell) == " ")
            or (isinstance(cell, Enum) and str(cell.name).lower() in _OFF_THE_BOARD)
            for cell in self.cells
        ]


def as_board(value: Any, start: Any = None, field: str = "") -> Board | None:
    """A list of rows as it is, a square list cut into rows, and any other list as one row."""
    if not isinstance(value, list | tuple) or not value:
        return None
    if all(map(_is_row, value)):
        return Board(value, False, as_board(start), field)
    if not _is_row(value):
        return None
    side = math.isqrt(len(value))
    width = side if side >= 3 and side * side == len(value) else len(value)
    rows = [value[first : first + width] for first in range(0, len(value), width)]
    return Board(rows, True, as_board(start), field)


def is_observed_board(game: type[Game], seen: Any) -> bool:
    """Whether part of an observation is plainly a board. Hands and histories are rows too.

    It is if it is a list of equal lists, or has as many cells as a board that the game starts with.
    """
    board = _full_board(seen)
    if board is None:
        return False
    if isinstance(seen, list) and all(isinstance(row, list) for row in seen):
        return True
    starts = filter(None, (_full_board(getattr(game, name, None)) for name in game._fields))
    # A deal from a pack has few repeated values, and a board at the start has many.
    size = len(board.cells)
    return any(len(start.cells) == size >= 3 * len(set(start.cells)) for start in starts)


def is_pile(value: Any, start: Any) -> bool:
    """Whether a field grows, as hands and histories do, so that a board's shape is mere luck."""
    return _is_empty(value) or _is_empty(start) or has_empty_row(value) or has_empty_row(start)


def has_empty_row(value: Any) -> bool:
    return isinstance(value, list | tuple) and any(map(_is_empty, value))


def as_lists(value: Any) -> Any:
    """An array as lists, and anything else as it is."""
    return value.tolist() if hasattr(value, "tolist") else value


def _full_board(value: Any) -> Board | None:
    board = as_board(value)
    return board if board and board.is_rectangle and min(board.rows, board.columns) >= 3 else None


def _is_empty(row: Any) -> bool:
    return isinstance(row, list | tuple) and not row


def _is_row(value: Any) -> bool:
    cell = Enum | int | float | str | None
    return isinstance(value, list | tuple) and all(isinstance(item, cell) for item in value)


def _plain(cell: Any) -> Any:
    return cell.value if isinstance(cell, Enum) else cell
