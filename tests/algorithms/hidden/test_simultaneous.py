import pickle
import random
from itertools import chain

import pytest

from plywise import (
    CHANCE,
    SIMULTANEOUS,
    Game,
    IllegalMove,
    PlywiseError,
    check,
    load,
    match,
    perft,
    search,
    solve,
)
from plywise.algorithms.matrix.simplex import Simplex
from plywise.compiler import Array
from plywise.core.simultaneous import sequenced
from plywise.notation.positions import format_position, parse_position

BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}


class Roshambo(Game):
    """A win with rock pays double."""

    thrown: tuple[str, ...] = ()
    player: int = SIMULTANEOUS

    def moves_of(self, player):
        return list(BEATS)

    def play(self, move):
        self.thrown = move

    def outcome(self):
        if self.thrown:
            one, other = self.thrown
            return ((BEATS[one] == other) - (BEATS[other] == one)) * (
                1 + ({one, other} == {"rock", "scissors"})
            )


MIX = {"rock": 0.25, "paper": 0.5, "scissors": 0.25}


@pytest.mark.sampled
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({}, 1e-9),
        ({"compiled": False}, 1e-9),
        ({"algorithm": "cfr"}, 1e-3),
        ({"algorithm": "mccfr", "nodes": 100_000}, 0.03),
        ({"algorithm": "ismcts", "nodes": 200_000}, 0.05),
    ],
)
def test_every_algorithm_finds_the_mix(options, error):
    for player in 0, 1:
        result = search(Roshambo(), player=player, **options)
        assert dict(result.probabilities) == pytest.approx(MIX, abs=error)
        assert result.move in MIX and result.value == pytest.approx(0, abs=error)


def test_goofspiel_of_five_cards_has_its_known_strategy():
    result = solve(load("goofspiel:cards=5", moves="5"), player=1)
    expected = {1: 0.1123, 2: 0.0241, 3: 0, 4: 0, 5: 0.8636}
    assert result.proven and dict(result.probabilities) == pytest.approx(expected, abs=1e-4)


@pytest.mark.slow
def test_cashing_in_changes_no_value():
    class Plain(type(load("goofspiel:cards=4"))):
        cash_in = None

    state = load("goofspiel:cards=4", moves="2 1,4 3")
    values = [solve(game(**vars(state)), player=1).values for game in (type(state), Plain)]
    assert values[0] == pytest.approx(values[1]) and values[0][0] != 0


def test_a_game_too_large_is_sampled_by_search_and_refused_by_solve():
    state = load("goofspiel", moves="7")
    result = search(state, nodes=500)
    assert result.algorithm == "ismcts" and sum(
        dict(result.probabilities).values()
    ) == pytest.approx(1)
    with pytest.raises(PlywiseError, match=r"over [\d,]+ positions.*memory=128"):
        solve(state)


def test_play_that_comes_round_again_settles_but_is_no_proof():
    class Pennies(Game):
        """Two heads win, and unlike coins lose. Two tails are thrown again."""

        result: int = 0
        player: int = SIMULTANEOUS

        def moves_of(self, player):
            return [0, 1]

        def play(self, move):
            self.result = (3, -1, 0)[sum(move)]

        def outcome(self):
            return self.result or None

    result = solve(Pennies())
    assert not result.proven and result.value == pytest.approx(
        (3 * result.value - 1) / (5 + result.value)
    )


def test_the_simplex_method_gives_a_mix_that_secures_the_value():
    dice, simplex, payoffs = random.Random(1), Simplex(), Array("float64", 49)
    for _ in range(200):
        rows, columns = dice.randint(1, 7), dice.randint(1, 7)
        matrix = [[dice.randint(-2, 2) for _ in range(columns)] for _ in range(rows)]
        values = []
        for game in matrix, [[-payoff for payoff in column] for column in zip(*matrix)]:
            for place, payoff in enumerate(chain(*game)):
                payoffs[place] = payoff
            values.append(simplex.solve(payoffs, 0, len(game), len(game[0])))
            worst = min(sum(p * simplex.mix[r] for r, p in enumerate(c)) for c in zip(*game))
            assert worst == pytest.approx(values[-1], abs=1e-9)
        assert sum(values) == pytest.approx(0, abs=1e-9)


class Auction(Game):
    """Three bid at once for a prize whose worth only player 0 knows."""

    players = 3
    worth: int = 0
    bids: tuple[int, ...] = ()
    player: int = CHANCE

    def chances(self):
        return [(1, 0.5), (3, 0.5)]

    def moves_of(self, player):
        return range(player, 3)

    def play(self, move):
        if self.player == CHANCE:
            self.worth, self.player = move, SIMULTANEOUS
        else:
            self.bids = move

    def outcome(self):
        if self.bids:
            winner = self.bids.index(max(self.bids))
            return tuple((self.worth - self.bids[seat]) * (seat == winner) for seat in range(3))

    def observe(self, player):
        return self.worth if player == 0 else None


@pytest.mark.parametrize("algorithm", ["cfr", "mccfr", "ismcts"])
def test_other_secrets_are_kept_too(algorithm):
    def advice(worth, player):
        options = {"algorithm": algorithm, "nodes": 300, "seed": 1, "compiled": False}
        return search(Auction().after(worth), player=player, **options).probabilities

    assert advice(1, 1) == advice(3, 1) and dict(advice(3, 0))[2] > 0.8 > dict(advice(1, 0))[2]


def test_a_choice_already_made_is_not_seen():
    turns = sequenced(Roshambo())
    mixes = {
        search(turns.after(first), algorithm="ismcts", nodes=99).probabilities for first in MIX
    }
    assert len(mixes) == 1 and pickle.loads(pickle.dumps(turns.after("rock"))) == turns.after(
        "rock"
    )


def test_the_contract():
    assert Roshambo().after(["rock", "paper"]).thrown == ("rock", "paper")
    for move in "rock", ("rock",), ("rock", "well"):
        with pytest.raises(IllegalMove):
            Roshambo().after(move)
    assert [perft(load("goofspiel:cards=3"), depth) for depth in (1, 2, 4, 6)] == [3, 27, 216, 216]
    assert parse_position(Roshambo, format_position(Roshambo())) == Roshambo()
    assert load("goofspiel", moves="5 3 4") == load("goofspiel", moves="5 (3, 4)")
    assert check(Auction, games=5).findings == [] == check("goofspiel:cards=3", games=3).findings
    with pytest.raises(PlywiseError, match="player must be from 0 to 1"):
        search(Roshambo(), player=2)
    with pytest.raises(PlywiseError, match="only player 0 moves"):
        search(load("tic-tac-toe"), player=1)


def test_check_finds_a_false_cash_in():
    class Careless(type(load("goofspiel:cards=3"))):
        def cash_in(self):
            return self.lead

    assert "cash_in()" in check(Careless, games=5, compiled=False).errors[0].message


def test_in_a_match_a_function_is_told_its_observation_and_its_moves():
    def paper(position, moves):
        assert position == Roshambo() and sorted(moves) == sorted(MIX)
        return "paper"

    result = match(Roshambo, paper, lambda _, moves: "rock", games=2, workers=1)
    assert (result.wins, result.utility) == (2, 1)
    with pytest.raises(PlywiseError, match="two parameters"):
        match(Roshambo, lambda state: "rock", "random")
