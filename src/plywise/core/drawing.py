"""A position as lines of text, for the terminal."""

import math
import re
from collections.abc import Sequence
from enum import Enum
from typing import Any

from plywise.core.blame import running_rules
from plywise.core.game import CHANCE, Game
from plywise.core.literals import format_literal
from plywise.core.notation import after, display_move, legal_moves
from plywise.core.values import freeze

_SMALLEST_BOARD = 9


def draw(state: Game) -> str:
    """The game's own `__str__` if it has one; otherwise each field, with grids laid out."""
    with running_rules(state):
        if type(state).__str__ is not object.__str__:
            return str(state).rstrip("\n")
        names = [name for name in state._fields if name != "player"]
        return "\n".join(_draw_field(name, getattr(state, name)) for name in names)


def draw_for(state: Game, viewer: int) -> str:
    """The position as one player may see it: by `format_view`, or else what `observe` gives."""
    if not hasattr(state, "observe"):
        return draw(state)
    with running_rules(state):
        if hasattr(state, "format_view"):
            return str(state.format_view(viewer)).rstrip("\n")
        seen = state.observe(viewer)
    title = f"{player_name(state, viewer)} sees"
    if isinstance(seen, str):
        return f"{title}:\n{seen}" if "\n" in seen else f"{title}: {seen}"
    parts = seen._asdict() if hasattr(seen, "_asdict") else seen
    if isinstance(parts, dict):
        return "\n".join([f"{title}:", *(_draw_sight(str(key), parts[key]) for key in parts)])
    if isinstance(seen, tuple):  # Its parts may be a hand, a history and so on, of equal lengths.
        return f"{title}: {format_literal(seen)}"
    return _draw_sight(title, seen)


def display_move_for(state: Game, move: Any, viewer: int) -> str | None:
    """A move or a deal as one player may read it, or None if they may not see which it was.

    They may if their next observation tells it from every other move, and its text names nothing
    that only others know, such as a last card played face down. In doubt it stays hidden.
    """
    text = display_move(state, move)
    if not hasattr(state, "observe") or state.player == viewer:
        return text
    child, others = after(state, move), [other for other in legal_moves(state) if other != move]
    with running_rules(state):
        seen = child.observe(viewer)
        if not others or freeze(seen) in (freeze(after(state, m).observe(viewer)) for m in others):
            return None
        known = _words([at.observe(seat) for at in (state, child) for seat in range(state.players)])
    return None if (_words(move) & known) - _words(seen) else text


def player_name(state: Game, player: int) -> str:
    """What to call a player: their entry in the constant `player_names`, if the game has it."""
    if player == CHANCE:
        return "Chance"
    names = getattr(state, "player_names", ())
    return str(names[player]) if player < len(names) else f"Player {player}"


def _draw_sight(name: str, value: Any) -> str:
    """A hand and a history are rows too, so only what is plainly a board is laid out as one."""
    rows = value if isinstance(value, list | tuple) and all(map(_is_row, value)) else ()
    widths = set(map(len, rows))
    if len(widths) == 1 and min(len(rows), *widths) >= 3:
        return _draw_field(name, value)
    return f"{name}: {format_literal(value)}"


def _words(value: Any) -> set[str]:
    return set(re.findall(r"\w+", format_literal(value)))


def _draw_field(name: str, value: Any) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple) and value:
        if all(map(_is_row, value)):
            return f"{name}:\n{_grid(value, row_step=1)}"
        side = math.isqrt(len(value))
        if _is_row(value) and side * side == len(value) >= _SMALLEST_BOARD:
            rows = [value[start : start + side] for start in range(0, len(value), side)]
            return f"{name}:\n{_grid(rows, row_step=side)}"
    return f"{name}: {format_literal(value)}"


def _is_row(value: Any) -> bool:
    cell = Enum | int | float | str | None
    return isinstance(value, list | tuple) and all(isinstance(item, cell) for item in value)


def _grid(rows: Sequence[Sequence[Any]], row_step: int) -> str:
    """Cells under their column's index. A flat list's rows are labelled by their first index."""
    header = [str(column) for column in range(max(map(len, rows)))]
    table = [header, *([_cell(item) for item in row] for row in rows)]
    labels = ["", *(str(index * row_step) for index in range(len(rows)))]
    width = max((len(text) for row in table for text in row), default=1)
    margin = len(labels[-1]) + 2
    return "\n".join(
        f"{label:>{margin}}  " + " ".join(text.rjust(width) for text in row)
        for label, row in zip(labels, table)
    )


def _cell(item: Any) -> str:
    if isinstance(item, Enum):
        if isinstance(item.value, str) and len(item.value) == 1:
            return _cell(item.value)
        if item.value in (0, None) or item.name.lower() in ("empty", "none"):
            return "."
        initials = [member.name[0] for member in type(item)]
        return item.name[0] if initials.count(item.name[0]) == 1 else item.name
    if item is True:
        return "#"
    return str(item) if item and item != " " else "."
