"""Moves in words, for a game that leaves their spelling to us."""

import dataclasses
from typing import Any

from plywise.core.game import Game
from plywise.notation.moves import display_move
from plywise.notation.spelling import has_own_text, spell


def label_move(state: Game, move: Any) -> str:
    """For people to read, though not always to type: `quantity 2, face 5` and not `2,5`."""
    parts = _named_parts(state, move)
    return ", ".join(parts) if parts else display_move(state, move)


def parts_of_move(state: Game, move: Any) -> list[str]:
    """The choices that make up a move, so that one of many can be picked in steps."""
    is_plain = type(move) is tuple and not _is_spelled(state, move)
    parts = _named_parts(state, move) or ([spell(part, True) for part in move] if is_plain else [])
    return parts or display_move(state, move).split()


def _is_spelled(state: Game, move: Any) -> bool:
    return has_own_text(move) or hasattr(state, "format_move") or hasattr(state, "display_move")


def _named_parts(state: Game, move: Any) -> list[str]:
    if _is_spelled(state, move):
        return []
    if dataclasses.is_dataclass(move):
        fields = {field.name: getattr(move, field.name) for field in dataclasses.fields(move)}
    else:
        fields = move._asdict() if hasattr(move, "_asdict") else {}
    return [
        f"{name.replace('_', ' ')} {spell(value, True)}"
        for name, value in fields.items()
        if value is not None
    ]
