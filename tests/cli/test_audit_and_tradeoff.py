import json
import re
import sys
from pathlib import Path

import pytest

from plywise.cli.tables import duration

HARVEST = Path(__file__).parents[1] / "learning" / "harvest.py"
AUDIT = ("audit", HARVEST, "--interpret", "--depth", 1, "--games", 60)
TRADEOFF = ("--interpret", "--depth", 1, "--deepest", 2, "--games", 6, "--time", 0.001)


def test_audit_prints_three_verdicts_and_saves_its_plot(run, tmp_path):
    pytest.importorskip("matplotlib")
    status, out, _ = run(*AUDIT, "--plot", tmp_path / "audit.png")
    assert status == 0
    assert len(re.findall("^(PASS|WARN) ", out, re.MULTILINE)) == 3
    assert "95% interval" in out and "Interpreted" in out and "Compiled" not in out
    assert (tmp_path / "audit.png").read_bytes().startswith(b"\x89PNG")


def test_a_failed_audit_shows_a_game_and_exits_with_1(run):
    status, out, _ = run(*AUDIT, "--evaluate", "flipped")
    assert status == 1 and "FAIL" in out
    assert re.search(r'Wrong sign: .* after "[01 ]{27}"', out)


def test_audit_writes_strict_json_even_for_infinite_estimates(run):
    status, out, _ = run(*AUDIT, "--evaluate", "certain", "--json")
    report = json.loads(out, parse_constant=pytest.fail)
    assert status == 0 and report["ok"] and report["evaluation"] == "certain"
    assert report["calibration"]["bands"][-1]["highest"] == sys.float_info.max
    assert report["cost"]["compiled"] is None


def test_tradeoff_prints_a_row_for_each_depth_and_time(run, tmp_path):
    pytest.importorskip("matplotlib")
    plot = tmp_path / "tradeoff.svg"
    status, out, _ = run("tradeoff", HARVEST, *TRADEOFF, "--workers", 1, "--plot", plot)
    assert status == 0 and "none (cheap) against own (costly)" in out
    assert re.findall(r"^(\S+(?: ms)?) +\d-\d-\d ", out, re.MULTILINE) == ["1", "2", "1.0 ms"]
    assert "<svg" in plot.read_text()


def test_tradeoff_sends_a_method_to_other_processes(run):
    arguments = ("tradeoff", HARVEST, "coarse", "standing", *TRADEOFF, "--json", "--workers")
    alone, shared = (run(*arguments, workers).objects[0] for workers in (1, 2))
    assert (shared["cheap"], shared["costly"]) == ("coarse", "standing")
    for ours, theirs in zip(alone["by_depth"], shared["by_depth"], strict=True):
        assert (ours["elo"], ours["cheap"]["nodes"]) == (theirs["elo"], theirs["cheap"]["nodes"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("audit", "kalah", "--weights", "a.json", "--evaluate", "lead"), "not both"),
        (("audit", "kalah", "--weights", "absent"), "absent"),
        (("audit", "kalah", "--evaluate", ""), "no method ''"),
        (("audit", "kalah", "--plot", "plot.txt"), "must end in"),
        (("tradeoff", "kalah", "laed"), "lead"),
        (("tradeoff", "kalah", "--plot", "absent/plot.png"), "no folder"),
    ],
)
def test_bad_input_gets_a_message_and_status_2(run, arguments, message):
    status, out, err = run(*arguments)
    assert (status, out) == (2, "") and message in err


@pytest.mark.parametrize("command", ["audit", "tradeoff"])
def test_a_game_without_an_evaluation_is_told_how_to_get_one(run, noisy_nim, command):
    status, out, err = run(command, noisy_nim, "--json")
    assert (status, out) == (2, "") and "Give it evaluate()" in err


def test_durations_take_the_unit_that_suits_them():
    shown = [duration(seconds) for seconds in (0, 2.04e-9, 0.99996e-3, 0.1234, 75)]
    assert shown == ["0.0 ns", "2.0 ns", "1.0 ms", "123 ms", "75.0 s"]
