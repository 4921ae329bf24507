"""The tools that judge or learn an estimate hold it against minimax, so that must apply."""

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.search import survey
from plywise.search.runner import check_position
from plywise.search.traits import traits_of


def require_plain(start: Game, tool: str) -> None:
    check_position(start)
    game = type(start)
    if traits_of(game).is_plain():
        survey.sample(start)  # Only play shows that two players' utilities do not cancel.
    if nature := traits_of(game).describe():
        raise PlywiseError(
            f"{tool} needs a game that minimax can play, and {game.__name__} has {nature}. "
            "To compare two evaluations of it, use match."
        )
