import runpy
from pathlib import Path

import pytest

from plywise import check, load, perft, search
from plywise.notation.move_lists import play_moves
from tests.pictures.looking import checked_gestures, random_game

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
SCRIPT = EXAMPLES / "rules_to_opponent.py"
GAMES = sorted(set(EXAMPLES.glob("*.py")) - {SCRIPT})


def position(spec, moves=""):
    return play_moves(load(f"{EXAMPLES}/{spec}"), moves)


@pytest.mark.parametrize("file", GAMES, ids=lambda file: file.stem)
def test_a_game_has_no_mistakes_and_can_be_searched(file):
    assert check(file, games=1, compiled=False).findings == []
    state = next(state for state, _ in random_game(load(file), plies=2) if state.player >= 0)
    assert search(state, depth=2, compiled=False).move in list(state.moves())


def test_a_mill_takes_a_man_that_is_in_none():
    assert perft(position("morris.py"), 2, compiled=False) == 24 * 23
    state = position("morris.py", "a1 b2 d1 d2 a4 f2 xa4 a7 b4 g1")
    assert state.player == 0 and checked_gestures(state) == {"xb4": ["3,1"]}


def test_a_rosette_gives_another_throw_and_is_safe():
    state = position("ur.py", "4 0 4 4 1 0 4 0 4")
    assert state.player == 1 and state.tracks[0][8] == state.tracks[1][4] == 1
    assert state.moves() == ["pass"]


def test_a_run_of_cards_costs_only_its_lowest():
    state = position("no_thanks.py:cards_left=2", "20 refuse take 21 take")
    assert state.outcome() == [10, 12 - 20, 11]


@pytest.mark.slow
def test_the_script_goes_from_rules_to_a_tuned_opponent(tmp_path, monkeypatch, capsys):
    pytest.importorskip("scipy")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLES)
    monkeypatch.setattr("plywise.learning.tuning.find_spec", lambda name: None)  # No plot.
    runpy.run_path(SCRIPT)["main"](games=6, depth=1, workers=1, compiled=False)
    out = capsys.readouterr().out
    assert "No mistakes" in out and "Elo" in out and out.endswith(" wins.\n")
    assert search(position("ur.py", "2"), depth=1, weights="ur.json", compiled=False).move == 0
