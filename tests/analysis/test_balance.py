import pytest

from plywise import PlywiseError, balance, load

RANDOM_X = 737 / 1260 + 8 / 63 / 2  # Random tic-tac-toe: X's wins, and half of the draws.


def quick(*designs, **options):
    return balance(*designs, **{"player": "random", "workers": 1} | options)


def test_intervals_cover_the_known_value():
    runs = [quick("tic-tac-toe", games=40, seed=seed)[0] for seed in range(40)]
    assert sum(run.seats[0].score_low < RANDOM_X < run.seats[0].score_high for run in runs) >= 36
    assert sum(run.plies for run in runs) / 40 == pytest.approx(7.626, abs=0.1)
    assert sum(run.draws for run in runs) / 1600 == pytest.approx(8 / 63, abs=0.03)
    assert all(run.seats[0].score + run.seats[1].score == pytest.approx(1) for run in runs)


def test_perfect_players_draw_and_beat_a_random_one():
    (found,) = quick("tic-tac-toe", player="pvs", games=30)
    assert (found.draws, found.plies, found.seats[0].score, found.margins.most) == (30, 9, 0.5, 0)
    assert found.skill.name == "random" and found.skill.score_low > 0.6


def test_variants_are_compared_with_the_first():
    first, second, three = quick(
        "tic-tac-toe", "mnk:m=2,n=2,k=2", "pig:players=3,goal=10", games=200
    )
    gap = second.differences[0]
    assert gap.score == second.seats[0].score - first.seats[0].score and gap.score_low > 0
    assert first.differences is three.differences is None and len(three.seats) == 3


def test_repeated_games_are_no_evidence():
    (found,) = quick("tic-tac-toe", player=lambda state: min(state.moves()), games=50, weaker=None)
    assert found.seats[0].score == 1 and found.seats[0].score_low < 0.5
    assert "Only 1 of the 50" in found.warnings[0]


@pytest.mark.parametrize(("game", "plies"), [("goofspiel:cards=3", 6), ("tic-tic-tic", 3)])
def test_it_takes_any_kind_of_game(game, plies):
    (found,) = quick(game, games=20)
    assert found.plies == plies and len(found.seats) == load(game).players


def test_workers_change_nothing():
    assert quick("kuhn-poker", games=60) == quick("kuhn-poker", games=60, workers=2)


def test_the_plot_replaces_only_its_own_kind(tmp_path):
    (file := tmp_path / "notes.svg").write_text("mine")
    with pytest.raises(PlywiseError, match="left as it is"):
        quick("tic-tac-toe", plot=file)
    quick("tic-tac-toe", games=5, plot=file, force=True)
    assert "Share of wins" in file.read_text()


@pytest.mark.parametrize("options", [{"games": 0}, {"player": "nobody"}, {"player": lambda s: 99}])
def test_bad_input_is_refused(options):
    with pytest.raises(PlywiseError):
        quick("tic-tac-toe", **options)
