"""Write a game's rules in plain Python and get a compiled search engine."""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from plywise.core import foreign as _foreign
from plywise.core.bits import Bits
from plywise.core.errors import IllegalMove, PlywiseError, RulesError
from plywise.core.game import CHANCE, Game

__all__ = [
    "CHANCE",
    "Bits",
    "DrawRules",
    "Engine",
    "Game",
    "IllegalMove",
    "InterpreterWarning",
    "PlywiseError",
    "Result",
    "RulesError",
    "check",
    "explain",
    "load",
    "match",
    "perft",
    "search",
    "solve",
    "tune",
]

# A file of rules needs only the names above, so the rest are imported when first used.
_HOMES = {
    "DrawRules": "plywise.games.draw_rules",
    "Engine": "plywise.search",
    "InterpreterWarning": "plywise.search",
    "Result": "plywise.core.result",
    "check": "plywise.lab.check",
    "explain": "plywise.explain",
    "load": "plywise.games.loading",
    "match": "plywise.lab.match",
    "perft": "plywise.search",
    "search": "plywise.search",
    "solve": "plywise.search",
    "tune": "plywise.lab.tuning",
}

_foreign.plug_in(lambda subject: import_module("plywise.adapters")._adapt(subject))


class _Package(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'plywise' has no attribute {name!r}")
        value = vars(self)[name] = getattr(import_module(_HOMES[name]), name)
        return value

    def __setattr__(self, name: str, value: object) -> None:
        # Python binds an imported subpackage here by name, which would hide the function `search`.
        if not (name in _HOMES and isinstance(value, ModuleType)):
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return sorted({*vars(self), *__all__})


if TYPE_CHECKING:
    from plywise.core.result import Result
    from plywise.explain import explain
    from plywise.games.draw_rules import DrawRules
    from plywise.games.loading import load
    from plywise.lab.check import check
    from plywise.lab.match import match
    from plywise.lab.tuning import tune
    from plywise.search import Engine, InterpreterWarning, perft, search, solve
else:
    sys.modules[__name__].__class__ = _Package
