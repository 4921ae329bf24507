"""An estimate that is a weighted sum of a game's features."""

import math
from array import array
from collections.abc import Iterator
from typing import Any, Final

from plywise.compiler import Array
from plywise.core.contract import Breach, share_out
from plywise.core.game import Game
from plywise.evaluators.evaluator import Evaluator
from plywise.evaluators.weights import Weights, flatten, layout

_NO_TABLE: Final = -1


class Linear(Evaluator):
    is_blind = False
    table_sizes: Final[tuple[int, ...]]

    def __init__(self, game: type[Game], weights: Weights | None = None) -> None:
        super().__init__(game)
        sizes = layout(game).values()
        self.table_sizes = tuple(_NO_TABLE if size is None else size for size in sizes)
        flat = array("d", flatten(game, weights))
        self.coefficients = Array("float64", len(flat))
        self.coefficients.items[:] = flat

    def is_like(self, other: Evaluator) -> bool:
        return isinstance(other, Linear) and other.table_sizes == self.table_sizes

    def value(self, state: Game) -> float:
        return self._sum(state, 0)

    def values(self, state: Game, shares: Array[float]) -> None:
        if state.players > 2:
            for player in range(state.players):
                shares[player] = self._sum(state, player)
        else:
            share_out(self._sum(state, 0), shares, state.players, "features")

    def amounts(self, state: Any, player: int) -> Iterator[tuple[int, float]]:
        """Each feature's place among the weights, and its amount. A place may come up twice.

        `weights.feature_pairs` puts any breach into words, with the feature's name.
        """
        count, start = 0, 0
        for feature in state.features(player) if state.players > 2 else state.features():
            size = self.table_sizes[count]
            if isinstance(feature, (int, float)) or hasattr(feature, "__float__"):
                if size != _NO_TABLE:
                    raise Breach("features", "gave a number for a table")
                yield start, float(feature)
                start += 1
            else:
                if size == _NO_TABLE:
                    raise Breach("features", "gave a table for a number")
                for index, amount in feature:
                    if not 0 <= index < size:
                        raise Breach("features", "gave an index outside its table")
                    yield start + index, float(amount)
                start += size
            count += 1
        if count != len(self.table_sizes):
            raise Breach("features", f"gave {count} entries")

    def _sum(self, state: Game, player: int) -> float:
        total = 0.0
        for place, amount in self.amounts(state, player):
            total += self.coefficients[place] * amount
        if not math.isfinite(total):
            raise Breach("features", f"gave entries whose weighted sum is {total}")
        return total
