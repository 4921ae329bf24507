import csv
import json
import math
import random
import shlex
from functools import reduce
from pathlib import Path

import pytest

import plywise
from plywise import Game, PlywiseError, RulesError, load
from plywise.cli import main
from plywise.evaluators.weights_file import read_weights, write_weights
from plywise.notation.positions import format_position
from tests.matches.toys import Sticks, perfect, timid

QUICK = {"games": 60, "depth": 1, "validation": 40, "workers": 1, "compiled": False}
GOOD, BAD = ({"lead": sign, "deal": [0, 0, 0]} for sign in (1, -1))


@pytest.fixture(autouse=True)
def no_plot(monkeypatch, request):
    if "plot" not in request.node.name:
        monkeypatch.setattr("plywise.learning.tuning.find_spec", lambda name: None)


def tune(game, **options):
    return plywise.tune(game, **QUICK | options)


def saved(name, weights):
    write_weights(name, type(load("coins.py")), weights)
    return Path(name).read_bytes()


def held(name):
    return read_weights(name, type(load("coins.py")))


def write_data(name, label, header="", games=40):
    """Positions from random games, each labelled by a function of it."""
    rng, lines = random.Random(0), [header]
    for game in range(games):
        for plies in (5, 8):
            state = reduce(Game.after, rng.choices(range(6), k=plies), load("coins.py"))
            lines.append(f"{format_position(state)};{label(state)}" + f";{game}" * bool(header))
    Path(name).write_text("\n".join(lines))
    return name


def command(capsys, *words):
    with pytest.raises(SystemExit) as stop:
        main(words)
    return stop.value.code, *capsys.readouterr()


@pytest.mark.sampled
@pytest.mark.parametrize("method", ["results", "td"])
@pytest.mark.parametrize("options", ["", ":margin=True", ":margin=True,players=1"])
def test_self_play_learns_from_zero(coins, method, options):
    result = tune(coins + options, method=method)
    assert result.weights["lead"] > 0
    assert result.verdict == "better"
    assert result.validation.games == 40
    assert result.curve[-1].games == 60
    assert result.curve[-1].held_out_loss < result.curve[-1].starting_loss


def test_the_recorded_command_repeats_the_weights_on_any_number_of_workers(coins, capsys):
    tune(coins, games=24, seed=5, validation=4, zero=True, method="td", out="one.json")
    recorded = shlex.split(json.loads(Path("one.json").read_text())["about"]["command"])
    rest = ["--workers", "2", "--validation", "4", "--interpret", "--out", "two.json"]
    assert command(capsys, *recorded[1:], *rest)[0] == 0
    assert Path("two.json").read_text() == Path("one.json").read_text()
    assert Path("two.curve.csv").read_text() == Path("one.curve.csv").read_text()
    assert tune(coins, games=24, seed=6, validation=2, method="td").weights != held("one.json")


def test_nodes_may_take_the_place_of_depth(coins, capsys):
    words = shlex.split("--games 30 --nodes 8 --validation 20 --workers 1 --interpret")
    assert "lost at 8 nodes" in command(capsys, "tune", coins, *words)[1]
    assert "--nodes 8" in json.loads(Path("weights.json").read_text())["about"]["command"]
    assert held("weights.json")["lead"] > 0


def test_the_curve_is_saved_as_a_table_and_a_plot(coins):
    pytest.importorskip("matplotlib")
    result = tune(coins, validation=2, out="w.json")
    assert result.curve_files == ["w.curve.csv", "w.curve.png"]
    rows = list(csv.DictReader(Path("w.curve.csv").read_text().splitlines()))
    assert [int(row["games"]) for row in rows] == [16, 60]
    assert float(rows[-1]["weight:lead"]) == result.weights["lead"] == held("w.json")["lead"]
    assert rows[-1]["final_test_loss"] == rows[-1]["held_out_loss"]
    assert Path("w.curve.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("signed", [True, False])
def test_an_earlier_plot_of_the_curve_is_no_obstacle(coins, monkeypatch, signed):
    pytest.importorskip("matplotlib")
    if not signed:
        monkeypatch.setattr("plywise.pictures.plots.signature", lambda command: "")
    for _ in range(2):
        assert "w.curve.png" in tune(coins, games=8, validation=2, out="w.json").curve_files
        Path("w.json").unlink()


def test_a_file_gives_way_to_weights_that_beat_it(coins):
    saved("w.json", BAD)
    result = tune(coins, out="w.json")
    assert (result.against_file.verdict, result.out, result.kept) == ("better", "w.json", None)
    assert held("w.json") == result.weights


def test_worse_weights_go_beside_the_file_unless_forced(coins):
    before, earlier = saved("w.json", GOOD), saved("w.new.json", GOOD)
    lies = {"data": write_data("lies.txt", lambda state: -state.lead), "games": None}
    result = tune(coins, out="w.json", weights=GOOD, **lies)
    assert (result.verdict, result.out, result.kept) == ("worse", "w.new2.json", "w.json")
    assert (Path("w.json").read_bytes(), Path("w.new.json").read_bytes()) == (before, earlier)
    assert held("w.new2.json") == result.weights
    assert tune(coins, out="w.json", force=True, validation=2, **lies).kept is None
    assert held("w.json")["lead"] < 0


@pytest.mark.slow
def test_beating_the_start_is_not_enough_to_replace_a_file(coins):
    before = saved("w.json", tune(coins, validation=2).weights)
    result = tune(coins, out="w.json")
    assert (result.verdict, result.against_file.verdict) == ("better", "not shown")
    assert (Path("w.json").read_bytes(), result.out) == (before, "w.new.json")


def test_a_file_that_changes_during_the_run_is_kept(coins):
    saved("w.json", BAD)
    result = tune(coins, out="w.json", progress=lambda _: saved("w.json", GOOD))
    assert (held("w.json"), result.out) == (GOOD, "w.new.json")


def test_ctrl_c_saves_the_weights_so_far_beside_the_file(coins):
    def interrupt(_):
        raise KeyboardInterrupt

    before = saved("w.json", GOOD)
    with pytest.raises(KeyboardInterrupt) as stop:
        tune(coins, out="w.json", force=True, progress=interrupt)
    assert "w.new.json" in stop.value.__notes__[0]
    assert Path("w.json").read_bytes() == before and held("w.new.json")["lead"] != 0


def test_a_file_of_positions_gives_the_weights_behind_its_labels(coins):
    data = write_data("d.csv", lambda state: 3 * state.lead, "position;result;game")
    result = tune(coins, data=data, games=None, ridge=1e-3, validation=2)
    assert result.weights["lead"] == pytest.approx(3, abs=0.05)
    # Four whole games of the forty are held out, with two positions each.
    assert [fit.held_out_positions for fit in result.curve] == [8, 8]
    assert result.curve[-1].positions == 72


def test_repeated_games_are_no_evidence():
    with pytest.warns(UserWarning, match="duplicates"):
        result = plywise.match(Sticks(), perfect, timid, games=200, openings=0, workers=1)
    assert result.wins == 200 and result.comparison == "not shown"


def test_time_ends_a_search_that_is_too_deep(coins):
    with pytest.raises(PlywiseError, match="No game of self-play at depth 40 ended in time"):
        tune(f"{coins}:turns=200", depth=40, games=None, time=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "magic"}, "no method 'magic'"),
        ({"time": 0}, "time must be above 0"),
        ({"time": math.nan}, "time must be a number"),
        ({"games": 0}, "games must be"),
        ({"depth": 0}, "depth must be"),
        ({"nodes": 0}, "nodes must be"),
        ({"nodes": 10_000, "depth": None, "games": 2}, "At 10,000 nodes the search saw the end"),
        ({"depth": 20, "games": 2}, "saw the end of Coins"),
        ({"seed": "x"}, "seed must be"),
        ({"ridge": 0}, "ridge must be"),
        ({"validation": 0}, "validation must be"),
        ({"zero": True, "weights": GOOD}, "weights or zero"),
        ({"weights": {"lead": 1}}, "'deal' is missing"),
        ({"weights": "absent.json"}, "Cannot read absent.json"),
        ({"data": "d.txt"}, "leave it out with data"),
        ({"data": "d.txt", "games": None, "method": "td"}, "d.txt has no game column"),
        ({"for_mover": True}, "needs data"),
        ({"out": "."}, "is a folder"),
        ({"out": "absent/w.json"}, "no folder absent"),
        ({"out": "coins.py"}, r"(?s)coins.py: The JSON is damaged.*--force"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_written(coins, options, message):
    write_data("d.txt", lambda state: state.lead, games=2)
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    with pytest.raises(PlywiseError, match=message):
        tune(f"{coins}:turns=4", **{"out": "w.json"} | options)
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before


def test_games_that_cannot_be_tuned_are_refused(coins):
    rules = type(load(coins))

    class Broken(rules):
        def features(self):
            return [math.nan, []]

    with pytest.raises(PlywiseError, match="has no features"):
        tune("tic-tac-toe")

    class Friendly(rules):
        zero_sum = False

    with pytest.raises(RulesError, match=r"3 players .* features\(self, player\)"):
        tune(rules.variant(players=3))
    with pytest.raises(PlywiseError, match=r"do not sum to zero.*player 0's lead"):
        tune(Friendly)
    with pytest.raises(PlywiseError, match="already over"):
        tune(rules(turns=0))
    with pytest.raises(RulesError, match="NaN"):
        tune(Broken)


@pytest.mark.slow
def test_the_command_says_plainly_what_happened(coins, capsys):
    words = ["tune", coins, *shlex.split("--games 60 --depth 1 --validation 40 --workers 1")]
    status, out, _ = command(capsys, *words, "--interpret", "--json")
    fields = json.loads(out)
    assert (status, fields["verdict"], fields["out"]) == (0, "better", "weights.json")
    assert fields["weights"] == held("weights.json") and fields["elo_low"] > 0

    status, out, _ = command(capsys, *words, "--interpret")
    assert "BETTER The new weights beat the starting weights." in out
    assert "NOT SHOWN The new weights are not clearly better than those in weights.json." in out
    assert "Kept weights.json" in out and "Saved the new weights in weights.new.json" in out
    assert command(capsys, *words, "--method", "magic")[:2] == (2, "")
