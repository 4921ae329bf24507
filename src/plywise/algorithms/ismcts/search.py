"""Information-set MCTS, with a tree for each player (Cowling, Powley and Whitehouse, 2012).

Each simulation starts from a position that fits what the searcher observes. A node stands for all
that its player has seen and done since, so no choice in the tree can rest on a hidden card.
"""

import math
from itertools import accumulate
from typing import Any, Final

from plywise.algorithms.ismcts.worlds import MOST_WORLDS, Worlds
from plywise.algorithms.mcts.playouts import HERE, ROOT, Playouts
from plywise.algorithms.mcts.selection import fraction
from plywise.compiler import Array, Slots, digest
from plywise.core.bits import Bits
from plywise.core.game import CHANCE, Game
from plywise.core.limits import MAX_MOVES, MAX_PLY
from plywise.runtime.rules import MIXER
from plywise.runtime.setup import Setup

NO_NODE: Final = 0
ROOT_NODE: Final = 1

_BYTES_AN_ENTRY: Final = 36


class Forest:
    """A hash table of nodes. Each is an entry, followed by an entry for each of its moves."""

    def __init__(self, megabytes: float, simulations: int) -> None:
        size = min(max(int(megabytes * 2**20) // _BYTES_AN_ENTRY, 2 * MAX_MOVES), 2**31 - 1)
        buckets = 1 << min(size // 8, simulations).bit_length()
        self.heads: Array[int] = Array("int32", buckets)
        self.labels: Array[Bits] = Array("bits", size)
        """A node's key, or a move's hash."""
        self.visits: Array[float] = Array("float64", size)
        self.totals: Array[float] = Array("float64", size)
        """The utilities that a move has brought its player."""
        self.links: Array[int] = Array("int32", size)
        self.widths: Array[int] = Array("int32", size)
        self.top = ROOT_NODE

    def find(self, key: Bits) -> int:
        node = self.heads[int(key >> 32) & len(self.heads) - 1]
        while node != NO_NODE and self.labels[node] != key:
            node = self.links[node]
        return node

    def add(self, key: Bits, width: int) -> int:
        """A new node, or `NO_NODE` once memory is full."""
        node, bucket = self.top, int(key >> 32) & len(self.heads) - 1
        if node + width >= len(self.labels):
            return NO_NODE
        self.labels[node], self.widths[node], self.links[node] = key, width, self.heads[bucket]
        self.heads[bucket], self.top = node, node + width + 1
        return node


class Sampler(Playouts):
    """One thread's simulations."""

    entry_points = ("simulate",)

    def __init__(self, setup: Setup, halt: Array[int]) -> None:
        super().__init__(setup, halt)
        self.forest = Forest(0, 1)
        self.worlds: Slots[Game] = Slots(setup.position_shape, MOST_WORLDS)
        self.cumulative_odds: Array[float] = Array("float64", MOST_WORLDS)
        self.world_count = 0
        self.root_moves: Slots[Any] = Slots(setup.move_shape, MAX_MOVES)
        self.root_totals: Array[float] = Array("float64", 0)
        """For each of the root's moves, a total for each player. A chance node has one row."""
        self.least, self.most = math.inf, -math.inf
        self.has_clash = False
        """Whether `states[HERE]` has other moves than a position that looks the same."""

        self.pasts: Array[Bits] = Array("bits", setup.game.players)
        self.nodes_met: Array[int] = Array("int32", MAX_PLY + 1)
        self.edges_taken: Array[int] = Array("int32", MAX_PLY + 1)

    def begin(self, worlds: Worlds, forest: Forest, dice: Bits) -> None:
        """Not for compiled code."""
        total = sum(worlds.values())
        for index, (world, so_far) in enumerate(zip(worlds, accumulate(worlds.values()))):
            self.worlds[index], self.cumulative_odds[index] = world, so_far / total
        self.world_count, self.forest, self.dice = len(worlds), forest, dice
        self.root_totals = Array("float64", MAX_MOVES * len(self.pasts))
        self.nodes = self.deepest = 0
        self.least, self.most, self.has_clash = math.inf, -math.inf, False

    def simulate(self, simulations: int) -> None:
        end = self.nodes + simulations
        while self.nodes < end and not self.halt[0]:
            self._deal()
            depth, is_over = self._follow_trees()
            if self.has_clash or not (is_over or self._play_out()):
                break
            self._credit(depth)
            self.nodes += 1

    def _deal(self) -> None:
        """Put one of the worlds in `states[ROOT]` and `states[HERE]`."""
        low, high, drawn = 0, self.world_count - 1, fraction(self._roll())
        while low < high:
            middle = (low + high) // 2
            if self.cumulative_odds[middle] > drawn:
                high = middle
            else:
                low = middle + 1
        states, self.ply = self.rules.states, 0
        states[HERE] = self.worlds[low]
        self.rules.redeal(self.worlds[low], states[HERE], max(states[HERE].player, 0), self._roll())
        states[ROOT] = states[HERE]

    def _follow_trees(self) -> tuple[int, bool]:
        """Play until a node is new. Gives the plies played, and whether the game is over."""
        rules, forest, state = self.rules, self.forest, self.rules.states[HERE]
        for player in range(state.players):
            self.pasts[player] = Bits(0)
        while self.ply < self.depth_limit:
            player, node, edge = state.player, NO_NODE, NO_NODE
            if player == CHANCE:
                place = self._pick(state)
            else:
                count, key = rules.expand(state, 0), rules.view_key(state) ^ self.pasts[player]
                if (node := forest.find(key)) == NO_NODE:
                    node = forest.add(key, count)
                    if self.ply:  # Most nodes are met only once, so their moves can wait.
                        break
                if forest.visits[node] == 0 and count == forest.widths[node]:
                    self._label_moves(node)
                edge = self._select(node)
                if (place := self._place_of(node, edge, count)) < 0:
                    self.has_clash = True
                    break
                past = (key + forest.labels[edge]) * MIXER
                self.pasts[player] = past ^ past >> 29
            self.nodes_met[self.ply], self.edges_taken[self.ply] = node, edge
            self._play(rules.moves[place])
            if self._is_over(state):
                return self.ply, True
        return self.ply, False

    def _label_moves(self, node: int) -> None:
        for place in range(self.forest.widths[node]):
            self.forest.labels[node + 1 + place] = digest(self.rules.moves[place])
            if node == ROOT_NODE:
                self.root_moves[place] = self.rules.moves[place]

    def _select(self, node: int) -> int:
        """UCB1, after each move has had a try. The tries start anywhere, so as to favour none."""
        forest, width = self.forest, self.forest.widths[node]
        if forest.visits[node] < width:
            offset = int((self._roll() >> 32) * width >> 32)
            for place in range(width):
                edge = node + 1 + (offset + place) % width
                if forest.visits[edge] == 0:
                    return edge
        span = self.most - self.least or 1.0
        curiosity = self.exploration * span * math.sqrt(math.log(forest.visits[node]))
        best, best_score = node + 1, -math.inf
        for edge in range(node + 1, node + 1 + width):
            visits = forest.visits[edge]
            if visits * visits * width < forest.visits[node]:
                return edge  # A few unlucky deals must not bury a move, nor hide the true range.
            score = (forest.totals[edge] + curiosity * math.sqrt(visits)) / visits
            if score > best_score:
                best, best_score = edge, score
        return best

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
                forest.visits[node] += 1
                forest.visits[edge] += 1
                forest.totals[edge] += utility
                self.least, self.most = min(self.least, utility), max(self.most, utility)
        row = max(self.edges_taken[0] - ROOT_NODE - 1, 0) * len(utilities)
        for player in range(len(utilities)):
            self.root_totals[row + player] += utilities[player]
