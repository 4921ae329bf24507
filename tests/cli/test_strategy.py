import pytest


def test_a_solved_strategy_serves_best_match_and_play(run, tmp_path):
    path = tmp_path / "kuhn.json"
    (solved,) = run("solve", "kuhn-poker", "--out", path, "--json").objects
    assert solved["value"] == pytest.approx(-1 / 18, abs=1e-3)
    assert solved["exploitability"] < 1e-3

    asking = "best", "kuhn-poker", "--moves", "Q K bet", "--strategy", path
    assert run(*asking, "--json").objects[0]["probabilities"] == {"fold": 0, "call": 1}
    assert "fold 0.0%, call 100.0%" in run(*asking).out

    players = f"cfr:strategy={path}", "random"
    played = run("match", "kuhn-poker", *players, "--games", 20, "--workers", 1, "--json")
    assert sum(played.objects[-1][name] for name in ("wins", "losses")) == 20

    hand = run("play", "kuhn-poker", "--moves", "Q J", "--strategy", path, typed="bet\n")
    assert "Player 1 plays fold" in hand.out


def test_a_game_that_hides_nothing_has_no_strategy_to_save(run, tmp_path):
    refused = run("solve", "tic-tac-toe", "--out", tmp_path / "none.json")
    assert refused.status == 2 and "hides nothing" in refused.err
