"""Naming one of a game's evaluations in text: `own`, `none`, a method, or a weights file."""

import inspect
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.weights_file import read_weights

OWN, NONE = "own", "none"

_NOT_ESTIMATES = frozenset(
    {"chances", "features", "format_position", "proof_moves", "stuck", "table_key", "value_bounds"}
    | {"must_respond", "noisy_moves", "pass_turn", "plies_to_draw", "repeats"}
)


@dataclass(frozen=True)
class Evaluation:
    """A method's name, or weights, or neither for the game's own estimate."""

    name: str
    method: str | None = None
    weights: dict[str, Any] | None = None

    def player_options(self) -> dict[str, Any]:
        """As plain data, which can be recorded and sent to another process."""
        options = {"evaluate": self.method, "weights": self.weights}
        return {name: value for name, value in options.items() if value is not None}

    def engine_options(self, game: type[Game]) -> dict[str, Any]:
        if self.method is None:
            return self.player_options()
        return {"evaluate": estimator(game, self.method)}


def evaluation_named(game: type[Game], name: str | os.PathLike[str]) -> Evaluation:
    """The evaluation that some text names. A method wins over a file of the same name."""
    if not isinstance(name, str | os.PathLike):
        raise PlywiseError(f"An evaluation is named by text, not by {name!r}.")
    if name == OWN:
        if not (hasattr(game, "evaluate") or hasattr(game, "features")):
            raise PlywiseError(
                f"{game.__name__} has no evaluation of its own. "
                "Give it evaluate(), or `weights` and features()."
            )
        return Evaluation(OWN)
    if isinstance(name, str):
        name = name.removesuffix("()")
        is_file = os.path.isfile(name) or re.search(r"[./\\]", name)
        if name == NONE or hasattr(game, name) or not is_file:
            estimator(game, name)
            return Evaluation(name, method=name)
    return weights_in(game, name)


def weights_in(game: type[Game], path: str | os.PathLike[str]) -> Evaluation:
    return Evaluation(os.fspath(path), weights=read_weights(path, game))


def estimator(game: type[Game], name: str) -> Callable[[Any], Any]:
    """A method of the game, or `none`, as the function that `Engine(evaluate=...)` takes."""
    if name == NONE:
        return _no_estimate
    methods = _candidates(game)
    if name not in methods:
        offered = [method for method in methods if not method.startswith("_")]
        raise PlywiseError(
            f"{game.__name__} has no method {name!r} that could be an evaluation: one that takes "
            f"no arguments and gives a number for player 0. Choose {NONE}"
            + (f", or one of its methods: {', '.join(offered)}." if offered else ".")
        )
    return methods[name]


def _no_estimate(state: Game) -> float:
    return 0.0


def _candidates(game: type[Game]) -> dict[str, Callable[[Any], Any]]:
    """The game's methods and properties that need no arguments, less the contract's other hooks."""
    found: dict[str, Callable[[Any], Any]] = {}
    for name in dir(game):
        member = inspect.getattr_static(game, name)
        function = member.fget if isinstance(member, property) else member
        is_hook = hasattr(Game, name) or name in _NOT_ESTIMATES
        if inspect.isfunction(function) and not is_hook and _takes_only_self(function):
            found[name] = function
    return found


def _takes_only_self(function: Callable[..., Any]) -> bool:
    try:
        inspect.signature(function).bind(None)
    except TypeError:
        return False
    return True
