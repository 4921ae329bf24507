import math

import pytest

from plywise import load
from plywise.engine.engine import Engine, search
from tests.algorithms.toys import LonelyMaze, Maze, NarrowMaze, Ring, minimax, play_out, tree

TINY = 0.0001  # megabytes: one bucket


@pytest.mark.parametrize("memory", [TINY, 1])
@pytest.mark.parametrize("game", [Maze, NarrowMaze, LonelyMaze])
def test_exact_mode_agrees_with_minimax(game, memory, compiled):
    engine = Engine(exact=True, memory=memory, compiled=compiled)
    for seed in range(150 if compiled else 40):
        state = game(seed=seed, back=seed % 3, player=seed % game.players)
        for depth in (1 + seed % 9, 1 + seed % 4):  # The second meets the first's deeper entries.
            score, move = minimax(state, depth)
            result = engine.search(state, depth=depth)
            assert (result.values[0], result.move) == (score[1], move), (seed, depth)
            assert result.compiled == compiled


@pytest.mark.parametrize("scale", [1e-300, 0.1, 1e300, 5e307])
def test_estimates_of_any_scale_keep_their_order_below_wins(scale, compiled):
    engine = Engine(exact=True, depth=6, compiled=compiled)
    for seed in range(20):
        state = Maze(seed=seed, scale=scale, unit=0.1)
        score, move = minimax(state, 6)
        result = engine.search(state)
        assert (result.value, result.move) == (score[1], move), seed


def test_neighbouring_floats_are_told_apart():
    def evaluate(state):
        return math.nextafter(1, 2) if state.node == 3 else 1.0

    assert search(tree([[0], [0]]), depth=1, evaluate=evaluate, compiled=False).move == 1


def test_exact_mode_is_exact_on_several_threads():
    engine = Engine(exact=True, depth=12, threads=3)
    for seed in range(25):
        state = Maze(seed=seed, size=60, back=seed % 3)
        score, move = minimax(state, 12)
        result = engine.search(state)
        assert (result.value, result.move) == (score[1], move), seed


@pytest.mark.parametrize("game", [Maze, NarrowMaze])
def test_whatever_is_called_proven_is_true(game):
    engine, proofs = Engine(), 0
    for seed in range(150):
        state = game(seed=seed, size=14)
        (tier, value, haste), _ = minimax(state, 99)
        for depth in (3, 6, 2, 14):
            result = engine.search(state, depth=depth)
            assert result.proven or depth < 14
            if result.proven:
                proofs += depth < 14
                assert result.value == value, (seed, depth)
                assert minimax(state.after(result.move), 99)[0][1] == value
                assert play_out(state, result.line).outcome() == value
                assert not tier or result.plies == abs(haste)
    assert proofs > 50


def test_a_bound_is_not_stored_as_a_value(compiled):
    shared = [4, 9]
    assert search(tree([[3, shared], [shared], 6]), compiled=compiled).value == 9


def test_a_bound_is_not_taken_for_a_tie():
    engine = Engine()
    assert {engine.search(tree([[3], [3, -100]]), seed=seed).move for seed in range(20)} == {0}


def test_a_seed_breaks_true_ties_repeatably():
    engine, state = Engine(), tree([[3], [2], [3]])
    moves = [engine.search(state, seed=seed).move for seed in range(20)]
    assert set(moves) == {0, 2}
    assert moves == [engine.search(state, seed=seed).move for seed in range(20)]


def test_a_lost_game_is_drawn_out(compiled):
    result = search(tree([[-1], [[[[[-1]]]]]]), compiled=compiled)
    assert (result.move, result.value, result.plies, result.proven) == (1, -1, 6, True)


def test_a_larger_win_beats_a_quicker_one():
    state = tree([1, [[[[5]]]]])
    assert not search(state, depth=2).proven
    assert search(state).value == 5


def test_every_win_in_one_is_taken_at_once():
    engine, seen, waiting, wins = Engine(depth=9), set(), [load("tic-tac-toe")], 0
    while waiting:
        state = waiting.pop()
        if state not in seen:
            seen.add(state)
            children = [] if state.outcome() is not None else list(map(state.after, state.moves()))
            waiting += children
            if any(child.outcome() for child in children):
                wins += 1
                assert state.after(engine(state)).outcome()
    assert (len(seen), wins > 2000) == (5478, True)


def test_a_draw_is_not_confused_with_the_unknown():
    assert not search(load("tic-tac-toe"), depth=2).proven
    result = search(load("tic-tac-toe"), depth=9)
    assert (result.value, result.proven, result.plies) == (0, True, 9)


def test_the_exit_from_a_cycle_is_taken(compiled):
    engine, state = Engine(depth=30, compiled=compiled), Ring()
    for _ in range(3):
        state = state.after(engine(state))
    assert state.outcome() == 1


def test_an_extra_turn_is_the_movers_own(samples):
    kalah, _ = samples("kalah")
    result = search(kalah(pits=[0, 0, 1, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0]))
    assert (result.move, result.value, result.proven) == (4, 2, True)


def test_a_one_player_game_gives_its_whole_plan():
    state = load("tic-tic-tic")
    result = search(state)
    assert (result.value, result.values, result.proven) == (1, (1,), True)
    assert play_out(state, result.line).outcome() == 1


def test_several_threads_report_ever_deeper_and_end_on_the_result():
    for nodes in range(20_000, 200_000, 30_000):
        reports = []
        result = search(load("connect-four"), nodes=nodes, threads=2, progress=reports.append)
        depths, counts = [each.depth for each in reports], [each.nodes for each in reports]
        assert depths == sorted(set(depths)) and counts == sorted(counts)
        assert (result.depth, result.line) == (reports[-1].depth, reports[-1].line)
        assert counts[-1] <= result.nodes <= nodes


def test_lines_that_a_limit_cuts_short_are_of_one_depth_and_in_order():
    for nodes in range(2000, 20_000, 1500):
        result = search(load("connect-four", "44"), algorithm="pvs", nodes=nodes, lines=4)
        ranked = [result, *result.alternatives]
        assert [each.depth for each in ranked] == [result.depth] * 4
        assert [each.value for each in ranked] == sorted(
            (each.value for each in ranked), reverse=True
        )
