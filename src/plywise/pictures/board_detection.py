"""Finding the board in a game that does not draw its own, and what stands on it."""

import functools
import random
import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.inheritance import offers
from plywise.core.playing import after, legal_moves
from plywise.notation.positions import names_known_to
from plywise.pictures.fields import (
    EMPTY_NAMES,
    LONGEST_CELL,
    Board,
    as_board,
    as_cells,
    is_observed_board,
    is_pile,
)
from plywise.pictures.terminal import draw, draw_for
from plywise.pictures.view_names import names_in_view

_SIDES = range(3, 31)
_STRIPS = range(5, 25)
_BLANKS = (None, "", " ", ".", "-", "_")
_LOOKS = {name: name for name in ("black", "white", "red", "yellow", "blue", "green", "x", "o")}
_SYMBOLS = {"#": "block", "cross": "x", "nought": "o"}
_INITIALS = {"b": "black", "w": "white"}
_PLIES_TRIED, _PLIES_TO_TELL_SIDES = 200, 12


def find_board(state: Game, viewer: int) -> tuple[Board | None, dict[str, Any]]:
    """The board, and the named values that it was chosen from, as the viewer knows them."""
    game = type(state)
    if hasattr(state, "observe"):
        if offers(game, "format_view"):
            return _board_in_text(draw_for(state, viewer)), {}
        fields = _parts_of_view(game, state.observe(viewer))
        boards = {name: part for name, part in fields.items() if is_observed_board(game, part)}
        return _largest_board(game, boards, strips=False), fields
    fields = {name: getattr(state, name) for name in state._fields if name != "player"}
    boards = {name: value for name, value in fields.items() if _may_be_board(state, name)}
    if game.__str__ is object.__str__:
        return _largest_board(game, boards, strips=True), fields
    text, board = draw(state), _largest_board(game, boards, strips=False)
    # A field with more rows than the game's own diagram has lines is not the board.
    if board and board.rows <= text.count("\n") + 1:
        return board, fields
    return _board_in_text(text), {}


def _may_be_board(state: Game, name: str) -> bool:
    """A pile is none, and nor is a list with a number for each player."""
    value = getattr(state, name)
    is_scores = isinstance(value, list | tuple) and len(value) == state.players > 2
    if is_scores and all(map(_is_cell, value)):
        return False
    return not is_pile(value, getattr(type(state), name, None))


def _parts_of_view(game: type[Game], seen: Any) -> dict[str, Any]:
    seen = seen._asdict() if hasattr(seen, "_asdict") else seen
    if isinstance(seen, dict):
        return {str(name): part for name, part in seen.items()}
    if isinstance(seen, tuple) and not is_observed_board(game, seen):
        return dict(zip(names_in_view(game, len(seen)), seen))
    return {"view": seen}


def _largest_board(game: type[Game], fields: Mapping[str, Any], *, strips: bool) -> Board | None:
    """The largest grid or square list. Failing those, with `strips`, one row or two."""
    boards = [board for name in fields if (board := _drawable(game, name, fields[name]))]
    boards = [board for board in boards if strips or board.rows > 2]
    return max(boards, key=lambda board: (board.rows > 2, len(board.cells)), default=None)


def _board_in_text(text: str) -> Board | None:
    """A diagram that is nothing but a rectangle of a few kinds of symbol."""
    lines = text.splitlines()
    if all(re.fullmatch(r"\S( \S)+ ?", line) for line in lines):
        lines = [line[::2] for line in lines]
    board, symbols = Board(lines), set("".join(lines))
    is_grid = board.rows in _SIDES and board.columns in _SIDES and board.is_rectangle
    return board if is_grid and len(symbols) <= 5 and not symbols & set(" |+0123456789") else None


def looks_of(game: type[Game], board: Board) -> list[object]:
    """A piece for each cell whose value has a piece's name; else the value; None where empty."""
    names = {
        name.lower(): value
        for name, value in (names_known_to(game) | dict(vars(game))).items()
        if type(value) is int and name.isupper()
    }
    empty = names.get("empty", board.blank())
    named = {names[name]: look for name, look in _LOOKS.items() if name in names}
    if empty in named:  # Those constants are the players' numbers, then, and not cells' values.
        named = {}
    # Where spaces or dots mark the empty cells, a dash is a line that someone has drawn.
    blanks = _BLANKS[:4] if board.has_symbol(" ") or board.has_symbol(".") else _BLANKS
    letters = set(board.cells) - set(blanks)
    initials = _INITIALS if letters <= set("bw") or letters <= set("BW") else {}

    def look(value: Any) -> object:
        if isinstance(value, Enum):
            name = value.name.lower()
            if name in EMPTY_NAMES or value.value in blanks:
                return None
            return (_LOOKS | _SYMBOLS).get(name, value.name.replace("_", " ").lower())
        if isinstance(value, bool):
            return "block" if value else "o" if empty is None else None
        if isinstance(value, str):
            # Where `b` and `B` are different pieces, letters say more than discs could.
            twins = value.swapcase() != value and value.swapcase() in board.cells
            known = _LOOKS | _SYMBOLS | initials
            return value if twins else known.get(value.lower(), None if value in blanks else value)
        if board.rows == 1 and value is not None:
            return str(value)
        return None if value in (None, empty) else named.get(value, str(value))

    return [look(value) for value in board.cells]


@functools.lru_cache(maxsize=64)
def is_board_of_boards(game: type[Game], field: str) -> bool:
    """Whether each row is a small board, as in ultimate tic-tac-toe.

    It is so if, in a trial game, another list's entry `i` changes just as row `i` is played on.
    """
    try:
        state, dice, agreed = game(), random.Random(0), 0
        for _ in range(_PLIES_TRIED):
            if not (legal := legal_moves(state)):
                break
            child = after(state, dice.choice(legal))
            old, new = (_drawable(game, field, getattr(at, field)) for at in (state, child))
            if not old or not new:
                return False
            rows = {index // old.columns for index in changes(old.cells, new.cells)}
            for name in set(game._fields) - {field}:
                before, now = getattr(state, name), getattr(child, name)
                if isinstance(now, list | tuple) and len(now) == old.rows and before != now:
                    if set(changes(before, now)) != rows:
                        return False
                    agreed += 1
            state = child
    except (PlywiseError, TypeError):
        return False
    return 3 <= agreed <= 16


@functools.lru_cache(maxsize=64)
def first_players_value(game: type[Game], field: str) -> str | None:
    """What player 0's moves most often put in a board's cells, in a trial game."""
    placed: Counter[str] = Counter()
    with suppress(PlywiseError, TypeError, AttributeError):
        state, dice = game(), random.Random(0)
        for _ in range(_PLIES_TO_TELL_SIDES):
            if not (legal := legal_moves(state)):
                break
            child = after(state, dice.choice(legal))
            old, new = (_drawable(game, field, getattr(at, field)) for at in (state, child))
            if old and new and state.player == 0:
                placed.update(
                    str(new.cells[at]) for at in changes(old.cells, new.cells) if new.cells[at]
                )
            state = child
    return max(placed, key=placed.__getitem__, default=None)


def changes(before: Any, now: Any) -> list[int]:
    return [index for index, (old, new) in enumerate(zip(before, now)) if old != new]


def _drawable(game: type[Game], field: str, value: Any) -> Board | None:
    """A field as a board, if it is a rectangle of short values whose size suits a picture."""
    board = as_board(_split_text(value), _split_text(getattr(game, field, None)), field)
    if not (board and board.is_rectangle and all(map(_is_cell, board.cells))):
        return None
    if board.rows in _SIDES:
        return board if board.columns in _SIDES else None
    is_strip = board.flat if board.rows == 1 else board.rows == 2
    return board if is_strip and board.columns in _STRIPS else None


def _split_text(value: Any) -> Any:
    """A board that is kept as one string, or as a string a row, as lists of letters."""
    value = as_cells(value)
    if isinstance(value, str) and len(set(value)) <= 4 and "." in value:
        return list(value)
    if isinstance(value, list | tuple) and all(type(row) is str and len(row) > 2 for row in value):
        has_blanks = any(letter in _BLANKS for row in value for letter in row)
        if has_blanks and len(set(map(len, value))) == 1:
            return [list(row) for row in value]
    return value


def _is_cell(value: Any) -> bool:
    return isinstance(value, Enum | None) or (
        isinstance(value, int | float | str) and len(str(value)) <= LONGEST_CELL
    )
