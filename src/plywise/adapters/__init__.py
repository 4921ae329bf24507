"""Other libraries' games: easyAI, aima-python, OpenSpiel and python-chess.

`search`, `solve`, `explain`, `perft` and `Engine` take them as they are. No library is imported to
recognise its objects: whoever holds one has imported it already.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from plywise.core.errors import PlywiseError
from plywise.core.foreign import Crossing

if TYPE_CHECKING:
    from plywise.adapters.bot import OpenSpielBot

__all__ = ["OpenSpielBot"]


def adapt(subject: object, may_compile: bool) -> Crossing | None:
    if (module := _library_of(subject)) is None:
        return None
    if isinstance(subject, type):
        raise PlywiseError(f"Pass a game, not the class: {subject.__name__}(...).")
    crossing: Crossing = import_module(f"{__name__}.{module}").adapt(subject, may_compile)
    return crossing


def _library_of(subject: object) -> str | None:
    """The module of this package that knows the subject."""
    if _is_instance(subject, "chess", "Board"):
        return "python_chess"
    if _is_instance(subject, "pyspiel", "State") or _is_instance(subject, "pyspiel", "Game"):
        return "open_spiel"
    if _has(subject, "possible_moves", "make_move", "is_over"):
        return "easyai"
    is_pair = type(subject) is tuple and len(subject) == 2
    game = subject[0] if is_pair else subject  # type: ignore[index]
    return "aima" if _has(game, "actions", "result", "utility") else None


def _is_instance(subject: object, module: str, name: str) -> bool:
    kind = getattr(sys.modules.get(module), name, None)
    return isinstance(kind, type) and isinstance(subject, kind)


def _has(subject: object, *methods: str) -> bool:
    return all(callable(getattr(subject, name, None)) for name in methods)


def __getattr__(name: str) -> Any:
    """The bot's base class is OpenSpiel's, so it is made only when it is asked for."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.bot"), name)
