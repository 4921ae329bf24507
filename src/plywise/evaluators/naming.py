"""Naming one of a game's evaluations in text: `own`, `none`, a method, or a weights file."""

import os
import re
from dataclasses import dataclass
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.inheritance import offers, own_estimate
from plywise.evaluators.methods import NONE, estimator
from plywise.evaluators.weights_file import read_weights

OWN = "own"


@dataclass(frozen=True)
class Evaluation:
    """A method's name, weights or a network's file. With none, it is the game's own estimate."""

    name: str
    method: str | None = None
    weights: dict[str, Any] | None = None
    network: str | None = None

    def options(self) -> dict[str, Any]:
        """For an engine. They are plain data, which can be recorded and sent to another process."""
        options = {"evaluate": self.method, "weights": self.weights, "network": self.network}
        return {name: value for name, value in options.items() if value is not None}


def evaluation_named(game: type[Game], name: str | os.PathLike[str]) -> Evaluation:
    """The evaluation that some text names. A method wins over a file of the same name."""
    if not isinstance(name, str | os.PathLike):
        raise PlywiseError(f"An evaluation is named by text, not by {name!r}.")
    if name == OWN:
        if not (own_estimate(game) or offers(game, "network_file")):
            raise PlywiseError(
                f"{game.__name__} has no evaluation of its own. "
                "Give it evaluate(), or `weights` and features()."
            )
        return Evaluation(OWN)
    if isinstance(name, str):
        name = name.removesuffix("()")
        is_file = os.path.isfile(name) or re.search(r"[./\\]", name)
        if name == NONE or hasattr(game, name) or not is_file:
            if name != NONE:
                estimator(game, name)
            return Evaluation(name, method=name)
    return weights_in(game, name)


def weights_in(game: type[Game], path: str | os.PathLike[str]) -> Evaluation:
    return Evaluation(os.fspath(path), weights=read_weights(path, game))
