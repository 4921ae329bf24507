"""What a search asks of an estimate. Like the algorithms, this can also be compiled."""

import math
from typing import Any, Final, Self

from plywise.compiler import Array, Slots
from plywise.core.contract import Breach, declared_range, finite, number
from plywise.core.game import Game
from plywise.core.inheritance import hooks_of
from plywise.evaluators.scale import AS_GIVEN, Scale, expected


class Evaluator:
    """This one calls every position even. A subclass overrides `value` and `values`.

    A search's threads share what is learnt, so whatever can change lies in `Array`s.
    """

    is_blind = True
    is_games_own = True
    """Whether it reads only what the game's own estimate does, which `table_key` covers."""
    needs_scale = True
    """Whether it must be calibrated before it is read as an expected utility."""
    has_policy: Final[bool]
    """Whether its priors are learned, and so good enough to steer by."""
    hooks: Final[frozenset[str]]
    least: Final[float]
    most: Final[float]
    """With `least`, the bounds that the game promises for player 0's expected utility."""

    def __init__(self, game: type[Game], *, is_own: bool = False) -> None:
        """The game's `estimate_range` covers only its own estimate, or its `expected_utility`."""
        self.has_policy = False
        self.hooks = hooks = hooks_of(game)
        is_bounded = "estimate_range" in hooks and (is_own or "expected_utility" in hooks)
        bounds = declared_range(game, "estimate_range") if is_bounded else (-math.inf, math.inf)
        self.least, self.most = bounds
        # Under the name `weights`, the cache would follow the game's own, and rebuild for each.
        self.coefficients: Array[float] = Array("float64", 0)
        """Whatever is learnt. It is data to compiled code, so it can change without a compile."""
        self.scale: Array[float] = Array("float64", len(AS_GIVEN))
        self.rescale(AS_GIVEN)

    def value(self, state: Game) -> float:
        """Player 0's estimate, in a one-player or zero-sum game. It may have any scale."""
        return 0.0

    def values(self, state: Game, shares: Array[float]) -> None:
        """Put each player's estimate in `shares`."""
        for player in range(state.players):
            shares[player] = 0.0

    def priors(self, state: Game, moves: Slots[Any], odds: Array[float], span: range) -> None:
        """Put in `odds` how likely each of these moves is to be best, as a weight of 0 or more."""
        for index in span:
            odds[index] = 0.0
            if "move_prior" in self.hooks:
                odds[index] = finite(state.move_prior(moves[index]), "move_prior")
                if odds[index] < 0:
                    raise Breach("move_prior", f"gave {moves[index]!r} a negative weight")

    def expectation(self, state: Game) -> float:
        """`value` as an expected utility."""
        value = finite(self.value(state), "evaluate")
        if "expected_utility" in self.hooks:
            value = finite(state.expected_utility(value), "expected_utility")
        if "estimate_range" in self.hooks and not self.least <= value <= self.most:
            raise Breach("evaluate", f"gave {value:g}, outside the estimate_range")
        return self._on_scale(value)

    def expectations(self, state: Game, shares: Array[float], is_duel: bool) -> None:
        """`values` as expected utilities. In a zero-sum game of two, the scale is player 0's."""
        self.values(state, shares)
        if "expected_utility" in self.hooks:
            for player in range(state.players):
                shares[player] = number(state.expected_utility(shares[player]), "expected_utility")
        if is_duel and shares[0] == -shares[1]:
            shares[0] = self._on_scale(shares[0])
            shares[1] = -shares[0]
        else:
            for player in range(state.players):
                shares[player] = self._on_scale(shares[player])

    def for_one_thread(self) -> Self:
        """Itself, unless it keeps notes between calls. Not for compiled code."""
        return self

    def is_like(self, other: "Evaluator") -> bool:
        """Whether the two differ at most in their `coefficients`. Not for compiled code."""
        return type(other) is type(self) and len(other.coefficients) == len(self.coefficients)

    def bounds(self) -> tuple[float, float]:
        """What `expectation` is known to lie between. Not for compiled code."""
        scale = Scale(*self.scale.items)
        if math.isfinite(scale.low):
            return scale.low, scale.high
        is_always_zero = self.is_blind and "expected_utility" not in self.hooks
        return (0.0, 0.0) if is_always_zero else (self.least, self.most)

    def rescale(self, scale: Scale) -> None:
        """Not for compiled code."""
        for index, field in enumerate(scale):
            self.scale[index] = field

    def _on_scale(self, estimate: float) -> float:
        return expected(estimate, self.scale[0], self.scale[1], self.scale[2], self.scale[3])
