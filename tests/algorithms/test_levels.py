import pytest

from plywise import Engine, PlywiseError, load, search
from plywise.algorithms.levels import LEVELS
from plywise.games.connect_four import ConnectFour
from tests.evaluators.claim import Claim


def choices(state, level, seeds=20, **options):
    engine = Engine(level=level, **options)
    return [engine.search(state, seed=seed).move for seed in range(seeds)]


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_takes_a_win_in_one(level):
    state = load("connect-four", "141414")
    assert set(choices(state, level, seeds=5)) == {1}
    result = search(state, level=level)
    assert (result.value, result.proven, result.plies) == (1, True, 1)


def test_a_game_without_an_estimate_has_levels_of_sight():
    state = type("Blind", (type(load("tic-tac-toe")),), {"evaluate": lambda self: 0})
    threatened = state.parse_position("xx./.o./...")
    assert len(set(choices(threatened, 1, compiled=False))) > 1
    assert len(set(choices(threatened, 2, compiled=False))) == 1


def test_mistakes_are_mostly_small_ones():
    moves = choices(Claim(), 1, seeds=300, compiled=False)
    assert moves.count(4) > moves.count(3) > moves.count(0) > 0
    dreadful = Claim.weights | {"cells": [-1000, 2, 4, 8, 16]}
    assert 0 not in choices(Claim(), 1, seeds=100, weights=dreadful, compiled=False)


@pytest.mark.parametrize("scale", [2.0**-30, 2.0**30])
def test_the_estimates_scale_does_not_matter(scale):
    scaled = {"lead": scale, "cells": [scale * 2**n for n in range(5)], "to_move": scale / 2}
    usual = choices(Claim(), 1, compiled=False)
    assert len(set(usual)) > 1
    assert choices(Claim(), 1, weights=scaled, compiled=False) == usual


@pytest.mark.parametrize("level", [3, 7, 9])
def test_a_seed_repeats_a_move_whatever_was_searched_before(level):
    used, state = Engine(level=level, seed=5, threads=2), load("connect-four", "4453")
    used.search(state, level=None, depth=10, threads=1)
    first, second = used.search(state), search(state, level=level, seed=5)
    assert (first.line, first.nodes) == (second.line, second.nodes)
    assert first.nodes <= LEVELS[level].nodes


def test_without_a_seed_games_vary():
    engine = Engine(level=1)
    assert len({engine(ConnectFour()) for _ in range(100)}) > 1


@pytest.mark.parametrize("level", [5, 10])
def test_other_limits_still_hold(level):
    assert search(ConnectFour(), level=level, depth=2).depth == 2
    for limit in ({"nodes": 1}, {"time": 0}):
        assert search(ConnectFour(), level=level, **limit).move in range(1, 8)
    finished = search(load("connect-four", "1414141"), level=level)
    assert (finished.move, finished.value, finished.proven) == (None, -1, True)


def test_solve_takes_no_notice_of_the_level():
    assert Engine(level=1, compiled=False).solve(Claim()).proven


@pytest.mark.parametrize(
    "options",
    [{"level": 0}, {"level": 11}, {"level": 2.5}, {"level": 3, "algorithm": "minimax"}],
)
def test_a_bad_level_is_refused(options):
    with pytest.raises(PlywiseError, match="level"):
        Engine(**options)
