import json
import random

import pytest

from plywise import Engine, PlywiseError, load, solve
from plywise.games.kalah import Kalah
from plywise.notation.move_lists import play_moves
from plywise.notation.positions import format_position


def test_a_last_seed_in_the_store_earns_another_turn():
    state = load("kalah").after(2)
    assert format_position(state) == "4,4,0,5,5,5,1/4,4,4,4,4,4,0 south"


def test_a_capture_needs_seeds_opposite():
    full, empty = (load("kalah:pits=3", f"1,0,1,0/1,{seeds},0,0").after(0) for seeds in (5, 0))
    assert (full.board, empty.board) == ([0, 0, 1, 6, 1, 0, 0, 0], [0, 1, 1, 0, 1, 0, 0, 0])


def test_sowing_skips_the_other_store():
    assert load("kalah:pits=2", "1,1,0/1,4,0 north").after(4).board == [2, 2, 0, 2, 0, 1]


def test_an_extra_turn_is_scored_for_the_player_who_takes_it():
    result = solve(load("kalah", "0,0,1,0,1,0,0/1,0,0,0,1,0,0 south"))
    assert (result.move, result.value) == (4, 2)


@pytest.mark.sampled
@pytest.mark.parametrize(("pits", "seeds", "value"), [(4, 3, 6), (6, 2, 6), (6, 3, 2)])
def test_known_values(pits, seeds, value):
    result = solve(load(f"kalah:pits={pits},seeds={seeds}"))
    assert (result.value, result.proven, result.compiled) == (value, True, True)


def test_the_rules_are_those_of_the_sample_game(shared):
    dice = random.Random(0)
    for _ in range(30):
        ours, theirs = load("kalah"), load(shared / "user-games/kalah.py")
        while theirs.outcome() is None:
            assert list(ours.moves()) == theirs.moves()
            move = dice.choice(theirs.moves())
            ours, theirs = ours.after(move), theirs.after(move)
        assert (ours.board, ours.outcome()) == (theirs.pits, theirs.outcome())


@pytest.mark.slow
def test_known_endgames(shared):
    for endgame in json.loads((shared / "user-games/expected.json").read_text())["kalah"][
        "endgames"
    ]:
        assert solve(play_moves(load("kalah"), str(endgame["moves"]))).value == endgame["value"]


@pytest.mark.parametrize(
    ("spec", "position", "cause"),
    [
        ("kalah", "4,4,0/4,4,0", "each side's 6 pits"),
        ("kalah:pits=2", "4,-4,0/4,4,0", "not a Kalah position"),
        ("kalah:pits=2", "4,4,0/4,4,0 west", "not a Kalah position"),
        ("kalah:pits=2", "4,4,9/4,4,0", "25 seeds"),
        ("kalah:pits=0", None, "pits must be from 1"),
        ("kalah:seeds=-1", None, "seeds must be from 1"),
    ],
)
def test_the_impossible_is_refused_with_its_cause(spec, position, cause):
    with pytest.raises(PlywiseError, match=cause):
        load(spec, position)


@pytest.mark.slow
@pytest.mark.parametrize("fastest", [False, True])
def test_sharing_entries_between_scores_changes_no_value_or_length(fastest):
    game = Kalah.variant(pits=3, seeds=3)
    merging, plain = Engine(), Engine()
    apart = type("Apart", (game,), {"cash_in": None})
    for seed in range(25):
        state, dice = game(), random.Random(seed)
        while state.outcome() is None:
            found = merging.solve(state, fastest=fastest)
            truth = plain.solve(apart(board=state.board, player=state.player), fastest=fastest)
            assert found.proven and found.value == truth.value
            assert not (fastest and truth.value) or found.plies == truth.plies
            state = state.after(dice.choice(list(state.moves())))
