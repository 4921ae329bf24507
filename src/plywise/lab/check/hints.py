"""Search hints are promises. These checks hold them against the rules and against brute force."""

import math
from itertools import product
from numbers import Integral, Real
from typing import Any, NamedTuple

from plywise.core.bits import Bits
from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE, Game
from plywise.core.notation import after, format_move, legal_moves
from plywise.core.values import freeze
from plywise.lab.check.contract import ask, ask_for_list, score_for_first
from plywise.lab.check.report import Mistake
from plywise.search.traits import traits_of

_PROMISES = ("proof_moves", "value_bounds", "plies_to_win", "table_key")
_LONGEST_PROOF = 100


def check_hints(state: Game, legal: list[Any], utility: Any) -> None:
    """What can be told about the hints from one position alone."""
    if not legal and hasattr(state, "utility_range"):
        low, high = state.utility_range
        if not low <= score_for_first(utility) <= high:
            raise Mistake(
                "hint", f"The utility {utility} is outside utility_range, {low} to {high}."
            )
    if not legal or state.player == CHANCE:
        return
    for hook, move in product(("move_priority", "move_gain"), (legal[0], legal[-1])):
        if hasattr(state, hook) and not _is_number(answer := ask(state, hook, move)):
            raise Mistake("hint", f"{hook}({move!r}) gave {answer!r}, not a number.")
    if not (hasattr(state, "must_respond") and ask(state, "must_respond")):
        _check_calm_hooks(state, legal)
    if hasattr(state, "plies_to_draw"):
        plies = ask(state, "plies_to_draw")
        if not isinstance(plies, Integral) or int(plies) < 1:
            raise Mistake("hint", f"plies_to_draw() gave {plies!r}, yet the game goes on.")
    if hasattr(state, "table_key") and not isinstance(key := ask(state, "table_key"), Integral):
        raise Mistake("hint", f"table_key() gave {key!r}, not an integer.")
    if hasattr(state, "proof_moves"):
        kept = ask_for_list(state, "proof_moves")
        if not kept or any(move not in legal for move in kept):
            raise Mistake("hint", f"proof_moves() gave {kept}; it must give some of {legal}.")
    if hasattr(state, "value_bounds"):
        least, most = ask(state, "value_bounds")
        if not (_is_number(least) and _is_number(most) and least <= most):
            raise Mistake("hint", f"value_bounds() gave {least!r} as least and {most!r} as most.")


def _check_calm_hooks(state: Game, legal: list[Any]) -> None:
    """The hooks that a search calls only where the mover need not respond."""
    if hasattr(state, "noisy_moves"):
        for move in ask_for_list(state, "noisy_moves"):
            if move not in legal:
                raise Mistake("hint", f"noisy_moves() gave {move!r}, which is not a legal move.")
    if hasattr(state, "pass_turn"):
        passed = (child := state.copy()).pass_turn()
        if passed is None or (passed and child.player == state.player):
            raise Mistake("hint", "pass_turn() must set player and return True, or return False.")


def makes_promises(state: Game) -> bool:
    """Whether the game has hints about perfect play, and minimax can say what that is."""
    return traits_of(type(state)).is_plain() and any(hasattr(state, hook) for hook in _PROMISES)


class Solution(NamedTuple):
    """Player 0's utility under perfect play, and how long that lasts."""

    utility: float
    plies: int

    def rank(self, player: int) -> tuple[float, int]:
        """The order of values: more utility, then a quicker win or a slower loss."""
        mine = -self.utility if player else self.utility
        return mine, -self.plies if mine > 0 else self.plies if mine < 0 else 0


class TooLarge(PlywiseError):
    """Brute force ran out of its allowance, or met a cycle."""


class Oracle:
    """Solves small endings without any hint, and holds the hints to each value that it finds."""

    def __init__(self) -> None:
        self.allowance = 0
        self.solved: dict[object, Solution] = {}
        self.by_key: dict[int, tuple[Game, Solution]] = {}

    def solve(self, state: Game, line: list[str], depth: int = 0) -> Solution:
        """If a hint proves wrong, `line` has been extended to the position where it does."""
        name = freeze(state)
        if name in self.solved:
            return self.solved[name]
        self.allowance -= 1
        if self.allowance < 0 or depth > _LONGEST_PROOF:
            raise TooLarge
        with running_rules(state):
            legal = legal_moves(state)
            if not legal:
                utility = state.outcome()
                return Solution(score_for_first(state.stuck() if utility is None else utility), 0)
            options = []
            for move in legal:
                line.append(format_move(state, move))
                utility, plies = self.solve(after(state, move), line, depth + 1)
                line.pop()
                options.append(Solution(utility, plies + 1))
            best = max(options, key=lambda option: option.rank(state.player))
            rank = best.rank(state.player)
            good = [
                move for move, option in zip(legal, options) if option.rank(state.player) == rank
            ]
            if problem := self._broken_promise(state, best, good):
                raise Mistake("hint", f"{problem}\nThe position is {state!r}.")
        self.solved[name] = best
        return best

    def _broken_promise(self, state: Game, truth: Solution, best_moves: list[Any]) -> str | None:
        if hasattr(state, "value_bounds"):
            least, most = state.value_bounds()
            if not least <= truth.utility <= most:
                return f"value_bounds() gave {least} to {most}, but the value is {truth.utility:g}."
        if hasattr(state, "proof_moves"):
            kept = list(state.proof_moves())
            if not any(move in best_moves for move in kept):
                return f"proof_moves() gave {kept}, but the best moves are {best_moves}."
        if hasattr(state, "plies_to_win") and state.players == 2 and truth.utility:
            winner = 0 if truth.utility > 0 else 1
            fewest, most = state.plies_to_win(winner)
            if not fewest <= truth.plies <= most:
                return (
                    f"plies_to_win({winner}) gave {fewest} to {most}, but it takes {truth.plies}."
                )
        # Under draw rules a value depends on the history, which a key may leave out.
        if hasattr(state, "table_key") and not hasattr(state, "plies_to_draw"):
            twin, its_truth = self.by_key.setdefault(Bits(state.table_key()), (state, truth))
            if _meaning(twin, its_truth) != _meaning(state, truth):
                return f"table_key() is that of {twin!r}, which has another value or estimate."
        return None


def _meaning(state: Game, truth: Solution) -> object:
    """What a table entry says of a position: its value and estimate for the player to move."""
    estimate = score_for_first(state.evaluate()) if hasattr(state, "evaluate") else 0
    return truth.rank(state.player), round(-estimate if state.player else estimate, 9)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not math.isnan(value)
