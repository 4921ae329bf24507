"""Seeded random trees, for exercises and tests."""

import random
from dataclasses import replace
from itertools import pairwise

from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE
from plywise.core.limits import whole_number
from plywise.explanations.diagram import Value
from plywise.explanations.tree import MOST_NODES, MOST_PLIES, Tree

_LEAF_VALUES = 20


def random_tree(
    branching: int,
    depth: int,
    seed: int = 0,
    order: str = "random",
    chance: bool = False,
    players: int = 2,
) -> Tree:
    """A uniform tree. Alpha-beta prunes all it can in the `best` order, and nothing in the `worst`.

    With `chance` every second level is chance's. More than two `players` get utility tuples.
    """
    branching = whole_number("branching", branching, least=1, most=MOST_NODES)
    depth = whole_number("depth", depth, least=0, most=MOST_PLIES)
    players = whole_number("players", players, least=2, most=9)
    numbers = sum(branching**ply for ply in range(depth + 1))
    if players > 2:
        numbers += players * branching**depth
    if numbers > MOST_NODES:
        raise PlywiseError(
            f"A tree may have up to {MOST_NODES:,} nodes. Lower the branching or the depth."
        )
    if order not in ("random", "best", "worst"):
        raise PlywiseError(f"order must be random, best or worst, not {order!r}.")
    chooser = random.Random(seed)
    if order == "random":
        return _grow(chooser, branching, [chance and ply % 2 == 1 for ply in range(depth)], players)
    if chance or players > 2:
        raise PlywiseError("The order matters only to alpha-beta: two players, and no chance.")
    leaves = branching**depth
    values = sorted(chooser.sample(range(max(_LEAF_VALUES, 2 * leaves)), leaves))
    return _deal(values, branching, depth, highest_first=order == "best")


def _grow(chooser: random.Random, branching: int, rolls: list[bool], players: int) -> Tree:
    if not rolls:
        shares = tuple(chooser.randrange(10) for _ in range(players))
        value: Value = shares if players > 2 else chooser.randrange(_LEAF_VALUES)
        return Tree(value=value)
    children = [_grow(chooser, branching, rolls[1:], players) for _ in range(branching)]
    if not rolls[0]:
        return Tree(tuple(children))
    parts = 10 if branching <= 10 else 2 * branching
    edges = [0, *sorted(chooser.sample(range(1, parts), branching - 1)), parts]
    odds = [(high - low) / parts for low, high in pairwise(edges)]
    return Tree(tuple(replace(c, probability=p) for c, p in zip(children, odds)), player=CHANCE)


def _deal(values: list[int], branching: int, depth: int, highest_first: bool) -> Tree:
    """Each child gets one run of the sorted values, so all of it beats or trails its sibling."""
    if not depth:
        return Tree(value=values[0])
    length = len(values) // branching
    runs = [values[start : start + length] for start in range(0, len(values), length)]
    children = [_deal(run, branching, depth - 1, not highest_first) for run in runs]
    return Tree(tuple(children[::-1] if highest_first else children))
