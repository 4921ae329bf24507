"""Max-n and paranoid search, as the literature gives them, with chance nodes averaged."""

import math

from plywise.algorithms.textbook.tuples import TupleSearch
from plywise.compiler import Array
from plywise.runtime.setup import Setup


class MaxN(TupleSearch):
    """Each player takes the first move that gives them most, whatever it gives the others."""

    def root_value(self) -> None:
        self.value(0)

    def value(self, ply: int) -> None:
        if self.is_leaf(ply):
            return
        if self.is_chance(ply):
            self.chance_value(ply)
        else:
            self.max_value(ply)

    def max_value(self, ply: int) -> None:
        player, best = self.to_move(ply), -math.inf
        for action in self.actions(ply):
            child = self.result(ply, action)
            self.value(child)
            if self.stopped:
                break
            share = self.values.share(child, player)
            if share > best or (share == best and action == self.incumbent and self.guessed):
                best = share
                self.choose(ply, action)

    def chance_value(self, ply: int) -> None:
        self.values.clear(ply)
        for outcome in self.actions(ply):
            child = self.result(ply, outcome)
            self.value(child)
            if self.stopped:
                break
            self.values.add(ply, child, self.rules.odds[outcome])


class Paranoid(TupleSearch):
    """Alpha-beta on the hero's utility, which all the other players are taken to minimise.

    A result at or below `alpha` is an upper bound, and one at or above `beta` a lower bound. One
    between them is exact, and `values` then holds what its line gives each player.
    """

    def __init__(self, setup: Setup, halt: Array[int]) -> None:
        super().__init__(setup, halt)
        self.suspected = False
        """Whether another player had a choice, and was supposed to make it out of spite."""

    def root_value(self) -> None:
        self.suspected = False
        self.value(0, -math.inf, math.inf)

    def value(self, ply: int, alpha: float, beta: float) -> float:
        if self.is_leaf(ply):
            return self.values.share(ply, self.hero)
        if self.is_chance(ply):
            return self.chance_value(ply)
        if self.to_move(ply) == self.hero:
            return self.max_value(ply, alpha, beta)
        return self.min_value(ply, alpha, beta)

    def max_value(self, ply: int, alpha: float, beta: float) -> float:
        best = -math.inf
        for action in self.actions(ply):
            holds_ties = action == self.incumbent and self.guessed
            floor = -math.inf if holds_ties else alpha  # A bound must not pass for a tie.
            value = self.value(self.result(ply, action), floor, beta)
            if self.stopped:
                break
            if value > best or (value == best and holds_ties):
                best = value
                self.choose(ply, action)
                alpha = max(alpha, best)
            if alpha >= beta:
                break
        return best

    def min_value(self, ply: int, alpha: float, beta: float) -> float:
        best, actions = math.inf, self.actions(ply)
        self.suspected |= len(actions) > 1
        for action in actions:
            value = self.value(self.result(ply, action), alpha, beta)
            if self.stopped:
                break
            if value < best:
                best = value
                self.choose(ply, action)
                beta = min(beta, best)
            if alpha >= beta:
                break
        return best

    def chance_value(self, ply: int) -> float:
        self.values.clear(ply)
        for outcome in self.actions(ply):
            child = self.result(ply, outcome)
            self.value(child, -math.inf, math.inf)
            if self.stopped:
                break
            self.values.add(ply, child, self.rules.odds[outcome])
        return self.values.share(ply, self.hero)
