"""The calls into a game with hidden information, and what a player may know of a position."""

from collections.abc import Hashable
from typing import Any

from plywise.compiler import boundary, digest
from plywise.core.bits import Bits
from plywise.core.errors import RulesError
from plywise.core.game import CHANCE, Game
from plywise.core.values import freeze
from plywise.notation.literals import format_literal
from plywise.runtime.broad_rules import BroadRules
from plywise.runtime.profile import profile_of
from plywise.runtime.rules import MIXER, Breach, Setup

View = tuple[int, Hashable]
"""Who is to move, and what they observe. Player 0 stands in for chance."""


class HiddenRules(BroadRules):
    """For searches that run compiled."""

    @boundary
    def view_key(self, state: Game) -> Bits:
        """A hash of who is to move and what they observe."""
        return digest(state.observe(state.player)) + MIXER * Bits(state.player + 1)

    @boundary
    def redeal(self, state: Game, world: Game, viewer: int, dice: Bits) -> None:
        """Redeal `world`, a copy of `state`. The original is here for error reports."""
        if "redeal" in self.hooks:
            world.redeal(viewer, dice)


class Referee:
    """For walks in the interpreter. What is unusual goes to `BroadRules`, which checks it."""

    def __init__(self, game: type[Game]) -> None:
        self._rules = BroadRules(Setup(profile_of(game)), positions=0)
        self._players = game.players
        self._can_stick = hasattr(game, "stuck")
        self._utilities: dict[Hashable, tuple[float, ...]] = {}

    @boundary
    def utilities(self, state: Game) -> tuple[float, ...] | None:
        """One a player, or None while the game goes on."""
        outcome = state.outcome()
        if outcome is None and not self._can_stick and 0 <= state.player < self._players:
            return None
        key = outcome if type(outcome) is int else freeze(outcome)
        if (known := self._utilities.get(key)) is not None:
            return known
        if not self._rules.judge_all(state):
            return None
        shares = tuple(self._rules.shares.items)
        if outcome is not None:
            self._utilities[key] = shares
        return shares

    @boundary
    def moves(self, state: Game) -> list[Any]:
        """The legal moves of a live position in which a player is to move."""
        if not (moves := list(state.moves() or ())):
            self._rules.expand(state, 0)
        return moves

    @boundary
    def play(self, state: Game, move: Any) -> None:
        """In place. If it fails, the report shows the position as the move left it."""
        state.play(move)

    @boundary
    def branches(self, state: Game) -> tuple[list[Any], list[float]]:
        """What may happen in a live position, and how likely each is if players move at random."""
        if state.player != CHANCE:
            moves = self.moves(state)
            return moves, [1 / len(moves)] * len(moves)
        moves, odds = [], []
        for move, share in state.chances():
            moves.append(move)
            odds.append(share)
        if set(map(type, odds)) == {float} and min(odds) > 0 and abs(sum(odds) - 1) < 1e-9:
            return moves, odds
        count = self._rules.expand_chance(state, 0)
        return [self._rules.moves[n] for n in range(count)], self._rules.odds.items[:count].tolist()


@boundary
def after(state: Game, move: Any) -> Game:
    child = state.copy()
    child.play(move)
    return child


@boundary
def redealt(state: Game, viewer: int, dice: Bits) -> Game:
    world = state.copy()
    world.redeal(viewer, dice)
    return world


@boundary
def view_of(state: Game, viewer: int | None = None) -> View:
    return state.player, freeze(state.observe(max(state.player, 0) if viewer is None else viewer))


@boundary
def check_steady(state: Game, view: View) -> None:
    """`view` is that of a copy. Anything but plain data would tell every position apart."""
    if view != view_of(state):
        raise Breach("observe", "must give plain data, which is equal for equal positions")


def view_text(view: View) -> str:
    """A name that is the same in every process."""
    return f"{view[0]}: {format_literal(view[1])}"


def check_same_moves(state: Game, moves: list[Any], twin: Game, expected: list[Any]) -> None:
    """A player can always tell what they may do, so positions that look alike have equal moves."""
    if moves != expected and set(map(freeze, moves)) != set(map(freeze, expected)):
        raise RulesError(
            f"observe({state.player}) gives {state.observe(state.player)!r:.200} in two positions "
            "whose legal moves differ. It must show all that decides the player's moves.\n"
            f"Position: {Game.__repr__(state):.2000}\nMoves: {moves!r:.500}\n"
            f"Position: {Game.__repr__(twin):.2000}\nMoves: {expected!r:.500}"
        )
