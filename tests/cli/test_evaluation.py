import pytest

from plywise import Engine, load
from plywise.evaluators.weights_file import write_weights
from plywise.games.kalah import Kalah


@pytest.fixture
def stingy(tmp_path):
    """Kalah weights by which a seed in the store is a loss."""
    weights = dict.fromkeys(Kalah.weights, 0) | {"store": -2, "row": [0] * 6}
    write_weights(tmp_path / "stingy.json", Kalah, weights)
    return tmp_path / "stingy.json"


def test_best_searches_and_explains_with_a_files_weights(run, stingy):
    options = "--moves", "2", "--depth", 1, "--interpret", "--weights", stingy, "--terms"
    (answer,) = run("best", "kalah", *options, "--json").objects
    assert (answer["move"], answer["value"], answer["estimate"]) == ("0", -2, -2)
    assert answer["terms"] == dict.fromkeys(Kalah.weights, 0) | {"store": -2}
    rows = [line.split() for line in run("best", "kalah", *options).out.splitlines()]
    assert ["store", "+1", "-2", "-2"] in rows
    assert ["row[3]", "-4", "0", "0"] in rows
    assert rows[-1] == ["Estimate", "for", "South", "-2"]


def test_the_terms_add_up_to_the_engines_estimate(run):
    options = "--position", "445362", "--depth", 1, "--interpret", "--terms", "--json"
    (answer,) = run("best", "connect-four", *options).objects
    expected = Engine().estimate(load("connect-four", "445362"))
    assert sum(answer["terms"].values()) == pytest.approx(expected)


@pytest.mark.parametrize("command", ["best", "play"])
def test_weights_for_another_game_are_refused(run, stingy, command):
    status, out, err = run(command, "connect-four", "--weights", stingy)
    assert (status, out) == (2, "")
    assert "stingy.json" in err and "for Kalah, not ConnectFour" in err


def test_an_estimate_without_features_has_no_terms(run):
    status, _, err = run("best", "tic-tac-toe", "--terms")
    assert status == 2 and "features()" in err


def test_the_level_weakens_the_opponent_and_not_the_hints(run):
    options = "--level", 1, "--depth", 3, "--side", "second", "--seed", 1, "--interpret"
    out = run("play", "kalah", *options, typed="hint\nquit\n").out
    assert all("depth 1)" in line for line in out.splitlines() if "South plays" in line)
    assert "depth 3)" in out.partition("Hint:")[2]
