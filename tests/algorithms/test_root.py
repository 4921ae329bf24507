"""Several lines, a choice of root moves, the game's clock and pondering."""

import math
import threading

import pytest

from plywise import Engine, IllegalMove, PlywiseError, load, search, solve
from plywise.algorithms.time_manager import GameClock
from plywise.notation.moves import parse_move
from tests.algorithms.toys import Maze, minimax, play_out


def test_each_line_has_its_moves_minimax_value(compiled):
    engine, several = Engine(exact=True, depth=5, lines=3, compiled=compiled), 0
    for seed in range(40):
        state = Maze(seed=seed, size=40)
        result = engine.search(state)
        ranked = [result, *result.alternatives]
        truth = {move: minimax(state.after(move), 4)[0][:2] for move in state.moves()}
        assert sorted(line.move for line in ranked) == list(truth), seed
        assert [truth[line.move] for line in ranked] == sorted(truth.values(), reverse=True), seed
        for line in ranked:
            assert line.value == truth[line.move][1], seed
            play_out(state, line.line)
        several += len(ranked) > 1
    assert several > 10


@pytest.mark.slow
@pytest.mark.parametrize("nodes", [1, 500, 4000, 30_000])
def test_lines_differ_wherever_the_search_is_cut_off(nodes):
    result = search(load("chess"), nodes=nodes, lines=4)
    moves = [line.move for line in (result, *result.alternatives)]
    assert len(set(moves)) == len(moves) == (4 if nodes > 400 else 1)


def test_among_keeps_to_the_moves_given_and_only_for_that_call():
    state, engine = load("connect-four", "121212"), Engine(depth=6)
    winning, idle = parse_move(state, "1"), parse_move(state, "7")
    assert engine.search(state, among=[idle], nodes=1).move == idle
    assert engine.search(state, among=[idle], threads=2).value == -1
    assert engine.search(state).move == winning


def test_options_that_do_not_fit_are_refused():
    state = load("tic-tac-toe")
    with pytest.raises(IllegalMove, match="among"):
        search(state, among=[99])
    for options in {"among": []}, {"lines": 0}, {"lines": 2, "level": 3}, {"clock": "5+1"}:
        with pytest.raises(PlywiseError, match=r"among|lines|clock"):
            search(state, **options)
    with pytest.raises(PlywiseError, match="for search"):
        solve(state, lines=2)


@pytest.mark.parametrize("clock", [(60, 1), (0.05, 5), (1, 0, 1), (10, 0, 40), 0, (-3, 0.1)])
def test_a_move_never_gets_the_whole_clock(clock):
    control = GameClock.of(clock)
    assert 0 <= control.usual() <= control.most() <= 0.8 * control.left


def test_a_clock_lasts_a_long_game_of_the_longest_moves():
    left = 5.0
    for _ in range(300):
        left += 0.05 - GameClock(left, 0.05).most()
        assert left > 0.1


def test_the_last_milliseconds_still_buy_some_search():
    assert 0 < GameClock(0.008).usual() <= GameClock(0.008).most() < 0.004


def test_an_empty_clock_still_gives_a_legal_move():
    state = load("chess")
    assert search(state, clock=(-1, 0)).move in state.moves()


def test_a_forced_move_is_played_at_once():
    state = load("chess", "k7/8/8/8/8/8/1r6/K6q w - - 0 1")
    assert search(state, clock=1000).depth == 1


def test_pondering_uses_none_of_the_time_until_the_hit():
    deep = threading.Event()
    engine = Engine(time=0, ponder=True, progress=lambda result: result.depth > 8 and deep.set())
    results = []
    thread = threading.Thread(target=lambda: results.append(engine.search(load("chess"))))
    thread.start()
    try:
        assert deep.wait(120)
        engine.ponder_hit()
        thread.join(60)
        assert results[0].depth > 8
    finally:
        engine.stop()


def test_endless_time_is_ended_by_other_limits():
    assert search(load("chess"), time=math.inf, depth=3).depth == 3
