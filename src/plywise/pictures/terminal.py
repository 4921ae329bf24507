"""A position as lines of text, for the terminal."""

from enum import Enum
from typing import Any

from plywise.core.blame import running_rules
from plywise.core.game import CHANCE, SIMULTANEOUS, Game
from plywise.core.inheritance import offers
from plywise.core.simultaneous import unsequenced
from plywise.notation.spelling import has_own_text, readable
from plywise.pictures import fields

_LONG_ITEM = 24  # characters


def draw(state: Game) -> str:
    """The game's own `__str__` if it has one; otherwise each field, with grids laid out."""
    with running_rules(state := unsequenced(state)):
        if type(state).__str__ is not object.__str__:
            return str(state).rstrip("\n")
        names = [name for name in state._fields if name != "player"]
        return "\n".join(
            _draw_field(name, getattr(state, name), getattr(type(state), name, None))
            for name in names
        )


def draw_for(state: Game, viewer: int) -> str:
    """The position as one player may see it: by `format_view`, or else what `observe` gives."""
    if not hasattr(state := unsequenced(state), "observe"):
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


def player_name(state: Game, player: int) -> str:
    """What to call a player: their entry in the constant `player_names`, if the game has it."""
    if player in (CHANCE, SIMULTANEOUS):
        return "Chance" if player == CHANCE else "Everyone"
    names = getattr(state, "player_names", ())
    return str(names[player]) if player < len(names) else f"Player {player}"


def _draw_sight(state: Game, name: str, value: Any) -> str:
    if fields.is_observed_board(type(state), value):
        return _draw_field(name, value)
    return f"{name}: {readable(value)}"


def _draw_field(name: str, value: Any, start: Any = None) -> str:
    value = fields.as_cells(value)
    if _is_nested(value):
        parts = (_draw_field(f"{name}[{index}]", part) for index, part in enumerate(value))
        return "\n".join(parts)
    has_piles = fields.has_empty_row(value) or fields.has_empty_row(start)
    if isinstance(value, list) and (has_piles or _is_long(value)):
        piles = (f"  {index}  {readable(pile)}" for index, pile in enumerate(value))
        return "\n".join([f"{name}:", *piles])
    board = None if fields.is_pile(value, start) else fields.as_board(value, start)
    if board is None or (board.flat and board.rows == 1) or all(map(_is_square, value)):
        return f"{name}: {readable(value)}"
    return f"{name}:\n{_grid(board)}"


def _is_nested(value: Any) -> bool:
    """Whether it is a list of boards."""
    boards = map(fields.as_board, value) if isinstance(value, list | tuple) and value else [None]
    return all(
        board
        and not board.flat
        and min(board.rows, board.columns) > 1
        and not all(map(_is_square, board.grid))
        for board in boards
    )


def _is_long(items: list[Any]) -> bool:
    """Whether its items, such as hands or seats, are better each on a line."""
    texts = list(map(readable, items))
    return (
        bool(texts)
        and sum(map(len, texts)) > _LONG_ITEM * len(texts)
        and not fields.as_board(items)
    )


def _is_square(value: Any) -> bool:
    """Whether this looks like a row and a column. A list of those says where pieces stand."""
    return isinstance(value, tuple) and [type(item) for item in value] == [int, int]


def _grid(board: fields.Board) -> str:
    """Cells under their column's index. A flat list's rows are labelled by their first index."""
    is_hole, blank = iter(board.holes()), board.blank()
    table = [[str(column) for column in range(board.columns)]]
    table += ([" " if next(is_hole) else _cell(item, blank) for item in row] for row in board.grid)
    step = board.columns if board.flat else 1
    labels = ["", *(str(row * step) for row in range(board.rows))]
    width = max(len(text) for row in table for text in row)
    margin = len(labels[-1]) + 2
    return "\n".join(
        f"{label:>{margin}}  " + " ".join(text.rjust(width) for text in row)
        for label, row in zip(labels, table)
    )


def _cell(item: Any, blank: int | None) -> str:
    if isinstance(item, Enum) and not has_own_text(item):
        if isinstance(item.value, str) and len(item.value) == 1:
            return _cell(item.value, blank)
        named = [member for member in type(item) if member.name.lower() in fields.EMPTY_NAMES]
        if item in named or (not named and item.value in (blank, None)):
            return "."
        initials = [member.name[0] for member in type(item)]
        return item.name[0] if initials.count(item.name[0]) == 1 else item.name
    if item in (blank, None, "", " "):
        return "."
    return "#" if item is True else "o" if item is False else str(item)
