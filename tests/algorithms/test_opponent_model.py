import random
from fractions import Fraction
from functools import cache

import pytest

from plywise import CHANCE, Engine, PlywiseError, RulesError, load, search
from plywise.runtime.faults import InterpreterWarning
from tests.algorithms.parties import Party, average, brute_force, hero_of, shares
from tests.algorithms.toys import Maze, Ring


def expectations(start, model, safe):
    """What the hero expects from each position, and the moves that it may make there."""
    hero = hero_of(start)

    def best_moves(state):
        worth = {m: brute_force(state.after(m), 99)[0][state.player] for m in state.moves()}
        return [move for move in worth if worth[move] == max(worth.values())]

    def allowed(state):
        return best_moves(state) if safe else list(state.moves())

    def odds(state):
        if state.player == CHANCE:
            return state.chances()
        if callable(model):
            return model(state)
        legal, best = list(state.moves()), best_moves(state)
        return [(m, model / len(legal) + (m in best) * (1 - model) / len(best)) for m in legal]

    @cache
    def expected(state):
        if state.outcome() is not None:
            return shares(state, state.outcome())
        if state.player == hero:
            return max((expected(state.after(m)) for m in allowed(state)), key=lambda v: v[hero])
        return average([(expected(state.after(move)), p) for move, p in odds(state)])

    return expected, allowed


def leaning(state):
    legal = list(state.moves())
    return [(legal[0], 0.75), (legal[-1], 0.25)]


def first_move(state):
    state.seed += 1  # A model gets a copy, and may spoil it.
    return 0


def as_dict(state):
    return {0: 1.0}


def as_generator(state):
    yield 0, 0.5
    yield 0, 0.5


@pytest.mark.sampled
@pytest.mark.parametrize("safe", [False, True])
@pytest.mark.parametrize("model", [1, 0.25, 0, leaning])
@pytest.mark.parametrize("game", [Maze, Party])
def test_the_value_is_that_of_brute_force(game, model, safe, compiled):
    if compiled and callable(model) and game is Party:
        return
    engine = Engine(opponent=model, safe=safe, depth=30, compiled=compiled)
    for seed in range(12 if compiled else 3):
        state = game(seed=seed, size=12, player=seed % 2)
        result = engine.search(state)
        expected, allowed = expectations(state, model, safe)
        assert result.value == pytest.approx(expected(state)[state.player]), seed
        assert result.value == pytest.approx(expected(state.after(result.move))[state.player])
        assert result.move in allowed(state) and result.compiled == compiled
        assert not result.proven or result.value == brute_force(state, 99)[0][state.player]


@pytest.mark.sampled
@pytest.mark.parametrize("model", [first_move, as_dict, as_generator])
def test_a_model_may_give_a_move_or_odds_in_any_form(model, compiled):
    engine = Engine(opponent=model, depth=30, compiled=compiled)
    for seed in range(8):
        state = Maze(seed=seed, size=12)
        expected, _ = expectations(state, lambda state: [(0, 1)], safe=False)
        result = engine.search(state)
        assert (result.value, result.compiled) == (expected(state)[0], compiled)


@pytest.mark.slow
def test_a_move_that_is_a_tuple_is_not_taken_for_odds():
    class Paired(Maze):
        def moves(self):
            return [(move, 1) for move in Maze.moves(self)]

        def play(self, move):
            Maze.play(self, move[0])

    result = search(Paired(seed=3), opponent=lambda state: (0, 1), depth=30)
    assert (
        result.compiled and result.value == search(Maze(seed=3), opponent=as_dict, depth=30).value
    )


@pytest.mark.slow
def test_a_model_that_cannot_compile_runs_in_the_interpreter():
    class Fresh(Maze):
        pass

    with pytest.warns(InterpreterWarning):
        result = search(Fresh(seed=3), opponent=lambda state: random.choice([0]), depth=30)
    assert result.value == search(Maze(seed=3), opponent=as_dict, depth=30).value


@pytest.mark.parametrize(
    ("model", "message", "compiled"),
    [
        (lambda state: 7, "7, which is not a legal move", True),
        (lambda state: None, "None, which is not a legal move", False),
        (lambda state: [0, 1], "no legal move, nor moves with odds", False),
        (lambda state: [(0, 0.5)], "sum to 0.5", False),
        (lambda state: [(0, 2), (0, -1)], "negative probability", False),
        (lambda state: 1 / 0, r"test_opponent_model.py:\d+: ZeroDivisionError", False),
    ],
)
def test_a_bad_model_is_an_error_with_the_position(model, message, compiled, recwarn):
    with pytest.raises(RulesError, match=f"(?s){message}.*Position: Maze"):
        search(Maze(seed=3), opponent=model, depth=9, compiled=compiled)
    assert not recwarn


def chances_against_random(engine, state, hero):
    """The exact chances of a win and of a loss in tic-tac-toe."""

    @cache
    def walk(state):
        if (outcome := state.outcome()) is not None:
            return outcome * (-1) ** hero == 1, outcome * (-1) ** hero == -1
        if state.player == hero:
            return walk(state.after(engine(state)))
        results = [walk(state.after(move)) for move in state.moves()]
        return tuple(Fraction(sum(column), len(results)) for column in zip(*results))

    return walk(state)


@pytest.mark.slow
def test_safe_traps_beat_a_random_player_more_often_than_minimax_does_and_never_lose():
    start = load("tic-tac-toe")
    engines = Engine(depth=9, exact=True), Engine(depth=9, opponent="random", safe=True)
    plain, safe = ([chances_against_random(e, start, hero) for hero in (0, 1)] for e in engines)
    assert safe == [(Fraction(191, 192), 0), (Fraction(866, 945), 0)]
    assert plain == [(Fraction(191, 192), 0), (Fraction(254, 315), 0)]


def test_a_general_sum_that_shows_late_is_not_taken_for_zero_sum():
    class Late(Ring):
        def outcome(self):
            return (self.prize, 0 if self.prize == 7 else -self.prize) if self.left else None

    engine = Engine(opponent="random", depth=1, compiled=False)
    assert engine.search(Late(cell=2)).values == (1, -1)
    assert engine.search(Late(cell=2, prize=7)).values == (7, 0)


def test_a_win_in_one_is_taken_at_once_and_proven():
    result = search(load("tic-tac-toe", "..o/.x./o.x"), opponent="random")
    assert (result.move, result.value, result.proven, result.depth) == (0, 1, True, 1)


def test_a_finished_game_is_proven_whoever_was_to_move():
    for player in 1, CHANCE:
        result = search(Party(node=16, player=player), opponent="random", compiled=False)
        assert (result.move, result.proven, result.plies) == (None, True, 0)


def test_an_expected_value_is_not_called_proven():
    result = search(load("tic-tac-toe"), opponent="random", depth=9)
    assert result.value == pytest.approx(191 / 192) and not result.proven


def test_a_large_estimate_is_not_worth_a_win_and_a_ring_is_left():
    class Rosy(Ring):
        utility_range = (-1, 1)

        def evaluate(self):
            return 500

    assert search(Rosy(cell=2), opponent="random", nodes=500, compiled=False).move == 0


@pytest.mark.parametrize("limit", [{"time": 0}, {"nodes": 1}, {"nodes": 40}])
def test_there_is_a_legal_move_within_any_limit(limit):
    assert search(load("tic-tac-toe"), opponent=0.1, **limit).move in range(9)


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("tic-tac-toe", {"opponent": 1.5}, "from 0 to 1"),
        ("tic-tac-toe", {"opponent": "weak"}, "from 0 to 1"),
        ("tic-tac-toe", {"opponent": True}, "from 0 to 1"),
        ("tic-tac-toe", {"safe": True}, "needs the option opponent"),
        ("tic-tac-toe", {"opponent": 1, "algorithm": "mcts"}, "takes no opponent"),
        ("tic-tac-toe", {"opponent": 1, "threads": 2}, "threads"),
        ("tic-tic-tic", {"opponent": 1}, "no opponent"),
    ],
)
def test_what_cannot_be_honoured_is_refused(game, options, message):
    with pytest.raises(PlywiseError, match=message):
        search(load(game), compiled=False, **options)
