import json
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

import chess
import chess.pgn
import psutil
import pytest

from plywise import PlywiseError, load, match
from plywise.matches.adjudication import Adjudicator
from plywise.matches.outside import find_program
from plywise.matches.players import parse_player
from tests.matches.deadline import play_until

pytestmark = pytest.mark.filterwarnings("ignore::plywise.matches.MatchWarning")

FEN = "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq -"


class Mock:
    def __init__(self, log):
        self.log = log

    def command(self, fault=""):
        script = Path(__file__).with_name("mock_engine.py")
        return shlex.join([sys.executable, str(script), str(self.log), fault])

    def player(self, fault="", options=""):
        return f"uci:{self.command(fault)},name=mock,{options}"

    def heard(self, start):
        lines = self.log.read_text().splitlines() if self.log.exists() else []
        return [line for line in lines if line.startswith(start)]

    def has_ended(self):
        """A killed process may take a moment to go."""
        pids = [int(line.split()[1]) for line in self.heard("started")]
        return eventually(lambda: not any(map(is_running, pids)))


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition):
    give_up = time.monotonic() + 30
    while not condition() and time.monotonic() < give_up:
        time.sleep(0.02)
    return condition()


@pytest.fixture
def mock(tmp_path):
    return Mock(tmp_path / "log")


def play(*players, **options):
    usual = {"games": 2, "workers": 1, "max_plies": 6, "openings": 2}
    return match("chess", *players, **usual | options)


def games_in(path):
    with open(path, encoding="utf-8") as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert not any(game.errors for game in games)
    return games


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("uci:/opt/my engine", {"cmd": "/opt/my engine", "settings": {}}),
        ("UCI: lc0 --backend=blas,", {"cmd": "lc0 --backend=blas", "settings": {}}),
        ("uci:'/a b/c' '-x'", {"cmd": "'/a b/c' '-x'", "settings": {}}),
        (
            'uci:Hash=64, cmd="e --a=1,b=2", Skill Level=3,Depth=5,option.time=x',
            {
                "cmd": "e --a=1,b=2",
                "depth": 5,
                "settings": {"Hash": "64", "Skill Level": "3", "time": "x"},
            },
        ),
    ],
)
def test_text_gives_a_command_our_limits_and_the_engines_own_options(text, options):
    assert parse_player(text).options == options


def test_an_engines_threads_count_towards_filling_the_cores():
    players = ["uci:e,Threads=4", "uci:e", "pvs:threads=2"]
    assert [parse_player(text).threads() for text in players] == [4, 1, 2]


def test_one_process_hears_its_options_each_new_game_and_every_move(mock, tmp_path):
    player = mock.player(options="skill level=3,OwnBook=False,depth=2")
    result = play(player, "random", games=4, nodes=500, record=tmp_path / "record")
    assert (result.forfeits, result.effort[0].nodes, result.effort[0].depth) == ([0, 0], 120, 3)
    assert len(mock.heard("started")) == 1 and len(mock.heard("ucinewgame")) == 4
    assert mock.heard("setoption") == [
        "setoption name Skill Level value 3",
        "setoption name OwnBook value false",
    ]
    assert set(mock.heard("go")) == {"go depth 2 nodes 500"}
    last = json.loads((tmp_path / "record").read_text().splitlines()[-1])
    history = " ".join(last["opening"] + last["moves"][:-1])
    assert mock.heard("position")[-1] == f"position startpos moves {history}"
    assert mock.heard("quit") and mock.has_ended()


def test_it_is_told_both_clocks(mock):
    play(mock.player(options="clock=50+1"), lambda state: next(state.moves()), clock="70+2")
    assert mock.heard("go")[0] == "go wtime 50000 btime 70000 winc 1000 binc 2000"


@pytest.mark.parametrize(
    ("fault", "limits", "reason", "termination"),
    [
        ("a1a1", {}, "illegal move: 'bestmove a1a1'", "rules infraction"),
        ("0000", {}, "illegal move: 'bestmove 0000'", "rules infraction"),
        ("dies", {}, "died with status 3", "abandoned"),
        ("hangs", {"clock": 1}, "lost on time", "time forfeit"),
    ],
)
def test_an_engine_that_misbehaves_forfeits_and_is_restarted(
    mock, tmp_path, fault, limits, reason, termination
):
    result = play(mock.player(fault), "random", pgn=tmp_path / "pgn", **limits or {"depth": 1})
    assert (result.losses, result.draws, result.forfeits) == (1, 1, [1, 0])
    assert reason in result.warnings[0]
    assert len(mock.heard("started")) == 2 and mock.has_ended()
    game = games_in(tmp_path / "pgn")[0]
    assert (game.headers["Result"], game.headers["Termination"]) == ("0-1", termination)
    assert reason in str(game)


@pytest.mark.parametrize(
    ("fault", "options", "message"),
    [
        ("crashes", "", "cannot start: it died with status 1, saying 'no network file'"),
        ("mute", "timeout=0.3", "cannot start: it was not ready within 0.3 s"),
        ("", "Hush=1", "no option 'Hush'. Its options are: Skill Level, OwnBook"),
        ("", "OwnBook=maybe", "true or false"),
        ("", "Skill Level=21", "at most 20"),
    ],
)
def test_an_engine_that_cannot_start_is_an_error_before_any_game(
    mock, tmp_path, fault, options, message
):
    with pytest.raises(PlywiseError, match=message):
        play("random", mock.player(fault, options), record=tmp_path / "record")
    assert (tmp_path / "record").read_text() == ""
    assert mock.has_ended()


@pytest.mark.parametrize(
    ("game", "player", "message"),
    [
        ("chess", "uci", "needs a command"),
        ("chess", "uci:no-such-engine", "There is no program 'no-such-engine'"),
        ("chess", "uci:e,depth=0", "depth must be"),
        ("chess", "uci:e,Hash=1,hash=2", "given twice"),
        ("kalah", "uci:e", "plays chess, not Kalah"),
    ],
)
def test_a_bad_outside_player_is_refused(game, player, message):
    with pytest.raises(PlywiseError, match=message):
        match(game, player, "random", workers=1)


def test_a_deadline_ends_a_hung_engine_and_counts_no_forfeit(mock):
    result = play_until(
        lambda: mock.heard("go"), load("chess"), mock.player("hangs", "depth=1"), "random"
    )
    assert (result.games, result.forfeits) == (0, [0, 0]) and mock.has_ended()


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="it needs process groups")
def test_a_hung_engine_behind_a_script_ends_when_the_match_is_killed(mock):
    script = shlex.join(["sh", "-c", f"{mock.command('hangs')}; true"])
    command = [sys.executable, "-m", "plywise", "match", "chess", f"uci:{script}", "random"]
    with subprocess.Popen([*command, "--depth=1", "--workers=1"]) as process:
        is_searching = eventually(lambda: mock.heard("go"))
        process.kill()
    assert is_searching and mock.has_ended()


def test_stockfish_beats_random_play(tmp_path):
    try:
        find_program("stockfish")
    except PlywiseError:
        pytest.skip("stockfish is not installed")
    result = play("uci:stockfish,Hash=1", "random", depth=4, max_plies=300, pgn=tmp_path / "pgn")
    assert result.wins == 2
    assert [game.end().board().is_checkmate() for game in games_in(tmp_path / "pgn")] == [True] * 2


def test_openings_may_be_epd_and_reach_the_engine_and_the_pgn(mock, tmp_path):
    (tmp_path / "book").write_text(f'# Two knights\n{FEN} id "one"; hmvc 3; fmvn 3;\n')
    play(mock.player(), "random", clock="50+0.5", openings=tmp_path / "book", pgn=tmp_path / "pgn")
    assert mock.heard("position")[0].startswith(f"position fen {FEN} 3 3 moves ")
    tags = dict(games_in(tmp_path / "pgn")[1].headers)
    wanted = {"White": "random", "Black": "mock", "Round": "2", "Result": "1/2-1/2"}
    assert tags | wanted | {"FEN": f"{FEN} 3 3", "BlackTimeControl": "50+0.5"} == tags


@pytest.mark.parametrize("line", ["7k/5Q2/6K1/8/8/8/8/8 b - -", "8/8/8/8/8/8/8/8 w - -"])
def test_a_bad_epd_opening_is_named_by_its_line(tmp_path, line):
    (tmp_path / "book").write_text(f"{FEN}\n{line}\n")
    with pytest.raises(PlywiseError, match="book:2: "):
        play("random", "random", openings=tmp_path / "book")


def test_a_resumed_match_has_each_game_once_in_its_pgn(tmp_path):
    record, pgn = tmp_path / "record", tmp_path / "pgn"
    play("random", "random", record=record)
    pgn.write_text('[Event "Mine"]\n[Round "0"]\n\n1. e4 *')
    for games in 4, 6:
        play("random", "random", record=record, pgn=pgn, games=games)
    games = games_in(pgn)
    assert [game.headers["Round"] for game in games] == list("0123456")
    saved = [json.loads(line) for line in record.read_text().splitlines()[1:]]
    assert [[move.uci() for move in game.mainline_moves()] for game in games[1:]] == [
        game["opening"] + game["moves"] for game in saved
    ]


def test_a_pgn_that_cannot_be_written_is_refused(tmp_path):
    with pytest.raises(PlywiseError, match="Cannot write"):
        play("random", "random", pgn=tmp_path)
    (tmp_path / "wide").write_text("1. e4 *", "utf-16")
    with pytest.raises(PlywiseError, match="wide is not UTF-8"):
        play("random", "random", pgn=tmp_path / "wide")
    assert (tmp_path / "wide").read_text("utf-16") == "1. e4 *"
    with pytest.raises(PlywiseError, match="different files"):
        play("random", "random", pgn=tmp_path / "one", record=tmp_path / "one")
    with pytest.raises(PlywiseError, match="PGN holds chess, not Kalah"):
        match(load("kalah"), "random", "random", pgn=tmp_path / "pgn")


@pytest.mark.parametrize(("opinion", "adjudicated"), [("white-wins!", 2), ("boasts!", 0)])
def test_a_game_is_adjudicated_only_if_both_agree(mock, tmp_path, opinion, adjudicated):
    options = {"depth": 1, "max_plies": 9, "adjudicate": True, "record": tmp_path / "record"}
    result = play(mock.player(opinion), mock.player(opinion), **options)
    assert (result.adjudicated, result.capped) == (adjudicated, 2 - adjudicated)
    game = json.loads((tmp_path / "record").read_text().splitlines()[1])
    expected = ("adjudication", 1, 8) if adjudicated else ("ply limit", 0.5, 9)
    assert (game["ending"], game["score"], len(game["moves"])) == expected


@pytest.mark.parametrize(
    ("leads", "score"),
    [
        ([-7, 7] * 4, 0.0),
        ([-7, 7] * 3 + [-7, 5], None),
        ([-7, 7] * 4 + [None, 7], None),
        ([0, 0] * 29, None),
        ([1, 1] * 22 + [0.1, 0] * 8, 0.5),
        ([1, 1] * 23 + [0.1, 0] * 7, None),
    ],
)
def test_a_verdict_needs_an_unbroken_run_of_values(leads, score):
    adjudicator = Adjudicator()
    for ply, lead in enumerate(leads):
        adjudicator.note(ply % 2, lead)
    assert (adjudicator.verdict() or [None])[0] == score


@pytest.mark.parametrize(
    ("typed", "arguments"),
    [
        (r'--net "C:\My Nets\a.nn" ""', ["--net", r"C:\My Nets\a.nn", ""]),
        (r'--net="C:\My Nets\a.nn"', [r"--net=C:\My Nets\a.nn"]),
        (r"C:\Users\O'Neil\#1.cfg \\host\b", [r"C:\Users\O'Neil\#1.cfg", r"\\host\b"]),
        (r"'C:\My Nets\a.nn'", [r"C:\My Nets\a.nn"]),
    ],
)
def test_on_windows_arguments_lose_their_quotes_and_keep_their_backslashes(
    monkeypatch, typed, arguments
):
    with monkeypatch.context() as patch:
        patch.setattr(os, "sep", "\\")
        words = find_program(f'"{sys.executable}" {typed}')
    assert words[1:] == arguments
