import random

import pytest

from plywise import CHANCE, load, match
from plywise.matches.statistics import estimate
from tests.matches.toys import LoadedDie, Sticks, perfect, timid

pytestmark = pytest.mark.filterwarnings("ignore::plywise.matches.MatchWarning")

DICE = random.Random(0)


class SureDie(Sticks):
    player: int = CHANCE

    def chances(self):
        return [(0, 1.0)]

    def play(self, move):
        if self.player == CHANCE:
            self.player = 0
        else:
            super().play(move)


def erratic(state):
    return DICE.choice(state.moves())


def play(game, *players, **options):
    return match(game, *players, **{"workers": 1, "compiled": False} | options)


def intervals(result):
    ends = [f"{name}_{end}" for name in ("elo", "utility", "lead") for end in ("low", "high")]
    return [[getattr(s, end) for end in ends] for s in result.standings + result.pairings]


@pytest.mark.parametrize(
    ("game", "players", "openings", "once"),
    [
        (Sticks(), (perfect, timid), 0, 2),
        (Sticks(), (perfect, timid), [Sticks(n) for n in range(1, 9)], 16),
        (Sticks(), (perfect, timid, "pvs:depth=1"), [Sticks(9), Sticks(4), Sticks(2)], 6),
        (Sticks(), (perfect, lambda state: "illegal"), 0, 2),
        (SureDie(), (perfect, timid), None, 2),
        (LoadedDie(player=0, roll=1), ("maxn:depth=1", "maxn:depth=2"), None, 2),
        (load("centipede:players=3"), ("maxn:depth=1", "maxn:depth=3"), 0, 3),
    ],
)
def test_games_that_are_played_again_change_no_interval(game, players, openings, once):
    first, again = (play(game, *players, openings=openings, games=n * once) for n in (1, 10))
    assert again.played == 10 * first.played and again.duplicates == 9 * first.played
    for wide, narrow in zip(intervals(again), intervals(first)):
        assert wide == pytest.approx(narrow)
    assert (again.score, again.elo) == pytest.approx((first.score, first.elo))


def test_a_test_that_runs_out_of_games_stops_undecided_and_resumes_so(tmp_path):
    options = {"openings": 1, "sprt": (0, 10), "record": tmp_path / "r"}
    result, resumed = (play(Sticks(), perfect, timid, **options) for _ in range(2))
    assert result.verdict is None and result.played - result.duplicates == 6
    assert result.played < 300 and "stopped undecided" in result.warnings[0]
    assert (resumed.verdict, resumed.llr, resumed.played) == (None, result.llr, result.played)
    assert resumed.resumed >= result.played and intervals(resumed) == intervals(result)


def test_an_opening_in_another_order_is_the_same_opening():
    result = play(Sticks(), perfect, timid, openings=2, games=200)
    assert result.played - result.duplicates == 12


def test_what_a_clock_varies_is_not_chance(monkeypatch):
    clock = random.Random(0)

    def hurried(seat, state):
        return (1 if clock.random() < 0.3 else perfect(state)), 0.0

    monkeypatch.setattr("plywise.matches.seats.EngineSeat._choose", hurried)
    result = play(Sticks(6), "pvs:time=1", "pvs:time=2", openings=0, games=200)
    assert 2 < result.played - result.duplicates < 20


@pytest.mark.parametrize(
    ("game", "players"),
    [
        (Sticks(5), (perfect, "random")),
        (Sticks(5), (perfect, erratic)),
        (LoadedDie(), ("maxn:depth=1", "maxn:depth=2")),
    ],
)
def test_games_that_are_alike_by_chance_all_count(game, players):
    result = play(game, *players, openings=0, games=200)
    assert (result.elo, result.elo_low, result.elo_high) == estimate(result.pairs)
    assert result.duplicates == 0


def test_a_random_player_in_a_tiny_game_decides_a_test():
    assert play(Sticks(5), perfect, "random", openings=0, sprt=(0, 50)).verdict == "H1"


def test_a_random_player_excuses_no_repeats_between_the_others():
    result = play(Sticks(), perfect, timid, "random", openings=0, games=60)
    assert result.duplicates == 58 and result.pairings[0].elo_low < 0 < result.pairings[1].elo_low
