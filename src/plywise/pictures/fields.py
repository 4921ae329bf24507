"""Fields that have a board's shape. The terminal and the default picture both go by these rules."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any

from plywise.core.game import Game
from plywise.notation.spelling import has_own_text, named_parts, readable

LONGEST_CELL = 6  # characters
EMPTY_NAMES = ("empty", "none", "blank")
_LONGEST_RISING_ROW = 8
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
    """Whether a field grows or shrinks, as hands and decks do, so that its shape is mere luck."""
    return any(_is_empty(pile) or has_empty_row(pile) or _is_deck(pile) for pile in (value, start))


def _is_deck(cards: Any) -> bool:
    is_long = isinstance(cards, list) and len(cards) > _LONGEST_RISING_ROW
    return is_long and {*map(type, cards)} == {int} and cards == sorted(set(cards))


def has_empty_row(value: Any) -> bool:
    return isinstance(value, list | tuple) and any(map(_is_empty, value))


def as_lists(value: Any) -> Any:
    """An array as lists, and anything else as it is."""
    return value.tolist() if hasattr(value, "tolist") else value


def as_cells(value: Any) -> Any:
    """Like `as_lists`, with a label for each piece where a grid holds objects and empty cells."""
    rows = as_lists(value)
    if not isinstance(rows, list) or not all(isinstance(row, list) for row in rows):
        return rows
    cells = [cell for row in rows for cell in row]
    if len(set(map(len, rows))) != 1 or all(cell is not None for cell in cells) or _is_row(cells):
        return rows
    labels = [[None if cell is None else label_of(cell) for cell in row] for row in rows]
    is_brief = all(len(label or "") <= LONGEST_CELL for row in labels for label in row)
    return labels if is_brief else rows


def label_of(piece: Any) -> str:
    """Its own text, or else a few letters: `1K` for `Man(side=1, king=True)`."""
    if isinstance(piece, Enum) and not has_own_text(piece):
        return _shortened(piece.name, [member.name for member in type(piece)])
    parts = named_parts(piece)
    if has_own_text(piece) or not (parts or isinstance(piece, tuple)):
        return str(piece)
    if len(text := readable(piece)) <= LONGEST_CELL and type(piece) is not tuple:
        return text
    kind = type(piece)
    is_one_of_several = not isinstance(piece, tuple) and kind.__base__ is not object
    words = [kind.__name__[:2]] * is_one_of_several
    for name, part in parts.items() or (("+", part) for part in piece):
        words.append(name[0].upper() * part if isinstance(part, bool) else label_of(part))
    return "".join(words)


def _shortened(name: str, names: list[str]) -> str:
    starts = (name[:length] for length in range(1, len(name)))
    return next((s for s in starts if sum(n.startswith(s) for n in names) == 1), name).title()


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
