"""An estimate that is a function of the position."""

from collections.abc import Callable
from typing import Any

from plywise.compiler import Array, inline
from plywise.core.contract import first_value, share_out
from plywise.core.game import Game
from plywise.evaluators.evaluator import Evaluator


class Handwritten(Evaluator):
    is_blind = False

    def __init__(self, game: type[Game], function: Callable[[Any], Any] | None = None) -> None:
        """With no function, it is the game's `evaluate`."""
        super().__init__(game, is_own=function is None)
        self.function, self.is_games_own = function, function is None

    def value(self, state: Game) -> float:
        return first_value(self._ask(state), state.players, "evaluate")

    def values(self, state: Game, shares: Array[float]) -> None:
        share_out(self._ask(state), shares, state.players, "evaluate")

    @inline
    def _ask(self, state: Game) -> Any:
        return state.evaluate() if self.function is None else self.function(state)
