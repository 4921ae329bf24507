"""The hooks that guide searches which average or sample."""

import math
import random
from itertools import pairwise
from numbers import Real
from typing import Any, Final

from plywise.checks.contract import ask, score_for_first
from plywise.checks.report import Mistake
from plywise.compiler import digest
from plywise.core.bits import Bits
from plywise.core.game import CHANCE, Game
from plywise.core.inheritance import offers
from plywise.core.limits import MAX_PLY
from plywise.core.playing import after, legal_moves, utilities_of

ROLLS: Final = (Bits(0), Bits(0x9E3779B97F4A7C15), Bits(0x3C6EF372FE94F82A), Bits(2**64 - 1))
"""What hooks that take 64 random bits are tried with. The extremes catch slips at an edge."""

_ESTIMATES = (-100.0, -10.0, -1.0, -0.1, 0.0, 0.1, 1.0, 10.0, 100.0)
_PRIORS_TRIED = 8


def check_guidance(state: Game, legal: list[Any]) -> None:
    if legal and offers(type(state), "estimate_range") and offers(type(state), "evaluate"):
        _check_estimate_range(state)
    if not legal or state.player == CHANCE:
        return
    if offers(type(state), "move_prior"):
        for move in (*legal[: -1 : len(legal) // _PRIORS_TRIED + 1], legal[-1]):
            weight = ask(state, "move_prior", move)
            if not (_is_finite(weight) and weight >= 0):
                problem = f"move_prior({move!r}) gave {weight!r}, not a weight of 0 or more."
                raise Mistake("hint", problem)
    if offers(type(state), "playout_move"):
        for dice in (*ROLLS, digest(state)):
            if (move := ask(state, "playout_move", dice)) not in legal:
                problem = f"playout_move({dice!r}) gave {move!r}, which is not a legal move."
                raise Mistake("hint", problem)


def check_cashing_in(state: Game, legal: list[Any], dice: random.Random) -> None:
    """The same moves must then bring just so much less."""
    if not (legal and offers(type(state), "cash_in")):
        return
    twin = state.copy()
    amount = twin.cash_in()
    if not _is_finite(amount):
        raise Mistake("hint", f"cash_in() gave {amount!r}, and not a number.")
    for _ in range(MAX_PLY):
        whole, rest = utilities_of(state), utilities_of(twin)
        if whole and rest and math.isclose(whole[0], amount + rest[0], abs_tol=1e-9):
            return
        if whole or rest or (moves := legal_moves(state)) != legal_moves(twin):
            problem = f"cash_in() gave {amount}, but changed more of what follows than that."
            raise Mistake("hint", problem)
        move = dice.choice(moves)
        state, twin = after(state, move), after(twin, move)


def check_scale(state: Game) -> None:
    """A better estimate must never mean a lower expected utility."""
    if not offers(type(state), "expected_utility"):
        return
    answers = [(estimate, ask(state, "expected_utility", estimate)) for estimate in _ESTIMATES]
    for estimate, expected in answers:
        if not _is_finite(expected):
            problem = f"expected_utility({estimate:g}) gave {expected!r}, not a finite number."
            raise Mistake("hint", problem)
    for (lower, worse), (higher, better) in pairwise(answers):
        if better < worse:
            raise Mistake(
                "hint",
                f"expected_utility() gave {worse:g} for {lower:g} but {better:g} for {higher:g}. "
                "It must rise with the estimate, whoever is to move.",
            )


def _check_estimate_range(state: Any) -> None:
    (low, high), expected = state.estimate_range, score_for_first(ask(state, "evaluate"))
    if offers(type(state), "expected_utility"):
        expected = ask(state, "expected_utility", expected)
    if not low <= expected <= high:
        problem = f"The estimate is worth {expected:g}, outside estimate_range, {low} to {high}."
        raise Mistake("hint", problem)


def _is_finite(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)
