import threading

import pytest

from plywise import CHANCE, Engine, Game, PlywiseError, RulesError, load, search, solve
from tests.algorithms.parties import Party, brute_force
from tests.algorithms.toys import Maze, minimax

BOTH = pytest.mark.parametrize("algorithm", ["maxn", "paranoid"])


class Roundabout(Game):
    """Three players circle for ever, unless player 0 leaves, which it may always do later."""

    players = 3

    left: bool = False

    def moves(self):
        return ["stay", "leave"] if self.player == 0 else ["stay"]

    def play(self, move):
        self.left = move == "leave"
        self.player = (self.player + 1) % 3

    def outcome(self):
        return (1, 0, 0) if self.left else None


@BOTH
def test_the_values_and_the_move_are_those_of_brute_force(algorithm, compiled):
    engine = Engine(algorithm=algorithm, compiled=compiled)
    for seed in range(44 if compiled else 8):
        state = Party(seed=seed, luck=seed % 2, player=seed % 3 - (seed % 10 == 3))
        for depth in 1, 4, 20:
            result = engine.search(state, depth=depth)
            values, move = brute_force(state, depth, paranoid=algorithm == "paranoid")
            assert (result.values, result.move) == (values, move), (seed, depth)
            assert result.value == values[max(state.player, 0)] and result.compiled == compiled
            assert not result.proven or (values, move) == brute_force(state, 20)
        assert result.proven or algorithm == "paranoid"


def test_paranoid_prunes():
    state, options = Party(seed=1, luck=0, size=40), {"depth": 12, "compiled": False}
    full, pruned = (search(state, algorithm=name, **options) for name in ("maxn", "paranoid"))
    assert pruned.nodes < full.nodes


def test_paranoid_is_a_proof_in_a_zero_sum_game_with_chance():
    class Duel(Party):
        players = 2

        def shares(self, salt, size=1):
            return super().shares(salt, size)[0]

    for seed in range(10):
        result = search(Duel(seed=seed), algorithm="paranoid", depth=20, compiled=False)
        assert result.proven and (result.values, result.move) == brute_force(Duel(seed=seed), 20)


@BOTH
def test_where_minimax_applies_no_estimate_outranks_a_win(algorithm):
    for seed in range(20):
        state = Maze(seed=seed, scale=1000.0, size=8)
        result = search(state, algorithm=algorithm, depth=3, compiled=False)
        assert result.value == minimax(state, 3)[0][1] and result.algorithm == algorithm


@BOTH
def test_a_win_is_not_put_off_for_ever(algorithm):
    assert search(Roundabout(), algorithm=algorithm, nodes=300, compiled=False).move == "leave"


@BOTH
@pytest.mark.parametrize("limit", [{"time": 0}, {"nodes": 1}, {"nodes": 500}, {"clock": 0.05}])
def test_there_is_a_legal_move_within_any_limit(algorithm, limit, compiled):
    state = Party(seed=1, size=120)
    result = search(state, algorithm=algorithm, compiled=compiled, **limit)
    assert result.move in state.moves() and len(result.values) == 3 and not result.proven
    assert result.nodes <= limit.get("nodes", result.nodes)


def test_stopping_gives_the_last_finished_iteration():
    seen = []

    def progress(result):
        seen.append(result)
        if result.depth == 3:
            stopper = threading.Thread(target=engine.stop)
            stopper.start()
            stopper.join()

    engine = Engine(algorithm="maxn", depth=100, progress=progress)
    assert engine.search(Party(seed=1, size=120)).values == seen[-1].values
    assert [result.depth for result in seen] == [1, 2, 3]


@BOTH
@pytest.mark.parametrize("limit", [{"depth": 3}, {"time": 0}])
def test_a_finished_game_has_no_move(algorithm, limit):
    result = search(Party(node=16), algorithm=algorithm, compiled=False, **limit)
    assert (result.move, result.proven, result.plies, result.depth) == (None, True, 0, 0)
    assert list(result.values) == Party(node=16).outcome()


@BOTH
def test_a_fair_coin_beats_a_smaller_sure_thing(algorithm):
    class Offer(Game):
        players = 3
        prize: int = 0

        def moves(self):
            return ["sure", "coin"]

        def chances(self):
            return [("heads", 0.5), ("tails", 0.5)]

        def play(self, move):
            self.prize = {"sure": 2, "coin": 0}.get(move, 3)
            self.player = CHANCE if move == "coin" else 0

        def outcome(self):
            return (self.prize, 0, 0) if self.prize else None

    result = search(Offer(), algorithm=algorithm, compiled=False)
    assert (result.move, result.value, result.proven, result.plies) == ("coin", 3, True, None)


def test_a_tuple_of_the_wrong_length_is_an_error_with_the_position():
    class Short(Roundabout):
        def outcome(self):
            return (1, 0) if self.left else None

    with pytest.raises(RulesError, match=r"(?s)2 numbers for 3 players.*left=True"):
        search(Short(), depth=2, compiled=False)


def test_threads_are_refused():
    with pytest.raises(PlywiseError, match="takes no threads"):
        search(Party(), algorithm="maxn", threads=2)


@pytest.mark.parametrize("spec", ["centipede", "centipede:turns=100", "centipede:players=3"])
def test_perfect_play_takes_the_centipedes_pot_at_once(spec):
    result = search(load(spec), depth=200, compiled=False)
    assert (result.algorithm, result.move, result.proven, result.plies) == ("maxn", "take", True, 1)
    assert result.values[:2] == (2, 0)


def test_without_a_bonus_the_centipede_is_passed_to_the_end():
    result = search(load("centipede:bonus=0,turns=4"), depth=9, compiled=False)
    assert (result.line, result.values, result.plies) == (["pass"] * 4, (4, 4), 4)
    assert not solve(load("centipede"), algorithm="paranoid", compiled=False).proven
    with pytest.raises(PlywiseError, match="turns must be"):
        load("centipede:turns=0")


def test_the_three_player_race_is_searched_compiled(samples):
    race = samples("three_player_race")[0]()
    result = search(race, depth=5)
    values, move = brute_force(race, 5)
    assert (result.algorithm, result.compiled, result.move) == ("maxn", True, move)
    assert result.values == pytest.approx(values)
