"""Rapid action value estimation: a move made later in a simulation counts as if made at once."""

from typing import Any, Final

from plywise.algorithms.mcts.tree import Tree
from plywise.compiler import Array, boundary, digest
from plywise.core.game import CHANCE

_SMALL: Final = 1 << 12  # Whole numbers below this are their own keys.
_HASHED: Final = 1 << 15
_PROBES: Final = 8


class Rave:
    """Notes who first made each move, as a simulation is read from its end back to its start."""

    def __init__(self) -> None:
        self.digests: Array[int] = Array("int64", _HASHED)
        self.made_by: Array[int] = Array("int64", _SMALL + _HASHED)
        """For each key, `stamp` plus the player. Older stamps are lower, so nothing is wiped."""
        self.stamp = 0

    @boundary
    def key(self, move: Any) -> int:
        """A small number for a move of any type. Moves share one only once the table is crowded."""
        if isinstance(move, int) and 0 <= move < _SMALL:
            return int(move)
        name = digest(move).signed() | 1
        slot = name >> 1 & _HASHED - 1
        for _ in range(_PROBES):
            if self.digests[slot] == 0:
                self.digests[slot] = name
            if self.digests[slot] == name:
                break
            slot = slot + 1 & _HASHED - 1
        return _SMALL + slot

    def begin(self, players: int) -> None:
        self.stamp += players

    def note(self, move: Any, player: int) -> None:
        if player != CHANCE:
            self.made_by[self.key(move)] = self.stamp + player

    def credit(self, tree: Tree, node: int, player: int, utility: float) -> None:
        """Give the result to each of a node's moves that its player went on to make first."""
        mark = self.stamp + player
        for child in tree.children(node):
            # A product is quicker than a branch that cannot be predicted.
            made = float(self.made_by[tree.rave_key[child]] == mark)
            tree.rave_visits[child] += made
            tree.rave_total[child] += made * utility
