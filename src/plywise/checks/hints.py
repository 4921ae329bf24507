"""Search hints are promises. These checks hold them against the rules and against brute force."""

import math
from itertools import product
from numbers import Integral, Real
from typing import Any

from plywise.checks.contract import ask, ask_for_list, score_for_first
from plywise.checks.report import Mistake
from plywise.core.game import CHANCE, Game
from plywise.core.inheritance import offers
from plywise.runtime.hint_oracle import SOLVED_HINTS
from plywise.runtime.profile import traits_of


def check_hints(state: Game, legal: list[Any], utility: Any) -> None:
    """What can be told about the hints from one position alone."""
    if not legal and offers(type(state), "utility_range"):
        low, high = state.utility_range
        if not low <= score_for_first(utility) <= high:
            raise Mistake(
                "hint", f"The utility {utility} is outside utility_range, {low} to {high}."
            )
    if not legal or state.player == CHANCE:
        return
    for hook, move in product(("move_priority", "move_gain"), (legal[0], legal[-1])):
        if offers(type(state), hook) and not _is_number(answer := ask(state, hook, move)):
            raise Mistake("hint", f"{hook}({move!r}) gave {answer!r}, not a number.")
    if not (offers(type(state), "must_respond") and ask(state, "must_respond")):
        _check_calm_hooks(state, legal)
    if hasattr(state, "plies_to_draw"):
        plies = ask(state, "plies_to_draw")
        if not isinstance(plies, Integral) or int(plies) < 1:
            raise Mistake("hint", f"plies_to_draw() gave {plies!r}, yet the game goes on.")
    if offers(type(state), "table_key") and not isinstance(
        key := ask(state, "table_key"), Integral
    ):
        raise Mistake("hint", f"table_key() gave {key!r}, not an integer.")
    if offers(type(state), "proof_moves"):
        kept = ask_for_list(state, "proof_moves")
        if not kept or any(move not in legal for move in kept):
            raise Mistake("hint", f"proof_moves() gave {kept}; it must give some of {legal}.")
    if offers(type(state), "value_bounds"):
        least, most = ask(state, "value_bounds")
        if not (_is_number(least) and _is_number(most) and least <= most):
            raise Mistake("hint", f"value_bounds() gave {least!r} as least and {most!r} as most.")


def _check_calm_hooks(state: Game, legal: list[Any]) -> None:
    """The hooks that a search calls only where the mover need not respond."""
    if offers(type(state), "noisy_moves"):
        for move in ask_for_list(state, "noisy_moves"):
            if move not in legal:
                raise Mistake("hint", f"noisy_moves() gave {move!r}, which is not a legal move.")
    if offers(type(state), "pass_turn"):
        passed = (child := state.copy()).pass_turn()
        if passed is None or (passed and child.player == state.player):
            raise Mistake("hint", "pass_turn() must set player and return True, or return False.")


def makes_promises(state: Game) -> bool:
    """Whether the game has hints about perfect play, and minimax can say what that is."""
    game = type(state)
    return traits_of(game).is_plain() and any(offers(game, hook) for hook in SOLVED_HINTS)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not math.isnan(value)
