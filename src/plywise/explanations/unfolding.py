"""A game's tree to a depth, read through the same checked calls that every search uses.

Its size is found first, level by level, which costs a small part of building it. A position that
is reached in several ways at one ply is unfolded once, and its subtree is shared.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from random import Random
from typing import Any, Final

from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE, Game
from plywise.explanations.diagram import Value
from plywise.explanations.tree import MOST_NODES, MOST_PLIES, Tree, tidy
from plywise.runtime.rules import Rules

MOST_VISITS: Final = 1_000_000
"""The most nodes in a game's tree, counting a position once for each way to reach it."""

_WHOLE_GAME: Final = 2000  # With no depth given, a game this small is followed to its end,
_A_PAGE: Final = 500  # and any other as far as this many nodes allow.
_HUGE: Final = 20 * MOST_VISITS
_PATHS: Final = 15
_A_QUICK_COUNT: Final = 20_000  # A huge tree is counted only to find a depth to advise.


class Unfolder:
    def __init__(
        self, rules: Rules, state: Game, zero_sum: bool, check: Callable[[], None]
    ) -> None:
        """`check` is called often, and raises if the work must end."""
        self._rules, self._state, self._check = rules, state, check
        self._zero_sum = zero_sum
        self._known: dict[tuple[int, Hashable], Tree] = {}

    def usual_depth(self) -> int:
        sizes, ended = self._sizes(MOST_PLIES, _WHOLE_GAME)
        depth = len(sizes) if ended else sum(size <= _A_PAGE for size in sizes)
        return max(1, depth)

    def unfold(self, depth: int, averaged: bool) -> Tree:
        """With `averaged`, an estimate is turned into expected utilities."""
        plies = min(depth, MOST_PLIES)
        most = _A_QUICK_COUNT if self._is_huge(plies) else MOST_VISITS
        sizes, ended = self._sizes(plies, most)
        if len(sizes) < depth and not ended:
            raise PlywiseError(
                f"At depth {depth} this tree is too large to explain. The limits are "
                f"{MOST_VISITS:,} nodes, {MOST_NODES:,} moves from distinct positions, and "
                f"{MOST_PLIES} plies. Use depth {len(sizes)} or less, or a later position. "
                "For the best move alone, use search or `plywise best`."
            )
        return self._subtree(self._state, depth, averaged)

    def _is_huge(self, depth: int) -> bool:
        """Whether most random paths put the tree far past the limit, by Knuth's estimate.

        The estimate's mean is the true size. So by Markov's inequality, a tree that fits is taken
        for huge less than once in a million times, whatever its shape.
        """
        dice, votes = Random(0), 0
        for _ in range(_PATHS):
            state, width = self._state, 1
            for _ in range(depth):
                if self._utility(state) is not None:
                    break
                moves = self._moves(state)
                if (width := width * len(moves)) > _HUGE:
                    votes += 1
                    break
                state = self._after(state, dice.choice(moves))
        return votes > _PATHS / 2

    def _sizes(self, depth: int, most: int) -> tuple[list[int], bool]:
        """The tree's size at depths 1, 2, ... while it is within limits, and whether it ended."""
        sizes: list[int] = []
        size, played = 1, 0
        arrivals: Iterator[tuple[Game, int]] = iter([(self._state, 1)])
        while len(sizes) < depth:
            level: dict[Hashable, tuple[Game, list[Any]]] = {}
            ways: dict[Hashable, int] = {}
            for state, count in arrivals:
                if (key := state._frozen_fields()) not in level:
                    moves = [] if self._utility(state) is not None else self._moves(state)
                    level[key], played = (state, moves), played + len(moves)
                ways[key] = ways.get(key, 0) + count
                size += count * len(level[key][1])
                if size > most or played > MOST_NODES:
                    return sizes, False
            if not any(moves for _, moves in level.values()):
                return sizes, True
            sizes.append(size)
            arrivals = self._successors(list(zip(level.values(), ways.values())))
        return sizes, False

    def _successors(
        self, level: list[tuple[tuple[Game, list[Any]], int]]
    ) -> Iterator[tuple[Game, int]]:
        for (state, moves), count in level:
            for move in moves:
                yield self._after(state, move), count

    def _subtree(self, state: Game, depth: int, averaged: bool) -> Tree:
        if (utility := self._utility(state)) is not None:
            return Tree(value=utility, player=0)
        if depth == 0:
            return Tree(value=self._estimate(state, averaged), player=0, estimated=True)
        if (key := (depth, state._frozen_fields())) not in self._known:
            moves = self._moves(state)
            odds = [self._rules.odds[index] for index in range(len(moves))]
            children = [self._subtree(self._after(state, m), depth - 1, averaged) for m in moves]
            if state.player == CHANCE:
                children = [replace(child, probability=p) for child, p in zip(children, odds)]
            self._known[key] = Tree(tuple(children), player=int(state.player))
        return self._known[key]

    def _moves(self, state: Game) -> list[Any]:
        rules = self._rules
        return [rules.moves[index] for index in range(rules.expand_outcomes(state, 0))]

    def _after(self, state: Game, move: Any) -> Game:
        self._check()
        child = state.copy()
        self._rules.advance(state, child, move)
        return child

    def _utility(self, state: Game) -> Value | None:
        if not self._zero_sum:
            return self._shares() if self._rules.judge_all(state) else None
        over, utility = self._rules.judge(state)
        if over and hasattr(state, "chances"):
            self._rules.judge_all(state)  # This refuses what cannot be averaged.
        return tidy(utility) if over else None

    def _estimate(self, state: Game, averaged: bool) -> Value:
        if self._zero_sum:
            return tidy(self._rules.expectation(state) if averaged else self._rules.estimate(state))
        self._rules.estimate_all(state)
        return self._shares()

    def _shares(self) -> Value:
        return tuple(map(tidy, self._rules.shares.items))
