import pytest

from plywise import CHANCE, Engine, Game, PlywiseError, RulesError, load, search
from plywise.algorithms.expectimax.search import Expectimax
from tests.algorithms.dice_toys import (
    NEGATIVE,
    SHORT,
    BoundedCasino,
    Casino,
    LonelyCasino,
    Walk,
    expectimax,
)
from tests.algorithms.toys import Maze, Ring, minimax, play_out


@pytest.mark.parametrize(
    ("game", "scales", "compiled"),
    [
        (Casino, (0.25, 0.4), True),
        (BoundedCasino, (0.5, 0.9), True),
        (BoundedCasino, (0.5, 0.9), False),
        (LonelyCasino, (0.5, 0.9), False),
    ],
)
def test_value_and_move_are_those_of_brute_force(game, scales, compiled):
    engine = Engine(compiled=compiled)
    for seed in range(60 if compiled else 12):
        scale, player = scales[seed % len(scales)], seed % (game.players + 1) - 1
        state = game(seed=seed, back=seed % 4, luck=seed % 5 % 4, scale=float(scale), player=player)
        for depth in (7, 2, 5):
            result = engine.search(state, depth=depth)
            value, move = expectimax(state, depth)
            assert (result.values[0], result.compiled) == (value, compiled)
            assert result.move == move or (result.proven and state.back)
            play_out(state, result.line)


@pytest.mark.parametrize("game", [Casino, BoundedCasino])
def test_a_proof_is_the_value_of_the_whole_game(game):
    engine, proofs = Engine(), 0
    for seed in range(50):
        state = game(seed=seed, size=16, luck=seed % 3, scale=1.25)
        truth = expectimax(state, 30)[0]
        for depth in range(1, 17):
            if (result := engine.search(state, depth=depth)).proven:
                proofs += depth < 5
                assert result.value == truth == expectimax(state.after(result.move), 30)[0]
        assert result.proven
    assert proofs


def test_star1_saves_nodes_where_estimates_are_bounded():
    def nodes(game):
        engine = Engine(depth=6)
        return sum(engine.search(game(seed=seed, size=100)).nodes for seed in range(30))

    assert nodes(BoundedCasino) < nodes(Casino)


def test_another_estimate_is_not_held_to_the_games_promise():
    engine = Engine(depth=4, compiled=False, evaluate=lambda state: 40 * state.evaluate())
    assert all(-1 <= engine.search(BoundedCasino(seed=seed)).value <= 1 for seed in range(10))


def test_without_chance_it_is_minimax():
    for seed in range(10):
        result = search(Maze(seed=seed), algorithm="expectimax", depth=30, compiled=False)
        (_, value, _), move = minimax(Maze(seed=seed), 30, haste=False)
        assert (result.value, result.move, result.proven) == (value, move, True)
        assert play_out(Maze(seed=seed), result.line).outcome() == value


def test_a_win_is_not_put_off_round_a_cycle():
    assert search(Ring(cell=2), algorithm="expectimax", depth=12, compiled=False).move == 0


class Coin(Game):
    """A sure 2, against a coin that pays 3 either way."""

    prize: int = 0

    def moves(self):
        assert self.player != CHANCE
        return ["sure", "coin"]

    def chances(self):
        return [("heads", 0.5), ("tails", 0.5)]

    def play(self, move):
        self.prize = {"sure": 2, "coin": 0}.get(move, 3)
        self.player = CHANCE

    def outcome(self):
        return self.prize or None

    def stuck(self):
        return 0


def test_chance_is_averaged_and_counts_as_a_ply():
    assert search(Coin(), depth=1, compiled=False).move == "sure"
    result = search(Coin(), depth=2, compiled=False)
    assert (result.move, result.value, result.proven) == ("coin", 3, True)


def test_there_is_always_a_legal_move_and_none_at_the_end(compiled):
    engine = Engine(compiled=compiled)
    for limit in ({"time": 0}, {"nodes": 1}, {"clock": 0}, {"level": 1}):
        result = engine.search(Casino(), **limit)
        assert result.move in Casino().moves()
        assert not result.proven
    assert engine.search(Casino(back=3), nodes=500).nodes <= 500
    assert engine.search(Casino(player=CHANCE), nodes=1).move is None
    over = engine.search(Casino(node=40), depth=3)
    assert (over.move, over.proven, over.value) == (None, True, Casino(node=40).outcome())


def test_progress_comes_at_each_depth_and_may_stop_the_search():
    depths = []

    def watch(result):
        depths.append(result.depth)
        if result.depth == 4:
            engine.stop()

    engine = Engine(depth=50, progress=watch, compiled=False)
    assert engine.search(load("pig")).depth == 4
    assert depths == [1, 3, 4]  # After one ply only chance can move.


def test_a_seed_breaks_ties_only():
    state = next(s for n in range(99) if len((s := Casino(seed=n, scale=0.0)).moves()) == 3)
    results = [search(state, depth=1, seed=seed) for seed in range(20)]
    assert len({result.move for result in results}) > 1
    assert {result.value for result in results} == {expectimax(state, 1)[0]}


@pytest.mark.parametrize("state", [Walk(player=CHANCE, pace=0.0), Ring(prize=-1)])
def test_the_deepest_search_fits_the_interpreters_stack(state, monkeypatch):
    begin = Expectimax.begin

    def skip_ahead(worker, *arguments):
        begin(worker, *arguments)
        worker.depth = 999

    monkeypatch.setattr(Expectimax, "begin", skip_ahead)
    result = search(state, algorithm="expectimax", depth=1000, compiled=False)
    assert (result.depth, result.proven) == (1000, False)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"flaw": NEGATIVE}, "negative probability"),
        ({"flaw": SHORT}, "not to 1"),
        ({"scale": 9.0}, "outside the estimate_range"),
    ],
)
def test_broken_rules_are_reported_with_the_position(fields, message, compiled):
    with pytest.raises(RulesError, match=f"(?s){message}.*Position: BoundedCasino"):
        search(BoundedCasino(luck=4, **fields), depth=6, compiled=compiled)


def test_threads_are_refused():
    with pytest.raises(PlywiseError, match="takes no threads"):
        search(Casino(), algorithm="expectimax", depth=2, threads=2)
