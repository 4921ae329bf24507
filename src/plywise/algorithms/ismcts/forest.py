"""The nodes of information-set MCTS, and the choice of a move at one. This can also be compiled."""

import math
from typing import Final

from plywise.compiler import Array
from plywise.core.bits import Bits
from plywise.core.limits import MAX_MOVES

NO_NODE: Final = 0

_BYTES_AN_ENTRY: Final = 52
_FIRST_PLAY_LOSS: Final = 0.05
_LEAST_WHIM: Final = 0.02


class Forest:
    """A hash table of nodes. Each is an entry, followed by an entry, or *edge*, for each move."""

    def __init__(self, megabytes: float, simulations: int) -> None:
        size = min(max(int(megabytes * 2**20) // _BYTES_AN_ENTRY, 2 * MAX_MOVES), 2**31 - 1)
        buckets = 1 << min(size // 8, simulations).bit_length()
        self.heads: Array[int] = Array("int32", buckets)
        self.labels: Array[Bits] = Array("bits", size)
        """A node's key, or a move's hash."""
        self.visits: Array[float] = Array("float64", size)
        self.totals: Array[float] = Array("float64", size)
        """The utilities that a node or a move has brought its player."""
        self.links: Array[int] = Array("int32", size)
        self.widths: Array[int] = Array("int32", size)
        self.leanings: Array[float] = Array("float64", size)
        """A move's prior, or where all move at once, its regret."""
        self.shares: Array[float] = Array("float64", size)
        """There, its weight in the average mix."""
        self.top = NO_NODE + 1

    def clear(self) -> None:
        self.heads.clear()
        for column in self.visits, self.totals, self.leanings, self.shares:
            column.clear(self.top)
        self.top = NO_NODE + 1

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

    def edges(self, node: int) -> range:
        return range(node + 1, node + 1 + self.widths[node])

    def by_ucb(self, node: int, curiosity: float, luck: float) -> int:
        """UCB1, after each move has had a try. The tries start anywhere, so as to favour none."""
        width = self.widths[node]
        if self.visits[node] < width:
            for place in range(width):
                edge = node + 1 + (int(luck * width) + place) % width
                if self.visits[edge] == 0:
                    return edge
        bonus = curiosity * math.sqrt(math.log(self.visits[node]))
        best, best_score = node + 1, -math.inf
        for edge in self.edges(node):
            visits = self.visits[edge]
            if visits * visits * width < self.visits[node]:
                return edge  # A few unlucky deals must not bury a move, nor hide the true range.
            score = (self.totals[edge] + bonus * math.sqrt(visits)) / visits
            if score > best_score:
                best, best_score = edge, score
        return best

    def by_priors(self, node: int, curiosity: float, span: float) -> int:
        """PUCT."""
        untried = self._mean(node, 0.0) - _FIRST_PLAY_LOSS * span
        bonus = 2 * curiosity * math.sqrt(self.visits[node] + 1)
        best, best_score = node + 1, -math.inf
        for edge in self.edges(node):
            score = bonus * self.leanings[edge] / (self.visits[edge] + 1)
            score += self._mean(edge, untried)
            if score > best_score:
                best, best_score = edge, score
        return best

    # Where all move at once, the best move is a mix. Regret matching finds it, and UCB1 does not
    # (Lanctot, Lisy and Winands, 2013).

    def by_regret(self, node: int, luck: float) -> int:
        total, whim = self._total_regret(node), self._whim(node)
        for edge in self.edges(node):
            luck -= (1 - whim) * self._policy(node, edge, total) + whim / self.widths[node]
            if luck < 0:
                return edge
        return node + 1

    def add_regrets(self, node: int, taken: int, utility: float) -> None:
        """Each move's mean stands in for what it would have brought. Late lessons weigh most."""
        total, whim, weight = self._total_regret(node), self._whim(node), self.visits[node] + 1
        chance = (1 - whim) * self._policy(node, taken, total) + whim / self.widths[node]
        usual = self._mean(node, utility)
        surprise = (utility - self._mean(taken, usual)) / chance
        expected = self._policy(node, taken, total) * surprise
        for edge in self.edges(node):
            expected += self._policy(node, edge, total) * self._mean(edge, usual)
            self.shares[edge] += weight * self._policy(node, edge, total)
        for edge in self.edges(node):
            gain = self._mean(edge, usual) + surprise * (edge == taken) - expected
            self.leanings[edge] += math.sqrt(weight) * gain

    def _total_regret(self, node: int) -> float:
        total = 0.0
        for edge in self.edges(node):
            total += max(self.leanings[edge], 0.0)
        return total

    def _policy(self, node: int, edge: int, total: float) -> float:
        return max(self.leanings[edge], 0.0) / total if total > 0 else 1 / self.widths[node]

    def _whim(self, node: int) -> float:
        """The share of moves that are made at random."""
        return min(1.0, _LEAST_WHIM + 2 * math.sqrt(self.widths[node] / (self.visits[node] + 1)))

    def _mean(self, entry: int, default: float) -> float:
        return self.totals[entry] / self.visits[entry] if self.visits[entry] else default
