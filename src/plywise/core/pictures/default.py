"""The picture of a game that has no hook: its board where one can be found, or else its text."""

import math
import re
import textwrap
from collections.abc import Callable
from typing import Any

from plywise.core.drawing import draw, draw_for
from plywise.core.game import CHANCE, Game
from plywise.core.literals import format_literal
from plywise.core.notation import after, legal_moves
from plywise.core.pictures import guessing
from plywise.core.pictures.canvas import Spot
from plywise.core.pictures.clicking import named_spots
from plywise.core.pictures.guessing import Board
from plywise.core.pictures.markup import FAINT, escaped, printable, tag
from plywise.core.pictures.sketch import Point, Sketch

MOST_LINES, LONGEST_LINE = 60, 120
_FONT, _ADVANCE, _LEADING = 30, 18.1, 38
_NARROWEST_CARD = 24  # letters
_DISCS = {"1": ("black", "#fff"), "2": ("white", "#222"), "-1": ("white", "#222")}


def sketch_default(state: Game, sketch: Sketch) -> None:
    viewer = sketch.viewer
    board, fields = _find(state, viewer)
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
    _Clicks(state, board, sketch).attach()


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


def _find(state: Game, viewer: int) -> tuple[Board | None, dict[str, Any]]:
    """The board, and the named values that it was chosen from, as the viewer knows them."""
    if hasattr(state, "observe"):
        if hasattr(state, "format_view"):
            return guessing.board_in_text(draw_for(state, viewer)), {}
        seen = state.observe(viewer)
        seen = seen._asdict() if hasattr(seen, "_asdict") else seen
        fields = {str(k): v for k, v in seen.items()} if isinstance(seen, dict) else {"seen": seen}
        # A tuple of a hand, a history and so on is no board, however square it happens to be.
        if isinstance(seen, tuple):
            fields = {f"seen[{index}]": part for index, part in enumerate(seen)}
        return guessing.largest_board(fields, strips=False), fields
    fields = {name: getattr(state, name) for name in state._fields if name != "player"}
    if type(state).__str__ is object.__str__:
        return guessing.largest_board(fields, strips=True), fields
    text, board = draw(state), guessing.largest_board(fields, strips=False)
    if board and board.rows <= text.count("\n") + 1:
        return board, fields
    return guessing.board_in_text(text), {}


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
    cell_size = (side - 0.16) / side
    for index, look in enumerate(looks):
        block, cell = divmod(index, board.columns)
        x = block % side * side + 0.08 + (cell % side + 0.5) * cell_size
        y = block // side * side + 0.08 + (cell // side + 0.5) * cell_size
        key = index if board.flat else (block, cell)
        label = f"board {block}, cell {cell}, {look or 'empty'}"
        sketch.spot(key, x, y, cell_size, cell_size, label=label)
        sketch._canvas.spots[index] = sketch._canvas.spots[block, cell] = sketch._canvas.spots[key]
        if look is not None:
            sketch.piece(look, x, y, size=0.9)


class _Clicks:
    """A move names cells only if playing it bears that out: `3` may as well be a column."""

    def __init__(self, state: Game, board: Board, sketch: Sketch) -> None:
        self.state, self.board, self.sketch = state, board, sketch
        self.canvas = sketch._canvas
        self.reading: bool | None = None
        """Whether two numbers are two cells of a flat list, if moves name cells at all."""

    def attach(self) -> None:
        self.sketch.clicks(self.keys)
        self.moves = [] if self.state.player == CHANCE else legal_moves(self.state)
        if hasattr(self.state, "observe"):
            self.canvas.spots_of = self.keys_in_secret
            return
        sample = self.moves[:: len(self.moves) // 4 + 1]
        for flat in (self.board.flat, not self.board.flat):
            named = [(move, named_spots(self.canvas, move, flat=flat)) for move in sample]
            named = [(move, spots) for move, spots in named if spots]
            if named and all(self.bears_out(move, spots) for move, spots in named):
                self.reading = flat
                break

    def keys(self, move: Any) -> list[object]:
        if self.reading is not None:
            spots = named_spots(self.canvas, move, flat=self.reading)
        elif self.board.rows > 1 and move in self.moves and self.sketch.last_move is None:
            changed = self.changed(move)
            spots = changed if len(changed) == 1 else []
        else:
            spots = []
        return self.keys_of(spots)

    def keys_in_secret(self, move: Any) -> list[object]:
        """Trying a move would tell what it uncovers, so only its form and the view may count."""
        looks = guessing.looks_of(type(self.state), self.board)
        empty = [index for index, look in enumerate(looks) if look is None]
        if isinstance(move, tuple) or self.moves == empty:
            return self.keys_of(named_spots(self.canvas, move, flat=False))
        return []

    def keys_of(self, spots: list[Spot]) -> list[object]:
        by_name = {spot.name: key for key, spot in self.canvas.spots.items()}
        return [by_name[spot.name] for spot in spots]

    def bears_out(self, move: Any, spots: list[Spot]) -> bool:
        changed = self.changed(move)
        return all(spot in changed for spot in spots[:1] + spots[-1:])

    def changed(self, move: Any) -> list[Spot]:
        board, _ = _find(after(self.state, move), 0)
        if not board or len(board.cells) != len(self.board.cells):
            return []
        return [self.canvas.spots[at] for at in guessing.changes(self.board.cells, board.cells)]
