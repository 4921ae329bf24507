"""The value and the optimal mixes of a zero-sum matrix game. This can also be compiled."""

import math
from typing import Final

from plywise.compiler import Array

MOST_CHOICES: Final = 500

_TINY: Final = 1e-11
_NO_MOVE: Final = -1


class Simplex:
    """The player of the rows maximises. `mix` is their strategy in the last game solved."""

    def __init__(self) -> None:
        self.tableau: Array[float] = Array("float64", (MOST_CHOICES + 1) ** 2)
        self.row_labels: Array[int] = Array("int32", MOST_CHOICES)
        self.column_labels: Array[int] = Array("int32", MOST_CHOICES)
        """A row's move is its number, and a column's comes after all the rows'."""
        self.mix: Array[float] = Array("float64", MOST_CHOICES)

    def solve(self, payoffs: Array[float], first: int, rows: int, columns: int) -> float:
        """The payoffs lie row by row, from `first` on."""
        floor, ceiling, safest, least, most = -math.inf, math.inf, 0, math.inf, -math.inf
        for row in range(rows):
            worst, self.mix[row] = math.inf, 0.0
            for column in range(columns):
                worst = min(worst, payoffs[first + row * columns + column])
            if worst > floor:
                floor, safest = worst, row
            least = min(least, worst)
        for column in range(columns):
            best = -math.inf
            for row in range(rows):
                best = max(best, payoffs[first + row * columns + column])
            ceiling, most = min(ceiling, best), max(most, best)
        if ceiling - floor <= _TINY * (most - least):  # A saddle point, so no mix is needed.
            self.mix[safest] = 1.0
            return floor

        # The method needs positive payoffs, so they are scaled to run from 1 to 2.
        tableau, width, scale = self.tableau, columns + 1, 1 / (most - least)
        for row in range(rows):
            for column in range(columns):
                payoff = payoffs[first + row * columns + column]
                tableau[row * width + column] = 1 + (payoff - least) * scale
            tableau[row * width + columns], self.row_labels[row] = 1.0, row
        for column in range(columns):
            tableau[rows * width + column], self.column_labels[column] = -1.0, rows + column
        tableau[rows * width + columns] = 0.0
        pivots = 0
        while self._improve(rows, columns, pivots > 4 * (rows + columns)):
            pivots += 1
        total = tableau[rows * width + columns]
        for column in range(columns):
            if self.column_labels[column] < rows:
                share = tableau[rows * width + column] / total
                self.mix[self.column_labels[column]] = max(share, 0.0)
        return least + (1 / total - 1) / scale

    def _improve(self, rows: int, columns: int, is_wary: bool) -> bool:
        """One pivot, if any gains. Bland's rule, the `is_wary` one, is slower but cannot cycle."""
        tableau, width = self.tableau, columns + 1
        entering, best = _NO_MOVE, math.inf
        for column in range(columns):
            cost = tableau[rows * width + column]
            rank = float(self.column_labels[column]) if is_wary else cost
            if cost < -_TINY and rank < best:
                entering, best = column, rank
        if entering == _NO_MOVE:
            return False
        leaving, best = 0, math.inf
        for row in range(rows):
            if tableau[row * width + entering] > _TINY:
                ratio = tableau[row * width + columns] / tableau[row * width + entering]
                if ratio < best or (
                    ratio == best and self.row_labels[row] < self.row_labels[leaving]
                ):
                    leaving, best = row, ratio
        self._pivot(leaving, entering, rows, width)
        return True

    def _pivot(self, leaving: int, entering: int, rows: int, width: int) -> None:
        tableau, source = self.tableau, leaving * width
        inverse, tableau[source + entering] = 1 / tableau[source + entering], 1.0
        for column in range(width):
            tableau[source + column] *= inverse
        for row in range(rows + 1):
            if row != leaving:
                factor, tableau[row * width + entering] = tableau[row * width + entering], 0.0
                for column in range(width):
                    tableau[row * width + column] -= factor * tableau[source + column]
        label = self.row_labels[leaving]
        self.row_labels[leaving], self.column_labels[entering] = self.column_labels[entering], label
