"""Weights as a JSON file that people can read and edit."""

import json
import os
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.text import read_lines, write_atomically
from plywise.core.weights import Weights, flatten, layout, unflatten

FORMAT = "plywise-weights"
VERSION = 1

_NUMBERS_A_ROW = 8


def read_weights(path: str | os.PathLike[str], game: type[Game]) -> dict[str, Any]:
    """The weights in a file, checked against the game and put in its order."""
    layout(game)  # A game that takes no weights is not the file's fault.
    text = "\n".join(read_lines(path))
    try:
        return unflatten(game, flatten(game, _weights_in(_parse(text), game)))
    except PlywiseError as error:
        raise PlywiseError(f"{os.fspath(path)}: {error}") from None


def write_weights(
    path: str | os.PathLike[str], game: type[Game], weights: Weights, about: Any = None
) -> None:
    """Save weights, whole or not at all. `about` is any JSON, such as where they came from."""
    header = {"format": FORMAT, "version": VERSION, "game": game.__name__}
    fields = {key: json.dumps(value) for key, value in header.items()}
    if about is not None:
        fields["about"] = json.dumps(about, indent=2, default=str)
    checked = unflatten(game, flatten(game, weights))
    fields["weights"] = _block({name: _spell(weight) for name, weight in checked.items()})
    with write_atomically(path) as file:
        file.write(_block(fields) + "\n")


def _parse(text: str) -> Any:
    if not text.strip():
        raise PlywiseError("The file is empty.")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        nearby = text.split("\n")[error.lineno - 1][max(0, error.colno - 40) : error.colno + 40]
        raise PlywiseError(
            f"The JSON is damaged at line {error.lineno}, column {error.colno}: "
            f"{error.msg.removesuffix(' at')}.\n    {nearby.strip()}".rstrip()
        ) from None
    except (RecursionError, ValueError):
        raise PlywiseError("The JSON is nested too deeply, or has an endless number.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if name in found:
            raise PlywiseError(f"The entry {name!r} is there twice.")
        found[name] = value
    return found


def _weights_in(document: Any, game: type[Game]) -> dict[str, Any]:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise PlywiseError(
            f'The entry "format" must be "{FORMAT}". A file of weights looks like this:\n'
            f'    {{"format": "{FORMAT}", "version": {VERSION}, "game": "{game.__name__}", '
            f'"weights": {{"{next(iter(layout(game)), "name")}": ...}}}}'
        )
    for entry in ("version", "game", "weights"):
        if entry not in document:
            raise PlywiseError(f'The entry "{entry}" is missing.')
    version = document["version"]
    if type(version) not in (int, float) or not version >= VERSION:
        raise PlywiseError(f'The entry "version" must be {VERSION}, not {json.dumps(version)}.')
    if version > VERSION:
        raise PlywiseError(
            f"It has version {version}, but this Plywise reads version {VERSION}. Upgrade Plywise."
        )
    # A subclass may use the weights of the game that it extends.
    if _letters(document["game"]) not in [_letters(base.__name__) for base in game.__mro__]:
        raise PlywiseError(
            f'The entry "game" says that these weights are for {document["game"]}, '
            f"not {game.__name__}."
        )
    if not isinstance(weights := document["weights"], dict):
        raise PlywiseError('The entry "weights" must map each name to its weight.')
    return weights


def _letters(name: object) -> str:
    """What `connect-four` and `ConnectFour` have in common."""
    return "".join(filter(str.isalnum, str(name).casefold()))


def _block(entries: dict[str, str]) -> str:
    lines = ",\n".join(f"{json.dumps(name)}: {text}" for name, text in entries.items())
    return "{\n  " + lines.replace("\n", "\n  ") + "\n}"


def _spell(weight: float | list[float]) -> str:
    """A number, or a table in rows."""
    if not isinstance(weight, list) or len(weight) <= _NUMBERS_A_ROW:
        return json.dumps(weight)
    starts = range(0, len(weight), _NUMBERS_A_ROW)
    rows = (json.dumps(weight[start : start + _NUMBERS_A_ROW])[1:-1] for start in starts)
    return "[\n  " + ",\n  ".join(rows) + "\n]"
