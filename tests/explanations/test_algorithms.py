"""Each traced search against a few independent lines, on seeded trees of every shape."""

import random
from itertools import permutations, product
from math import inf

import pytest

from plywise import CHANCE, PlywiseError, explain
from plywise.explanations.random_trees import random_tree
from plywise.explanations.tree import format_tree

BOOK = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
VALUES = [-inf, -2, -1, -0.5, 0, 0, 1, 1, 2, 3, 7.25, inf]


def ragged(chooser, depth, widest=4):
    if depth == 0 or chooser.random() < 0.15:
        return chooser.choice(VALUES)
    return [ragged(chooser, depth - 1, widest) for _ in range(chooser.randint(1, widest))]


def minimax(tree, is_max):
    if not isinstance(tree, list):
        return tree
    return (max if is_max else min)(minimax(child, not is_max) for child in tree)


def alphabeta(tree, is_max, calls, alpha=-inf, beta=inf):
    calls.append((tree, alpha, beta))
    if not isinstance(tree, list):
        return tree
    best = -inf if is_max else inf
    for child in tree:
        value = alphabeta(child, not is_max, calls, alpha, beta)
        best = max(best, value) if is_max else min(best, value)
        alpha, beta = (max(alpha, best), beta) if is_max else (alpha, min(beta, best))
        if alpha >= beta:
            break
    return best


def leaves_of(calls):
    return [tree for tree, _, _ in calls if not isinstance(tree, list)]


def number(text):
    return float(text.replace("∞", "inf"))


def test_the_books_tree_is_searched_as_in_the_book():
    found = explain(BOOK)
    assert (found.value, found.move, found.line) == (3, 0, [0, 0])
    assert found.leaves_read == [3, 12, 8, 2, 14, 5, 2]
    inner = {node["name"]: node for node in found.to_json()["nodes"] if node["children"]}
    assert [node["text"] for node in inner.values()] == ["3", "3", "≤2", "2"]
    assert "at most 2, and MAX can already get 3 at A" in inner["C"]["reason"]


def test_a_bound_is_not_taken_for_a_tie():
    assert explain([[3], [3, -100]]).move == 0


def test_a_deep_cut_names_the_node_that_causes_it():
    reasons = [node["reason"] for node in explain([5, [[[4, 9], 8]]]).to_json()["nodes"]]
    assert [reason[:52] for reason in reasons if reason] == [
        "D is worth at most 4, and MAX can already get 5 at A"
    ]


@pytest.mark.parametrize("first", ["max", "min"])
def test_random_trees_are_read_as_an_independent_alphabeta_reads_them(first):
    chooser, is_max = random.Random(first), first == "max"
    for _ in range(60):
        tree, calls = ragged(chooser, 5), []
        value, found = alphabeta(tree, is_max, calls), explain(tree, first=first)
        assert (found.leaves_read, found.nodes) == (leaves_of(calls), len(calls))
        assert found.values == (value, -value) and found.value == found.values[not is_max]
        if isinstance(tree, list):
            assert found.move == [minimax(child, not is_max) for child in tree].index(value)
        steps = [step for step in found.to_json()["steps"] if step["kind"] in ("enter", "leaf")]
        windows = [(number(step["alpha"]), number(step["beta"])) for step in steps]
        assert windows == [call[1:] for call in calls]


def test_a_node_is_exact_just_when_the_leaves_read_leave_no_doubt():
    def extreme(nodes, node, unread):
        if node["pruned"] or not node["children"]:
            return unread if node["pruned"] else float(node["value"])
        values = [extreme(nodes, nodes[child], unread) for child in node["children"]]
        return max(values) if node["kind"] == "max" else min(values)

    chooser, seen = random.Random(1), set()
    for _ in range(40):
        nodes = explain(ragged(chooser, 5)).to_json()["nodes"]
        for node in (node for node in nodes if not node["pruned"]):
            low, high, value = extreme(nodes, node, -inf), extreme(nodes, node, inf), node["value"]
            assert node["bound"] == (
                "exact" if low == high else {low: "lower", high: "upper"}[float(value)]
            )
            seen.add(node["bound"])
    assert len(seen) == 3


def test_minimax_reads_every_leaf():
    found = explain(BOOK, algorithm="minimax")
    assert (found.value, found.nodes, found.counts.best) == (3, 13, 9)
    assert found.leaves_read == [leaf for branch in BOOK for leaf in branch]


def test_the_best_order_is_the_best_of_all_orders():
    def orders(tree):
        if not isinstance(tree, list):
            return [tree]
        return [list(p) for parts in product(*map(orders, tree)) for p in permutations(parts)]

    def cost(tree):
        alphabeta(tree, True, calls := [])
        return len(calls), len(leaves_of(calls))

    chooser = random.Random(2)
    for depth, widest in [(4, 2), (2, 3)] * 25:
        tree = ragged(chooser, depth, widest)
        counts = explain(tree).counts
        assert (counts.best, counts.best_leaves) == min(map(cost, orders(tree)))


@pytest.mark.parametrize(("branching", "depth"), [(2, 7), (3, 4), (4, 3), (5, 1)])
def test_uniform_trees_meet_knuth_and_moores_formula(branching, depth):
    levels = [branching ** -(-d // 2) + branching ** (d // 2) - 1 for d in range(depth + 1)]
    counts = {
        order: explain(random_tree(branching, depth, 3, order)).counts
        for order in ("random", "best", "worst")
    }
    assert {(c.best, c.best_leaves) for c in counts.values()} == {(sum(levels), levels[-1])}
    assert (counts["best"].visited, counts["worst"].leaves) == (sum(levels), branching**depth)


@pytest.mark.parametrize(("chance", "players"), [(True, 2), (False, 3), (True, 4)])
def test_chance_and_tuples_agree_with_brute_force(chance, players):
    def values(tree, turn):
        if not tree.children:
            return tree.value if players > 2 else (tree.value, -tree.value)
        if tree.player == CHANCE:
            parts = [[c.probability * v for v in values(c, turn)] for c in tree.children]
            return tuple(map(sum, zip(*parts)))
        return max((values(c, (turn + 1) % players) for c in tree.children), key=lambda v: v[turn])

    for seed in range(8):
        tree, first = random_tree(3, 4, seed, chance=chance, players=players), seed % players
        found = explain(format_tree(tree), first=first)
        assert found.algorithm == ("maxn" if players > 2 else "expectimax")
        assert found.values == pytest.approx(values(tree, first))
        assert found.value == found.values[first]
        assert found.leaves_read == [node.value for node in tree.walk() if not node.children]


def test_a_lone_leaf_and_a_first_roll_have_no_move():
    assert [(e.value, e.move, e.leaves_read) for e in (explain(7), explain("chance[1, 4]"))] == [
        (7, None, [7]),
        (2.5, None, [1, 4]),
    ]


def test_a_player_may_move_twice_running():
    assert explain("[max[1, [9, 5]], 4]").value == 5


@pytest.mark.parametrize(
    ("tree", "options", "message"),
    [
        ("[chance[1, 2], 3]", {"algorithm": "alpha-beta"}, "has chance. Use expectimax or maxn"),
        ("[[(1, 2, 3), (4, 5, 6)]]", {"algorithm": "minimax"}, "3 players. Use maxn"),
        ("[inf, 1]", {"algorithm": "expectiminimax"}, "finite"),
        (BOOK, {"algorithm": "mcts"}, "Use auto, alphabeta"),
        (BOOK, {"depth": 1}, "2 plies deep"),
        (BOOK, {"first": 2}, "first must be"),
        ("min[1, 2]", {"first": "max"}, "another player starts"),
        (BOOK, {"show": 0}, "show must be"),
        (BOOK, {"evaluate": "none"}, "for games"),
    ],
)
def test_unsuitable_options_are_refused(tree, options, message):
    with pytest.raises(PlywiseError, match=message):
        explain(tree, **options)


def test_a_server_can_stop_an_explanation():
    with pytest.raises(PlywiseError, match="stopped"):
        explain(BOOK, stop=lambda: True)
