import random

import pytest

from plywise import Bits, load, search
from plywise.games.go import shapes, tactics
from plywise.notation.move_lists import play_moves

# White's corner has three points in a row: whoever plays B1 decides its life, and the game.
THREE_IN_A_ROW = """
    ....xo.../....xo.o./....xo.../..x.xo.o./....xo.../....xoooo/xxxxxxxxo/ooooxxxoo/...oxxxo.
"""
SETTLED = """
    ...xo..../.o.xo..../...xo..x./...xo..../...xo..../...xo..../...xo..../...xo..../...xo....
"""
SEKI = "xx.oo/xxxoo/xxxoo/xxxoo/xx.oo"


def position(text, details="b"):
    return load("go", f"{text.strip()} {details}")


def best(state, nodes=3000):
    return state.format_move(search(state, nodes=nodes, seed=1).move)


def suggestions(state, count=60):
    dice = random.Random(0)
    return [state.vertex(state.playout_move(Bits(dice.getrandbits(64)))) for _ in range(count)]


def test_a_ladder_is_read_to_its_breaker():
    state = play_moves(load("go"), "C4 D4 D3 A9 E3 B9 D5")
    stone = state.point(3, 3)
    assert not tactics.can_run(state, stone)
    assert state.move_prior(state.parse_move("E4")) < 1
    broken = play_moves(load("go"), "C4 D4 D3 A9 E3 H7 D5")
    assert tactics.can_run(broken, stone)
    assert suggestions(broken).count("E4") > 50


def test_playouts_take_a_stone_left_in_atari():
    assert suggestions(play_moves(load("go"), "D4 A9 F4 B9 E3 E4")).count("E5") > 50


def test_playouts_strike_at_the_vital_point_after_a_capture():
    state = play_moves(position("...../...../xxxxx/oooo./xxx..", "w"), "D1")
    assert suggestions(state).count("B1") > 40


def test_playouts_neither_fill_eyes_nor_break_a_seki():
    for side in "bw":
        assert set(suggestions(position(SEKI, side))) == {"pass"}


@pytest.mark.parametrize(
    ("space", "vital"),
    [
        ("A1 B1 C1", "B1"),
        ("A1 B1 C1 B2", "B1"),
        ("A1 B1 C1 A2 B2", "B1"),
        ("A1 B1 A2 B2 C2 B3", "B2"),
        ("A1 B1 C1 D1", "pass"),
        ("A1 B1 C1 A2 B2 C2", "pass"),
    ],
)
def test_killing_shapes_are_told_from_living_ones(space, vital):
    state = load("go")
    group = [state.parse_move(vertex) for vertex in space.split()]
    assert state.vertex(shapes.vital_point(state, group)) == vital


def test_a_cut_is_good_shape_unless_it_is_guarded():
    cut = load("go").point(4, 4)
    assert shapes.is_good_shape(play_moves(load("go"), "D6 E6 A1 D5"), cut)
    assert not shapes.is_good_shape(play_moves(load("go"), "D6 E6 A1 D5 A9 F5"), cut)


@pytest.mark.slow
@pytest.mark.parametrize("side", "bw")
def test_the_search_finds_the_vital_point(side):
    assert best(position(THREE_IN_A_ROW, side)) == "B1"


def test_it_passes_when_that_ends_a_won_game():
    assert (
        best(position(SETTLED.replace(".o.xo", "...xo").replace("..x.", "...."), "w passes=1"))
        == "pass"
    )


def test_it_captures_dead_stones_before_it_passes():
    state = position(SETTLED.replace(".o.xo", "...xo"), "w passes=1")
    assert state.score() > 0
    while state.outcome() is None:
        state = play_moves(state, best(state, 500) if state.player == 1 else "pass")
    assert state.outcome() == -1


def test_dead_stones_are_the_invaders_and_not_a_seki():
    state = position(SETTLED)
    assert {state.vertex(stone) for stone in state.dead_stones()} == {"B8", "H7"}
    assert position(SEKI).dead_stones() == load("go").dead_stones() == []
