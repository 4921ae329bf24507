"""Playing a game from Python. A mistake in its rules comes out as a `RulesError`.

Searches call the rules through `runtime.rules`, which can also be compiled.
"""

import math
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice, product
from typing import Any, TypeVar

from plywise.core.blame import running_rules, whereabouts
from plywise.core.contract import ROUNDING
from plywise.core.errors import RulesError
from plywise.core.game import CHANCE, SIMULTANEOUS, Game
from plywise.core.inheritance import offers
from plywise.core.limits import MAX_MOVES

Position = TypeVar("Position", bound=Game)


def movers(game: type[Game]) -> list[int]:
    """The values that `player` may have while the game goes on."""
    special = {CHANCE: "chances", SIMULTANEOUS: "moves_of"}
    return [*range(game.players), *(p for p, hook in special.items() if offers(game, hook))]


def legal_moves(state: Game) -> list[Any]:
    """What may happen next: nothing in a finished game, and the outcomes at a chance node."""
    with running_rules(state):
        if state.outcome() is not None:
            return []
        if state.player == CHANCE:
            return [move for move, _ in state.chances()]
        return list(_players_moves(state))


def after(state: Position, move: Any) -> Position:
    """The position after a move that is known to be legal."""
    with running_rules(state, move):
        child = state.copy()
        child.play(move)
        return child


def branches(state: Game) -> tuple[list[Any], list[float]]:
    """What may happen in a live position, and how likely each is if players move at random."""
    with running_rules(state):
        if state.player != CHANCE:
            moves = list(islice(_players_moves(state), MAX_MOVES))
            return moves, [1 / max(len(moves), 1)] * len(moves)
        pairs = [
            (move, float(share)) for move, share in islice(state.chances(), MAX_MOVES) if share
        ]
    odds = [share for _, share in pairs]
    if not abs(sum(odds) - 1) <= ROUNDING or min(odds) < 0:
        problem = f"chances() gave the probabilities {odds!r:.200}"
        raise broken(f"{problem}. They must sum to 1, and none may be negative", state)
    return [move for move, _ in pairs], odds


def utilities_of(state: Game) -> list[float] | None:
    """Each player's, if the game is over."""
    with running_rules(state):
        outcome: Any = state.outcome()
        if outcome is None:
            for _ in state.chances() if state.player == CHANCE else _players_moves(state):
                return None
            if not offers(state, "stuck"):
                raise broken("There are no moves, but outcome() is None", state)
            outcome = state.stuck()
    is_single = not isinstance(outcome, list | tuple)
    with suppress(TypeError, ValueError):
        shares = [float(share) for share in ((outcome, -outcome) if is_single else outcome)]
        shares = shares[: state.players] if is_single else shares
        if len(shares) == state.players and not any(map(math.isnan, shares)):
            return shares
    wanted = f"one number for each of the {state.players} players"
    raise broken(f"The utility must be {wanted}, not {outcome!r}", state)


def _players_moves(state: Game) -> Iterable[Any]:
    if state.player == SIMULTANEOUS:
        return product(*map(state.moves_of, range(state.players)))
    return state.moves()


def broken(message: str, state: Game) -> RulesError:
    return RulesError(f"{message}.{whereabouts(state)}")
