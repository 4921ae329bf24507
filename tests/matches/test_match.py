import json
import math
import sys
import threading
import tracemalloc
from dataclasses import asdict

import pytest

from plywise import Engine, PlywiseError, RulesError, load, match
from plywise.matches import MatchWarning
from plywise.matches.players import Player
from tests.matches.deadline import play_until
from tests.matches.toys import Faulty, LoadedDie, Ring, Sticks, perfect, timid

pytestmark = pytest.mark.filterwarnings("ignore::plywise.matches.MatchWarning")


def play(game, *players, **options):
    return match(game, *players, **{"workers": 1, "compiled": False, "games": 8} | options)


def games_in(record):
    """The games in the schedule's order, without what depends on the clock."""
    games = [json.loads(line) for line in record.read_text().splitlines()[1:]]
    return sorted((game | {"work": None, "crc": None} for game in games), key=lambda g: g["game"])


def test_each_opening_is_played_from_both_sides(tmp_path):
    play("connect-four", "random", "random", record=tmp_path / "r", games=11)
    games = games_in(tmp_path / "r")
    assert [game["players"] for game in games] == [[0, 1], [1, 0]] * 6
    openings = [tuple(game["opening"]) for game in games]
    assert openings[::2] == openings[1::2] and len(set(openings)) == 6


def test_the_result_is_from_the_first_players_side():
    forward = play(Sticks(), "alphabeta:depth=14", timid, openings=[Sticks(9), Sticks(8)])
    backward = play(Sticks(), timid, Engine(depth=14), openings=[Sticks(9), Sticks(8)])
    assert (forward.wins, forward.draws, forward.losses) == (8, 0, 0)
    assert (backward.wins, backward.draws, backward.losses) == (0, 0, 8)
    assert forward.elo == pytest.approx(-backward.elo) and forward.elo > 0
    json.dumps(asdict(backward), allow_nan=False)


def test_the_same_seed_gives_the_same_games_on_any_number_of_workers(tmp_path):
    for name, seed, workers in ("one", 3, 1), ("two", 3, 2), ("other", 4, 1):
        players = "pvs:level=2", "pvs:depth=2", "random"
        play(Sticks(), *players, seed=seed, workers=workers, record=tmp_path / name)
    assert games_in(tmp_path / "one") == games_in(tmp_path / "two") != games_in(tmp_path / "other")


def test_a_round_robin_plays_every_pairing():
    result = play(Sticks(), "random", perfect, timid, games=20)
    assert [(s.player, s.opponent, s.games) for s in result.pairings] == [
        ("random", "perfect", 20),
        ("random", "timid", 20),
        ("perfect", "timid", 20),
    ]
    assert max(result.standings, key=lambda s: s.elo).player == "perfect"
    assert sum(s.wins for s in result.standings) == sum(s.losses for s in result.standings) == 60
    assert (result.games, result.wins) == (40, result.standings[0].wins)


def test_a_margin_counts_as_a_win_a_draw_or_a_loss(tmp_path):
    result = play("kalah:pits=3,seeds=2", "random", "random", games=60, record=tmp_path / "r")
    margins = [game["utilities"][game["players"][0]] for game in games_in(tmp_path / "r")]
    signs = [(margin > 0) - (margin < 0) for margin in margins]
    assert max(margins) > 2 and 0 in margins
    assert [result.wins, result.draws, result.losses] == [signs.count(s) for s in (1, 0, -1)]


def test_a_game_may_start_with_a_roll_and_a_pair_shares_its_luck(tmp_path):
    result = play(LoadedDie(), "random", "random", games=400, openings=0, record=tmp_path / "r")
    assert result.pairs == (0, 0, 200, 0, 0) and result.draws == 0
    assert 0.83 < sum(game["score"] for game in games_in(tmp_path / "r")) / 400 < 0.97


def test_an_endless_game_is_a_draw_at_the_ply_limit():
    with pytest.warns(MatchWarning, match="8 of 8 games reached the ply limit"):
        result = play(Ring(), "random", "pvs:depth=1", max_plies=10)
    assert (result.draws, result.effort[0].moves) == (8, 40)
    assert result.elo_low < result.elo == 0 < result.elo_high


def test_deterministic_players_are_warned_of_duplicates():
    with pytest.warns(MatchWarning, match="6 of 8 games are duplicates"):
        assert play(Sticks(), perfect, timid, openings=0).duplicates == 6
    with pytest.warns(MatchWarning, match="chose the same moves"):
        result = play("tic-tac-toe", "pvs:depth=1", "pvs:depth=1")
    assert result.elo_high - result.elo_low > 100
    assert play("connect-four", "random", "random").warnings == []


@pytest.mark.parametrize(
    ("player", "clock", "reason"),
    [
        (lambda state: "a1a1", 99, "illegal move: 'a1a1'"),
        (lambda state: 1 / 0, 99, "ZeroDivisionError"),
        (lambda state: sys.exit(3), 99, "SystemExit"),
        (lambda state: threading.Event().wait(60), 0.05, "lost on time"),
        (Player("pvs", {"depth": 2, "progress": lambda result: [][0]}), 99, "IndexError"),
        (Player("minimax", {"clock": 1e-9}), 99, "lost on time"),
    ],
)
def test_a_player_that_misbehaves_forfeits_and_the_match_goes_on(player, clock, reason, tmp_path):
    result = play(Sticks(), player, "random", games=2, clock=clock, record=tmp_path / "r")
    assert (result.losses, result.forfeits) == (2, [2, 0]) and reason in result.warnings[0]
    assert all(g["ending"] == "forfeit" and reason in g["reason"] for g in games_in(tmp_path / "r"))


def test_a_clock_is_charged_for_each_move_and_gains_the_increment(monkeypatch):
    seconds = iter(range(1000))  # Each move takes one.
    monkeypatch.setattr("plywise.matches.seats.perf_counter", lambda: next(seconds))
    outcomes = [
        play(Ring(), lambda state: 1, "random", clock=clock, max_plies=20, games=2)
        for clock in ("3.5+0.5", (3.5, 1))
    ]
    assert [(result.forfeits[0], result.effort[0].moves) for result in outcomes] == [
        (2, 14),
        (0, 20),
    ]


def test_an_engine_is_told_its_clock_as_the_game_goes_on(monkeypatch):
    clocks, search = [], Engine.search

    def spy(engine, state, clock, **_):
        clocks.append(clock)
        return search(engine, state, clock=clock)

    monkeypatch.setattr(Engine, "search", spy)
    play(Sticks(), "pvs:depth=1", "random", clock="100+50", games=2)
    assert 99 < clocks[0][0] < 100 < clocks[1][0] < 150 and clocks[0][1] == 50


def test_a_function_cannot_spoil_the_game():
    def vandal(state):
        state.sticks = 1
        return 1

    assert play(Sticks(), vandal, perfect, openings=[Sticks(9)]).losses == 8


@pytest.mark.parametrize(("player", "workers"), [("random", 1), ("pvs:depth=2", 1), ("random", 2)])
def test_a_fault_in_the_rules_stops_the_match(player, workers):
    with pytest.raises(RulesError, match=r"toys.py:\d+: ValueError: too few") as caught:
        play(Faulty(), player, player, workers=workers, openings=0)
    assert isinstance(caught.value.__cause__, ValueError)


def test_a_live_position_without_moves_is_an_error_unless_the_game_scores_it():
    class Blocked(Sticks):
        def outcome(self):
            return None

    class Scored(Blocked):
        def stuck(self):
            return 1 if self.player == 1 else -1

    with pytest.raises(RulesError, match=r"(?s)no moves.*sticks=0"):
        play(Blocked(), "random", "random")
    assert play(Scored(), perfect, timid, openings=[Scored(9)]).wins == 8


def test_the_sequential_test_stops_at_the_same_pair_on_any_number_of_workers():
    one, two = (
        play(Sticks(), perfect, "random", sprt=(0, 30), games=None, workers=workers)
        for workers in (1, 2)
    )
    assert one.verdict == two.verdict == "H1" and one.pairs == two.pairs and one.games < 200
    assert play(Sticks(), "random", perfect, sprt=(0, 30), games=None).verdict == "H0"
    assert play(Sticks(), "random", "random", sprt=(0, 5)).verdict is None


def test_ctrl_c_gives_the_result_so_far():
    def interrupt(result):
        if result.games >= 4:
            raise KeyboardInterrupt

    result = play(Sticks(), "random", "random", games=10**9, progress=interrupt)
    assert result.interrupted and 4 <= result.games == 2 * sum(result.pairs) < 1000


def test_a_deadline_ends_even_a_search_without_end():
    reports = []
    endless = Engine(depth=42, compiled=False, progress=reports.append)
    result = play_until(lambda: reports, load("connect-four"), endless, "random")
    assert result.games == 0 and math.isfinite(result.elo_low)


def test_an_estimate_on_another_scale_than_pawns_adjudicates_nothing():
    class Boastful(Sticks):
        def evaluate(self):
            return -50

    def played(depth):
        players = [f"alphabeta:depth={depth}"] * 2
        return play(Boastful(sticks=17), *players, adjudicate=True, openings=0, games=2)

    assert (played(1).adjudicated, played(12).adjudicated) == (0, 2)


def test_timed_games_do_not_share_an_interpreter(monkeypatch):
    monkeypatch.setattr("plywise.parallel.cores", lambda: 4)
    monkeypatch.delattr("plywise.parallel.ThreadPool")
    assert play(Sticks(), lambda state: 1, "random", time=9, workers=None).games == 8


@pytest.mark.slow
def test_memory_does_not_grow_with_the_games():
    held = {}

    def measure(result):
        held[result.games] = tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        play(Sticks(2), "random", "random", games=2400, openings=0, progress=measure)
    finally:
        tracemalloc.stop()
    assert held[2400] < max(size for games, size in held.items() if games <= 1000) + 200_000


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("tic-tic-tic", {"adjudicate": True}, "one player, so it cannot be adjudicated"),
        (7, {}, "A game is named by text"),
        (Sticks(0), {}, "already over"),
        (Sticks(), {"games": 0}, "games must be"),
        (Sticks(), {"workers": 0}, "workers must be"),
        (Sticks(), {"depth": -1}, "depth must be"),
        (Sticks(), {"seed": "x"}, "seed must be"),
        (Sticks(), {"clock": "5+x"}, r"5\+0.05"),
        (Sticks(), {"clock": math.nan}, r"5\+0.05"),
        (Sticks(), {"sprt": (5, 0)}, "lower Elo bound"),
        (Sticks(), {"sprt": 5}, "two Elo bounds"),
        (Sticks(), {"openings": -1}, "opening plies"),
        (Sticks(), {"openings": [[1], [7]]}, "Opening 2: 7 is illegal"),
        (Sticks(), {"openings": [Ring()]}, "another game"),
        (Sticks(), {"scheduler": "tcp://127.0.0.1:1", "workers": 2}, "not both"),
    ],
)
def test_bad_settings_are_refused(game, options, message):
    with pytest.raises(PlywiseError, match=message):
        play(game, "random", "random", **options)
