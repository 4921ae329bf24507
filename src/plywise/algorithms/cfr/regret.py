"""Discounted counterfactual regret minimisation, in sequence form.

It sees only a tree's numbers, so one compiled program serves every game. A *plan* gives each
sequence the probability that its player makes all of its moves. An iteration then needs no walk
of the tree: one pass over the payoffs tells what each sequence is worth against the others' plans.
"""

import math
from array import array
from collections.abc import Iterable
from itertools import chain
from typing import Any, Final

from plywise.algorithms.cfr.tree import NONE, Tree
from plywise.compiler import Array

_LATENESS: Final = 4  # Iteration t counts in the average as t to this power.
_PRECISION: Final = 1e6  # Probabilities are rounded to millionths.
_TREMBLE: Final = 1e-9  # The weight of moves that are never made, so that what follows has a value.


class Minimiser:
    """Its methods run interpreted or compiled, unchanged."""

    entry_points = ("iterate", "shortfall", "settle", "appraise")

    def __init__(self, tree: Tree, halt: Array[int]) -> None:
        self.halt = halt
        self.players = tree.players
        self.iterations = 0

        sets = tree.information_sets.values()
        self.owners = _column("int32", (entry.player for entry in sets))
        self.parents = _column("int32", (entry.parent for entry in sets))
        self.firsts = _column("int32", (entry.first_sequence for entry in sets))
        self.first_choices = _column("int32", (entry.first_choice for entry in sets))
        self.widths = _column("int32", (entry.width for entry in sets))
        self.endings = _column("int32", chain.from_iterable(tree.payoffs))
        self.payoffs = _column("float64", chain.from_iterable(tree.payoffs.values()))

        self.regrets: Array[float] = Array("float64", tree.sequences)
        self.policy: Array[float] = Array("float64", tree.sequences)
        self.worth: Array[float] = Array("float64", tree.sequences)
        self.plan = _column("float64", [1.0] * tree.sequences)
        self.average = _column("float64", [1.0] * tree.sequences)
        self.played = _column("float64", [1.0] * tree.sequences)
        self.mix: Array[float] = Array("float64", tree.choices)
        """The strategy: a probability for each choice."""
        self.totals: Array[float] = Array("float64", tree.choices)

        self.node_parents = _column("int32", tree.parents)
        self.arrivals = _column("int32", tree.arrivals)
        self.views = _column("int32", tree.views)
        self.odds = _column("float64", tree.odds)
        self.utilities = _column("float64", tree.utilities)
        self.reach: Array[float] = Array("float64", len(tree))
        self.view_reach: Array[float] = Array("float64", len(tree.decisions))
        self.view_values: Array[float] = Array("float64", len(tree.decisions) * tree.players)
        """For each view and player, the expected utility times `view_reach`."""

    def iterate(self, until: int) -> None:
        """Update the players in turn, each against the others' latest plans."""
        if self.iterations == 0:
            for player in range(self.players):
                self._match_regrets(player)
            for sequence in range(len(self.plan)):
                self.average[sequence] = self.plan[sequence]
        while self.iterations < until and not self.halt[0]:
            self.iterations += 1
            for player in range(self.players):
                self._gather(player, self.plan)
                self._add_regrets(player)
                self._match_regrets(player)
            rate = (_LATENESS + 1) / (self.iterations + _LATENESS + 1)
            for sequence in range(len(self.plan)):
                self.average[sequence] += rate * (self.plan[sequence] - self.average[sequence])

    def shortfall(self) -> float:
        """The exploitability of the average plan, which relies on perfect recall."""
        return self._exploitability(self.average)

    def settle(self) -> None:
        """Make `mix` the average strategy. Where a player never goes, it is the latest one."""
        _zero(self.mix)
        for entry in range(len(self.owners)):
            for index in range(self.widths[entry]):
                sequence = self.firsts[entry] + index
                weight = self.average[sequence] + self.policy[sequence] / _PRECISION
                self.mix[self.first_choices[entry] + index] += weight
        self._sum_up()
        for choice in range(len(self.mix)):
            self.mix[choice] = (
                round(self.mix[choice] / self.totals[choice] * _PRECISION) / _PRECISION
            )

    def appraise(self) -> float:
        """Find what each view is worth when all play `mix`, and give its exploitability."""
        self._sum_up()
        for entry in range(len(self.owners)):
            for index in range(self.widths[entry]):
                chance = self._probability(self.first_choices[entry] + index)
                self.played[self.firsts[entry] + index] = self.played[self.parents[entry]] * chance
        self._value_views()
        return self._exploitability(self.played)

    def _gather(self, player: int, plan: Array[float]) -> None:
        """Set `worth` to the payoffs that end each of the player's sequences."""
        _zero(self.worth)
        if self.players == 2:
            for own in range(player, len(self.endings), 2):
                self.worth[self.endings[own]] += self.payoffs[own] * plan[self.endings[own ^ 1]]
            return
        for row in range(0, len(self.endings), self.players):
            payoff = self.payoffs[row + player]
            for other in range(self.players):
                if other != player:
                    payoff *= plan[self.endings[row + other]]
            self.worth[self.endings[row + player]] += payoff

    def _add_regrets(self, player: int) -> None:
        """From the last decisions back. Old gains fade slowly, and losses are forgotten."""
        age = self.iterations * math.sqrt(self.iterations)
        discount = age / (age + 1)
        for entry in range(len(self.owners) - 1, -1, -1):
            if self.owners[entry] == player:
                first = self.firsts[entry]
                expected = 0.0
                for sequence in range(first, first + self.widths[entry]):
                    expected += self.policy[sequence] * self.worth[sequence]
                for sequence in range(first, first + self.widths[entry]):
                    regret = self.regrets[sequence] + self.worth[sequence] - expected
                    self.regrets[sequence] = max(regret, 0.0) * discount
                self.worth[self.parents[entry]] += expected

    def _match_regrets(self, player: int) -> None:
        """Play each move in proportion to the regret of not having played it."""
        for entry in range(len(self.owners)):
            if self.owners[entry] == player:
                first, width = self.firsts[entry], self.widths[entry]
                total = 0.0
                for sequence in range(first, first + width):
                    total += self.regrets[sequence]
                for sequence in range(first, first + width):
                    share = self.regrets[sequence] / total if total > 0 else 1 / width
                    self.policy[sequence] = share
                    self.plan[sequence] = self.plan[self.parents[entry]] * share

    def _exploitability(self, plan: Array[float]) -> float:
        """What a player gains, on average over the players, by a best response to the others."""
        gains = 0.0
        for player in range(self.players):
            self._gather(player, plan)
            for sequence in range(len(plan)):
                gains -= plan[sequence] * self.worth[sequence]
            for entry in range(len(self.owners) - 1, -1, -1):
                if self.owners[entry] == player:
                    first, best = self.firsts[entry], -math.inf
                    for sequence in range(first, first + self.widths[entry]):
                        best = max(best, self.worth[sequence])
                    self.worth[self.parents[entry]] += best
            gains += self.worth[player]
        return max(0.0, gains / self.players)

    def _value_views(self) -> None:
        _zero(self.view_reach)
        _zero(self.view_values)
        self.reach[0] = 1.0
        for node in range(1, len(self.reach)):
            self.reach[node] = self.reach[self.node_parents[node]] * max(self._step(node), _TREMBLE)
        for node in range(len(self.reach)):
            if self.views[node] != NONE:
                for player in range(self.players):
                    self.utilities[node * self.players + player] = 0.0
        for node in range(len(self.reach) - 1, -1, -1):
            view, parent = self.views[node], self.node_parents[node]
            if view != NONE:
                self.view_reach[view] += self.reach[node]
            for player in range(self.players):
                value = self.utilities[node * self.players + player]
                if view != NONE:
                    self.view_values[view * self.players + player] += self.reach[node] * value
                if parent != NONE:
                    self.utilities[parent * self.players + player] += self._step(node) * value

    def _step(self, node: int) -> float:
        """How likely a node is to follow its parent."""
        choice = self.arrivals[node]
        return self.odds[node] if choice == NONE else self._probability(choice)

    def _probability(self, choice: int) -> float:
        return self.mix[choice] / self.totals[choice]

    def _sum_up(self) -> None:
        """Give each choice the total of its view's `mix`, which rounding may leave short of 1."""
        for entry in range(len(self.owners)):
            first, total = self.first_choices[entry], 0.0
            for choice in range(first, first + self.widths[entry]):
                total += self.mix[choice]
            for choice in range(first, first + self.widths[entry]):
                self.totals[choice] = total


def _zero(numbers: Array[float]) -> None:
    for index in range(len(numbers)):
        numbers[index] = 0.0


def _column(kind: str, numbers: Iterable[Any]) -> Array[Any]:
    packed = array("i" if kind == "int32" else "d", numbers)
    column: Array[Any] = Array(kind, len(packed))
    column.items[:] = packed
    return column
