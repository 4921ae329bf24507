"""The calls into a game that has chance, more than two players, or utilities that do not cancel."""

import contextlib
import math
from typing import Any, Final

from plywise.compiler import Array, boundary, inline
from plywise.core.bits import Bits
from plywise.core.errors import RulesError
from plywise.core.game import CHANCE, Game
from plywise.core.limits import MAX_MOVES, MAX_PLY
from plywise.evaluators.scale import expected
from plywise.runtime.rules import MOVE_STACK, Breach, NotZeroSum, Rules, Setup, check_player, number

_ROUNDING: Final = 1e-6  # How far probabilities may be from summing to 1.


class BroadRules(Rules):
    """Utilities and estimates come one a player, and are left in `shares`."""

    is_mirrored: Final[bool]

    def __init__(self, setup: Setup, positions: int = MAX_PLY + 2) -> None:
        super().__init__(setup, positions)
        self.shares: Array[float] = Array("float64", setup.game.players)
        self.odds: Array[float] = Array("float64", MOVE_STACK)
        """The probability of each chance outcome in `moves`."""
        self.least_estimate, self.most_estimate = _estimate_range(setup)
        self.is_mirrored = setup.profile.traits.zero_sum and setup.game.players == 2
        self.plies_to_check = self.check_interval = 0

    def reweigh(self, setup: Setup) -> None:
        super().reweigh(setup)
        self.low, self.high, self.centre, self.spread = map(float, setup.scale)

    @boundary
    def judge_all(self, state: Game) -> bool:
        """Whether the game is over. If so, `shares` holds its utilities."""
        outcome = state.outcome()
        if outcome is not None:
            self._share(state, outcome, "outcome")
            self._in_range(self.shares[0])
            return True
        check_player(state)
        if hasattr(state, "stuck") and state.player >= 0:
            for _ in state.moves():
                return False
            self._share(state, state.stuck(), "stuck")
            self._in_range(self.shares[0])
            return True
        return False

    @boundary
    def judge_zero_sum(self, state: Game) -> bool:
        """Like `judge_all`, for a search that goes by player 0's utility alone."""
        if not self.judge_all(state):
            return False
        if state.players == 2 and self.shares[0] != -self.shares[1]:
            raise NotZeroSum((self.shares[0], self.shares[1]))
        return True

    @boundary
    def expectation(self, state: Game) -> float:
        """Player 0's estimate as an expected utility, in a one-player or zero-sum game."""
        value = _finite(self.estimate(state), "evaluate")
        if "expected_utility" in self.hooks:
            value = _finite(state.expected_utility(value), "expected_utility")
        if "estimate_range" in self.hooks and not (
            self.least_estimate <= value <= self.most_estimate
        ):
            raise Breach("evaluate", f"gave {value:g}, outside the estimate_range")
        return self.on_scale(value)

    def on_scale(self, estimate: float) -> float:
        return expected(estimate, self.low, self.high, self.centre, self.spread)

    @boundary
    def expand_outcomes(self, state: Game, start: int) -> int:
        """`expand_chance` or `expand`, by whose turn it is."""
        if hasattr(state, "chances") and state.player == CHANCE:
            return self.expand_chance(state, start)
        return self.expand(state, start)

    @boundary
    def estimate_all(self, state: Game) -> None:
        """Fill `shares` with expected utilities, which are 0 in a game with no estimate."""
        if self.evaluate is not None:
            self._share(state, self.evaluate(state), "evaluate")
        elif self.weighted and state.players > 2:
            for player in range(state.players):
                self.shares[player] = self._weigh(state, player)
        elif self.weighted:
            self._share(state, self._weigh(state, 0), "features")
        elif "evaluate" in self.hooks:
            self._share(state, state.evaluate(), "evaluate")
        else:
            for player in range(state.players):
                self.shares[player] = 0.0
        if "expected_utility" in self.hooks:
            for player in range(state.players):
                converted = state.expected_utility(self.shares[player])
                self.shares[player] = number(converted, "expected_utility")
        if self.is_mirrored and self.shares[0] == -self.shares[1]:
            self.shares[0] = self.on_scale(self.shares[0])
            self.shares[1] = -self.shares[0]
        else:
            for player in range(state.players):
                self.shares[player] = self.on_scale(self.shares[player])

    @boundary
    def expand_chance(self, state: Game, start: int) -> int:
        """List the outcomes that can happen from `moves[start]` on, and return where they end."""
        end, total = start, 0.0
        for move, chance in state.chances():
            probability = number(chance, "chances")
            if probability < 0:
                raise Breach("chances", f"gave {move!r} the negative probability {probability:g}")
            if end - start == MAX_MOVES:
                raise Breach("chances", f"gave more than {MAX_MOVES:,} outcomes, the limit")
            if probability > 0:
                self.moves[end], self.odds[end] = move, probability
                end, total = end + 1, total + probability
        if not abs(total - 1) <= _ROUNDING:
            raise Breach("chances", f"gave probabilities that sum to {total:g}, and not to 1")
        return end

    @boundary
    def weigh_moves(self, state: Game, start: int, end: int) -> None:
        """Put in `odds` each listed move's share of the priors. With no weight, all are equal."""
        total = 0.0
        if "move_prior" in self.hooks:
            for index in range(start, end):
                weight = _finite(state.move_prior(self.moves[index]), "move_prior")
                if weight < 0:
                    raise Breach("move_prior", f"gave {self.moves[index]!r} a negative weight")
                self.odds[index] = weight
                total += weight
        for index in range(start, end):
            self.odds[index] = self.odds[index] / total if total else 1 / (end - start)

    @inline
    def suggest(self, state: Game, dice: Bits, index: int) -> None:
        """Put the game's choice for a playout in `moves[index]`.

        Listing the legal moves is what the hook saves, so its choice is checked ever more seldom.
        """
        self._suggest(state, state, dice, index)
        self.plies_to_check -= 1
        if self.plies_to_check < 0:
            self.plies_to_check = self.check_interval = self.check_interval + 1
            self._check_suggestion(state, index)

    @boundary
    def _check_suggestion(self, state: Game, index: int) -> None:
        for place in range(index + 1, self.expand(state, index + 1)):
            if self.moves[place] == self.moves[index]:
                return
        raise Breach("playout_move", f"gave {self.moves[index]!r}, which is not a legal move")

    @boundary
    def _suggest(self, state: Game, _same: Game, dice: Bits, index: int) -> None:
        """Given one position, a boundary would back it up if the policy ever plays on a copy."""
        self.moves[index] = state.playout_move(dice)

    def _share(self, state: Game, utility: Any, hook: str) -> None:
        """One number is player 0's, and in a game of two the other player gets its negative."""
        if isinstance(utility, (tuple, list)):
            if len(utility) != state.players:
                raise Breach(hook, f"gave {len(utility)} numbers for {state.players} players")
            for player, share in enumerate(utility):
                self.shares[player] = _finite(share, hook)
        elif state.players > 2:
            raise Breach(hook, f"gave one number. It must give one for each of {state.players}")
        else:
            self.shares[0] = _finite(utility, hook)
            if state.players == 2:
                self.shares[1] = -self.shares[0]


def _estimate_range(setup: Setup) -> tuple[float, float]:
    """A game's promise covers another estimate only if its `expected_utility` has the last word."""
    game = setup.game
    is_own = setup.evaluate is None and setup.coefficients is None
    if "estimate_range" not in setup.hooks or not (is_own or "expected_utility" in setup.hooks):
        return -math.inf, math.inf
    with contextlib.suppress(TypeError, ValueError):
        low, high = game.estimate_range
        if low <= high:
            return float(low), float(high)
    raise RulesError(
        f"{game.__name__}.estimate_range must be a constant (lowest, highest), "
        f"not {game.estimate_range!r}."
    )


def _finite(value: Any, hook: str) -> float:
    converted = number(value, hook)
    if math.isinf(converted):
        raise Breach(hook, "gave an infinity, which cannot be averaged")
    return converted
