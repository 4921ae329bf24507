import random
from collections import Counter
from itertools import combinations

import pytest

from plywise import CHANCE, Bits, load, match, search
from plywise.core.playing import legal_moves
from plywise.games.holdem.hands import card_name, kind_of, strength

NAMES = [card_name(card) for card in range(52)]


def worth(text):
    return strength(Bits(sum(1 << NAMES.index(name) for name in text.split())))


def test_hands_rank_as_in_poker():
    rising = [
        "7c 5d 4h 3s 2c",
        "Ac Kd Qh Js 9c 3d 2h",
        "2c 2d Ah Ks Jc",
        "2c 2d Ah Ks Qc",
        "Ac Ad Kh Ks 2c 2d 3h",
        "Ac Ad Kh Ks Qc Qd 3h",
        "Qc Qd Qh Ks Ac 2d 3h",
        "Ac 2d 3h 4s 5c Kd Kh",
        "Ac 2d 3h 4s 5c 6d",
        "Tc Jd Qh Ks Ac",
        "2c 3c 4c 5c 7c 6d",
        "2c 2d 2h 3s 3c 3d As",
        "2c 2d 2h 2s 3c 3d 3h",
        "2c 2d 2h 2s Ac",
        "Ac 2c 3c 4c 5c 6d Kc",
    ]
    values = list(map(worth, rising))
    assert values == sorted(set(values))
    assert worth("Ac Kd Qh Js 9c 3d 2h") == worth("Ad Kh Qs Jc 9d 8d 7h")


def test_a_short_deck_has_the_hands_that_counting_gives():
    """Five ranks: each straight flush, and so on down to the pairs."""
    kinds = Counter(
        kind_of(strength(Bits(sum(1 << c for c in h)))) for h in combinations(range(20), 5)
    )
    assert kinds == {8: 4, 7: 80, 6: 480, 4: 1020, 3: 1920, 2: 4320, 1: 7680}


@pytest.mark.parametrize("rounds", [2, 4])
def test_it_keeps_in_lockstep_with_openspiel(rounds):
    pyspiel = pytest.importorskip("pyspiel")
    each = lambda *numbers: " ".join(map(str, numbers[:rounds]))  # noqa: E731
    theirs_start = pyspiel.load_game(
        "universal_poker",
        {
            "betting": "limit",
            "numPlayers": 2,
            "numRounds": rounds,
            "blind": "1 2",
            "firstPlayer": each(1, 2, 2, 2),
            "raiseSize": each(2, 2, 4, 4),
            "maxRaises": each(3, 4, 4, 4),
            "numBoardCards": each(0, 3, 1, 1),
            "numSuits": 4,
            "numRanks": 13,
            "numHoleCards": 2,
        },
    )
    dice, splits = random.Random(rounds), 0
    for game in range(400):
        ours, theirs = load(f"limit-holdem:rounds={rounds}"), theirs_start.new_initial_state()
        while moves := legal_moves(ours):
            assert (moves, ours.player) == (theirs.legal_actions(), theirs.current_player())
            # Low cards and aces make for wheels, kickers and split pots.
            crowded = [card for card in moves if card < 20 or card > 47]
            choices = crowded if ours.player == CHANCE and game % 2 else moves + moves[-2:] * 5
            ours = ours.after(move := dice.choice(choices))
            theirs.apply_action(move)
        assert [ours.outcome(), -ours.outcome()] == theirs.returns()
        splits += ours.outcome() == 0
    assert splits > 0


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_the_shipped_strategy_is_small_and_plays_sensibly():
    state = load("limit-holdem", "As Ah 7c 2d")
    assert state.strategy_file.stat().st_size < 10_000_000
    aces = search(state)
    assert aces.algorithm == "mccfr" and dict(aces.probabilities)[2] > 0.8 and aces.value > 2
    result = match("limit-holdem", "auto", lambda _, moves: 1, games=300, workers=1)
    assert result.utility_low > 0
