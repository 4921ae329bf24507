import subprocess
import sys

import pytest

FIELDS = "move value values proven plies line depth nodes seconds algorithm compiled"


def test_games_lists_names_and_options(run):
    games = {game["name"]: game for game in run("games", "--json").objects}
    assert games["kalah"]["options"] == {"pits": 6, "seeds": 4}
    assert all(name in run("games").out for name in games)


def test_best_prints_one_object_with_moves_as_text(run):
    [result] = run("best", "tic-tac-toe", "--moves", "a1 b1 a2 b2", "--depth", 3, "--json").objects
    assert " ".join(result) == FIELDS
    assert (result["move"], result["line"], result["value"]) == ("a3", ["a3"], 1)


def test_best_shows_each_depth_and_then_the_move(run):
    lines = run("best", "tic-tac-toe", "--depth", 3).out.splitlines()
    header = next(index for index, line in enumerate(lines) if line.startswith("depth"))
    assert [line.split()[0] for line in lines[header + 1 : header + 4]] == ["1", "2", "3"]
    assert any(line.startswith("Best move") for line in lines)


def test_a_finished_game_has_no_move(run):
    [result] = run("best", "tic-tac-toe", "--position", "xxx/oo./...", "--json").objects
    assert (result["move"], result["value"], result["proven"]) == (None, -1, True)


@pytest.mark.filterwarnings("default")
def test_warnings_and_a_games_own_prints_stay_out_of_the_json(run, noisy_nim):
    done = run("solve", noisy_nim, "--position", "heaps=[2, 3]", "--json")
    assert [(result["move"], result["value"]) for result in done.objects] == [("1,1", 1)]
    assert "loading" in done.err and "nim.py:16" in done.err
    assert "Warning" not in done.err


@pytest.mark.slow
def test_solve_fastest_gives_the_length_of_perfect_play(run):
    text = run("solve", "tic-tac-toe", "--position", ".xo/.o./xxo", "--fastest").out
    assert "-1 for X, a proven loss in 2 plies" in text


def test_solve_shows_a_depth_only_if_it_was_given_one(run):
    assert "depth" not in run("solve", "pig:goal=3", "--interpret").out
    assert "depth 2," in run("solve", "tic-tac-toe", "--depth", 2, "--interpret").out


def test_solve_says_when_a_limit_ends_it(run):
    done = run("solve", "tic-tac-toe", "--nodes", 2, "--json")
    assert (done.status, done.objects[0]["proven"]) == (0, False)
    assert "Not solved" in done.err


def test_solve_reads_a_file_past_its_bad_lines(run, tmp_path):
    (tmp_path / "boards").write_text("xx./oo./... 1\nxxx\n.xo/.o./xxo\n")
    done = run("solve", "tic-tac-toe", "--file", tmp_path / "boards", "--json")
    assert [(found["value"], found["file_score"]) for found in done.objects] == [(1, 1), (-1, None)]
    assert done.status == 2 and "boards:2:" in done.err


def test_perft_counts_in_all_and_by_first_move(run):
    assert run("perft", "tic-tac-toe", 3).out == "504\n"
    [counts] = run("perft", "tic-tac-toe", 2, "--moves", "b2", "--divide", "--json").objects
    assert (counts["nodes"], counts["moves"]["a1"]) == (56, 7)


def test_check_fails_only_on_an_error(run, noisy_nim):
    done = run("check", noisy_nim, "--json")
    assert (done.status, done.objects[0]["ok"], done.objects[0]["compiled"]) == (0, True, False)
    noisy_nim.write_text(noisy_nim.read_text().replace("not any(self.heaps)", "False"))
    done = run("check", noisy_nim)
    assert done.status == 1 and "no legal moves" in done.out and "--moves '" in done.out


@pytest.mark.slow
def test_the_bench_signature_repeats_and_follows_the_search(run):
    nodes = [run("bench", "tic-tac-toe", "--depth", d, "--json").objects[0]["nodes"] for d in "334"]
    assert nodes[0] == nodes[1] < nodes[2]
    assert "Signature" in run("bench", "--depth", 1, "--interpret").out


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("best chequers", "Unknown game"),
        ("best tic-tac-toe --position xxx/.../...", "3 x and 0 o"),
        ("best tic-tac-toe --moves b2,b2", "Move 2"),
        ("best tic-tac-toe --time -1", "time"),
        ("best tic-tac-toe --time nan", "time"),
        ("best tic-tac-toe --depth two", "depth"),
        ("best tic-tac-toe --threads 0", "threads"),
        ("best tic-tac-toe --algorithm magic", "magic"),
        ("solve tic-tac-toe --file absent", "Cannot read absent"),
        ("solve tic-tac-toe --file absent --moves b2", "leave out"),
        ("perft tic-tac-toe -1", "depth"),
        ("perft tic-tac-toe 0 --divide", "at least 1"),
        ("check tic-tac-toe --moves z9", "z9"),
        ("play tic-tac-toe --side third", "no side 'third'"),
    ],
)
def test_bad_input_gets_a_message_and_status_2(run, command, cause):
    done = run(*command.split())
    assert (done.status, done.out) == (2, "")
    assert cause in done.err


def test_the_package_runs_as_a_module():
    command = [sys.executable, "-m", "plywise", "perft", "tic-tic-tic", "3", "--interpret"]
    assert subprocess.check_output(command, text=True) == "504\n"


@pytest.mark.slow
def test_endgames_are_built_summed_up_and_used(run, tmp_path):
    game, out = "kalah:pits=3,seeds=3", tmp_path / "k.db"
    built = run("endgames", game, "--pieces", 4, "--out", out)
    assert "To build: 3 slices of up to 203 positions" in built.err and "4 seeds" in built.out
    tables = run("endgames", game, "--pieces", 5, "--out", out, "--json").objects
    assert [table["positions"] for table in tables] == [21, 56, 126, 252]
    asked = game, "--position", "1,0,2,6/1,1,0,7", "--endgames", out, "--json"
    assert run("best", *asked, "--depth", 1).objects[0]["proven"]
    assert run("solve", *asked).objects[0]["proven"]
