"""Asking the caller's own model of the opponent what it would play."""

from collections.abc import Callable
from typing import Any, Final

from plywise.compiler import boundary, inline
from plywise.core.contract import ROUNDING, Breach, number
from plywise.core.game import Game
from plywise.runtime.rules import Rules

_NO_SUCH_MOVE: Final = -1


class Model:
    def __init__(self, function: Callable[[Any], Any] | None, rules: Rules) -> None:
        self.function = function
        self.moves, self.odds = rules.moves, rules.odds

    @boundary
    def consult(self, state: Game, twin: Game, start: int, end: int) -> None:
        """Put in `odds` the chance of each of `moves[start:end]`. The model may spoil `twin`."""
        if self.function is None:
            return
        for action in range(start, end):
            self.odds[action] = 0.0
        answer = self.function(twin)
        if isinstance(answer, dict):
            self._spread(answer.items(), start, end)
        elif self._find(answer, start, end) != _NO_SUCH_MOVE:
            self._credit(answer, 1.0, start, end)
        elif not isinstance(answer, (tuple, list)) and self._is_like_a_move(answer, start):
            raise Breach("opponent", f"gave {answer!r}, which is not a legal move")
        else:
            self._spread(answer, start, end)

    @inline
    def _is_like_a_move(self, answer: Any, action: int) -> bool:
        is_simple = answer is None or isinstance(answer, (str, int, float))
        return is_simple or type(answer) is type(self.moves[action])

    def _spread(self, pairs: Any, start: int, end: int) -> None:
        total = 0.0
        for pair in pairs:
            if isinstance(pair, (tuple, list)) and len(pair) == 2:
                probability = number(pair[1], "opponent")
                self._credit(pair[0], probability, start, end)
                total += probability
            else:
                raise Breach("opponent", f"gave {pairs!r}: no legal move, nor moves with odds")
        if not abs(total - 1) <= ROUNDING:
            raise Breach("opponent", f"gave probabilities that sum to {total:g}, and not to 1")

    def _credit(self, move: Any, probability: float, start: int, end: int) -> None:
        action = self._find(move, start, end)
        if action == _NO_SUCH_MOVE:
            raise Breach("opponent", f"gave {move!r}, which is not a legal move")
        if probability < 0:
            raise Breach("opponent", f"gave {move!r} the negative probability {probability:g}")
        self.odds[action] += probability

    def _find(self, move: Any, start: int, end: int) -> int:
        for action in range(start, end):
            if self.moves[action] == move:
                return action
        return _NO_SUCH_MOVE
