import pytest

from plywise import PlywiseError, load
from plywise.algorithms.perft import perft

SAMPLES = ["kalah", "breakthrough", "domineering", "hex", "ultimate_tic_tac_toe"]


@pytest.mark.sampled
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [*SAMPLES, "three_player_race"])
def test_the_sample_games_compile_and_count_as_expected(name, samples):
    game, expected = samples(name)
    counts = expected["perft"]
    assert [perft(game(), depth + 1) for depth in range(len(counts))] == counts
    assert perft(game(), 3, compiled=False) == counts[2]


def test_only_sequences_of_the_full_length_count(compiled):
    counts = [perft(load("tic-tic-tic"), depth, compiled=compiled) for depth in range(5)]
    assert counts == [1, 9, 72, 504, 0]


@pytest.mark.parametrize("depth", [-1, 1.5, "3", 1001, None])
def test_a_senseless_depth_is_refused(depth):
    with pytest.raises(PlywiseError, match="depth must be a whole number"):
        perft(load("tic-tac-toe"), depth)
