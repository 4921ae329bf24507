import pytest

from plywise import CHANCE, PlywiseError, load, solve
from tests.algorithms.toys import play_out


def test_holding_banks_the_stake_and_a_one_loses_it():
    state = play_out(load("pig"), ["roll", 4, "roll", 6, "hold", "roll", 5])
    assert (state.scores, state.stake, state.player) == ([10, 0], 5, 1)
    assert play_out(state, ["roll", 1]) == load("pig", "10 0")


def test_a_turn_starts_with_a_roll():
    assert list(load("pig").moves()) == ["roll"]
    assert load("pig").after("roll").player == CHANCE


def test_reaching_the_goal_wins_at_once():
    assert play_out(load("pig", "0 90+4"), ["roll", 6]).outcome() == -1
    assert play_out(load("pig", "0 90+4"), ["roll", 5]).outcome() is None
    ending = play_out(load("pig:players=3,goal=10", "0 0 8+0"), ["roll", 2])
    assert ending.outcome() == [-0.5, -0.5, 1]


@pytest.mark.parametrize("text", ["0+0 0", "41 30+12", "41+3 30 rolling"])
def test_positions_are_read_as_they_are_written(text):
    assert load("pig", text).format_position() == text


@pytest.mark.parametrize("text", ["", "1", "1+1 2+2", "1 2 3", "100 0", "1 x", "-1 0", "1+ 0"])
def test_a_bad_position_is_refused(text):
    with pytest.raises(PlywiseError):
        load("pig", text)


@pytest.mark.parametrize("options", ["players=1", "players=5", "goal=0"])
def test_bad_options_are_refused(options):
    with pytest.raises(PlywiseError, match="must be from"):
        load(f"pig:{options}")


def test_the_estimate_is_near_the_exact_value():
    for text in ["92+0 92", "85+8 93", "93 88+4 rolling"]:
        state = load("pig", text)
        assert state.evaluate() == pytest.approx(solve(state, compiled=False).values[0], abs=0.5)
    assert load("pig").evaluate() == pytest.approx(2 * 0.530593 - 1, abs=0.02)


def test_estimates_for_more_players_sum_to_zero_and_favour_the_leader():
    shares = load("pig:players=4", "10+0 20 70 5").evaluate()
    assert sum(shares) == pytest.approx(0)
    assert max(shares) == shares[2]
