"""Information-set MCTS, with a tree for each player (Cowling, Powley and Whitehouse, 2012).

Each simulation starts from a position that fits what the searcher observes. A node stands for all
that its player has seen and done since, so no choice in the tree can rest on a hidden card.
"""

import math
from itertools import accumulate
from typing import Any, ClassVar, Final

from plywise.algorithms.ismcts.dealer import Dealer
from plywise.algorithms.ismcts.forest import NO_NODE, Forest
from plywise.algorithms.ismcts.worlds import MOST_WORLDS, Worlds
from plywise.algorithms.mcts.playouts import HERE, ROOT, Playouts
from plywise.algorithms.mcts.selection import fraction
from plywise.compiler import Array, Slots, digest
from plywise.core.bits import Bits
from plywise.core.game import CHANCE, Game
from plywise.core.keys import chained
from plywise.core.limits import MAX_MOVES, MAX_PLY
from plywise.core.simultaneous import Sequenced
from plywise.runtime.setup import Setup

_PLENTY, _USES, _LONG_PLAYOUT = 256, 8, 16
_FIRST_STEPS: Final = 32
_WALK_LENGTH: Final = 30  # times the effort of finding its first script
_LEAST_FINDING: Final = 200


class Sampler(Playouts):
    """One thread's simulations."""

    entry_points: ClassVar[tuple[str, ...]] = ("simulate",)
    has_priors: Final[bool]

    def __init__(self, setup: Setup, halt: Array[int]) -> None:
        super().__init__(setup, halt)
        self.has_priors = setup.evaluator.has_policy or "move_prior" in setup.hooks
        self.forest = Forest(0, 1)
        self.worlds: Slots[Game] = Slots(setup.position_shape, MOST_WORLDS)
        self.cumulative_odds: Array[float] = Array("float64", MOST_WORLDS)
        self.world_count = self.deals = 0
        self.root = NO_NODE
        self.root_moves: Slots[Any] = Slots(setup.move_shape, MAX_MOVES)
        self.root_totals: Array[float] = Array("float64", 0)
        """For each of the root's moves, its visits in this search and a total for each player.

        A chance node has one row.
        """
        self.least, self.most = math.inf, -math.inf
        self.has_clash = False
        """Whether `states[HERE]` has other moves than a position that looks the same."""

        self.salt = Bits(0)
        """Keeps the other players' nodes apart from those of an earlier search in this forest."""
        self.pasts: Array[Bits] = Array("bits", setup.game.players)
        self.nodes_met: Array[int] = Array("int32", MAX_PLY + 1)
        self.edges_taken: Array[int] = Array("int32", MAX_PLY + 1)
        self.is_mixed: Array[int] = Array("int8", MAX_PLY + 1)
        self.earlier = NO_NODE
        """The root of the mover's last search in this forest, whose tree is reused."""
        self.root_past = Bits(0)

    def begin(self, worlds: Worlds, forest: Forest, earlier: int, dice: Bits) -> None:
        """Not for compiled code."""
        total = sum(worlds.values())
        for index, (world, so_far) in enumerate(zip(worlds, accumulate(worlds.values()))):
            self.worlds[index], self.cumulative_odds[index] = world, so_far / total
        self.world_count, self.forest = len(worlds), forest
        self.root_totals = Array("float64", MAX_MOVES * (len(self.pasts) + 1))
        self.restart(earlier, dice)

    def restart(self, earlier: int, dice: Bits) -> None:
        self.dice = self.salt = dice
        self.root, self.earlier, self.root_past = NO_NODE, earlier, dice
        self.nodes = self.deepest = self.deals = 0
        self.least, self.most, self.has_clash = math.inf, -math.inf, False

    def simulate(self, simulations: int) -> None:
        end, states = self.nodes + simulations, self.rules.states
        while self.nodes < end and not self.halt[0]:
            states[HERE] = self.worlds[self._draw_world()]
            state, self.ply = states[HERE], 0
            if isinstance(state, Sequenced):
                state.reopen()
            states[ROOT] = state
            depth, is_over = self._follow_trees()
            if self.has_clash or not (is_over or self._play_out()):
                break
            self._credit(depth)
            self.nodes += 1

    def _draw_world(self) -> int:
        if "redeal" in self.rules.hooks:
            return self._redeal()
        low, high, drawn = 0, self.world_count - 1, fraction(self._roll())
        while low < high:
            middle = (low + high) // 2
            if self.cumulative_odds[middle] > drawn:
                high = middle
            else:
                low = middle + 1
        return low

    def _redeal(self) -> int:
        """A deal may cost more than a playout. Long playouts vary enough to share each one."""
        if self.deals >= _PLENTY and self.ply >= _LONG_PLAYOUT and self.nodes % _USES:
            return 1 + int((self._roll() >> 32) * min(self.deals, MOST_WORLDS - 1) >> 32)
        place, self.deals = 1 + self.deals % (MOST_WORLDS - 1), self.deals + 1
        self.worlds[place] = self.worlds[0]
        self.rules.redeal(
            self.worlds[0], self.worlds[place], max(self.worlds[0].player, 0), self._roll()
        )
        return place

    def _follow_trees(self) -> tuple[int, bool]:
        """Play until a node is new. Gives the plies played, and whether the game is over."""
        rules, forest, state = self.rules, self.forest, self.rules.states[HERE]
        if self.root == NO_NODE and state.player != CHANCE:
            self._find_root(state)
        for player in range(state.players):
            self.pasts[player] = self.root_past if player == state.player else self.salt
        while self.ply < self.depth_limit:
            player, node, edge = state.player, NO_NODE, NO_NODE
            if player == CHANCE:
                place = self._pick(state)
            else:
                count, key = rules.expand(state, 0), rules.view_key(state) ^ self.pasts[player]
                if (node := forest.find(key)) == NO_NODE:
                    forest.add(key, count)
                    break  # Most nodes are met only once, so their moves can wait.
                if forest.visits[node] == 0 and count == forest.widths[node]:
                    self._label_moves(node, state)
                edge = self._select(node, state)
                if (place := self._place_of(node, edge, count)) < 0:
                    self.has_clash = True
                    break
                self.pasts[player] = chained(key, forest.labels[edge])
            self.nodes_met[self.ply], self.edges_taken[self.ply] = node, edge
            self._play(rules.moves[place])
            if self._is_over(state):
                return self.ply, True
        return self.ply, False

    def _find_root(self, state: Game) -> None:
        """It may follow a move from the earlier root. Then the work below it is kept."""
        forest, view, count = self.forest, self.rules.view_key(state), self.rules.expand(state, 0)
        for edge in forest.edges(self.earlier):
            past = chained(forest.labels[self.earlier], forest.labels[edge])
            if forest.visits[forest.find(view ^ past)] > forest.visits[self.root]:
                self.root, self.root_past = forest.find(view ^ past), past
        if self.root == NO_NODE:
            self.root = forest.add(view ^ self.root_past, count)
            self._label_moves(self.root, state)
        for edge in forest.edges(self.root):
            place = max(self._place_of(self.root, edge, count), 0)
            self.root_moves[edge - self.root - 1] = self.rules.moves[place]

    def _label_moves(self, node: int, state: Game) -> None:
        rules, forest = self.rules, self.forest
        wants_priors = self.has_priors and not _is_choice(state)
        if wants_priors:
            rules.weigh_moves(state, 0, forest.widths[node])
        for place in range(forest.widths[node]):
            forest.labels[node + 1 + place] = digest(rules.moves[place])
            if wants_priors:
                forest.leanings[node + 1 + place] = rules.odds[place]

    def _select(self, node: int, state: Game) -> int:
        span = self.most - self.least if self.most > self.least else 1.0
        self.is_mixed[self.ply] = _is_choice(state)
        if _is_choice(state):
            return self.forest.by_regret(node, fraction(self._roll()))
        if self.has_priors:
            return self.forest.by_priors(node, self.exploration * span, span)
        return self.forest.by_ucb(node, self.exploration * span, fraction(self._roll()))

    def _place_of(self, node: int, edge: int, count: int) -> int:
        """Where an edge's move is among those just listed, which may be in any order; or -1."""
        if count == self.forest.widths[node]:
            for step in range(count):
                place = (edge - node - 1 + step) % count
                if digest(self.rules.moves[place]) == self.forest.labels[edge]:
                    return place
        return -1

    def _credit(self, depth: int) -> None:
        forest, utilities = self.forest, self.rules.shares
        self.deepest = max(self.deepest, depth)
        for ply in range(depth):
            if (node := self.nodes_met[ply]) != NO_NODE:
                edge, utility = self.edges_taken[ply], utilities[self.movers[ply]]
                if isinstance(self.rules.states[HERE], Sequenced) and self.is_mixed[ply]:
                    forest.add_regrets(node, edge, utility)
                for entry in node, edge:
                    forest.visits[entry] += 1
                    forest.totals[entry] += utility
                self.least, self.most = min(self.least, utility), max(self.most, utility)
        row = max(self.edges_taken[0] - self.root - 1, 0) * (len(utilities) + 1)
        self.root_totals[row] += 1
        for player in range(len(utilities)):
            self.root_totals[row + 1 + player] += utilities[player]


class DealingSampler(Sampler):
    """Its worlds are a fair sample of a `Dealer`'s walk so far, which takes half of its effort."""

    entry_points = ("simulate", "aim", "find", "settle_for_nearest")

    def __init__(self, setup: Setup, halt: Array[int]) -> None:
        super().__init__(setup, halt)
        self.dealer = Dealer(setup)
        self.steps = self.allowance = self.finding = self.walk_end = 0

    def aim(self) -> None:
        """At what the mover observes in `states[ROOT]`."""
        self.dealer.dice, self.dealer.effort, self.steps = self._roll(), 0, 0
        self.dealer.aim(self.rules.states[ROOT])

    def find(self, effort: int) -> bool:
        return self.dealer.find(effort)

    def settle_for_nearest(self) -> bool:
        return self.dealer.settle_for_nearest()

    def _draw_world(self) -> int:
        dealer = self.dealer
        if not self.steps:
            self.finding = max(self.finding, dealer.effort, _LEAST_FINDING)
            self.allowance, self.walk_end = dealer.effort, _WALK_LENGTH * self.finding
        self.allowance += self.ply + 1
        while dealer.effort < self.allowance or self.steps < _FIRST_STEPS:
            if dealer.effort > self.walk_end:
                dealer.find_another(2 * self.finding)
                self.walk_end = dealer.effort + _WALK_LENGTH * self.finding
            dealer.vary()
            place = self.steps if self.steps < MOST_WORLDS else dealer.below(self.steps + 1)
            if place < MOST_WORLDS:
                self.worlds[place] = dealer.rules.states[dealer.length]
            self.steps += 1
        return dealer.below(min(self.steps, MOST_WORLDS))


def _is_choice(state: Game) -> bool:
    return isinstance(state, Sequenced) and state.is_choice()
