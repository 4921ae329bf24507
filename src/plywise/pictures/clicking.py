"""From a move to the spots that make it."""

import dataclasses
from collections.abc import Hashable
from typing import Any

from plywise.core.errors import RulesError
from plywise.pictures.canvas import Canvas, Spot


def spots_for(canvas: Canvas, move: Any) -> list[Spot]:
    """By the game's own function if it gave one, and otherwise those that the move names."""
    if canvas.spots_of is None:
        return named_spots(canvas, move)
    keys = canvas.spots_of(move)
    if not isinstance(keys, list | tuple | range):
        raise RulesError(
            f"The function given to clicks() must return a list of spots, but for the move "
            f"{move!r} it gave {keys!r}."
        )
    for key in keys:
        if _spot(canvas, key) is None:
            raise RulesError(
                f"The function given to clicks() names {key!r} for the move {move!r}, "
                "but sketch_board() drew no such spot."
            )
    return [canvas.spots[key] for key in keys]


def named_spots(canvas: Canvas, move: Any, *, flat: bool | None = None) -> list[Spot]:
    """A move may be one spot, a row of them, or their rows and columns run together.

    Two numbers are two cells of a `flat` list, and otherwise a row and a column.
    """
    if dataclasses.is_dataclass(move) and not isinstance(move, type):
        move = dataclasses.astuple(move)
    if not isinstance(move, tuple | list):
        return [spot] if (spot := _spot(canvas, move)) else []
    move = [part for part in move if part is not None]  # such as a promotion that is not made
    if flat is None:
        flat = canvas.is_flat
    pairs = list(zip(move[::2], move[1::2])) if len(move) % 2 == 0 else []
    readings = [list(move), pairs] if flat else [[tuple(move)], pairs, list(move)]
    for keys in readings:
        spots = [spot for key in keys if (spot := _spot(canvas, key))]
        if keys and len(spots) == len(keys):
            return spots
    return []


def _spot(canvas: Canvas, key: object) -> Spot | None:
    try:
        return canvas.spots.get(key) if isinstance(key, Hashable) else None
    except TypeError:  # A tuple with a list in it.
        return None
