"""Small values as coloured labels."""

import re
from enum import Enum
from typing import Any, NamedTuple

from plywise.core.game import Game
from plywise.notation.spelling import has_own_text, named_parts, spell
from plywise.pictures.markup import INK
from plywise.pictures.pieces import COLOURS
from plywise.pictures.terminal import player_name

NOTHING = "\N{EN DASH}"
_LONGEST = 30
_RED_CARD = re.compile(r"([2-9TJQKA]|10)[dh\N{BLACK HEART SUIT}\N{BLACK DIAMOND SUIT}]")
_IN_ORDER = ("black", "white", "red", "blue", "yellow", "green")


class Chip(NamedTuple):
    text: str
    fill: str = "#fff"
    ink: str = INK
    heading: str = ""


def colour_of(state: Game, player: int) -> str:
    """That of the player's name, if all the players are named for colours."""
    names = [player_name(state, seat).lower() for seat in range(state.players)]
    return names[player] if set(names) <= set(COLOURS) else _IN_ORDER[player % len(_IN_ORDER)]


def fields_of(value: Any) -> dict[str, Any]:
    """Those of a record that has no text of its own."""
    return {} if is_atom(value) else named_parts(value)


def is_atom(value: Any) -> bool:
    return isinstance(value, Enum | int | float | str | None) or has_own_text(value)


def is_small(value: Any) -> bool:
    """Whether one chip can show it."""
    parts = fields_of(value).values() or (value if isinstance(value, tuple) else None)
    return is_atom(value) or (parts is not None and len(parts) <= 3 and all(map(is_atom, parts)))


def chip_of(value: Any, suffix: str = "") -> Chip:
    """A small value. One that is, or holds, the name of a colour is painted so."""
    fields = fields_of(value)
    parts = [value] if is_atom(value) else list(fields.values() or value)
    words = list(map(_word, parts))
    named = [
        f"{n} {w}" if type(v) in (int, bool) else w for (n, v), w in zip(fields.items(), words)
    ]
    text = (" · ".join(named or words) or NOTHING) + suffix
    text = text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"
    if paint := next((COLOURS[word.lower()] for word in words if word.lower() in COLOURS), None):
        return Chip(text, paint.fill, paint.detail)
    return Chip(text, ink="#b3261e" if any(map(_RED_CARD.fullmatch, words)) else INK)


def _word(atom: Any) -> str:
    if atom is None or isinstance(atom, bool):
        return NOTHING if atom is None else ("no", "yes")[atom]
    return (
        f"{atom:g}" if isinstance(atom, float) else str(atom) if has_own_text(atom) else spell(atom)
    )
