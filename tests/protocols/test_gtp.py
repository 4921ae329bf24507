import io
import random
import re
import subprocess
import sys
import threading

import pytest

from plywise import Engine
from plywise.protocols.gtp import serve
from plywise.protocols.gtp.timekeeping import Timekeeper, TimeSettings

# On 5x5, Black owns all but the two columns on the right, and White's A3 is dead.
WALLS = [f"play {c} {x}{y}" for c, x in ("bC", "wD") for y in range(1, 6)]
ENDING = ["boardsize 5", "komi 0.5", *WALLS]
KO = ["boardsize 5", *(f"play b {v}" for v in ("A2", "B1", "B3"))]
KO += [f"play w {v}" for v in ("C1", "C3", "D2", "B2")] + ["play b C2"]


def raw(data, **options):
    sink = io.BytesIO()
    serve(io.BytesIO(data), sink, **{"compiled": False, "nodes": 3, "memory": 1} | options)
    return sink.getvalue().decode()


def talk(*lines, **options):
    *replies, rest = raw("\n".join(lines).encode(), **options).split("\n\n")
    assert rest == "" and len(replies) == len(lines)
    return [reply.strip() for reply in replies]


def last(*lines, **options):
    *earlier, reply = talk(*lines, **options)
    assert all(each.startswith("=") for each in earlier), earlier
    return reply


def test_japanese_rules_count_territory_and_prisoners():
    filled = [*ENDING, "play b B1", "play w pass", "play b B2", "play w pass"]
    assert last(*filled, "kgs-rules chinese", "final_score") == "= B+4.5"
    assert last(*filled, "kgs-rules japanese", "final_score") == "= B+2.5"
    assert talk("kgs-rules tibetan") == ["? unknown rules"]


@pytest.mark.slow
def test_analysis_is_live_until_the_next_command():
    command = [sys.executable, "-m", "plywise", "gtp", "--nodes", "100"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as gtp:
        print("boardsize 9\n7 lz-analyze w 5 avoid w E5,D4 1", file=gtp.stdin, flush=True)
        *opening, first, second = (gtp.stdout.readline().strip() for _ in range(5))
        rest = gtp.communicate("8 name\n")[0]
    assert opening == ["=", "", "=7"] and rest.endswith("\n=8 Plywise\n\n")
    info = r"info move (\w+) visits \d+ winrate \d+ prior \d+ lcb \d+ order \d+ pv \1( \w+)*? ?"
    for line in first, second:
        assert re.fullmatch(f"(?:{info})+", line)
        assert not re.search("move (E5|D4)", line)


def test_a_move_comes_with_its_analysis():
    reply = last("boardsize 5", "lz-genmove_analyze b 10")
    assert re.fullmatch(r"= \ninfo move (\w+) visits .*\nplay \1", reply)
    assert talk("lz-analyze soon") == ["? syntax error"]


@pytest.mark.slow
def test_a_real_process_plays_a_game_to_its_end():
    command = [sys.executable, "-m", "plywise", "gtp", "--nodes", "100", "--no-resign"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as gtp:

        def ask(line):
            print(line, file=gtp.stdin, flush=True)
            reply = "".join(iter(gtp.stdout.readline, "\n"))
            assert reply.startswith("= ")
            return reply[2:].strip()

        assert ask("name") == "Plywise"
        for line in "boardsize 9", "clear_board", "komi 6.5", "time_settings 9000 30 1":
            ask(line)
        moves = []
        while moves[-2:] != ["pass", "pass"]:
            moves.append(ask(f"genmove {'bw'[len(moves) % 2]}"))
            assert re.fullmatch("[A-HJ][1-9]|pass", moves[-1])
        assert re.fullmatch(r"[BW]\+\d+\.5", ask("final_score"))
        ask("quit")
        assert gtp.wait(30) == 0


def test_administrative_commands_do_not_load_the_game():
    script = (
        "import io, sys; from plywise.protocols.gtp import serve;"
        "serve(io.BytesIO(b'name\\nlist_commands\\nversion'), io.BytesIO());"
        "sys.exit('plywise.games.go' in sys.modules or 'llvmlite' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_ids_comments_and_control_characters():
    data = b"\xef\xbb\xbf7 na\x01m\re # who?\r\n\n \t\n# no\n8\tnonsense\n9\n2 quit\nname\n"
    assert raw(data) == "=7 Plywise\n\n?8 unknown command\n\n?9 unknown command\n\n=2 \n\n"


def test_every_listed_command_is_known():
    names = last("list_commands")[2:].split("\n")
    assert {"loadsgf", "place_free_handicap", "reg_genmove", "time_left"} <= set(names)
    assert set(talk(*(f"known_command {name}" for name in names))) == {"= true"}
    assert talk("known_command answer", "protocol_version") == ["= false", "= 2"]
    names.remove("quit")
    for reply in talk("boardsize 3", *names):
        assert reply.startswith("=") or reply[2:] in (
            "syntax error",
            "cannot undo",
            "bad vertex list",
        )


@pytest.mark.parametrize(
    ("lines", "error"),
    [
        (["boardsize 20"], "unacceptable size"),
        (["boardsize 1"], "unacceptable size"),
        (["boardsize nine"], "syntax error"),
        (["komi nan"], "syntax error"),
        (["play b I3"], "syntax error"),
        (["play red A1"], "syntax error"),
        (["boardsize 5", "play b F1"], "illegal move"),
        (["play b a1", "play WHITE A1"], "illegal move"),
        (["play b A2", "play b B1", "play w A1"], "illegal move"),
        ([*KO, "play w B2"], "illegal move"),
        ([*KO, "play w pass", "play b pass", "play w B2"], "illegal move"),
        (["play b A1", "undo", "undo"], "cannot undo"),
        (["fixed_handicap 2", "undo"], "cannot undo"),
        (["play b A1", "clear_board", "undo"], "cannot undo"),
        (["loadsgf no-such-file.sgf"], "cannot load file"),
        (["play b A1", "fixed_handicap 2"], "board not empty"),
        (["boardsize 8", "fixed_handicap 5"], "invalid number of stones"),
        (["place_free_handicap 1"], "invalid number of stones"),
        (["set_free_handicap A1 a1"], "bad vertex list"),
        (["set_free_handicap A1 B2 pass"], "bad vertex list"),
    ],
)
def test_errors_have_their_fixed_texts(lines, error):
    assert last(*lines) == f"? {error}"


def test_play_goes_on_after_two_passes_and_undo_restores_captures():
    lines = [*KO, "undo", "play b pass", "play w pass", "play w pass", "play b C2", "undo"]
    assert last(*lines, "play b B2") == "? illegal move"
    assert last(*lines, "genmove w").startswith("= ")


def test_reg_genmove_leaves_the_board_alone():
    replies = talk("boardsize 3", "showboard", "reg_genmove w", "showboard", "genmove w", "undo")
    assert replies[1] == replies[3] and replies[-1] == "="


def test_handicaps():
    assert last("fixed_handicap 5") == "= D4 Q16 D16 Q4 K10"
    placed = last("boardsize 9", "place_free_handicap 13").split()[1:]
    assert len(set(placed)) == 13 and "E5" in placed
    assert len(set(last("boardsize 3", "place_free_handicap 8").split()[1:])) == 8
    assert last("set_free_handicap c3 k10", "play w K10") == "? illegal move"


def test_any_komi_counts_at_once():
    replies = talk(*ENDING, "final_score", "komi 5", "final_score", "komi 100.25", "final_score")
    assert replies[-5::2] == ["= B+4.5", "= 0", "= W+95.25"]


def test_dead_stones_are_taken_off_for_the_count():
    walls = [f"play {c} {x}{y}" for c, x in ("bD", "bC", "wE", "wF") for y in range(1, 8)]
    eyes = ["play b A2", "play b B2", "play b A4", "play b B4", "play w G4"]
    replies = talk(
        *("boardsize 7", "komi 0.5", *walls, *eyes, "play w A6", "play b pass", "play w pass"),
        *("final_status_list alive", "final_status_list dead", "final_score"),
    )
    assert replies[-2:] == ["= A6", "= B+6.5"]
    assert "A6" not in replies[-3] and "G4" in replies[-3]


def test_a_hopeless_game_is_resigned_unless_that_is_forbidden():
    lines = [*ENDING, "komi 99", *["genmove b"] * 3]
    assert [reply == "= resign" for reply in talk(*lines)[-3:]] == [False, False, True]
    assert last(*lines, resign=False) != "= resign"
    assert last(*lines[:-1], "kgs-genmove_cleanup b") != "= resign"


def test_a_clock_does_not_wait_for_a_compile(monkeypatch):
    compiled = threading.Event()
    monkeypatch.setattr(Engine, "prepare", lambda *_, **__: compiled.wait())
    try:
        assert re.fullmatch("= [A-E][1-5]", last(*KO, "time_left w 0.1 1", "genmove w"))
    finally:
        compiled.set()


def test_loadsgf_stops_before_a_move_and_can_be_undone(tmp_path):
    path = tmp_path / "my game.sgf"
    path.write_text("(;SZ[5]KM[2];B[aa];W[bb];B[cc])")
    lines = [f"loadsgf {path} 2", "play b A5", "play w B4", f"loadsgf {path}", "play w C3", "undo"]
    assert talk(*lines, "play w C3") == [
        *("= white", "? illegal move", "="),
        *("= white", "? illegal move", "=", "="),
    ]
    assert talk(f"loadsgf {path} 1", "final_score") == ["= black", "= W+2"]


def test_no_line_ends_the_engine():
    rng = random.Random(5)
    names = [name for name in last("list_commands").split()[1:] if name != "quit"]
    words = ["b", "W", "a1", "B2", "pass", "2", "3", "0", "-1", "1e999", "9" * 5000, "é", "dead"]
    lines = [" ".join([rng.choice(names), *rng.choices(words, k=3)]) for _ in range(300)]
    replies = talk("boardsize 3", *lines, "name")
    assert replies[-1] == "= Plywise"
    assert not [reply for reply in replies if "Error" in reply]


@pytest.mark.parametrize(
    "settings",
    [TimeSettings(60), TimeSettings(0, 5, 1), TimeSettings(10, 30, 10), TimeSettings(3, 1, 1)],
)
def test_a_clock_is_used_and_never_overstepped(settings):
    clock, main, period, stones, used = Timekeeper(settings), *settings[:3], 0
    for move in range(50):
        seconds = clock.allowance(max(10, 81 - 2 * move)) + 0.01
        clock.charge(seconds)
        used, main = used + seconds, main - seconds
        if main < 0:
            period, stones, main = period + main, stones - 1, 0
            assert period > 0
            if not stones:
                period, stones = settings[1:3]
    assert used > 0.7 * (settings.main + 50 * settings.period / max(1, settings.stones))


def test_time_left_overrules_the_count_and_no_stones_means_no_limit():
    assert Timekeeper(TimeSettings(0, 1, 0)).allowance(81) is None
    clock = Timekeeper(TimeSettings(600, 30, 5))
    clock.correct(4, 2)
    assert 1 < clock.allowance(81) < 2
    clock = Timekeeper(TimeSettings(0, 10, 1, japanese=True))
    clock.correct(10, 5)
    assert 8 < clock.allowance(81) < 10
