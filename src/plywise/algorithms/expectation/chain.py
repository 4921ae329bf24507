"""The values of a component once every player's moves are chosen, which makes it a Markov chain.

Elimination is exact however rarely play leaves the component, but its rows may fill up. Iteration
needs no room, but may be slow. Each is tried in turn with growing effort, so the better one wins.
"""

from typing import Final

from plywise.algorithms.expectation.graph import MOST_ITEMS, SOLVED, Graph
from plywise.compiler import Array, noinline

FILL_SHARE: Final = 8
"""Elimination may use one part in so many of the memory."""

_FIRST_EFFORT: Final = 64  # steps for each member
_NEGLIGIBLE: Final = 1e-16


class Chain(Graph):
    """The component is the members from `base` up. Play that never leaves it is worth 0."""

    def __init__(self, players: int, zero_sum: bool, budget: int, halt: Array[int]) -> None:
        super().__init__(players, zero_sum, budget, halt)
        members = len(self.members)
        self.base = 0
        self.effort = 0

        # Each member's value is a constant, kept in `values`, plus a weighted row of later members.
        self.row_ends: Array[int] = Array("int32", members + 1)
        self.columns: Array[int] = Array("int32", min(budget // FILL_SHARE // 12, MOST_ITEMS) + 1)
        self.factors: Array[float] = Array("float64", len(self.columns))
        self.leaks: Array[float] = Array("float64", members)
        """The probability that a row's constant accounts for."""

        self.draft: Array[float] = Array("float64", members)
        """The row in the making, by column. It is all zeros between rows."""
        self.drafted: Array[int] = Array("int32", members)
        self.length = 0

        self.marked: Array[int] = Array("int8", members)

    def evaluate_choices(self) -> None:
        allowed = _FIRST_EFFORT * (self.top - self.base)
        while not (self._eliminate(allowed) or self._iterate(allowed) or self.halt[0]):
            allowed *= 4

    @noinline
    def back_up(self, place: int) -> None:
        """Set a member's value to the mean of those that it leads to."""
        for share in range(self.width):
            total = mass = 0.0
            for edge in self.played(place):
                total += self.odds[edge] * self.values[self.targets[edge] * self.width + share]
                mass += self.odds[edge]
            self.values[self.members[place] * self.width + share] = total / mass

    def reset(self, position: int) -> None:
        for share in range(self.width):
            self.values[position * self.width + share] = 0.0

    def is_marked(self, edge: int) -> bool:
        place = self.places[self.targets[edge]]
        return place != SOLVED and self.marked[place] != 0

    @noinline
    def stays_marked(self, place: int) -> bool:
        return all(self.is_marked(edge) for edge in self.played(place))

    def swept(self, step: int, sweep: int) -> int:
        """The member at a step of a sweep. Turning each time carries news quickly both ways."""
        return self.top - 1 - step if sweep & 1 else self.base + step

    @noinline
    def _eliminate(self, allowed: int) -> bool:
        """Gaussian elimination. Members come after those they lead to, so rows stay short."""
        self.effort = allowed
        self.row_ends[self.base] = 0
        for place in range(self.base, self.top):
            self._draft_row(place)
            if not self._store_row(place) or self.effort < 0 or self.halt[0]:
                return False
        for place in range(self.top - 1, self.base - 1, -1):
            for entry in range(self.row_ends[place], self.row_ends[place + 1]):
                later = self.members[self.columns[entry]]
                self._add_value(self.members[place], self.factors[entry], later)
        return True

    @noinline
    def _draft_row(self, place: int) -> None:
        """Write down a member's equation, and substitute the earlier members out of it."""
        position, leak = self.members[place], 0.0
        self.reset(position)
        for edge in self.played(place):
            target = self.targets[edge]
            if self.places[target] == SOLVED:
                leak += self.odds[edge]
                self._add_value(position, self.odds[edge], target)
            else:
                self._add_term(self.places[target], self.odds[edge])
        while self.length:
            least = 0
            for index in range(1, self.length):
                if self.drafted[index] < self.drafted[least]:
                    least = index
            column = self.drafted[least]
            if column > place:
                break
            self.effort -= self.length + 1
            self.length -= 1
            self.drafted[least] = self.drafted[self.length]
            weight, self.draft[column] = self.draft[column], 0.0
            if column < place:  # A return to this member only scales the rest of its row.
                leak += weight * self.leaks[column]
                self._add_value(position, weight, self.members[column])
                for entry in range(self.row_ends[column], self.row_ends[column + 1]):
                    self._add_term(self.columns[entry], weight * self.factors[entry])
        self.leaks[place] = leak

    @noinline
    def _store_row(self, place: int) -> bool:
        """Scale the draft to a total probability of 1. False if there is no room for it.

        The total is summed, and not found as 1 less the chance of a return, which could cancel.
        """
        total, entry = self.leaks[place], self.row_ends[place]
        fits = entry + self.length <= len(self.columns)
        for index in range(self.length):
            total += self.draft[self.drafted[index]]
        for index in range(self.length):
            column = self.drafted[index]
            if fits:
                self.columns[entry], self.factors[entry] = column, self.draft[column] / total
                entry += 1
            self.draft[column] = 0.0
        self.row_ends[place + 1], self.length = entry, 0
        if total == 0:  # Play goes round for ever, which is like leaving for a payoff of 0.
            self.leaks[place] = 1.0
        else:
            self.leaks[place] /= total
            for share in range(self.width):
                self.values[self.members[place] * self.width + share] /= total
        return fits

    def _add_term(self, column: int, weight: float) -> None:
        if self.draft[column] == 0 and weight > 0:
            self.drafted[self.length] = column
            self.length += 1
        self.draft[column] += weight

    def _add_value(self, position: int, weight: float, other: int) -> None:
        for share in range(self.width):
            addition = weight * self.values[other * self.width + share]
            self.values[position * self.width + share] += addition

    @noinline
    def _iterate(self, allowed: int) -> bool:
        """Gauss-Seidel sweeps from 0, until the probability yet to be accounted for is negligible.

        That bounds the error, which a small change from one sweep to the next would not.
        """
        size, unknown = self.top - self.base, self.leaks
        self._mark_endless()
        for place in range(self.base, self.top):
            self.reset(self.members[place])
            unknown[place] = 0.0 if self.marked[place] else 1.0
        for sweep in range(allowed // size):
            most = 0.0
            for step in range(size):
                place = self.swept(step, sweep)
                total = mass = 0.0
                for edge in self.played(place):
                    onward = self.places[self.targets[edge]]
                    total += 0.0 if onward == SOLVED else self.odds[edge] * unknown[onward]
                    mass += self.odds[edge]
                unknown[place] = total / mass
                most = max(most, unknown[place])
                self.back_up(place)
            if most < _NEGLIGIBLE or self.halt[0]:
                return True
        return False

    @noinline
    def _mark_endless(self) -> None:
        """Mark the members from which play cannot leave the component."""
        for place in range(self.base, self.top):
            self.marked[place] = 1
        sweep, changed = 0, True
        while changed and not self.halt[0]:
            sweep, changed = sweep + 1, False
            for step in range(self.top - self.base):
                place = self.swept(step, sweep)
                if self.marked[place] and not self.stays_marked(place):
                    self.marked[place], changed = 0, True
