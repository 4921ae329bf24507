"""The picture of a game that has no hook: its board if one is found, or else its fields."""

import math
import re
import textwrap
from typing import Any

from plywise.core.game import Game
from plywise.notation.spelling import readable
from plywise.pictures.board_detection import (
    find_board,
    first_players_value,
    is_board_of_boards,
    looks_of,
)
from plywise.pictures.chips import colour_of
from plywise.pictures.fields import Board, as_lists
from plywise.pictures.maps import find_map, sketch_map
from plywise.pictures.markup import FAINT, INK, PAPER, escaped, printable, tag
from plywise.pictures.move_detection import MoveDetector
from plywise.pictures.pieces import COLOURS
from plywise.pictures.sheets import sketch_sheet
from plywise.pictures.sketch import Point, Sketch
from plywise.pictures.terminal import draw_for, player_name

MOST_LINES, LONGEST_LINE, LONGEST_FIELD = 80, 120, 48
_FONT, _ADVANCE, _LEADING = 30, 18.1, 38
_NARROWEST_CARD = 24  # letters
_LONGEST_ROW, _LONGEST_WORD = 8, 24
_GUTTER = 0.1
_STONES = {"1": "black", "2": "white", "-1": "white"}


def sketch_default(state: Game, sketch: Sketch) -> None:
    viewer = sketch.viewer
    board, fields = find_board(state, viewer)
    if board is None:
        _sketch_without_board(state, fields, sketch)
        return
    middle, bottom = _sketch_cells(state, board, sketch)
    if not sketch.small:
        others = [
            f"{name}: {readable(as_lists(fields[name]))}" for name in fields if name != board.field
        ]
        size = min(max(0.084 * middle, 0.2), 0.45)
        letters = max(int(2 * middle / size / 0.62), _NARROWEST_CARD)
        lines = [line for text in others for line in textwrap.wrap(text, letters, max_lines=3)]
        for index, line in enumerate(lines[:MOST_LINES]):
            sketch.text(line, middle, bottom + 1.4 * size * (index + 0.9), size=size, fill=FAINT)
    detector = MoveDetector(state, board, sketch._canvas)
    sketch.clicks(lambda move: detector.keys(move, is_past=sketch.last_move is not None))


def _sketch_without_board(state: Game, fields: dict[str, Any], sketch: Sketch) -> None:
    is_hidden = hasattr(state, "observe")
    hook = "format_view" if is_hidden else "__str__"
    is_diagram = getattr(type(state), hook, object.__str__) is not object.__str__
    is_text = any(
        isinstance(value, str) and len(value) > _LONGEST_WORD for value in fields.values()
    )
    if is_diagram or is_text or sketch.small or not fields:
        longest = LONGEST_LINE if is_diagram else LONGEST_FIELD
        _sketch_text(draw_for(state, sketch.viewer), sketch, longest)
    elif not is_hidden and (name := find_map(state, fields)):
        middle, bottom = sketch_map(state, fields.pop(name), sketch)
        sketch_sheet(state, fields, sketch, middle, bottom)
    else:
        sketch_sheet(state, fields, sketch)


def text_svg(text: str, label: str, small: bool = False) -> str:
    """A message in place of a board."""
    sketch = Sketch(0, None, False, small)
    _sketch_text(text, sketch, LONGEST_FIELD)
    return sketch._canvas.svg(label, marked=[], small=small)


def _sketch_text(text: str, sketch: Sketch, longest: int) -> None:
    text = printable(text[: MOST_LINES * LONGEST_LINE].replace("\r\n", "\n")).expandtabs()
    lines = []
    for line in text.split("\n"):
        is_short = len(line) <= longest or line.isspace()
        lines += [line] if is_short else textwrap.wrap(line, longest, subsequent_indent="  ")
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = ["…"]
    # No-break spaces keep the columns, whatever the page does with white space.
    rows = "".join(
        tag("text", escaped(line).replace(" ", "\xa0"), y=_LEADING * index + _FONT)
        for index, line in enumerate(lines)
    )
    font = {"font_family": "monospace", "font_size": _FONT, "text_anchor": "start"}
    sketch._canvas.add(tag("g", rows, fill=INK, **font))
    width = round(_ADVANCE * max(map(len, lines)))
    spare = 4 if sketch.small else max(16, round((_ADVANCE * _NARROWEST_CARD - width) / 2))
    height = _LEADING * len(lines) + 2
    sketch._canvas.cover(-spare, -min(spare, 16), width + spare, height + min(spare, 16))


def _sketch_cells(state: Game, board: Board, sketch: Sketch) -> Point:
    """Returns the middle of the board's lower edge."""
    looks = looks_of(type(state), board)
    gaps = board.holes()
    looks = [None if is_gap else look for look, is_gap in zip(looks, gaps)]
    side = math.isqrt(board.columns)
    game: Any = type(state)
    may_nest = board.rows == board.columns == side * side > 4 and not hasattr(state, "observe")
    if may_nest and board.field and is_board_of_boards(game, board.field):
        _sketch_board_of_boards(board, looks, side, sketch)
        return board.columns / 2, board.rows
    is_long_strip = board.rows == 1 and board.columns > _LONGEST_ROW and board.columns % 2 == 0
    columns = board.columns // 2 if is_long_strip else board.columns
    starts = range(0, len(looks), columns)
    is_hex = re.search(r"Hex(?![a-z])", type(state).__name__) and board.rows > 1
    # 1 against 2 or -1 is most likely two sides' stones. The numbers stay, in case it is not.
    are_stones = state.players == 2 and board.rows > 2 and set(looks) <= {None, *_STONES}
    stones = _stones(state, board) if are_stones else {}
    starts_set = board.start is not None and any(looks_of(game, board.start))
    sketch._turns_any_grid = starts_set and board.rows > 2 and not is_hex
    centre = sketch.grid(
        looks if board.flat else [looks[start : start + columns] for start in starts],
        stones or None,
        columns=columns if board.flat else None,
        style="hex" if is_hex else "plain",
        labels=(range(columns), starts if board.flat else range(board.rows)),
    )
    for index, look in enumerate(looks):
        if look is not None and are_stones and not sketch.small:
            sketch.text(look, *centre(index), size=0.3, fill=COLOURS[stones[str(look)]].detail)
    for x, y in (centre(index) for index, is_gap in enumerate(gaps) if is_gap and not is_hex):
        sketch.rect(x - 0.48, y - 0.48, 0.96, 0.96, fill=PAPER)
    corners = [centre(starts[-1]), centre(len(looks) - 1), centre(0)]
    return (corners[0][0] + corners[1][0]) / 2, max(y for _, y in corners) + 0.55


def _stones(state: Game, board: Board) -> dict[object, str]:
    """Where the players are named for colours, each one's number is drawn in theirs."""
    colours = [colour_of(state, seat) for seat in (0, 1)]
    is_named = colours[0] == player_name(state, 0).lower() and not hasattr(state, "observe")
    game: Any = type(state)
    if is_named and (first := first_players_value(game, board.field)) in _STONES:
        return {value: colours[value != first] for value in _STONES}
    return dict(_STONES.items())


def _sketch_board_of_boards(board: Board, looks: list[object], side: int, sketch: Sketch) -> None:
    sketch._canvas.is_flat = board.flat
    pitch = 1 - 2 * _GUTTER / side

    def centre(index: int) -> Point:
        block, cell = divmod(index, board.columns)
        left, top = block % side * side + _GUTTER, block // side * side + _GUTTER
        return left + (cell % side + 0.5) * pitch, top + (cell // side + 0.5) * pitch

    span = side * pitch
    for block in range(board.rows):
        left, top = (middle - pitch / 2 for middle in centre(block * board.columns))
        sketch.rect(left, top, span, span, radius=0.1, fill="#e9dcc0", stroke="#8c8068")
        if sketch.small:
            continue
        for rule in range(1, side):
            x, y = left + rule * pitch, top + rule * pitch
            sketch.line((x, top), (x, top + span), stroke="#b3a68a", thickness=0.02)
            sketch.line((left, y), (left + span, y), stroke="#b3a68a", thickness=0.02)
    spots = sketch._canvas.spots
    for index, look in enumerate(looks):
        block, cell = divmod(index, board.columns)
        key = index if board.flat else (block, cell)
        label = f"board {block}, cell {cell}, {look or 'empty'}"
        sketch.spot(key, *centre(index), pitch, pitch, label=label)
        spots[index] = spots[block, cell] = spots[key]
    for look, index in sorted((str(look), index) for index, look in enumerate(looks) if look):
        sketch.piece(look, *centre(index), size=0.9)
