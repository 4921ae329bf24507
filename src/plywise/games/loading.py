"""From text such as `kalah:pits=4` or `rules.py::Nim` to a game."""

import os
import re
from collections.abc import Iterable
from typing import Any

from plywise.core.blame import running_rules
from plywise.core.constructors import parameters_of
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.games.registry import BUILT_INS
from plywise.notation.literals import check_size, parse_assignments, parse_literal, plain, unquoted
from plywise.notation.move_lists import play_moves
from plywise.notation.positions import names_known_to, parse_position

Subject = Game | type[Game] | str | os.PathLike[str]

_FILE_SPEC = re.compile(
    r"(?P<file>.+?\.py)(?:::(?P<name>[^:]*))?(?::(?P<options>.*))?", re.I | re.S
)


def load(spec: str | os.PathLike[str], position: str | None = None, *, moves: str = "") -> Game:
    """A position of a named game: its start or the text `position`, after any `moves`.

    `spec` is a built-in name, `file.py` or `file.py::Name`, then any options: `kalah:pits=4`.
    """
    game = load_rules(spec)
    if not isinstance(position, str | None):
        raise PlywiseError(f"A position is given as text, not as {position!r}.")
    if not isinstance(moves, str):
        raise PlywiseError(f'Moves are given as text, such as "e4 e5", not as {moves!r}.')
    with running_rules():
        return play_moves(game() if position is None else parse_position(game, position), moves)


def start_of(game: Subject) -> Game:
    """The position itself, or the start of a class or of a named game."""
    if isinstance(game, type) and issubclass(game, Game):
        with running_rules():
            return game()
    return game if isinstance(game, Game) else load(game)


def load_rules(spec: str | os.PathLike[str]) -> type[Game]:
    """The class that `spec` names, with its options set."""
    if not isinstance(spec, str | os.PathLike):
        raise PlywiseError(f"A game is named by text, such as 'kalah' or 'nim.py', not {spec!r}.")
    check_size(spec := unquoted(os.fspath(spec).strip().lstrip("\ufeff")))
    if found := _FILE_SPEC.fullmatch(spec):
        from plywise.games.files import game_in_file

        game = game_in_file(found["file"], found["name"])
        return _with_options(game, found["options"] or "", _options_of(game))
    name, _, options = plain(spec).lower().partition(":")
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
        f"Unknown game {text!r:.200}.{advice} "
        f"Give a file such as rules.py, or one of: {', '.join(BUILT_INS)}."
    )


def _suggestion(text: str, choices: Iterable[str]) -> str:
    from difflib import get_close_matches

    return "".join(f" Did you mean {match}?" for match in get_close_matches(text, choices, n=1))


def _options_of(game: type[Game]) -> tuple[str, ...]:
    """A user's game may be given its constants, field defaults and constructor's arguments."""
    constants = (
        name
        for base in reversed(game.__mro__)
        for name, value in vars(base).items()
        if not (name.startswith("_") or callable(value) or hasattr(value, "__get__"))
    )
    return tuple(dict.fromkeys([*constants, *parameters_of(game.__init__)]))


def _with_options(game: type[Game], text: str, known: tuple[str, ...]) -> type[Game]:
    changes = {}
    for name, value_text in parse_assignments(plain(text), known).items():
        if name not in known:
            raise PlywiseError(
                f"{game.__name__} has no option {name!r}.{_suggestion(name.lower(), known)} "
                f"Its options are: {', '.join(known)}."
            )
        default = (vars(game.__new__(game)) | parameters_of(game.__init__)).get(name, ...)
        default = getattr(game, name) if default is ... else default
        value = _option_value(game, name, value_text, default)
        if value != default:
            changes[name] = value
    with running_rules():
        return game.variant(**changes)


def _option_value(game: type[Game], name: str, text: str, default: Any) -> Any:
    if type(default) is int and not re.fullmatch(r"[-+]?\d[\d_]*", text):
        raise PlywiseError(f"Option {name} must be a whole number, not {text!r:.200}.")
    try:
        return parse_literal(text, default, names_known_to(game))
    except PlywiseError as error:
        raise PlywiseError(f"Option {name}: {error}") from None
