"""From text such as `kalah:pits=4` or `rules.py::Nim` to a game."""

import os
import re
from collections.abc import Iterable
from typing import Any

from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.literals import parse_assignments, parse_literal
from plywise.core.notation import names_known_to, parse_position
from plywise.games.registry import BUILT_INS

_FILE_SPEC = re.compile(
    r"(?P<file>.+?\.py)(?:::(?P<name>[^:]*))?(?::(?P<options>.*))?", re.I | re.S
)


def load(spec: str | os.PathLike[str], position: str | None = None) -> Game:
    """A position of a named game: its start, or the one that the text `position` describes.

    `spec` is a built-in name, `file.py` or `file.py::Name`, then any options: `kalah:pits=4`.
    """
    game = load_rules(spec)
    if position is None:
        with running_rules():
            return game()
    if not isinstance(position, str):
        raise PlywiseError(f"A position is given as text, not as {position!r}.")
    return parse_position(game, position)


def load_rules(spec: str | os.PathLike[str]) -> type[Game]:
    """The class that `spec` names, with its options set."""
    if not isinstance(spec, str | os.PathLike):
        raise PlywiseError(f"A game is named by text, such as 'kalah' or 'nim.py', not {spec!r}.")
    spec = os.fspath(spec).strip()
    if found := _FILE_SPEC.fullmatch(spec):
        from plywise.games.files import game_in_file

        game = game_in_file(found["file"], found["name"])
        return _with_options(game, found["options"] or "", _options_of(game))
    name, _, options = spec.partition(":")
    built_in = BUILT_INS[_built_in_name(name)]
    return _with_options(built_in.rules(), options, built_in.options)


def _built_in_name(text: str) -> str:
    for name in BUILT_INS:
        if name.replace("-", "") == re.sub(r"[-_\s]", "", text.lower()):
            return name
    if os.path.isfile(f"{text}.py"):
        advice = f" Did you mean {text}.py?"
    else:
        advice = _suggestion(text.lower(), BUILT_INS)
    raise PlywiseError(
        f"Unknown game {text!r}.{advice} "
        f"Give a file such as rules.py, or one of: {', '.join(BUILT_INS)}."
    )


def _suggestion(text: str, choices: Iterable[str]) -> str:
    from difflib import get_close_matches

    return "".join(f" Did you mean {match}?" for match in get_close_matches(text, choices, n=1))


def _options_of(game: type[Game]) -> tuple[str, ...]:
    """A user's game may be given any of its constants and field defaults."""
    return tuple(
        dict.fromkeys(
            name
            for base in reversed(game.__mro__)
            for name, value in vars(base).items()
            if not (name.startswith("_") or callable(value) or hasattr(value, "__get__"))
        )
    )


def _with_options(game: type[Game], text: str, known: tuple[str, ...]) -> type[Game]:
    changes = {}
    for name, value_text in parse_assignments(text).items():
        if name not in known:
            raise PlywiseError(
                f"{game.__name__} has no option {name!r}.{_suggestion(name.lower(), known)} "
                f"Its options are: {', '.join(known)}."
            )
        default = getattr(game.__new__(game), name)
        value = _option_value(game, name, value_text, default)
        if value != default:
            changes[name] = value
    with running_rules():
        return game.variant(**changes)


def _option_value(game: type[Game], name: str, text: str, default: Any) -> Any:
    if type(default) is int and not re.fullmatch(r"[-+]?\d[\d_]*", text):
        raise PlywiseError(f"Option {name} must be a whole number, not {text!r}.")
    try:
        return parse_literal(text, default, names_known_to(game))
    except PlywiseError as error:
        raise PlywiseError(f"Option {name}: {error}") from None
