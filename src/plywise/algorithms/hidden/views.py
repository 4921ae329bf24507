"""What a player may know of a position."""

from collections.abc import Hashable
from typing import Any

from plywise.core.bits import Bits
from plywise.core.blame import running_rules
from plywise.core.errors import RulesError
from plywise.core.game import CHANCE, Game
from plywise.core.playing import branches, broken
from plywise.core.values import freeze
from plywise.notation.literals import format_literal

View = tuple[int, Hashable]
"""Who is to move, and what they observe. Player 0 stands in for chance."""


def redealt(state: Game, viewer: int, dice: Bits) -> Game:
    with running_rules(state):
        world = state.copy()
        world.redeal(viewer, dice)
    return world


def view_of(state: Game, viewer: int | None = None) -> View:
    with running_rules(state):
        seen = state.observe(max(state.player, 0) if viewer is None else viewer)
    return state.player, freeze(seen)


def check_steady(state: Game, view: View) -> None:
    """`view` is that of a copy. Anything but plain data would tell every position apart."""
    if view != view_of(state):
        raise broken("observe() must give plain data, which is equal for equal positions", state)


def view_text(view: View) -> str:
    """A name that is the same in every process."""
    return f"{view[0]}: {format_literal(view[1])}"


def moves_of(state: Game) -> list[Any]:
    """The moves that a player has in a live position. There are none where chance is to move."""
    return [] if state.player == CHANCE else branches(state)[0]


def check_same_moves(state: Game, moves: list[Any], twin: Game, expected: list[Any]) -> None:
    """A player can always tell what they may do, so positions that look alike have equal moves."""
    if moves != expected and set(map(freeze, moves)) != set(map(freeze, expected)):
        raise RulesError(
            f"observe({state.player}) gives {state.observe(state.player)!r:.200} in two positions "
            "whose legal moves differ. It must show all that decides the player's moves.\n"
            f"Position: {Game.__repr__(state):.2000}\nMoves: {moves!r:.500}\n"
            f"Position: {Game.__repr__(twin):.2000}\nMoves: {expected!r:.500}"
        )
