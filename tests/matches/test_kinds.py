"""Matches in games with one seat or many, general sums, dice and hidden cards."""

import json
from collections import Counter
from dataclasses import asdict
from statistics import fmean

import pytest
from scipy import stats

from plywise import CHANCE, Game, PlywiseError, RulesError, load, match
from tests.matches.test_match import games_in, play

pytestmark = pytest.mark.filterwarnings("ignore::plywise.matches.MatchWarning")


class Bids(Game):
    """After a roll, each player scores its bid, plus the roll, plus ten for each seat before it."""

    players = 3

    player: int = CHANCE
    roll: int = 0
    bids: list[int] = []

    def chances(self):
        return [(face, 1 / 6) for face in range(1, 7)]

    def moves(self):
        return [0, 100]

    def play(self, move):
        if self.player == CHANCE:
            self.roll = move
        else:
            self.bids.append(move)
        self.player = len(self.bids) % self.players

    def outcome(self):
        if len(self.bids) == self.players:
            return [bid + self.roll + 10 * seat for seat, bid in enumerate(self.bids)]


Alone, Two = Bids.variant(players=1), Bids.variant(players=2)


def high(state):
    return 100


def low(state):
    return 0


def mean_roll(record):
    return fmean(int(game["moves"][0]) for game in games_in(record))


def test_three_players_take_every_seat_in_every_order_on_the_same_dice(tmp_path):
    result = play(Bids(), high, low, "random", games=58, record=tmp_path / "r")
    games = games_in(tmp_path / "r")
    assert list(Counter(tuple(game["players"]) for game in games).values()) == [10] * 6
    rolls = [game["moves"][0] for game in games]
    assert rolls[::3] == rolls[1::3] == rolls[2::3] and len(set(rolls)) > 3
    assert result.standings[1].utility == pytest.approx(10 + mean_roll(tmp_path / "r"))
    assert (result.pairings[0].wins, result.pairings[0].lead) == (60, pytest.approx(100))
    assert (result.measure, result.played, result.games) == ("utility", 60, 60)
    assert sum(standing.wins for standing in result.standings) == 60
    json.dumps(asdict(result), allow_nan=False)


def test_the_interval_is_students_over_sets_of_games(tmp_path):
    for sets in 2, 4, 20:
        result = play(Bids(), high, low, games=3 * sets, seed=1, record=tmp_path / str(sets))
        means = [110 + int(game["moves"][0]) for game in games_in(tmp_path / str(sets))[::3]]
        expected = stats.t.interval(0.95, sets - 1, fmean(means), stats.sem(means))
        assert (result.utility_low, result.utility_high) == pytest.approx(expected, abs=0.03)


def test_the_last_player_fills_spare_seats_and_spare_players_take_turns(tmp_path):
    result = play(Bids(), high, "maxn:depth=1", games=3, record=tmp_path / "r")
    assert [g["players"] for g in games_in(tmp_path / "r")] == [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
    assert [effort.moves for effort in result.effort] == [3, 6]
    result = play(Bids(), high, low, low, low, games=3)
    assert (result.played, result.games, result.wins, result.score) == (12, 9, 9, 1)


def test_equal_players_are_level_in_elo_though_each_wins_a_third():
    result = play(Bids(), low, low, games=30)
    assert (result.wins, result.losses, result.elo, result.lead) == (10, 20, 0, pytest.approx(0))


def test_players_alone_meet_the_same_dice(tmp_path):
    result = play(Alone(), low, high, games=21, record=tmp_path / "r")
    assert (result.games, result.losses, result.played, result.lead) == (21, 21, 42, -100)
    assert result.utility == pytest.approx(mean_roll(tmp_path / "r")) and result.elo_high < 0
    assert result.lead_low is None and result.warnings == []


def test_one_player_is_enough_only_for_a_game_of_one():
    result = play(Alone(), high, games=5)
    assert result.games == 5 and result.utility_low < result.utility < result.utility_high
    with pytest.raises(PlywiseError, match="two players or more"):
        play(Bids(), high)


def test_a_general_sum_is_measured_by_utility_even_if_it_is_not_declared():
    result = play(Two(), high, low)
    assert result.measure == "utility" and result.standings[1].utility > 0
    assert play("centipede", "maxn:depth=20", "maxn:depth=20").utility == 1
    assert play("tic-tac-toe", "random", "random").measure == "elo"


def test_a_forfeit_among_three_is_charged_to_its_seat_and_resumes(tmp_path):
    def lost(state):
        return "pass"

    for resumed in 0, 6:
        result = play(Bids(), high, lost, low, games=6, record=tmp_path / "r")
        assert (result.resumed, result.forfeits, result.draws) == (resumed, [0, 6, 0], 6)
        assert result.utility is None and result.standings[1].losses == 6


def test_a_game_with_chance_may_be_long_and_an_unfinished_one_has_no_score():
    class Long(Alone):
        def outcome(self):
            return self.roll if len(self.bids) == 1001 else None

    assert play(Long(), low, games=1).utility is not None
    result = play(Long(), low, games=1, max_plies=9)
    assert result.utility is None and "left out of the means" in result.warnings[0]


def test_poker_has_paired_deals_no_random_opening_and_repeats_with_its_seed(tmp_path):
    for name in "ab":
        result = play("kuhn-poker", "ismcts:nodes=9", "random", games=20, record=tmp_path / name)
    games = games_in(tmp_path / "a")
    deals = [game["moves"][:2] for game in games]
    assert games == games_in(tmp_path / "b") and deals[::2] == deals[1::2]
    assert not any(game["opening"] for game in games) and result.warnings == []
    chips = [game["utilities"][game["players"].index(0)] for game in games]
    assert (result.measure, result.utility) == ("utility", pytest.approx(fmean(chips)))


def test_a_player_may_model_its_opponent():
    start = load("tic-tac-toe", "x../.o./..x")
    result = play(start, "pvs:opponent=random,safe=true,depth=9", "random", openings=0)
    assert result.losses == 0 < result.wins


def test_a_tuple_of_the_wrong_length_stops_the_match():
    class Short(Bids):
        def outcome(self):
            return super().outcome() and (1, 2)

    with pytest.raises(RulesError, match=r"(?s)each of the 3 players.*bids="):
        play(Short(), low, low)


class Idling(Game):
    """A coin decides who moves, and the first move listed is a pass."""

    player: int = CHANCE
    over: bool = False

    def chances(self):
        return [(0, 0.5), (1, 0.5)]

    def moves(self):
        return ["pass", "end"]

    def play(self, move):
        self.over = move == "end"
        self.player = move if self.player == CHANCE else CHANCE

    def outcome(self):
        return 0 if self.over else None


def test_a_game_of_chance_that_goes_in_circles_is_stopped_early():
    def passes(state):
        return "pass"

    result = match(Idling(), passes, passes, games=2, workers=1, compiled=False)
    assert result.capped == result.draws == 2
    assert 2000 <= sum(effort.moves for effort in result.effort) < 2100
