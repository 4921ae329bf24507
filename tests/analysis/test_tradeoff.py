from dataclasses import replace

import pytest

from plywise import PlywiseError
from plywise.analysis.tradeoff import tradeoff
from plywise.analysis.tradeoff.report import Bout, Pace, Tradeoff
from plywise.evaluators.weights_file import write_weights
from plywise.matches.statistics import ELO_LIMIT
from tests.learning.harvest import Harvest

QUICK = {"depth": 1, "times": [0.001], "games": 12, "workers": 1, "compiled": False}


def bout(depth, elo, margin=50, seconds=1e-3):
    paces = Pace(seconds, 100, depth or 5), Pace(1e-3, 100, 2)
    score = "a", "b", 10, 5, 0, 5, 0.5, elo, elo - margin, elo + margin, (), *[None] * 6
    return Bout(*score, depth, None if depth else 1e-3, 0, *paces)


def report(by_depth=(), by_time=()):
    by_depth = [bout(depth, elo, seconds=depth * 1e-3) for depth, elo in enumerate(by_depth, 2)]
    return Tradeoff("G", "a", "b", 2, by_depth, [bout(None, elo) for elo in by_time], [])


def test_each_side_plays_with_its_own_evaluation_and_depth(tmp_path):
    write_weights(tmp_path / "w.json", Harvest, {"lead": -1.0})
    found = tradeoff(Harvest(), tmp_path / "w.json", "standing", deepest=3, **QUICK)
    assert [(b.depth, b.cheap.depth, b.costly.depth) for b in found.by_depth] == [
        (depth, depth, 1) for depth in (1, 2, 3)
    ]
    assert found.by_depth[0].winner == "costly"
    assert found.by_depth[-1].cheap.nodes > 2 * found.by_depth[-1].costly.nodes
    assert [(b.time, b.games) for b in found.by_time] == [(0.001, 12)]


def test_results_are_the_cheap_ones_and_a_seed_fixes_those_by_depth():
    def counts(seed):
        (first,) = tradeoff(Harvest(), "own", "none", deepest=1, seed=seed, **QUICK).by_depth
        return first.wins, first.losses, first.cheap.nodes

    wins, losses, _ = first = counts(0)
    assert wins > losses
    assert first == counts(0) != counts(1)


def test_what_is_not_asked_for_shrinks_for_a_slow_game(monkeypatch):
    monkeypatch.setattr("plywise.analysis.tradeoff.MATCH_SECONDS", 0)
    found = tradeoff(Harvest(left=8), depth=1, workers=1, compiled=False)
    assert [(b.depth, b.games) for b in found.by_depth] == [(1, 20), (2, 20)]
    assert found.by_time[0].games == 20
    assert "repeat another" in found.warnings[0]


@pytest.mark.parametrize(
    ("elos", "depth", "words"),
    [
        ([-200, -90, 10, 80], 4, "about depth 4, where it takes 4.0 times"),
        ([-200, 10, -90, 80], 5, "about depth 5"),
        ([0, 80], 2, "no extra depth"),
        ([-200, -90], None, "still behind"),
        ([-200, -10], None, "not shown to have caught up"),
    ],
)
def test_the_break_even_depth_is_where_the_cheap_one_stays_level(elos, depth, words):
    found = report(by_depth=elos)
    assert (found.break_even and found.break_even.depth) == depth
    assert words in found.depth_verdict


@pytest.mark.parametrize(
    ("elos", "winner", "words"),
    [
        ([-90, -10], "costly", "is worth its cost"),
        ([90, 90], "cheap", "not worth its cost"),
        ([-90, 90], None, "depends on the time"),
        ([-10, 40], None, "Neither"),
    ],
)
def test_a_winner_at_equal_time_needs_an_interval_clear_of_zero(elos, winner, words):
    assert report(by_time=elos).winner == winner
    assert words in report(by_time=elos).time_verdict


def test_a_clean_sweep_does_not_stretch_the_plot(tmp_path):
    pytest.importorskip("matplotlib")
    from plywise.analysis.tradeoff.plot import _extent, plot_tradeoff

    sweep = replace(bout(3, ELO_LIMIT), elo_low=300, elo_high=ELO_LIMIT)
    low, high = _extent([bout(2, -100), sweep])
    assert low < -150 and 300 < high < 500
    plot_tradeoff(replace(report(by_time=[0]), by_depth=[sweep]), tmp_path / "plot.pdf")
    assert (tmp_path / "plot.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"depth": 0}, "depth must be"),
        ({"depth": 3, "deepest": 2}, "deepest must be"),
        ({"games": 0}, "games must be"),
        ({"times": [0]}, "time must be"),
        ({"times": [float("nan")]}, "time must be"),
        ({"times": [float("inf")]}, "time must be"),
        ({"workers": 0}, "workers must be"),
        ({"cheap": "material"}, "no method 'material'"),
        ({"cheap": "wordy"}, "'good' where a number is needed"),
        ({"costly": "absent.json"}, "absent.json"),
        ({"start": Harvest(left=14)}, "already over"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(PlywiseError, match=message):
        tradeoff(**{"start": Harvest()} | QUICK | arguments)
