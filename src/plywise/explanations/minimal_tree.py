"""The least that alpha-beta could visit on a tree, over every order of every node's children.

Any search must show that MAX gets at least the root's value and at most that value. To show one
of the two takes one child where the player who wants it moves, and all children elsewhere. Along
the chosen line both are shown at once. Alpha-beta visits just such a proof if the proof's children
come first, so the smallest proof is the answer. On a uniform tree it is Knuth and Moore's minimal
tree; on a ragged one the cheapest refutation need not be the best move.
"""

import math
from collections.abc import Iterable
from typing import Final, NamedTuple

from plywise.algorithms.scores import Score, estimated, finished
from plywise.explanations.tracing import Window
from plywise.explanations.tree import Tree

# A cost is nodes * _NODE + leaves, so that costs add and the fewest nodes come first.
_NODE: Final = 1 << 24
_IMPOSSIBLE: Final = math.inf


class _Proofs(NamedTuple):
    """What it costs to show that a node is worth at least, at most and exactly the root's value."""

    at_least: float
    at_most: float
    exactly: float


def fewest_visits(tree: Tree, value: Score, window: Window) -> tuple[int, int]:
    """The nodes and the leaves of the smallest proof that a tree is worth `value`."""
    proofs = _proofs(tree, value, {})
    # That a value does not pass the edge of the first window needs no proof.
    needed = {window[0]: proofs.at_most, window[1]: proofs.at_least}
    return divmod(int(needed.get(value, proofs.exactly)), _NODE)


def leaf_score(leaf: Tree) -> Score:
    assert isinstance(leaf.value, int | float)
    return estimated(leaf.value) if leaf.estimated else finished(leaf.value, 0)


def _proofs(tree: Tree, value: Score, known: dict[int, _Proofs]) -> _Proofs:
    if not tree.children:
        score = leaf_score(tree)
        holds = score >= value, score <= value, score == value
        return _Proofs(*(_NODE + 1 if true else _IMPOSSIBLE for true in holds))
    if id(tree) not in known:
        at_least, at_most, exactly = zip(*[_proofs(child, value, known) for child in tree.children])
        if tree.player == 0:
            costs = min(at_least), sum(at_most), _one_exactly(exactly, at_most)
        else:
            costs = sum(at_least), min(at_most), _one_exactly(exactly, at_least)
        known[id(tree)] = _Proofs(*(_NODE + cost for cost in costs))
    return known[id(tree)]


def _one_exactly(exactly: Iterable[float], no_better: tuple[float, ...]) -> float:
    """One child is shown to have the value, and all the others to be no better."""
    if (total := sum(no_better)) == _IMPOSSIBLE:
        return _IMPOSSIBLE
    return total + min(exact - bounded for exact, bounded in zip(exactly, no_better))
