"""What a game's `sketch_board` hook draws with."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

from plywise.pictures import markup
from plywise.pictures.canvas import Canvas, Spot
from plywise.pictures.grids import STYLES, Grid, rows_of
from plywise.pictures.markup import FAINT, INK, PAPER, UNIT, length, paint, scaled, tag
from plywise.pictures.pieces import PIECES

Point = tuple[float, float]
_LETTER_WIDTH = 0.62
"""Of a letter's height, in a wide font."""


class Sketch:
    """Lengths are in cells, x runs right and y down, and the picture grows to fit its shapes."""

    def __init__(self, viewer: int, last_move: Any, flipped: bool, small: bool) -> None:
        self.last_move = last_move
        """The move that led here, or None if it is unknown or may be secret."""
        self.flipped = flipped
        """Whether player 1 sits at the bottom. A chequered grid turns by itself."""
        self.small = small
        """Whether this is a thumbnail, which is better without fine detail."""
        self.background = PAPER
        self._viewer, self._asked_for_viewer = viewer, False
        self._canvas = Canvas()
        self._grid: Grid | None = None
        self._turns_any_grid = False

    @property
    def viewer(self) -> int:
        """The player who is looking. In a game with secrets, draw only what they know."""
        self._asked_for_viewer = True
        return self._viewer

    def grid(
        self,
        cells: Any,
        pieces: Mapping[Any, object] | None = None,
        *,
        columns: int | None = None,
        style: str = "plain",
        fill: str | None = None,
        upwards: bool = False,
        labels: tuple[Sequence[object], Sequence[object]] | None = None,
        names: Mapping[int, object] | None = None,
    ) -> Callable[[Any], Point]:
        """A board with its corner at 0, 0, from rows or one flat list. Returns cells' centres.

        `pieces` gives what to draw for a cell's value. Each cell is a spot, known by its index and
        by `(row, column)`. `labels` names the columns and the rows; `upwards` puts row 0 lowest.
        Where cells have `names` of their own, by index, only the named ones are spots.
        """
        if style not in STYLES:
            raise ValueError(f"style must be one of {', '.join(STYLES)}, not {style!r}")
        if self._grid:
            raise ValueError("a picture has one grid; draw others with rect(), piece() and spot()")
        rows, flat = rows_of(cells, columns)
        self._canvas.is_flat = flat
        turned = self.flipped and (style == "chequered" or self._turns_any_grid)
        grid = self._grid = Grid(len(rows), len(rows[0]), style, upwards, turned)
        if labels and tuple(map(len, labels)) != (grid.columns, grid.rows):
            raise ValueError(f"labels must name {grid.columns} columns, then {grid.rows} rows")
        self._canvas.add(grid.surface(fill and markup.colour(fill)))
        self._canvas.cover(*grid.extent())
        if labels and not self.small:
            size = 0.2 + 0.014 * max(grid.rows, grid.columns)
            for label, x, y in grid.coordinates(*labels, above=not upwards):
                self.text(label, x, y, size=min(size, 0.44), fill=FAINT)
            _, _, right, bottom = grid.extent()
            self._canvas.cover(0, -16, right + 16, bottom + 16)
        looks = [pieces.get(value) if pieces else value for row in rows for value in row]
        if names is None:
            names = dict(enumerate(_cell_names(grid, labels, flat)))
        self._fill_cells(grid, looks, names)

        def centre(cell: Any) -> Point:
            x, y = grid.centre(*(cell if isinstance(cell, tuple) else divmod(cell, grid.columns)))
            return x / UNIT, y / UNIT

        return centre

    def piece(self, name: object, x: float, y: float, *, size: float = 1) -> None:
        """A stock piece such as `black`, `x` or `white queen`. Any other name is drawn as text."""
        if not isinstance(name, str) or name not in PIECES:
            fitting = min(0.55, 0.85 / _LETTER_WIDTH / max(len(str(name)), 1))
            self.text(name, x, y, size=size * fitting, bold=True)
        elif length(size):
            self._canvas.add_pieces(name, [(scaled(x), scaled(y))], size)
            self._cover_around(x, y, size / 2, size / 2)

    def rect(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        *,
        radius: float = 0,
        fill: str | None = None,
        stroke: str | None = None,
        thickness: float = 0.04,
    ) -> None:
        """A box from its top left corner. With neither colour, it only takes up room."""
        left, top, across, down = scaled(x), scaled(y), length(width), length(height)
        if fill or stroke:
            box = {"x": left or None, "y": top or None, "width": across, "height": down}
            style = paint(fill, stroke, thickness)
            self._canvas.add(tag("rect", "", **box, rx=length(radius) or None, **style))
        self._canvas.cover(left, top, left + across, top + down)

    def circle(
        self,
        x: float,
        y: float,
        radius: float,
        *,
        fill: str | None = None,
        stroke: str | None = None,
        thickness: float = 0.04,
    ) -> None:
        style = paint(fill, stroke, thickness)
        self._canvas.add(tag("circle", "", cx=scaled(x), cy=scaled(y), r=length(radius), **style))
        self._cover_around(x, y, radius, radius)

    def line(
        self,
        *points: Point,
        fill: str | None = None,
        stroke: str | None = INK,
        thickness: float = 0.04,
    ) -> None:
        """A line through some points, or with `fill` a polygon."""
        if len(points) < 2:
            raise ValueError("a line needs two points or more, each as (x, y)")
        data = "M" + " ".join(f"{scaled(x)} {scaled(y)}" for x, y in points)
        if fill:
            data += "z"
        self._canvas.add(tag("path", "", d=data, **paint(fill, stroke, thickness)))
        for x, y in points:
            self._cover_around(x, y, 0, 0)

    def dots(self, points: Iterable[Point], radius: float, *, fill: str = INK) -> None:
        """Many discs of one size and colour, in few bytes."""
        if points := list(points):
            data = "".join(f"M{scaled(x)} {scaled(y)}h0" for x, y in points)
            width = 2 * length(radius)
            self._canvas.add(tag("path", d=data, stroke=markup.colour(fill), stroke_width=width))
        for x, y in points:
            self._cover_around(x, y, radius, radius)

    def path(
        self,
        data: str,
        x: float,
        y: float,
        *,
        size: float = 1,
        fill: str | None = INK,
        stroke: str | None = None,
        thickness: float = 0.04,
    ) -> None:
        """A shape from SVG path data that runs from -50 to 50 each way, centred on a point."""
        place = f"translate({scaled(x)} {scaled(y)})scale({length(size) / UNIT:g})"
        style = paint(fill, stroke, thickness)
        self._canvas.add(tag("path", "", d=markup.outline(data), transform=place, **style))
        self._cover_around(x, y, size / 2, size / 2)

    def text(
        self,
        text: object,
        x: float,
        y: float,
        *,
        size: float = 0.4,
        fill: str = INK,
        bold: bool = False,
    ) -> None:
        """One line, centred on a point."""
        baseline = scaled(y) + round(0.35 * length(size))
        font = {"font_size": length(size), "font_weight": "bold" if bold else None}
        words = markup.escaped(text)
        self._canvas.add(
            tag("text", words, x=scaled(x), y=baseline, fill=markup.colour(fill), **font)
        )
        self._cover_around(x, y, size * _LETTER_WIDTH * len(str(text)) / 2, size / 2)

    def spot(
        self,
        key: Hashable,
        x: float,
        y: float,
        width: float = 1,
        height: float = 1,
        *,
        label: str | None = None,
    ) -> None:
        """An invisible box to click, centred on a point. `label` is read out in its place."""
        name = ",".join(map(str, key)) if isinstance(key, tuple) else markup.printable(key)
        canvas, across, down = self._canvas, length(width), length(height)
        if key in canvas.spots or name in canvas.spots:
            raise ValueError(f"there is a spot called {key!r} already")
        left, top = scaled(x) - across // 2, scaled(y) - down // 2
        canvas.spots[key] = canvas.spots[name] = Spot(
            name, str(label or name), left, top, across, down, len(canvas.parts), rounding=16
        )
        canvas.cover(left, top, left + across, top + down)

    def clicks(self, spots_of: Callable[[Any], Iterable[object]], *, mark: bool = True) -> None:
        """Say which spots make a move, in order, where the move is not itself a spot or several.

        The last move's spots are marked, unless `mark` is False.
        """
        if not callable(spots_of):
            raise TypeError(f"clicks() takes a function from a move to its spots, not {spots_of!r}")
        self._canvas.spots_of, self._canvas.marks_last_move = spots_of, mark

    def _cover_around(self, x: float, y: float, across: float, down: float) -> None:
        self._canvas.cover(*map(scaled, (x - across, y - down, x + across, y + down)))

    def _fill_cells(self, grid: Grid, looks: list[object], names: Mapping[int, object]) -> None:
        canvas, layer = self._canvas, len(self._canvas.parts)
        side, rounding = {"hex": (88, 44), "points": (UNIT, 50)}.get(grid.style, (UNIT, 8))
        inset = {"hex": 0, "points": -2, "lines": 8}.get(grid.style, 3)
        size = {"hex": 0.88, "points": 1.12}.get(grid.style, 1)
        stock = defaultdict(list)
        for index, look in enumerate(looks):
            cell, name = divmod(index, grid.columns), markup.printable(names.get(index, index))
            x, y = grid.centre(*cell)
            is_empty = look in (None, "", " ", ".") or (look == 0 and not isinstance(look, str))
            label = f"{name}, {'empty' if is_empty else look}"
            spot = Spot(
                name, label, x - side // 2, y - side // 2, side, side, layer, rounding, inset
            )
            if index in names:
                canvas.spots[index] = canvas.spots[cell] = canvas.spots[name] = spot
            if is_empty:
                continue
            canvas.contents[str(look)].append(name)
            if isinstance(look, str) and look in PIECES:
                stock[look].append((x, y))
            else:
                self.piece(look, x / UNIT, y / UNIT)
        for look, centres in stock.items():
            canvas.add_pieces(look, centres, size)


def _cell_names(
    grid: Grid, labels: tuple[Sequence[object], Sequence[object]] | None, flat: bool
) -> list[str]:
    """`e4` where columns have letters, and otherwise whatever indexes the game's own list."""
    if labels and all(str(file).isalpha() for file in labels[0]):
        names = [f"{file}{rank}" for rank in labels[1] for file in labels[0]]
        if len(set(names)) == len(names):
            return names
    if flat:
        return [str(index) for index in range(grid.size())]
    return [f"{row},{column}" for row in range(grid.rows) for column in range(grid.columns)]
