"""Backward induction with a matrix game wherever both move at once. This can also be compiled.

Where play can come back to a position, the last sweep's value stands in for it, and sweeps are
repeated until the values settle: Shapley's value iteration.
"""

import math
from typing import Any, Final

from plywise.algorithms.hidden.census import Census
from plywise.algorithms.matrix.simplex import MOST_CHOICES, Simplex
from plywise.compiler import Array, digest
from plywise.core.bits import Bits
from plywise.core.game import CHANCE
from plywise.runtime.rules import side
from plywise.runtime.setup import Setup

_DEEPEST: Final = 400  # plies
_PAYOFFS: Final = 1 << 22
_BYTES_AN_ENTRY: Final = 20
_FULLEST: Final = 0.85
_FINAL: Final = -1


class Values:
    """What is still to come for player 0, in the positions that have been met."""

    def __init__(self, megabytes: float) -> None:
        slots = max(int(megabytes * 2**20) // _BYTES_AN_ENTRY, 64)
        self.keys: Array[Bits] = Array("bits", min(slots, 2**31 - 1))
        self.values: Array[float] = Array("float64", len(self.keys))
        self.sweeps: Array[int] = Array("int32", len(self.keys))
        """The last that reached each, or `_FINAL` if its value is exact."""
        self.room = int(_FULLEST * len(self.keys))

    def clear(self) -> None:
        self.keys.clear()
        self.sweeps.clear()
        self.room = int(_FULLEST * len(self.keys))

    def slot(self, key: Bits) -> int:
        slot = int((key >> 32) * len(self.keys) >> 32)
        while self.keys[slot] and self.keys[slot] != key:
            slot = slot + 1 if slot + 1 < len(self.keys) else 0
        return slot


class MatrixSolver(Census):
    entry_points = ("sweep", "count")
    estimates = False

    def __init__(self, setup: Setup, halt: Array[int]) -> None:
        super().__init__(setup, halt)
        self.table, self.simplex = Values(0), Simplex()
        self.payoffs: Array[float] = Array("float64", _PAYOFFS)
        self.sweeps = self.guesses = self.best = 0
        self.change = 0.0
        """The most that this sweep has moved a value which rests on a guess."""
        self.is_too_large = False

    def sweep(self) -> float:
        """Player 0's value in `states[0]`. The mover's choice is in `best` or in `simplex.mix`."""
        self.sweeps, self.guesses, self.change = self.sweeps + 1, 0, 0.0
        return self.rules.cash_in(self.rules.states[0]) + self._back_up(0, 0, 0)

    def census_key(self, state: Any, count: int) -> Bits:
        if state.chosen:
            return Bits(0)
        self.rules.cash_in(state)
        return digest(state)

    def _value(self, ply: int, start: int, top: int) -> float:
        rules, table, state = self.rules, self.table, self.rules.states[ply]
        if rules.judge_zero_sum(state):
            return rules.shares[0]
        secured, key = rules.cash_in(state), digest(state) | 1
        slot = table.slot(key)
        if table.sweeps[slot] == _FINAL:
            return secured + table.values[slot]
        if table.sweeps[slot] == self.sweeps:
            self.guesses += 1
            return secured + table.values[slot]
        if not table.keys[slot]:
            table.room -= 1
        if table.room < 0 or ply > _DEEPEST:
            self.is_too_large = self.stopped = True
        if self.stopped or not self.visit():
            return 0.0
        table.keys[slot], table.sweeps[slot], guesses = key, self.sweeps, self.guesses
        value = self._back_up(ply, start, top)
        if not self.stopped:
            if self.guesses == guesses:
                table.sweeps[slot] = _FINAL
            else:
                self.change = max(self.change, abs(value - table.values[slot]))
            table.values[slot] = value
        return secured + value

    def _back_up(self, ply: int, start: int, top: int) -> float:
        rules, state = self.rules, self.rules.states[ply]
        end = rules.expand_outcomes(state, start)
        if state.is_choice():  # type: ignore[attr-defined]
            return side(state) * self._matrix_game(ply, start, end, top)
        total, best, chosen = 0.0, -math.inf, start
        for move in range(start, end):
            rules.make(ply, move, ply + 1)
            value = self._value(ply + 1, end, top)
            total += rules.odds[move] * value
            if side(state) * value > best:
                best, chosen = side(state) * value, move
        self.best = chosen
        return total if state.player == CHANCE else side(state) * best

    def _matrix_game(self, ply: int, start: int, middle: int, top: int) -> float:
        """For the player who chooses first."""
        rules, sign = self.rules, side(self.rules.states[ply])
        rules.make(ply, start, ply + 1)
        end = rules.expand(rules.states[ply + 1], middle)
        rows, columns = middle - start, end - middle
        if max(rows, columns) > MOST_CHOICES or top + rows * columns > _PAYOFFS:
            self.is_too_large = self.stopped = True
        place = top
        for row in range(start, middle):
            rules.make(ply, row, ply + 1)
            for column in range(middle, end):
                if self.stopped:
                    return 0.0
                rules.make(ply + 1, column, ply + 2)
                self.payoffs[place] = sign * self._value(ply + 2, end, top + rows * columns)
                place += 1
        return self.simplex.solve(self.payoffs, top, rows, columns)
