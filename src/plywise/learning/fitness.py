"""What a game's kind means for the tools that judge or learn its estimate."""

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.playing import utilities_of
from plywise.runtime.profile import traits_of
from plywise.runtime.runner import check_position
from plywise.runtime.traits import Traits


def live_traits(start: Game, tool: str) -> Traits:
    check_position(start)
    if utilities_of(start) is not None:
        raise PlywiseError(f"The game is already over in this position, so {tool} cannot play it.")
    return traits_of(type(start))


def open_traits(start: Game, tool: str) -> Traits:
    """The traits of a live game that hides nothing, as searches to a depth need."""
    game = type(start)
    if live_traits(start, tool).hidden:
        raise PlywiseError(
            f"{tool} needs a game that hides nothing, and {game.__name__} has hidden information. "
            f"Run {tool} on the same rules without observe(), or compare two evaluations with "
            "match, as in `ismcts:weights=a.json ismcts:weights=b.json`."
        )
    return traits_of(game)


def is_duel(start: Game) -> bool:
    """Whether a utility's sign tells who won."""
    return start.players == 2 and traits_of(type(start)).zero_sum
