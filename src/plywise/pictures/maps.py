"""A board that is a dict from coordinates to pieces, and may have no edge."""

import math
from collections.abc import Mapping
from enum import Enum
from typing import Any

from plywise.core.game import Game
from plywise.core.playing import legal_moves
from plywise.notation.spelling import parts_of, spell
from plywise.pictures.chips import colour_of, fields_of
from plywise.pictures.fields import LONGEST_CELL, label_of
from plywise.pictures.markup import FAINT, INK
from plywise.pictures.pieces import COLOURS, PIECES
from plywise.pictures.sketch import Point, Sketch

Cell = tuple[int, int]

_MOST_CELLS = 1000
_LEAST_SIDE = 6
_OWNERS = ("owner", "player", "side", "seat")
_CELL, _LINE = "#e9dcc0", "#8c8068"


def find_map(state: Game, fields: Mapping[str, Any]) -> str | None:
    """The field that is one. While it is empty, only the moves can tell."""
    dicts = {name: value for name, value in fields.items() if isinstance(value, dict)}
    for name, value in sorted(dicts.items(), key=lambda pair: -len(pair[1])):
        has_cells = value or any(map(_cells_in, legal_moves(state)))
        if has_cells and len(value) <= _MOST_CELLS and all(map(_as_cell, value)):
            return name
    return None


def sketch_map(state: Game, pieces: Mapping[Any, Any], sketch: Sketch) -> Point:
    """The pieces, and the empty cells that moves name. Gives the middle of its lower edge."""
    named = [key for move in legal_moves(state) for key in _cells_in(move)][:_MOST_CELLS]
    keys = {_as_cell(key) or (0, 0): key for key in [*named, *pieces]} or {(0, 0): (0, 0)}
    sample = next(iter(keys.values()))
    is_hex = "Hex" in type(sample).__name__ or list(fields_of(sample)) == ["q", "r"]
    is_xy = is_hex or list(fields_of(sample)) == ["x", "y"]
    centres = {}
    for cell, key in sorted(keys.items(), key=lambda pair: pair[0]):
        x, y = cell if is_xy else cell[::-1]
        centre = centres[cell] = (x + y / 2, y * math.sqrt(3) / 2) if is_hex else (x, y)
        _sketch_cell(centre, is_hex, sketch)
        sketch.spot(cell, centre[0], centre[1], 0.86, 0.86)
        if (held := pieces.get(key)) is None or held in ([], ()):
            sketch.text(f"{cell[0]},{cell[1]}", *centre, size=0.22, fill=FAINT)
        else:
            _sketch_pieces(state, held, centre, sketch)
    sketch.clicks(lambda move: [c for c in map(_as_cell, _cells_in(move)) if c in centres])
    xs, ys = zip(*centres.values())
    width, height = (max(max(axis) - min(axis) + 1.2, _LEAST_SIDE) for axis in (xs, ys))
    left, top = (min(xs) + max(xs) - width) / 2, (min(ys) + max(ys) - height) / 2
    sketch.rect(left, top, width, height)
    return left + width / 2, top + height


def _as_cell(key: Any) -> Cell | None:
    parts = parts_of(key)
    return (parts[0], parts[1]) if parts and list(map(type, parts)) == [int, int] else None


def _cells_in(move: Any) -> list[Any]:
    return [move] if _as_cell(move) else [part for part in parts_of(move) or () if _as_cell(part)]


def _sketch_cell(centre: Point, is_hex: bool, sketch: Sketch) -> None:
    corners, turn = (6, math.pi / 6) if is_hex else (4, math.pi / 4)
    reach = 0.5 / math.cos(math.pi / corners)
    angles = (turn + 2 * math.pi * corner / corners for corner in range(corners))
    points = ((centre[0] + reach * math.cos(a), centre[1] + reach * math.sin(a)) for a in angles)
    sketch.line(*points, fill=_CELL, stroke=_LINE, thickness=0.02)


def _sketch_pieces(state: Game, held: Any, centre: Point, sketch: Sketch) -> None:
    """Of a stack, the top piece and the height."""
    *beneath, piece = held if isinstance(held, list) else [held]
    fields = fields_of(piece)
    owner = next((fields.pop(name) for name in _OWNERS if name in fields), None)
    words = [_brief(value) for value in fields.values()] if owner is not None else [_brief(piece)]
    if isinstance(owner, int) and 0 <= owner < state.players:
        colour = colour_of(state, owner)
        sketch.piece(colour if not words else f"{colour} block", *centre, size=0.8)
        sketch.text("".join(words)[:3], *centre, size=0.42, fill=COLOURS[colour].detail, bold=True)
    else:
        name = spell(piece).lower()
        label = label_of(piece) if fields else words[0]
        sketch.piece(name if name in PIECES else label[:LONGEST_CELL], *centre, size=0.9)
    if beneath:
        x, y = centre[0] + 0.3, centre[1] + 0.28
        sketch.circle(x, y, 0.15, fill="#fd4", stroke=INK, thickness=0.015)
        sketch.text(len(beneath) + 1, x, y, size=0.22, bold=True)


def _brief(value: Any) -> str:
    is_letter = isinstance(value, Enum) and isinstance(value.value, str) and len(value.value) == 1
    return str(value.value) if is_letter else spell(value)
