import json
import random
import shlex
import sys
from pathlib import Path

import pytest

from plywise import PlywiseError, load, match
from plywise.formats.sgf import read_games
from plywise.matches.gtp import GtpEngine
from plywise.matches.openings import random_opening, usual_plies
from plywise.matches.outside import find_program

pytestmark = pytest.mark.filterwarnings("ignore::plywise.matches.MatchWarning")

# White wins as the stones stand, and Black wins if A6 is dead.
ENDING = "/".join(["..xxoo.", "o.xxoo.", "..xxoo.", "xxxxooo", "..xxoo.", "xxxxoo.", "..xxoo."])


def passer(state):
    return state.parse_move("pass")


@pytest.fixture
def play(tmp_path):
    """A pair of games against a mock, which is Black first. Gives their records and its log."""

    def play(start, *answers, knows="", options="", rival=passer, **settings):
        log, record = tmp_path / "log", tmp_path / "record"
        record.unlink(missing_ok=True)
        script = Path(__file__).with_name("mock_gtp_engine.py")
        command = shlex.join([sys.executable, str(script), str(log), knows, *answers])
        player = f"gtp:{command},name=mock,{options}"
        settings = {"openings": 0, "games": 2, "workers": 1, "record": record} | settings
        match(start, player, rival, **settings)
        games = [json.loads(line) for line in record.read_text().splitlines()[1:]]
        return sorted(games, key=lambda game: game["game"]), log.read_text().splitlines()

    return play


@pytest.mark.slow
def test_the_engine_is_told_the_board_the_opening_and_the_clock(play):
    knows = "set_free_handicap time_settings time_left"
    games, heard = play(
        "go:handicap=2,komi=0.5", knows=knows, options="level=3,clock=60+1", openings=1
    )
    assert heard[1] == "level 3"
    assert heard[3:11] == [
        *("boardsize 9", "clear_board", "komi 0.5", "set_free_handicap C3 G7"),
        *("time_settings 60 0 0", f"play w {games[0]['opening'][0]}"),
        *("time_left b 60 0", "genmove b"),
    ]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("Z9", "made an illegal move: 'z9'"),
        ("crash", "died with status 1, saying 'out of cheese'"),
        ("refuse", "refused 'genmove b', saying 'no'"),
    ],
)
def test_a_fault_is_a_forfeit_and_the_match_goes_on(play, answer, reason):
    games, _ = play("go:size=3", answer)
    assert (games[0]["ending"], games[0]["reason"], games[0]["score"]) == ("forfeit", reason, 0)
    assert len(games) == 2


def test_an_engine_that_hangs_forfeits(play, monkeypatch):
    def impatient(engine, command, allowed=None):
        engine._patience = 0.1 if command == "genmove b" else 60  # A busy machine starts slowly.
        return ask(engine, command, allowed)

    ask = GtpEngine.ask
    monkeypatch.setattr(GtpEngine, "ask", impatient)
    games, _ = play("go:size=3", "hang", max_plies=1)
    assert games[0]["reason"] == "hung: 'genmove b' got no reply in 0.1 s"
    assert [game["ending"] for game in games] == ["forfeit", "ply limit"]


def test_resigning_is_no_fault_and_games_are_saved_as_sgf(play, tmp_path):
    games, _ = play("go:size=3", "B2", "resign", sgf=tmp_path / "games.sgf")
    assert (games[0]["ending"], games[0]["score"]) == ("resignation", 0)
    saved = list(read_games(tmp_path / "games.sgf"))
    assert [game.tags["Result"] for game in saved] == ["W+R", "W+7.5"]
    assert [ply.move for ply in saved[0].moves] == ["B2", "pass"]
    assert saved[0].tags["Black"] == saved[1].tags["White"] == "mock"


def test_a_resumed_match_saves_each_game_once(tmp_path):
    files = {"record": tmp_path / "record", "sgf": tmp_path / "games.sgf"}
    for games in 2, 4:
        match("go:size=3", "random", "random", games=games, workers=1, **files)
    assert [game.tags["Round"] for game in read_games(files["sgf"])] == list("1234")


def test_an_engine_that_passes_is_asked_to_capture_dead_stones(play):
    games, heard = play("go:size=3", "pass", "B2", knows="undo kgs-genmove_cleanup")
    assert games[0]["moves"][0] == "B2"
    assert heard[5:8] == ["genmove b", "undo", "kgs-genmove_cleanup b"]


def test_stones_that_both_call_dead_do_not_count_but_a_dispute_goes_by_the_rules(play):
    start = load("go:size=7,komi=5.5", ENDING)
    games, _ = play(start, knows="final_status_list dead=a6")
    assert (games[0]["score"], games[0]["ending"]) == (1, "adjudication")
    assert games[0]["reason"].startswith("B+1.5 ")
    games, _ = play(start, knows="final_status_list")
    assert (games[0]["score"], games[0]["ending"]) == (0, "rules")


@pytest.mark.parametrize(("knows", "move"), [("restricted_genmove", "B2"), ("", "pass")])
def test_a_move_that_only_superko_forbids_is_no_forfeit(play, knows, move):
    start = load("go:size=3", ".../.../x.. b ko=C3")
    games, _ = play(start, "C3", *["B2"] * bool(knows), knows=knows)
    assert (games[0]["moves"][0], games[0]["ending"]) == (move, "rules")


def test_retaking_a_ko_at_once_is_a_forfeit(play):
    start = load("go:size=5", "...../...../.ox../ox.x./.ox.. w")
    games, _ = play(start, "B2", rival=lambda s: s.parse_move("C2" if s.player else "pass"))
    assert games[0]["reason"] == "made an illegal move: 'b2'"


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("go:size=4", "", "refused 'boardsize 4'"),
        ("go", "level=99", "refused 'level 99'"),
        ("go", "timeout=0.000001", "not ready within 1e-06 s"),
        ("go", "depth=3", "cannot limit depth"),
        ("tic-tac-toe", "", "plays Go"),
    ],
)
def test_a_match_that_cannot_be_played_is_refused(play, game, options, message):
    with pytest.raises(PlywiseError, match=message):
        play(game, options=options)


@pytest.mark.parametrize(("adjudicate", "ending"), [(True, "resignation"), (False, "rules")])
def test_our_engine_resigns_only_under_adjudication(play, adjudicate, ending):
    start = load("go:size=5,komi=-99", "xxxxx/xxxxx/...../...../..... w")
    engine = "mcts:nodes=5,compiled=false"
    games, _ = play(start, "A1", "E1", "C1", rival=engine, adjudicate=adjudicate, max_plies=200)
    assert games[0]["score"] == 1 and games[0]["ending"] == ending


def test_random_openings_keep_off_the_first_two_lines():
    start, rng = load("go"), random.Random(0)
    moves = {move for _ in range(40) for move in random_opening(start, usual_plies(start), rng)}
    assert {line for move in moves for line in start.coordinates(move)} == {2, 3, 4, 5, 6}


def test_gnu_go_beats_a_random_player_by_our_count():
    try:
        find_program("gnugo")
    except PlywiseError:
        pytest.skip("GNU Go is not installed")
    gnugo = "gtp:gnugo --mode gtp --chinese-rules --level 1 --seed 1"
    result = match("go:size=7", gnugo, "random", games=2, workers=1)
    assert (result.wins, result.forfeits) == (2, [0, 0])
