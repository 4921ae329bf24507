"""Fields as a sheet of labelled rows, for a game that has no board and no diagram."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from plywise.core.game import Game
from plywise.notation.spelling import readable, spell
from plywise.pictures.chips import NOTHING, Chip, chip_of, fields_of, is_atom, is_small
from plywise.pictures.fields import as_lists
from plywise.pictures.markup import FAINT, INK, escaped, scaled, tag
from plywise.pictures.sketch import Sketch
from plywise.pictures.terminal import player_name

_MOST_ROWS, _MOST_CHIPS, _DEEPEST = 60, 120, 4
_ROWS_A_COLUMN = 18
_WIDE, _NARROW, _GUTTER, _LINE, _INDENT = 10, 6.6, 0.2, 0.5, 0.18
_FONT, _LETTER = 0.3, 0.185
_LONGEST_UNNUMBERED = 8
_LARGEST_GRID = 10
_EDGE = "#c9bfa8"


Place = tuple[float, float, float]
"""A chip's left, top and width."""


class Row(NamedTuple):
    depth: int
    label: str
    chips: list[Chip]
    columns: int = 0
    """If it is a grid."""


def sketch_sheet(
    state: Game, fields: Mapping[str, Any], sketch: Sketch, middle: float = 0, top: float = 0
) -> None:
    rows = (row for name in fields for row in _rows(state, name, fields[name], 0))
    shown = list(islice(rows, _MOST_ROWS))
    # A long sheet breaks into two columns, before the section that is nearest its middle.
    sections = [at for at, row in enumerate(shown) if at and row.depth <= (not row.chips)]
    if len(shown) > _ROWS_A_COLUMN and sections:
        split = min(sections, key=lambda at: abs(2 * at - len(shown)))
        _sketch_column(shown[:split], _NARROW, sketch, middle - _NARROW, top)
        _sketch_column(shown[split:], _NARROW, sketch, middle + _GUTTER, top)
    else:
        _sketch_column(shown, _WIDE, sketch, middle - _WIDE / 2, top)


def _sketch_column(rows: list[Row], width: float, sketch: Sketch, left: float, top: float) -> None:
    margin = max((_label_width(row) for row in rows if row.chips), default=0) + 0.15
    sketch.rect(left, top, width, 2 * _LINE)
    for row in rows:
        places, height = _places(row, margin, width)
        _sketch_row(row, places, sketch, left, top)
        sketch.rect(left, top, width, height)
        top += height


def _rows(state: Game, name: str, value: Any, depth: int) -> Iterator[Row]:
    label, value = name.replace("_", " "), as_lists(value)
    is_list = isinstance(value, list | tuple | deque | set | frozenset) and not fields_of(value)
    parts: Mapping[Any, Any] = value if isinstance(value, Mapping) else fields_of(value)
    if is_atom(value) or (depth and is_small(value) and not is_list):
        yield Row(depth, label, [chip_of(value)])
    elif isinstance(value, set | frozenset) and (grid := _as_grid(value)):
        yield Row(depth, label, *grid)
    elif is_list:
        yield from _list_rows(state, name, value, depth)
    elif isinstance(value, Mapping) and all(map(is_small, [*value, *value.values()])):
        joint = " \N{MULTIPLICATION SIGN}" if isinstance(value, Counter) else ": "
        held = [(key, item) for key, item in value.items() if item or joint == ": "]
        chips = [chip_of(key, joint + chip_of(item).text) for key, item in held]
        yield Row(depth, label, chips or [Chip(NOTHING)])
    elif parts and depth < _DEEPEST:
        yield Row(depth, label, [])
        for key, part in parts.items():
            yield from _rows(state, spell(key), part, depth + 1)
    else:
        yield Row(depth, label, [chip_of(readable(value))])


def _list_rows(state: Game, name: str, value: Any, depth: int) -> Iterator[Row]:
    label = name.replace("_", " ")
    items = sorted(value, key=_order) if isinstance(value, set | frozenset) else list(value)
    start = getattr(type(state), name, None) if depth == 0 else None
    is_per_player = isinstance(start, list | tuple) and len(start) == len(items) == state.players
    are_records = isinstance(value, list) and depth > 0 and all(map(fields_of, items))
    if not items or (all(map(is_small, items)) and not are_records):
        chips = list(map(chip_of, items))
        if is_per_player and state.players > 2:
            chips = [chip._replace(heading=player_name(state, at)) for at, chip in enumerate(chips)]
        elif isinstance(value, list) and _is_track(items):
            chips = [Chip(str(item or " "), heading=str(at)) for at, item in enumerate(items)]
        yield Row(depth, label, chips[-_MOST_CHIPS:] or [Chip(NOTHING)])
    elif depth < _DEEPEST:
        yield Row(depth, label, [])
        for at, item in enumerate(items):
            title = player_name(state, at) if is_per_player else str(at)
            yield from _rows(state, title, item, depth + 1)


def _is_track(items: list[Any]) -> bool:
    """Whether it is counts by place, in which the places need their numbers."""
    are_counts = all(type(item) is int for item in items) and items.count(0) > 1
    return are_counts and _LONGEST_UNNUMBERED < len(items) <= _MOST_CHIPS


def _as_grid(cells: Any) -> tuple[list[Chip], int] | None:
    """A set of small rows and columns."""
    if not cells or not all(type(cell) is tuple and len(cell) == 2 for cell in cells):
        return None
    numbers = [number for cell in cells for number in cell]
    if not all(type(number) is int and 0 <= number < _LARGEST_GRID for number in numbers):
        return None
    rows, columns = (max(cell[axis] for cell in cells) + 1 for axis in (0, 1))
    places = ((row, column) for row in range(rows) for column in range(columns))
    return [Chip(" ", FAINT if place in cells else "#fff") for place in places], columns


def _order(item: Any) -> tuple[float, str]:
    return item if isinstance(item, int | float) else 0, spell(item)


def _letters(text: str) -> float:
    """About how many letters wide it is."""
    return sum(1.1 if letter.isupper() else 0.5 if letter in " ·," else 0.9 for letter in text)


def _label_width(row: Row) -> float:
    return row.depth * _INDENT + _LETTER * _letters(row.label[:14])


def _places(row: Row, margin: float, room: float) -> tuple[list[Place], float]:
    """Also gives the row's height."""
    has_headings = any(chip.heading for chip in row.chips)
    line = 0.34 if row.columns else _LINE + 0.28 * has_headings
    x, y, places = margin, 0.0, []
    for at, chip in enumerate(row.chips):
        letters = max(_letters(chip.text), 0.7 * len(chip.heading), 1.4)
        width = 0.3 if row.columns else _LETTER * letters + 0.18
        if at and (at % row.columns == 0 if row.columns else x + width > room):
            x, y = margin, y + line
        places.append((x, y + 0.28 * has_headings, width))
        x += width + (0.04 if row.columns else 0.07)
    return places, max(y + line + 0.12 * bool(row.columns), _LINE)


def _sketch_row(row: Row, places: list[Place], sketch: Sketch, left: float, top: float) -> None:
    label = row.label if len(row.label) <= 14 or not row.chips else row.label[:13] + "…"
    x, y = left + row.depth * _INDENT, top + _LINE / 2 + 0.35 * _FONT
    style = {"fill": FAINT} if row.chips else {"fill": INK, "font_weight": "bold"}
    place = {"x": scaled(x), "y": scaled(y), "font_size": scaled(_FONT), "text_anchor": "start"}
    sketch._canvas.add(tag("text", escaped(label[:40]), **place, **style))
    for chip, (x, y, width) in zip(row.chips, places):
        x, y, height = left + x, top + y + 0.05, 0.3 if row.columns else _LINE - 0.07
        sketch.rect(x, y, width, height, radius=0.08, fill=chip.fill, stroke=_EDGE, thickness=0.015)
        if chip.text.strip():
            sketch.text(chip.text, x + width / 2, y + height / 2, size=_FONT, fill=chip.ink)
        if chip.heading:
            sketch.text(chip.heading, x + width / 2, y - 0.14, size=0.21, fill=FAINT)
