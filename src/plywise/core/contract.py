"""Holding a hook's answers to the contract. Like the algorithms, this can also be compiled.

Compiled, a `raise` only trips a guard. The call is then replayed in Python, for the message.
"""

import math
from contextlib import suppress
from typing import Any, Final

from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import CHANCE, Game

EXACT_FLOATS: Final = 2.0**53
"""Up to here, a float holds every whole number."""

ROUNDING: Final = 1e-6
"""How far probabilities may be from summing to 1."""


class Breach(Exception):
    """A hook's answer breaks the contract. It reaches the user as a `RulesError`."""

    def __init__(self, hook: str, problem: str) -> None:
        super().__init__(f"{hook}() {problem}")
        self.hook = hook


class NotZeroSum(PlywiseError):
    """Two players' utilities do not cancel, so the search must start again as another kind."""

    def __init__(self, utility: Any) -> None:
        super().__init__(f"The game gave {utility}, where one number or a zero sum is needed.")


def check_player(state: Game) -> None:
    first = CHANCE if hasattr(state, "chances") else 0
    if not first <= state.player < state.players:
        raise Breach(
            "play",
            f"left player at {state.player!r}. It must be from 0 to {state.players - 1}, "
            "CHANCE in a game with chances(), or SIMULTANEOUS in one with moves_of()",
        )


def first_value(utility: Any, players: int, hook: str) -> float:
    """Player 0's share of a utility or an estimate, in a one-player or zero-sum game."""
    if isinstance(utility, (tuple, list)):
        if len(utility) != players:
            raise Breach(hook, f"gave {len(utility)} numbers for {players} players")
        value = number(utility[0], hook)
        if len(utility) == 2 and number(utility[-1], hook) != -value:
            raise NotZeroSum(utility)
    else:
        value = number(utility, hook)
    return value


def number(value: Any, hook: str) -> float:
    """A hook's answer as a float that keeps its order."""
    if value is None:
        raise Breach(hook, "gave None where a number is needed")
    if not isinstance(value, (int, float)) and not hasattr(value, "__float__"):
        raise Breach(hook, f"gave {value!r} where a number is needed")
    converted = float(value)
    if not abs(converted) < EXACT_FLOATS:
        if math.isnan(converted):
            raise Breach(hook, "gave NaN, which cannot be ranked")
        if converted != value:
            raise Breach(hook, f"gave {value}, which has too many digits to rank exactly")
    return converted


def finite(value: Any, hook: str) -> float:
    converted = number(value, hook)
    if math.isinf(converted):
        raise Breach(hook, "gave an infinity, which cannot be averaged")
    return converted


def share_out(utility: Any, shares: Any, players: int, hook: str) -> None:
    """Give each player their part. One number is player 0's, and a rival gets its negative."""
    if isinstance(utility, (tuple, list)):
        if len(utility) != players:
            raise Breach(hook, f"gave {len(utility)} numbers for {players} players")
        for player, share in enumerate(utility):
            shares[player] = finite(share, hook)
    elif players > 2:
        raise Breach(hook, f"gave one number. It must give one for each of {players}")
    else:
        shares[0] = finite(utility, hook)
        if players == 2:
            shares[1] = -shares[0]


def declared_range(game: type[Game], name: str) -> tuple[float, float]:
    """The value of `utility_range` or `estimate_range`."""
    with suppress(TypeError, ValueError):
        low, high = getattr(game, name)
        if low <= high:
            return float(low), float(high)
    raise RulesError(
        f"{game.__name__}.{name} must be a constant (lowest, highest), not {getattr(game, name)!r}."
    )
