import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from plywise import PlywiseError, match
from plywise.formats.match_record import MatchRecord

pytestmark = pytest.mark.filterwarnings("ignore::plywise.matches.MatchWarning")

SAMPLE = Path(__file__).parent / "samples" / "match-v1.jsonl"


def play(record, *players, game="tic-tac-toe", **options):
    options = {"games": 8, "workers": 1, "compiled": False} | options
    return match(game, *(players or ["alphabeta:depth=1", "random"]), record=record, **options)


def moves_in(record):
    games = map(json.loads, record.read_text("utf-8-sig").splitlines()[1:])
    return sorted((game["game"], game["opening"], game["moves"]) for game in games)


@pytest.fixture
def record(tmp_path):
    return Path(shutil.copy(SAMPLE, tmp_path / "match.jsonl"))


def test_a_version_1_record_is_read(record):
    result = play(record)
    assert (result.resumed, result.wins, result.draws, result.losses) == (8, 8, 0, 0)
    assert record.read_bytes() == SAMPLE.read_bytes()


def test_a_match_can_be_lengthened_and_is_not_cut_by_a_shorter_one(record, tmp_path):
    assert play(record, games=12).pairs == play(tmp_path / "fresh", games=12).pairs
    assert play(record, games=4).games == 4
    assert moves_in(record) == moves_in(tmp_path / "fresh")


def test_a_record_cut_off_anywhere_resumes_to_the_same_games(record):
    whole = SAMPLE.read_bytes()
    ends = [index for index, byte in enumerate(whole) if byte == ord("\n")]
    for size in [0, 5, ends[0], ends[0] + 1, ends[3] + 4, ends[5] - 1, ends[5], ends[6] + 60]:
        for padding in b"", b"\0\0\0":
            record.write_bytes(whole[:size] + padding)
            assert play(record).games == 8
            assert moves_in(record) == moves_in(SAMPLE)


def test_a_record_that_an_editor_saved_still_resumes(record):
    lines = SAMPLE.read_text().splitlines()
    record.write_bytes("\r\n".join([lines[0], *lines[:3:-1]]).encode("utf-8-sig"))
    assert play(record).resumed == 5 and moves_in(record) == moves_in(SAMPLE)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('{"game": 2,', '{"game" 2,', ":4: .*not a JSON object"),
        ('{"game": 2,', '{"game": 12,', ":4: .*checksum"),
        ('{"game": 7, "players"', '{"game": 7, "layers"', ":9: .*no 'players'"),
        ('{"game": 2,', "[" * 100_000, ":4: .*not a JSON object"),
        ('"version": 1', '"version": 2', ":1: .*version 2"),
        ('{"format"', '{"for', ":1: .*not the first line of a match record"),
    ],
    ids=["syntax", "value", "field", "nesting", "version", "header"],
)
def test_damage_is_named_by_file_and_line_and_nothing_is_lost(record, old, new, message):
    damaged = SAMPLE.read_text().replace(old, new) + '{"game": 8, "pla'
    record.write_text(damaged)
    with pytest.raises(PlywiseError, match=f"match.jsonl{message}"):
        play(record, games=20)
    assert record.read_text() == damaged


def test_a_game_is_never_counted_twice(record):
    record.write_text(SAMPLE.read_text() + SAMPLE.read_text().splitlines(True)[3])
    with pytest.raises(PlywiseError, match=r":10: .*game 2 is on an earlier line"):
        play(record)


def test_some_other_file_is_left_alone(record):
    record.write_text("my notes")
    with pytest.raises(PlywiseError, match="not the first line"):
        play(record)
    assert record.read_text() == "my notes"


@pytest.mark.parametrize(
    ("players", "options", "message"),
    [
        ((), {"seed": 1}, "seed is 0 there and 1 here"),
        ((), {"game": "connect-four"}, 'game is "TicTacToe" there'),
        ((), {"openings": 1}, "openings is"),
        ((), {"nodes": 50}, r"players\[0\].nodes is not set there and 50 here"),
        (("alphabeta:depth=2", "random"), {}, r"players\[0\].depth is 1 there and 2 here"),
    ],
)
def test_another_matchs_settings_are_refused(record, players, options, message):
    with pytest.raises(PlywiseError, match=f"match.jsonl:1: .*another match: {message}"):
        play(record, *players, **options)
    assert record.read_bytes() == SAMPLE.read_bytes()


def test_edited_rules_are_another_match_but_a_new_comment_is_not(tmp_path):
    rules = tmp_path / "sticks.py"
    source = (Path(__file__).parent / "toys.py").read_text()
    settings = {"record": tmp_path / "r", "game": f"{rules}::Sticks"}
    rules.write_text(source)
    play(**settings)
    rules.write_text(f"# A remark.\n{source}")
    assert play(**settings).resumed == 8
    rules.write_text(source.replace("min(3,", "min(2,"))
    with pytest.raises(PlywiseError, match="another match: code is"):
        play(**settings)


@pytest.mark.skipif(sys.platform == "win32", reason="needs flock")
def test_two_matches_cannot_share_a_record(record):
    rival = MatchRecord(record, {})
    with pytest.raises(PlywiseError, match="Another match is writing"):
        play(record)
    rival.close()


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_match_survives_ctrl_c_and_sigkill(tmp_path):
    record = tmp_path / "r"
    command = "match tic-tac-toe random random --games 1000000 --workers 2 --json --record"

    def run_until(sign):
        size = record.stat().st_size if record.exists() else 0
        with subprocess.Popen(
            [sys.executable, "-m", "plywise", *command.split(), record],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            while process.poll() is None and not (
                record.exists() and record.stat().st_size > size + 5000
            ):
                time.sleep(0.005)
            process.send_signal(sign)
            # Workers share standard error, so this also waits for them to end.
            return process.communicate(timeout=60)[0], process.returncode

    printed, status = run_until(signal.SIGINT)
    assert status == 130 and json.loads(printed)["interrupted"] and json.loads(printed)["games"]
    assert run_until(signal.SIGKILL) == (b"", -signal.SIGKILL)
    saved = record.read_text().count("\n") - 1
    games = saved + 600 + saved % 2
    resumed = play(record, "random", "random", games=games)
    straight = play(tmp_path / "straight", "random", "random", games=games)
    assert resumed.resumed >= saved and resumed.pairs == straight.pairs
    assert moves_in(record) == moves_in(tmp_path / "straight")
