"""Playing a game from Python. A mistake in its rules comes out as a `RulesError`.

Searches call the rules through `runtime.rules`, which can also be compiled.
"""

import math
from numbers import Real
from typing import Any, TypeVar

from plywise.core.blame import running_rules
from plywise.core.errors import RulesError
from plywise.core.game import CHANCE, Game

Position = TypeVar("Position", bound=Game)


def movers(game: type[Game]) -> list[int]:
    """The values that `player` may have while the game goes on."""
    return [*range(game.players), *[CHANCE] * hasattr(game, "chances")]


def legal_moves(state: Game) -> list[Any]:
    """What may happen next: nothing in a finished game, and the outcomes at a chance node."""
    with running_rules(state):
        if state.outcome() is not None:
            return []
        if state.player == CHANCE:
            return [move for move, _ in state.chances()]
        return list(state.moves())


def after(state: Position, move: Any) -> Position:
    """The position after a move that is known to be legal."""
    with running_rules(state):
        child = state.copy()
        child.play(move)
        return child


def utilities_of(state: Game) -> list[float] | None:
    """Each player's, if the game is over."""
    with running_rules(state):
        outcome: Any = state.outcome()
        if outcome is None:
            for _ in state.chances() if state.player == CHANCE else state.moves():
                return None
            if not hasattr(state, "stuck"):
                raise broken("There are no moves, but outcome() is None", state)
            outcome = state.stuck()
        shares = [outcome, -outcome][: state.players] if isinstance(outcome, Real) else outcome
        if not (
            isinstance(shares, list | tuple)
            and len(shares) == state.players
            and all(isinstance(value, Real) and not math.isnan(value) for value in shares)
        ):
            wanted = f"one number for each of the {state.players} players"
            raise broken(f"The utility must be {wanted}, not {outcome!r}", state)
        return [float(share) for share in shares]


def broken(message: str, state: Game) -> RulesError:
    return RulesError(f"{message}.\nThe position is {Game.__repr__(state)}.")
