import pytest


def test_json_is_one_object_for_the_first_player(run, noisy_nim):
    done = run(
        *("match", noisy_nim, "pvs:depth=3", "random", "--games", 20, "--seed", 1),
        *("--opening-plies", 0, "--workers", 2, "--interpret", "--json"),
    )
    [fields] = done.objects
    assert done.status == 0 and fields["wins"] + fields["losses"] == 20 and fields["wins"] > 10
    assert fields["elo_low"] < fields["elo"] < fields["elo_high"] and not fields["duplicates"]


def test_a_person_is_told_the_model_and_the_verdict(run):
    command = "match tic-tac-toe alphabeta:depth=3 random --sprt 0,100 --workers 1 --interpret"
    printed = run(*command.split()).out
    assert "(logistic), 95% interval" in printed and "H1 is accepted" in printed


def test_a_round_robin_prints_standings_and_pairings(run):
    command = "match tic-tac-toe random random random --games 4 --workers 1"
    printed = run(*command.split()).out
    assert "12 games" in printed and "random #2 v random #3" in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("match kalah random", "two players or more"),
        ("match kalah random random --sprt x", "two Elo bounds"),
        ("match kalah random random random --sprt 0,5", "compares two players"),
        ("match kalah random random --openings absent.txt", "Cannot read absent.txt"),
        ("match kalah random random --openings a --opening-plies 2", "not both"),
        ("match kalah random random --record .", "not a file"),
        ("solve kalah --workers 2", "--threads"),
    ],
)
def test_bad_input_gets_a_message_and_status_2(run, arguments, message):
    done = run(*arguments.split())
    assert (done.status, done.out) == (2, "") and message in done.err


def test_workers_solve_a_file_in_its_order(run, noisy_nim, tmp_path):
    heaps = [(a, b) for a in (3, 2, 1) for b in (3, 2, 1)]
    (tmp_path / "f").write_text("".join(f"heaps=[{a}, {b}]\n" for a, b in heaps))
    done = run(
        "solve", noisy_nim, "--file", tmp_path / "f", "--workers", 2, "--interpret", "--json"
    )
    assert [fields["value"] for fields in done.objects] == [-1 if a == b else 1 for a, b in heaps]


def test_points_are_reported_as_each_players_mean(run):
    arguments = "match", "centipede:players=3", "maxn:depth=3", "random", "--workers", 1
    out = run(*arguments, "--interpret").out
    assert "mean utility (95% interval)" in out and "maxn:depth=3 is stronger" in out
    (fields,) = run("match", "tic-tic-tic", "random", "--workers", 1, "--json").objects
    assert fields["utility_low"] < fields["standings"][0]["utility"] < fields["utility_high"]
