"""Boards of cells: where each cell lies, and what is drawn beneath the pieces."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from plywise.pictures.fields import as_lists
from plywise.pictures.markup import UNIT, tag

STYLES = ("plain", "chequered", "lines", "points", "hex")
MOST_CELLS = 10_000
HEX_PITCH = 87
"""The distance between rows of hexagons."""

_LINE, _CELL, _DARK_SQUARE = "#8c8068", "#e9dcc0", "#b58863"


def rows_of(cells: Any, columns: int | None) -> tuple[list[list[Any]], bool]:
    """A board's rows, and whether it was given as one flat list."""
    cells = list(as_lists(cells))
    if columns is None and cells and all(isinstance(row, list | tuple) for row in cells):
        rows, flat = [list(row) for row in cells], False
    else:
        width = math.isqrt(len(cells)) if columns is None else columns
        if width < 1 or len(cells) % width or (columns is None and width**2 != len(cells)):
            raise ValueError(f"{len(cells)} cells do not make a grid; give columns= that fits them")
        rows, flat = [cells[at : at + width] for at in range(0, len(cells), width)], True
    if len({len(row) for row in rows}) != 1 or not 0 < len(rows) * len(rows[0]) <= MOST_CELLS:
        raise ValueError(f"a grid needs rows of one length, and 1 to {MOST_CELLS:,} cells")
    return rows, flat


@dataclass(frozen=True)
class Grid:
    rows: int
    columns: int
    style: str
    upwards: bool
    turned: bool

    def centre(self, row: int, column: int) -> tuple[int, int]:
        """In SVG's units. Rows and columns just outside the board are where its labels go."""
        down = self.rows - 1 - row if self.upwards != self.turned else row
        across = self.columns - 1 - column if self.turned else column
        if self.style == "hex":
            return UNIT * across + UNIT // 2 * (row + 1), HEX_PITCH * down + UNIT // 2
        return UNIT * across + UNIT // 2, UNIT * down + UNIT // 2

    def extent(self) -> tuple[int, int, int, int]:
        if self.style == "hex":
            right = UNIT * self.columns + UNIT // 2 * (self.rows - 1)
            return 0, -8, right, HEX_PITCH * (self.rows - 1) + UNIT + 8
        return 0, 0, UNIT * self.columns, UNIT * self.rows

    def surface(self, fill: str | None) -> str:
        width, height = UNIT * self.columns, UNIT * self.rows
        if self.style == "hex":
            centres = (self.centre(*divmod(i, self.columns)) for i in range(self.size()))
            cells = "".join(f"M{x} {y - 58}l50 29v58l-50 29-50-29v-58z" for x, y in centres)
            return tag("path", d=cells, fill=fill or _CELL, stroke=_LINE)
        if self.style == "points":
            half = UNIT // 2
            across = (f"M{half} {y}H{width - half}" for y in range(half, height, UNIT))
            down = (f"M{x} {half}V{height - half}" for x in range(half, width, UNIT))
            lines = tag("path", d="".join([*across, *down]), stroke="#4a3618")
            return tag("rect", width=width, height=height, fill=fill or "#e3b967") + lines
        if self.style == "lines":
            return tag("path", d=self._rules(6), stroke=fill or _LINE, stroke_width=5)
        if self.style == "chequered":
            # A dashed stroke as wide as a row. The corner at the bottom left is dark.
            starts = (UNIT * ((self.rows - 1 - row) % 2) for row in range(self.rows))
            dark = "".join(f"M{x} {UNIT * row + 50}H{width}" for row, x in enumerate(starts))
            dashes = {"stroke_width": UNIT, "stroke_dasharray": UNIT, "stroke_linecap": "butt"}
            light = tag("rect", width=width, height=height, fill="#f0dcb8")
            return light + tag("path", "", d=dark, stroke=fill or _DARK_SQUARE, **dashes)
        edge = "#0006" if fill else _LINE
        board = tag("rect", width=width, height=height, fill=fill or _CELL, stroke=edge)
        return board + tag("path", d=self._rules(0), stroke=edge)

    def size(self) -> int:
        return self.rows * self.columns

    def coordinates(
        self, files: Sequence[object], ranks: Sequence[object], above: bool
    ) -> list[tuple[object, float, float]]:
        """Each label and its place in cells: ranks on the left, and files above or below."""
        top_first = self.upwards == self.turned
        edge = 0 if above == top_first else self.rows - 1
        reach = (-1 if above else 1) * (84 if self.style in ("hex", "points") else 76)
        gap = 76 if self.style == "points" else 68
        places = []
        for column, label in enumerate(files):
            x, y = self.centre(edge, column)
            places.append((label, x / UNIT, (y + reach) / UNIT))
        for row, label in enumerate(ranks):
            x, y = self.centre(row, self.columns - 1 if self.turned else 0)
            places.append((label, (x - gap - 9 * len(str(label))) / UNIT, y / UNIT))
        return places

    def _rules(self, inset: int) -> str:
        """The lines between cells."""
        width, height = UNIT * self.columns, UNIT * self.rows
        across = (f"M{inset} {y}H{width - inset}" for y in range(UNIT, height, UNIT))
        down = (f"M{x} {inset}V{height - inset}" for x in range(UNIT, width, UNIT))
        return "".join([*across, *down])
