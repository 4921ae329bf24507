"""The picture of a game that has no hook: its board where one can be found, or else its text."""

import math
import re
import textwrap
from collections.abc import Callable
from typing import Any

from plywise.core.drawing import draw_for
from plywise.core.game import Game
from plywise.core.literals import format_literal
from plywise.core.pictures import guessing
from plywise.core.pictures.guessing import Board
from plywise.core.pictures.inferring import Inference
from plywise.core.pictures.markup import FAINT, escaped, printable, tag
from plywise.core.pictures.sketch import Point, Sketch

MOST_LINES, LONGEST_LINE = 60, 120
_FONT, _ADVANCE, _LEADING = 30, 18.1, 38
_NARROWEST_CARD = 24  # letters
_DISCS = {"1": ("black", "#fff"), "2": ("white", "#222"), "-1": ("white", "#222")}


def sketch_default(state: Game, sketch: Sketch) -> None:
    viewer = sketch.viewer
    board, fields = guessing.find_board(state, viewer)
    if board is None:
        sketch_text(draw_for(state, viewer), sketch)
        return
    _sketch_cells(state, board, sketch)
    if not sketch.small:
        bottom = board.rows * (0.87 if _is_hex(state) else 1) + 0.45
        others = [
            f"{name}: {format_literal(fields[name])}" for name in fields if name != board.field
        ]
        size = min(max(0.042 * board.columns, 0.2), 0.45)
        letters = int(board.columns / size / 0.62)
        lines = [line for text in others for line in textwrap.wrap(text, letters, max_lines=3)]
        for index, line in enumerate(lines[:MOST_LINES]):
            sketch.text(line, board.columns / 2, bottom + 1.4 * size * index, size=size, fill=FAINT)
    inference = Inference(state, board, sketch._canvas)
    sketch.clicks(lambda move: inference.keys(move, is_past=sketch.last_move is not None))


def sketch_text(text: str, sketch: Sketch) -> None:
    lines = printable(text.replace("\r\n", "\n")).expandtabs().split("\n")
    lines = [
        line if len(line) <= LONGEST_LINE else line[: LONGEST_LINE - 1] + "…" for line in lines
    ]
    lines[MOST_LINES:] = ["…"] * (len(lines) > MOST_LINES)
    # No-break spaces keep the columns, whatever the page does with white space.
    rows = "".join(
        tag("text", escaped(line).replace(" ", "\xa0"), y=_LEADING * index + _FONT)
        for index, line in enumerate(lines)
    )
    font = {"font_family": "monospace", "font_size": _FONT, "text_anchor": "start"}
    sketch._canvas.add(tag("g", rows, fill="#222", **font))
    width = round(_ADVANCE * max(map(len, lines)))
    spare = 4 if sketch.small else max(16, round((_ADVANCE * _NARROWEST_CARD - width) / 2))
    height = _LEADING * len(lines) + 2
    sketch._canvas.cover(-spare, -min(spare, 16), width + spare, height + min(spare, 16))


def _is_hex(state: Game) -> bool:
    return re.search(r"Hex(?![a-z])", type(state).__name__) is not None


def _sketch_cells(state: Game, board: Board, sketch: Sketch) -> None:
    looks = guessing.looks_of(type(state), board)
    side = math.isqrt(board.columns)
    may_nest = board.rows == board.columns == side * side > 4 and not hasattr(state, "observe")
    if may_nest and board.field and guessing.is_board_of_boards(type(state), board.field):
        _sketch_boards_of_boards(board, looks, side, sketch)
        return
    step = board.columns if board.flat else 1
    ranks = [str(row * step) if board.rows > 1 else "" for row in range(board.rows)]
    rows = [looks[at : at + board.columns] for at in range(0, len(looks), board.columns)]
    centre = sketch.grid(
        looks if board.flat else rows,
        columns=board.columns if board.flat else None,
        style="hex" if _is_hex(state) else "plain",
        labels=(range(board.columns), ranks),
    )
    if state.players == 2 and board.rows > 1 and set(looks) <= {None, *_DISCS}:
        _sketch_numbered_discs(looks, centre, sketch)


def _sketch_numbered_discs(
    looks: list[object], centre: Callable[[Any], Point], sketch: Sketch
) -> None:
    """1 against 2 or -1 is most likely two sides' stones. The numbers stay, in case it is not."""
    for index, look in enumerate(looks):
        if look is not None:
            disc, ink = _DISCS[str(look)]
            sketch.piece(disc, *centre(index), size=0.9)
            sketch.text(look, *centre(index), size=0.34, fill=ink)


def _sketch_boards_of_boards(board: Board, looks: list[object], side: int, sketch: Sketch) -> None:
    for block in range(board.rows):
        left, top = block % side * side, block // side * side
        sketch.rect(left + 0.08, top + 0.08, side - 0.16, side - 0.16, radius=0.1, fill="#e9dcc0")
        for rule in range(1, side):
            at, end = 0.08 + rule * (side - 0.16) / side, side - 0.15
            sketch.line((left + at, top + 0.15), (left + at, top + end), stroke="#b3a68a")
            sketch.line((left + 0.15, top + at), (left + end, top + at), stroke="#b3a68a")
    sketch._canvas.is_flat = board.flat
    cell_size = (side - 0.16) / side
    for index, look in enumerate(looks):
        block, cell = divmod(index, board.columns)
        x = block % side * side + 0.08 + (cell % side + 0.5) * cell_size
        y = block // side * side + 0.08 + (cell // side + 0.5) * cell_size
        key = str(index) if board.flat else f"{block},{cell}"
        label = f"board {block}, cell {cell}, {look or 'empty'}"
        sketch.spot(key, x, y, cell_size, cell_size, label=label)
        sketch._canvas.spots[index] = sketch._canvas.spots[block, cell] = sketch._canvas.spots[key]
        if look is not None:
            sketch.piece(look, x, y, size=0.9)
