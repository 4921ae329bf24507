"""Positions as text, for any game: by its hooks where it has them, else by default."""

import re
import sys
from contextlib import suppress
from typing import Any

from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE, SIMULTANEOUS, Game
from plywise.core.playing import Position, movers
from plywise.core.simultaneous import Sequenced, sequenced, unsequenced
from plywise.notation.literals import (
    check_size,
    format_fields,
    parse_assignments,
    parse_literal,
    plain,
    unwrapped,
    without_comments,
)


def format_position(state: Game) -> str:
    """A position on one line. By default it is each field: `heaps=[1, 2], player=1`."""
    with running_rules(state := unsequenced(state)):
        if hasattr(state, "format_position"):
            return str(state.format_position())
        return format_fields(state, state._fields)


def parse_position(game: type[Position], text: str) -> Position:
    """The position of a game that `text` describes. Fields that it leaves out are the start's."""
    if issubclass(game, Sequenced):
        return sequenced(parse_position(game.rules, text))  # type: ignore[no-any-return]
    check_size(text)
    tidy = plain(text)
    if tidy != text.strip():  # The game's own notation may have a dash or a curly quote.
        with suppress(PlywiseError):
            if format_position(state := _position(game, text.strip())).strip() == text.strip():
                return state
    try:
        return _position(game, tidy)
    except PlywiseError:
        if (bare := unwrapped(without_comments(tidy).strip())) in ("", tidy):
            raise
    return _position(game, bare)


def names_known_to(game: type[Game]) -> dict[str, Any]:
    """The names that a game's own code can use, for reading text that mentions them."""
    names: dict[str, Any] = {"CHANCE": CHANCE, "SIMULTANEOUS": SIMULTANEOUS}
    for base in reversed(game.__mro__):
        if issubclass(base, Game) and base is not Game:
            names |= getattr(sys.modules.get(base.__module__), "__dict__", {})
            names |= {name: value for name, value in vars(base).items() if isinstance(value, type)}
    return names


def _position(game: type[Position], text: str) -> Position:
    with running_rules():
        if not hasattr(game, "parse_position"):
            return _parse_fields(game, text)
        try:
            return game.parse_position(text)
        except ValueError as error:
            cause = f"{text!r:.200} is not a position of {game.__name__}: {error}"
            raise PlywiseError(cause) from error


def _parse_fields(game: type[Position], text: str) -> Position:
    bare = without_comments(text).strip()
    call = re.fullmatch(rf"{re.escape(game.__name__)}\((.*)\)", bare, re.DOTALL)
    if text and not call and "=" not in bare:
        raise PlywiseError(
            f"{text!r:.200} is not a position of {game.__name__}. "
            f'Give its fields, as in "{format_position(game())}".'
        )
    defaults, names, fields = game.__new__(game), names_known_to(game), {}
    for name, value in parse_assignments(call[1] if call else bare, game._fields).items():
        if name not in game._fields:
            known = ", ".join(game._fields)
            raise PlywiseError(f"{game.__name__} has no field {name!r}. Its fields are: {known}.")
        try:
            fields[name] = parse_literal(value, getattr(defaults, name, None), names)
        except PlywiseError as error:
            raise PlywiseError(f"Field {name}: {error}") from None

    seats = movers(game)
    if not isinstance(player := fields.get("player", 0), int) or player not in seats:
        raise PlywiseError(f"Field player must be one of {seats}, not {player!r}.")
    if game.__init__ is Game.__init__:
        return game(**fields)
    state = game()
    vars(state).update(fields)
    return state
