"""Weights as a JSON file that people can read and edit."""

import json
import os
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.evaluators.weights import Weights, flatten, layout, unflatten
from plywise.notation.literals import name_meant
from plywise.storage.documents import Kind, parse_document
from plywise.storage.text import read_text
from plywise.storage.writing import write_atomically

FORMAT = "plywise-weights"
VERSION = 1

_KIND = Kind(FORMAT, VERSION, "weights", "these weights are", "each name to its weight")
_NUMBERS_A_ROW = 8


def read_weights(path: str | os.PathLike[str], game: type[Game]) -> dict[str, Any]:
    """The weights in a file, checked against the game and put in its order."""
    names = layout(game)  # A game that takes no weights is not the file's fault.
    text = read_text(path)
    advice = (
        "A file of weights looks like this:\n"
        f'    {{"format": "{FORMAT}", "version": {VERSION}, "game": "{game.__name__}", '
        f'"weights": {{"{next(iter(names), "name")}": ...}}}}'
    )
    try:
        weights = parse_document(text, _KIND, game, advice)["weights"]
        for typed in [name for name in weights if name not in names]:
            if (name := name_meant(typed.strip(), names)) not in weights:
                weights[name] = weights.pop(typed)
        return unflatten(game, flatten(game, weights))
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
