from pathlib import Path

import pytest

from plywise import Engine, PlywiseError, games, load
from plywise.evaluators.weights import feature_pairs, flatten, terms, unflatten
from plywise.evaluators.weights_file import read_weights
from plywise.games.chess import Chess
from plywise.games.chess.evaluation import untuned

ARBITRARY = unflatten(Chess, (1 + n * n % 97 for n in range(len(flatten(Chess)))))


def estimate(fen, weights=None):
    return sum(terms(load("chess", fen), weights).values())


def with_colours_swapped(fen):
    placement, turn, rights = fen.split()[:3]
    ranks = "/".join(placement.swapcase().split("/")[::-1])
    return f"{ranks} {'b' if turn == 'w' else 'w'} {rights.swapcase()}"


def with_wings_swapped(fen):
    placement, turn = fen.split()[:2]
    return "/".join(rank[::-1] for rank in placement.split("/")) + f" {turn}"


def amount(fen, name):
    """A feature's amount, added up over its table."""
    return terms(load("chess", fen), unflatten(Chess, [1] * len(flatten(Chess))))[name]


def test_the_estimate_has_no_favourite_colour_or_wing(positions):
    for state in positions[::12]:
        fen = state.format_position()
        value = estimate(fen, ARBITRARY)
        assert estimate(with_colours_swapped(fen), ARBITRARY) == pytest.approx(-value, abs=1e-9)
        if not state.castling:
            assert estimate(with_wings_swapped(fen), ARBITRARY) == pytest.approx(value, abs=1e-9)


@pytest.mark.parametrize(
    "fen",
    [
        "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w",
        "K7/PPPPPPPP/8/8/8/8/pppppppp/7k w",
    ],
)
def test_extreme_positions_stay_inside_the_tables(fen):
    assert feature_pairs(load("chess", fen))


@pytest.mark.parametrize(
    ("fen", "name", "count"),
    [
        ("4k3/5ppp/8/8/8/P7/P4PPP/4K3 w", "isolated", 2),
        ("4k3/5ppp/8/8/8/P7/P4PPP/4K3 w", "doubled", 1),
        ("4k3/5ppp/8/8/8/P7/P4PPP/4K3 w", "passed", 1),
        ("4k3/8/3p4/2p1p3/4P3/3P4/8/4K3 w", "supported", -1),
        ("4k3/8/8/1pp5/4P3/3P4/8/4K3 w", "backward", 1),
        ("4k3/pp3ppp/8/8/8/8/P4PPP/1R1RK3 w", "rooks_on_open_files", 1),
        ("4k3/pp3ppp/8/8/8/8/P4PPP/1R1RK3 w", "rooks_on_half_open_files", 2),
        ("4k3/pp3ppp/3p4/3N4/4P3/8/PP3PPP/4K3 w", "knight_outposts", 1),
        ("4k3/ppp2ppp/3p4/3N4/4P3/8/PP3PPP/4K3 w", "knight_outposts", 0),
        ("2b1k1n1/pp6/8/8/8/8/PP6/2B1KB2 w", "bishop_pair", 1),
        ("4k3/pp6/2n1r3/3P4/8/8/PP6/K7 b", "threats_by_pawns", 2),
        ("6k1/5ppp/8/8/8/8/5PPP/R5K1 w", "safe_checks", 1),
    ],
)
def test_a_feature_counts_what_its_name_says(fen, name, count):
    assert amount(fen, name) == pytest.approx(count)


@pytest.mark.parametrize(
    "fen",
    [
        "8/8/3k4/8/8/3KNN2/8/8 w",
        "8/8/3kb3/8/8/3K4/R7/8 w",
        "7r/8/3k4/8/8/3KB3/R7/8 w",
        "k7/8/8/P7/8/3KB3/8/8 w",
        "8/8/3k4/3P4/3K4/8/8/8 w",
    ],
)
def test_a_lead_that_cannot_win_is_worth_little(fen):
    assert abs(estimate(fen)) < 0.8


def test_a_bishop_of_the_corners_colour_wins_with_an_edge_pawn():
    assert estimate("k7/8/8/P7/8/3K1B2/8/8 b") > 2


def test_a_pawn_is_worth_about_one():
    start = Chess().format_position()
    odds = [start.replace("pppppppp", "p" * n + "1" + "p" * (7 - n)) for n in range(8)]
    assert 0.5 < sum(map(estimate, odds)) / 8 - estimate(start) < 1.5


@pytest.mark.slow
@pytest.mark.parametrize("pieces", ["Q7", "R7", "2BB4"])
def test_the_engine_mates_a_bare_king(pieces):
    state, engine = load("chess", f"8/8/8/4k3/8/8/{pieces}/K7 w"), Engine(nodes=30_000)
    while state.outcome() is None:
        state = state.after(engine(state))
    assert state.outcome() == 1


def test_the_material_tier_counts_nine_five_three_three_one():
    state = load("chess:evaluation=material", "4k3/pp6/8/8/8/8/8/QRBNK3 b")
    assert state.evaluate() == 18 == load("chess", state.format_position()).material()
    with pytest.raises(PlywiseError, match="material or positional"):
        load("chess:evaluation=psychic")


def test_the_learned_weights_are_the_default_and_the_untuned_are_kept():
    folder = Path(games.__file__).with_name("weights")
    assert Chess.weights == read_weights(folder / "chess.json", Chess) != untuned.WEIGHTS
    assert read_weights(folder / "chess-untuned.json", Chess) == untuned.WEIGHTS
