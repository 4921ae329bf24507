"""Write a game's rules in plain Python and get a compiled search engine."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from plywise.core import services as _services
from plywise.core.bits import Bits
from plywise.core.dealing import reshuffle, shuffled
from plywise.core.errors import IllegalMove, PlywiseError, RulesError
from plywise.core.game import CHANCE, SIMULTANEOUS, Game
from plywise.core.numbering import (
    bitboards,
    bitboards_index,
    distribution,
    distribution_index,
    distributions,
    placement,
    placement_index,
    placements,
)

__all__ = [
    "CHANCE",
    "SIMULTANEOUS",
    "Bits",
    "DrawRules",
    "Engine",
    "Game",
    "IllegalMove",
    "InterpreterWarning",
    "PlywiseError",
    "Result",
    "RulesError",
    "balance",
    "bitboards",
    "bitboards_index",
    "check",
    "distribution",
    "distribution_index",
    "distributions",
    "explain",
    "learn",
    "load",
    "match",
    "perft",
    "placement",
    "placement_index",
    "placements",
    "reshuffle",
    "search",
    "shuffled",
    "solve",
    "tune",
]

# A file of rules needs only the names above, so the rest are imported when first used.
_HOMES = {
    "DrawRules": "plywise.games.draw_rules",
    "Engine": "plywise.engine.engine",
    "InterpreterWarning": "plywise.runtime.faults",
    "Result": "plywise.core.result",
    "balance": "plywise.analysis.balancing",
    "check": "plywise.checks",
    "explain": "plywise.explanations",
    "learn": "plywise.learning.network",
    "load": "plywise.games.loading",
    "match": "plywise.matches",
    "perft": "plywise.algorithms.perft",
    "search": "plywise.engine.engine",
    "solve": "plywise.engine.engine",
    "tune": "plywise.learning.tuning",
}

_services.HOMES.update(
    adapt="plywise.adapters",
    board_svg="plywise.pictures",
    format_fields="plywise.notation.literals",
    position_svg="plywise.pictures.notebook",
    result_html="plywise.pictures.notebook",
)

if TYPE_CHECKING:
    from plywise.algorithms.perft import perft
    from plywise.analysis.balancing import balance
    from plywise.checks import check
    from plywise.core.result import Result
    from plywise.engine.engine import Engine, search, solve
    from plywise.explanations import explain
    from plywise.games.draw_rules import DrawRules
    from plywise.games.loading import load
    from plywise.learning.network import learn
    from plywise.learning.tuning import tune
    from plywise.matches import match
    from plywise.runtime.faults import InterpreterWarning
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'plywise' has no attribute {name!r}")
        value = globals()[name] = getattr(_import_module(_HOMES[name]), name)
        return value

    def __dir__():
        return sorted({*globals(), *__all__})
