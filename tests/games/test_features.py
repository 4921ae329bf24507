import random
import runpy
import shutil
from pathlib import Path

import pytest

from plywise import Engine, games, load
from plywise.evaluators.weights import terms, unflatten
from plywise.evaluators.weights_file import read_weights

FOLDER = Path(games.__file__).parent


def positions(spec, count=6):
    dice = random.Random(0)
    for _ in range(count):
        state = load(spec)
        while state.outcome() is None:
            yield state
            state = state.after(dice.choice(list(state.moves())))


def amounts(state):
    """Each feature's amount; for a table, the sum of its amounts."""
    ones = {name: [1] * len(w) if isinstance(w, list) else 1 for name, w in state.weights.items()}
    return terms(state, ones)


@pytest.mark.parametrize(("name", "game"), [("kalah", "Kalah"), ("connect-four", "ConnectFour")])
def test_a_game_has_its_learned_weights_and_a_copy_the_hand_set_ones(tmp_path, name, game):
    built_in = type(load(name))
    assert built_in.weights == read_weights(FOLDER / "weights" / f"{name}.json", built_in)
    copied = runpy.run_path(shutil.copy(FOLDER / f"{name.replace('-', '_')}.py", tmp_path))[game]
    assert copied.weights == read_weights(FOLDER / "weights" / f"{name}-untuned.json", built_in)


@pytest.mark.parametrize("spec", ["kalah", "kalah:pits=1,seeds=3", "kalah:pits=8,seeds=2"])
def test_kalahs_estimate_changes_sign_when_the_sides_swap(spec):
    engine = Engine(weights=unflatten(type(load(spec)), range(1, 15)))
    for state in positions(spec, count=2):
        half = state.pits + 1
        swapped = type(state)(state.board[half:] + state.board[:half], 1 - state.player)
        assert engine.estimate(swapped) == -engine.estimate(state)


@pytest.mark.parametrize("spec", ["kalah", "kalah:pits=3,seeds=4"])
def test_kalahs_prospects_are_those_that_playing_shows(spec):
    for state in positions(spec):
        store, lap = state.store(state.player), len(state.board) - 1
        if max(state.board[pit] for pit in state.moves()) > lap:
            continue
        children = {pit: state.after(pit) for pit in state.moves()}
        extra_turns = sum(child.player == state.player for child in children.values())
        # A capture takes the seeds opposite and the one that landed.
        capture = max(
            child.board[store] - state.board[store] - (pit + state.board[pit] >= store) - 1
            for pit, child in children.items()
        )
        moves, _, *chances = state.prospects(state.player)
        assert (moves, *chances) == (len(children), extra_turns, max(capture, 0))


@pytest.mark.parametrize("size", [(7, 6), (4, 5), (12, 4), (2, 31), (32, 1)])
def test_connect_fours_open_lines_are_those_that_counting_shows(size):
    width, height = size
    lines = [
        sum(1 << (column + n) * (height + 1) + row + n * slope for n in range(4))
        for column in range(width - 3)
        for row in range(height)
        for slope in (-1, 0, 1)
        if 0 <= row + 3 * slope < height
    ]
    for state in positions(f"connect-four:width={width},height={height}", count=2):
        filled = [(state.mine & line).bit_count() for line in lines if not state.theirs & line]
        counted = sum(discs >= 1 for discs in filled), sum(discs >= 2 for discs in filled)
        assert state.open_lines(state.mine, state.empty()) == counted


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ("4", {"centrality": 7, "open_ones": 6, "to_move": -1, "threats": 0}),
        ("41414", {"threats": 1, "must_block": -1, "decided": 0}),
        ("414141", {"threats": 0, "decided": 1}),
        ("44553", {"threats": 2, "well_timed_threats": 2, "decided": 1}),
    ],
)
def test_connect_fours_features_favour_player_zero(columns, expected):
    found = amounts(load("connect-four", columns))
    assert {name: found[name] for name in expected} == expected
