"""A game's method, named in text, as its estimate."""

import inspect
from collections.abc import Callable
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.hooks import HOOKS

NONE = "none"


def estimator(game: type[Game], name: str) -> Callable[[Any], Any]:
    """A method of the game as the function that `Engine(evaluate=...)` takes."""
    methods = _candidates(game)
    if name not in methods:
        offered = [method for method in methods if not method.startswith("_")]
        raise PlywiseError(
            f"{game.__name__} has no method {name!r} that could be an evaluation: one that takes "
            f"no arguments and gives a number for player 0. Choose {NONE}"
            + (f", or one of its methods: {', '.join(offered)}." if offered else ".")
        )
    return methods[name]


def _candidates(game: type[Game]) -> dict[str, Callable[[Any], Any]]:
    """The game's methods and properties that need no arguments, less the contract's other hooks."""
    found: dict[str, Callable[[Any], Any]] = {}
    for name in dir(game):
        member = inspect.getattr_static(game, name)
        function = member.fget if isinstance(member, property) else member
        is_hook = hasattr(Game, name) or (name in HOOKS and name != "evaluate")
        if inspect.isfunction(function) and not is_hook and _takes_only_self(function):
            found[name] = function
    return found


def _takes_only_self(function: Callable[..., Any]) -> bool:
    try:
        inspect.signature(function).bind(None)
    except TypeError:
        return False
    return True
