"""The search tree: what is known of each node, what is proven, and how it keeps to its memory."""

import math
from typing import Any, Final

from plywise.compiler import Array, Slots
from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE
from plywise.core.limits import MAX_MOVES
from plywise.runtime.setup import Setup

NO_NODE: Final = 0
UNTRIED: Final = 1e30
"""The `doubt` of a node that has had no visit."""

_FIRST_NODE: Final = 1
_MOST_NODES: Final = 1 << 30
_KEPT_SHARE: Final = 3  # Pruning keeps one node in so many, at most.
_PYTHON_MOVE: Final = 160  # bytes, for a move and its place in a dict


class Tree:
    """Nodes are numbers. A node's children lie side by side, somewhere after the node itself."""

    players: Final[int]
    has_rave: Final[bool]
    has_priors: Final[bool]

    def __init__(self, setup: Setup, megabytes: float) -> None:
        game = setup.game
        self.players = game.players
        has_policy = setup.evaluator.has_policy
        self.has_rave = "rave" in setup.hooks and not has_policy
        self.has_priors = has_policy or bool(setup.hooks & {"rave", "move_prior", "chances"})
        node_bytes = 32 + 8 * self.players + 8 * self.has_priors + 20 * self.has_rave
        node_bytes += setup.move_shape.size if setup.move_shape else _PYTHON_MOVE
        self.megabytes = float(megabytes)
        self.room = min(int(megabytes * 2**20) // node_bytes, _MOST_NODES)
        self.root = NO_NODE
        self.top = _FIRST_NODE
        try:
            # However small the room, the root's children and one more family must fit.
            self._allocate(setup, self.room + 3 * MAX_MOVES + 3)
        except (OSError, OverflowError) as error:
            raise PlywiseError(f"There is no room for a tree of {megabytes:g} MB.") from error

    def _allocate(self, setup: Setup, nodes: int) -> None:
        self.moves: Slots[Any] = Slots(setup.move_shape, nodes)
        self.first: Array[int] = Array("int32", nodes)
        self.count: Array[int] = Array("uint16", nodes)
        self.mover: Array[int] = Array("int16", nodes)
        """Whose turn it is, in a node that has children."""
        self.visits: Array[int] = Array("int64", nodes)
        self.doubt: Array[float] = Array("float64", nodes)
        """One over the root of `visits`, kept because it is read far more often than it changes."""
        self.means: Array[float] = Array("float64", nodes * self.players)
        """Each player's mean utility, or in a proven node their exact utility."""
        self.proof: Array[int] = Array("int32", nodes)
        """0 if the node is open, and else one more than the plies in which its proof ends."""
        self.prior: Array[float] = Array("float64", nodes if self.has_priors else 0)
        """The move's share of its family's weight, or a chance outcome's probability."""
        with_rave = nodes if self.has_rave else 0
        self.rave_key: Array[int] = Array("int32", with_rave)
        self.rave_visits: Array[float] = Array("float64", with_rave)
        self.rave_total: Array[float] = Array("float64", with_rave)
        self._claims: Array[int] = Array("int32", nodes)
        """While the tree is being packed, the parent of a family that is to be kept."""
        self._census: Array[int] = Array("int64", 64)

    # Growing

    def plant(self) -> None:
        """Start again from a bare root."""
        self.top = _FIRST_NODE
        self.root = self.add_node()

    def add_node(self) -> int:
        node = self.top
        self.top += 1
        self.first[node] = self.count[node] = self.visits[node] = self.proof[node] = 0
        self.doubt[node] = UNTRIED
        for player in range(self.players):
            self.means[node * self.players + player] = 0.0
        if self.has_rave:
            self.rave_visits[node] = self.rave_total[node] = 0.0
        return node

    def children(self, node: int) -> range:
        return range(self.first[node], self.first[node] + self.count[node])

    def mean(self, node: int, player: int) -> float:
        return self.means[node * self.players + player]

    def record(self, node: int, utilities: Array[float]) -> None:
        """Count a simulation that went through a node."""
        self.visits[node] += 1
        if not self.proof[node]:
            weight = 1 / float(self.visits[node])
            self.doubt[node] = math.sqrt(weight)
            for player in range(self.players):
                at = node * self.players + player
                self.means[at] += (utilities[player] - self.means[at]) * weight

    def read(self, node: int, utilities: Array[float]) -> None:
        for player in range(self.players):
            utilities[player] = self.mean(node, player)

    def write(self, node: int, utilities: Array[float]) -> None:
        for player in range(self.players):
            self.means[node * self.players + player] = utilities[player]

    def copy_means(self, source: int, target: int) -> None:
        for player in range(self.players):
            self.means[target * self.players + player] = self.mean(source, player)

    def outcome_at(self, node: int, fraction: float) -> int:
        """The child of a chance node that a number from 0 up to 1 falls on."""
        for child in self.children(node):
            fraction -= self.prior[child]
            if fraction < 0:
                return child
        return self.first[node]

    # Proving

    def finish(self, node: int, utilities: Array[float]) -> None:
        """Mark a node in which the game is over."""
        self.proof[node] = 1
        self.write(node, utilities)

    def settle(self, node: int, player: int, unbeatable: float) -> bool:
        """Prove a node if all its children are proven, or one gives `player` the `unbeatable`."""
        best, all_proven = NO_NODE, True
        for child in self.children(node):
            if not self.proof[child]:
                all_proven = False
            elif player != CHANCE and (best == NO_NODE or self._is_better(child, best, player)):
                best = child
        if player == CHANCE:
            if all_proven:
                self.average(node)
                for child in self.children(node):
                    self.proof[node] = max(self.proof[node], self.proof[child] + 1)
        elif best != NO_NODE and (all_proven or self.mean(best, player) >= unbeatable):
            self.proof[node] = self.proof[best] + 1
            self.copy_means(best, node)
        return self.proof[node] != 0

    def _is_better(self, child: int, rival: int, player: int) -> bool:
        """Of proven moves: the greater utility, then for one result a quick win or a slow loss."""
        utility = self.mean(child, player)
        if utility != self.mean(rival, player):
            return utility > self.mean(rival, player)
        for each in range(self.players):
            if self.mean(child, each) != self.mean(rival, each):
                return False
        return utility * (self.proof[rival] - self.proof[child]) > 0

    def average(self, node: int) -> None:
        for player in range(self.players):
            total = weight = 0.0
            for child in self.children(node):
                total += self.prior[child] * self.mean(child, player)
                weight += self.prior[child]
            self.means[node * self.players + player] = total / weight

    # Shrinking

    def is_full(self) -> bool:
        return self.top > max(self.room, 2 * self.count[self.root] + 2)

    def prune(self) -> None:
        """Make room by turning the least visited nodes back into leaves, which keep their means."""
        for rank in range(len(self._census)):
            self._census[rank] = 0
        for node in range(self.root, self.top):
            self._census[self.visits[node].bit_length()] += self.count[node]
        rank, kept = len(self._census) - 2, 0
        while rank > 0 and kept + self._census[rank] <= self.room // _KEPT_SHARE:
            kept += self._census[rank]
            rank -= 1
        self.pack(1 << rank)

    def pack(self, least_visits: int) -> None:
        """Slide what is kept to the front, in one pass: a parent is met before its children.

        The root keeps its children, and any other node does if it has had `least_visits`.
        """
        start, end = self.root, self.top
        self.copy_node(start, _FIRST_NODE)
        self.root, self.top = _FIRST_NODE, _FIRST_NODE + 1
        self._claim_children(self.root, 0)
        for family in range(start, end):
            parent = self._claims[family]
            if parent != NO_NODE:
                self._claims[family] = NO_NODE
                self.first[parent] = self.top
                for child in range(family, family + self.count[parent]):
                    self.copy_node(child, self.top)
                    self._claim_children(self.top, least_visits)
                    self.top += 1

    def _claim_children(self, node: int, least_visits: int) -> None:
        if self.count[node] and self.visits[node] >= least_visits:
            self._claims[self.first[node]] = node
        else:
            self.first[node] = self.count[node] = 0

    def copy_node(self, source: int, target: int) -> None:
        if source == target:
            return
        if target != _FIRST_NODE:  # No move leads to the root.
            self.moves[target] = self.moves[source]
        self.first[target], self.count[target] = self.first[source], self.count[source]
        self.visits[target], self.doubt[target] = self.visits[source], self.doubt[source]
        self.proof[target], self.mover[target] = self.proof[source], self.mover[source]
        self.copy_means(source, target)
        if self.has_priors:
            self.prior[target] = self.prior[source]
        if self.has_rave:
            self.rave_key[target] = self.rave_key[source]
            self.rave_visits[target] = self.rave_visits[source]
            self.rave_total[target] = self.rave_total[source]
