import pytest

from plywise import Engine, load, search, solve


@pytest.mark.parametrize(
    "spec", ["tic-tac-toe", "kalah:pits=2,seeds=2", "centipede:players=3", "mnk:m=3,n=3,k=2"]
)
def test_a_small_game_comes_back_proven(spec):
    result = search(
        load(spec), algorithm="bestfirst", nodes=3_000_000, compiled=spec == "tic-tac-toe"
    )
    assert result.proven and result.values == solve(load(spec), compiled=False).values


def test_its_value_is_the_estimate_at_the_end_of_a_line():
    state = load("connect-four", "44")
    result = search(state, algorithm="bestfirst", nodes=3000, exploration=0)
    assert result.nodes == 3000 and result.depth > 6 and -1 < result.value < 1


def test_compiled_and_interpreted_agree():
    state = load("pig:goal=12")
    fast, slow = (
        search(state, algorithm="bestfirst", nodes=300, seed=1, compiled=c) for c in (True, False)
    )
    assert fast.compiled and (fast.move, fast.value) == (slow.move, pytest.approx(slow.value))


def test_it_keeps_to_its_memory_and_takes_a_win():
    engine, state = (
        Engine(algorithm="bestfirst", nodes=200_000, memory=0.2, threads=2),
        load("connect-four", "4455"),
    )
    assert engine.search(load("connect-four")).nodes == 200_000
    result = engine.search(state)
    assert result.proven and result.value == 1 and state.format_move(result.move) in "36"
