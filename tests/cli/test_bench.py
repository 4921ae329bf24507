"""A change that is meant to leave the searches as they are must leave these numbers."""

import pytest

# Nodes, and the value in millionths.
SIGNATURES = {
    "pvs": (2_511_858, 678_379),
    "minimax": (549_946, 0),
    "alphabeta": (193_431, 4_686_620),
    "levels": (4_510, 2_688_680),
    "proof": (117_829, 1_000_000),
    "expectimax": (95_776, 76_020),
    "expectation": (187_631, 135_829),
    "maxn": (15_179, 55_530),
    "paranoid": (15_179, 55_530),
    "opponent": (67_570, 426_250),
    "mcts": (39_354, 0),
    "bestfirst": (200_000, -299_751),
    "ismcts": (50_000, -295_504),
    "cfr": (1_369, -85_606),
}


@pytest.mark.slow
def test_every_algorithm_keeps_its_signature(run):
    (bench,) = run("bench", "--json").objects
    found = {name: (nodes, bench["values"][name]) for name, nodes in bench["signatures"].items()}
    assert found == SIGNATURES and bench["compiled"]
