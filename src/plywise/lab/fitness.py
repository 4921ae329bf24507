"""What a game's kind means for the tools that judge or learn its estimate."""

from collections.abc import Sequence

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.lab.match.referee import utilities_of
from plywise.search import survey
from plywise.search.runner import check_position
from plywise.search.traits import Traits, traits_of

_FEWEST_GAMES = 10
_MOST_BEYOND = 0.1  # the share of estimates that may lie well outside the utilities


def open_traits(start: Game, tool: str) -> Traits:
    """The traits of a live game that hides nothing, as searches to a depth need."""
    check_position(start)
    game = type(start)
    if traits_of(game).hidden:
        raise PlywiseError(
            f"{tool} needs a game that hides nothing, and {game.__name__} has hidden information. "
            f"Run {tool} on the same rules without observe(), or compare two evaluations with "
            "match, as in `ismcts:weights=a.json ismcts:weights=b.json`."
        )
    if utilities_of(start) is not None:
        raise PlywiseError(f"The game is already over in this position, so {tool} cannot play it.")
    if game.players == 2:
        survey.sample(start)  # Only play shows that two players' utilities do not cancel.
    return traits_of(game)


def is_duel(start: Game) -> bool:
    """Whether a utility's sign tells who won."""
    return start.players == 2 and traits_of(type(start)).zero_sum


def off_scale(start: Game, estimates: Sequence[float], utilities: Sequence[float]) -> str | None:
    """Advice, if a search averages these expected utilities although no game ends near them."""
    if (
        traits_of(type(start)).is_plain()
        or len(utilities) < _FEWEST_GAMES
        or len(set(utilities)) < 2
    ):
        return None
    low, high = min(utilities), max(utilities)
    room = (high - low) / 2
    beyond = sum(not low - room <= estimate <= high + room for estimate in estimates)
    if beyond <= _MOST_BEYOND * len(estimates):
        return None
    return (
        f"Player 0's estimates run from {min(estimates):.4g} to {max(estimates):.4g}, and the "
        f"utilities from {low:.4g} to {high:.4g}. The search compares the two, so it may put off a "
        "win or hurry to a loss. Bring them to one scale, with expected_utility() or with `tune`."
    )
