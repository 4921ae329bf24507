"""Holding a game's hints to the values that brute force finds."""

from contextlib import suppress
from typing import Any, NamedTuple

from plywise.core.bits import Bits
from plywise.core.blame import running_rules, whereabouts
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import Game
from plywise.core.playing import after, legal_moves
from plywise.core.values import freeze
from plywise.notation.moves import format_move

SOLVED_HINTS = ("proof_moves", "value_bounds", "plies_to_win", "table_key")
"""The hints that speak of perfect play."""

_LONGEST_PROOF = 100
_ENDINGS = 4


def test_endings(played: list[Game], hooks: frozenset[str], positions: int) -> None:
    """Solve backwards along some games, whose positions are given one after another."""
    oracle, share = Oracle(hooks, strict=False), positions // _ENDINGS
    try:
        for state in reversed(played):
            if not legal_moves(state):
                oracle.allowance = max(oracle.allowance, 0) + share
            with suppress(TooLarge):
                oracle.solve(state, [])
    except FalseHint:
        raise
    except Exception:
        pass  # Any other mistake is the search's to report, and only if it gets there.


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


class FalseHint(RulesError):
    """A hint that brute force contradicts."""


class Oracle:
    """Solves small endings without any hint, and holds the hints to each value that it finds."""

    def __init__(self, hooks: frozenset[str], *, strict: bool) -> None:
        """Unless it is `strict`, a hint may be wrong about estimates and the length of play."""
        self.hooks, self.strict = hooks, strict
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
                return Solution(_first(state.stuck() if utility is None else utility), 0)
            options = []
            for move in legal:
                line.append(format_move(state, move))
                utility, plies = self.solve(after(state, move), line, depth + 1)
                line.pop()
                options.append(Solution(utility, plies + 1))
            best = max(options, key=lambda option: option.rank(state.player))
            rank = self._rank(best, state)
            good = [
                move for move, option in zip(legal, options) if self._rank(option, state) == rank
            ]
            if problem := self._broken_promise(state, best, good):
                raise FalseHint(problem + whereabouts(state))
        self.solved[name] = best
        return best

    def _rank(self, solution: Solution, state: Game) -> tuple[float, ...]:
        return solution.rank(state.player)[: 2 if self.strict else 1]

    def _broken_promise(self, state: Game, truth: Solution, best_moves: list[Any]) -> str | None:
        if "value_bounds" in self.hooks:
            least, most = state.value_bounds()
            if not least <= truth.utility <= most:
                return f"value_bounds() gave {least} to {most}, but the value is {truth.utility:g}."
        if "proof_moves" in self.hooks:
            kept, legal = list(state.proof_moves()), legal_moves(state)
            if any(move not in legal for move in kept):
                return f"proof_moves() gave {kept}, but the legal moves are {legal}."
            if kept and not any(move in best_moves for move in kept):
                return f"proof_moves() gave {kept}, but the best moves are {best_moves}."
        if "plies_to_win" in self.hooks and state.players == 2 and truth.utility:
            winner = 0 if truth.utility > 0 else 1
            fewest, most = state.plies_to_win(winner)
            if not fewest <= truth.plies <= most:
                return (
                    f"plies_to_win({winner}) gave {fewest} to {most}, but it takes {truth.plies}."
                )
        # Under draw rules a value depends on the history, which a key may leave out.
        if "table_key" in self.hooks and "plies_to_draw" not in self.hooks:
            twin, its_truth = self.by_key.setdefault(Bits(state.table_key()), (state, truth))
            if self._meaning(twin, its_truth) != self._meaning(state, truth):
                return f"table_key() is that of {twin!r}, which has another value or estimate."
        return None

    def _meaning(self, state: Game, truth: Solution) -> object:
        """What a table entry says of a position: its value and estimate for the player to move."""
        estimate = _first(state.evaluate()) if self.strict and "evaluate" in self.hooks else 0
        return self._rank(truth, state), round(-estimate if state.player else estimate, 9)


def _first(utility: Any) -> float:
    return float(utility[0] if isinstance(utility, tuple | list) else utility)
