"""A position as lines of text, for the terminal."""

import math
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Any

from plywise.core.blame import running_rules
from plywise.core.game import CHANCE, Game
from plywise.core.inheritance import offers
from plywise.notation.literals import format_literal

EMPTY_NAMES = ("empty", "none", "blank")
_SMALLEST_BOARD = 9
_OFF_THE_BOARD = ("off", "outside", "invalid", "void")


def draw(state: Game) -> str:
    """The game's own `__str__` if it has one; otherwise each field, with grids laid out."""
    with running_rules(state):
        if type(state).__str__ is not object.__str__:
            return str(state).rstrip("\n")
        names = [name for name in state._fields if name != "player"]
        return "\n".join(
            _draw_field(name, getattr(state, name), getattr(type(state), name, None))
            for name in names
        )


def draw_for(state: Game, viewer: int) -> str:
    """The position as one player may see it: by `format_view`, or else what `observe` gives."""
    if not hasattr(state, "observe"):
        return draw(state)
    with running_rules(state):
        if offers(type(state), "format_view"):
            return str(state.format_view(viewer)).rstrip("\n")
        seen = state.observe(viewer)
    title = f"{player_name(state, viewer)} sees"
    if isinstance(seen, str):
        return f"{title}:\n{seen}" if "\n" in seen else f"{title}: {seen}"
    parts = seen._asdict() if hasattr(seen, "_asdict") else seen
    if isinstance(parts, dict):
        return "\n".join(
            [f"{title}:", *(_draw_sight(state, str(key), parts[key]) for key in parts)]
        )
    return _draw_sight(state, title, seen)


def is_board(game: type[Game], seen: Any) -> bool:
    """Whether part of an observation is plainly a board. Hands and histories are rows too.

    It is if it is a list of equal lists, or has as many cells as a board that the game starts with.
    """
    if not (size := _board_size(seen)):
        return False
    if isinstance(seen, list) and all(isinstance(row, list) for row in seen):
        return True
    starts = [getattr(game, name, None) for name in game._fields]
    # Something dealt from a pack has few repeats, and a board at the start has little else.
    return any(_board_size(start) == size >= 3 * len(set(_cells(start))) for start in starts)


def is_pile(value: Any, start: Any) -> bool:
    """Whether a field grows, as hands and histories do. Only by luck has it a board's shape."""
    return _is_empty(value) or _is_empty(start) or _has_empty_row(value, start)


def holes(cells: Sequence[Any], start: Any) -> list[bool]:
    """Which cells are no part of the board: those named so, and spaces among dots."""
    has_dots = "." in map(_symbol, [*cells, *_cells(start)])
    return [
        (has_dots and _symbol(cell) == " ")
        or (isinstance(cell, Enum) and str(cell.name).lower() in _OFF_THE_BOARD)
        for cell in cells
    ]


def usual_blank(first_cells: Sequence[Any]) -> int | None:
    """An empty cell is 0, unless the board starts with None in it, or full of -1."""
    if None in first_cells:
        return None
    return -1 if first_cells and all(cell == -1 for cell in first_cells) else 0


def player_name(state: Game, player: int) -> str:
    """What to call a player: their entry in the constant `player_names`, if the game has it."""
    if player == CHANCE:
        return "Chance"
    names = getattr(state, "player_names", ())
    return str(names[player]) if player < len(names) else f"Player {player}"


def describe_ending(state: Game, scores: list[float], people: Iterable[int] = ()) -> str:
    """Who has won, told to the people who played these seats."""
    if state.players == 1:
        return f"Game over. The score is {scores[0]:.10g}."
    leaders = [seat for seat, score in enumerate(scores) if score == max(scores)]
    if scores in ([0, 0], [1, -1], [-1, 1]):
        detail = ""
    elif len(scores) == 2 and sum(scores) == 0:
        detail = f" by {max(scores):.10g}"
    else:
        detail = f" (scores: {', '.join(f'{score:g}' for score in scores)})"
    if len(leaders) > 1:
        return f"Game over: a draw{detail}."
    if set(people) == set(leaders):
        return f"Game over: you win{detail}."
    return f"Game over: {player_name(state, leaders[0])} wins{detail}."


def _draw_sight(state: Game, name: str, value: Any) -> str:
    if is_board(type(state), value):
        return _draw_field(name, value)
    return f"{name}: {format_literal(value)}"


def _board_size(value: Any) -> int:
    """The cells in a square list, or in a grid of at least three each way; otherwise 0."""
    if not isinstance(value, list | tuple):
        return 0
    if _is_row(value):
        return len(value) * (math.isqrt(len(value)) ** 2 == len(value) >= _SMALLEST_BOARD)
    widths = set(map(len, value)) if all(map(_is_row, value)) else set()
    return len(_cells(value)) if len(widths) == 1 and min(len(value), *widths) >= 3 else 0


def _cells(board: Any) -> list[Any]:
    rows = board if isinstance(board, list | tuple) else ()
    return [cell for row in rows for cell in (row if isinstance(row, list | tuple) else [row])]


def _symbol(cell: Any) -> str | None:
    value = cell.value if isinstance(cell, Enum) else cell
    return value if isinstance(value, str) else None


def _draw_field(name: str, value: Any, start: Any = None) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list) and _has_empty_row(value, start):
        piles = (f"  {index}  {format_literal(pile)}" for index, pile in enumerate(value))
        return "\n".join([f"{name}:", *piles])
    if isinstance(value, list | tuple) and not is_pile(value, start):
        if all(map(_is_row, value)) and not all(map(_is_square, value)):
            return f"{name}:\n{_grid(value, start, row_step=1)}"
        side = math.isqrt(len(value))
        if _is_row(value) and side * side == len(value) >= _SMALLEST_BOARD:
            rows = [value[first : first + side] for first in range(0, len(value), side)]
            return f"{name}:\n{_grid(rows, start, row_step=side)}"
    return f"{name}: {format_literal(value)}"


def _is_empty(row: Any) -> bool:
    return isinstance(row, list | tuple) and not row


def _has_empty_row(*values: Any) -> bool:
    return any(any(map(_is_empty, value)) for value in values if isinstance(value, list | tuple))


def _is_row(value: Any) -> bool:
    cell = Enum | int | float | str | None
    return isinstance(value, list | tuple) and all(isinstance(item, cell) for item in value)


def _is_square(value: Any) -> bool:
    """Whether this looks like a row and a column. A list of those says where pieces stand."""
    return isinstance(value, tuple) and [type(item) for item in value] == [int, int]


def _grid(rows: Sequence[Sequence[Any]], start: Any, row_step: int) -> str:
    """Cells under their column's index. A flat list's rows are labelled by their first index."""
    header = [str(column) for column in range(max(map(len, rows)))]
    is_hole, blank = iter(holes(_cells(rows), start)), usual_blank(_cells(start) or _cells(rows))
    table = [header]
    table += ([" " if next(is_hole) else _cell(item, blank) for item in row] for row in rows)
    labels = ["", *(str(index * row_step) for index in range(len(rows)))]
    width = max((len(text) for row in table for text in row), default=1)
    margin = len(labels[-1]) + 2
    return "\n".join(
        f"{label:>{margin}}  " + " ".join(text.rjust(width) for text in row)
        for label, row in zip(labels, table)
    )


def _cell(item: Any, blank: int | None) -> str:
    if isinstance(item, Enum):
        if isinstance(item.value, str) and len(item.value) == 1:
            return _cell(item.value, blank)
        named = [member for member in type(item) if member.name.lower() in EMPTY_NAMES]
        if item in named if named else item.value in (blank, None):
            return "."
        initials = [member.name[0] for member in type(item)]
        return item.name[0] if initials.count(item.name[0]) == 1 else item.name
    if item in (blank, None, "", " "):
        return "."
    return "#" if item is True else "o" if item is False else str(item)
