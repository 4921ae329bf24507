from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest

from plywise import CHANCE, Engine, Game, PlywiseError, RulesError, load, solve
from plywise.algorithms.expectation import chain
from tests.algorithms.dice_toys import (
    NEGATIVE,
    SHORT,
    WRONG_LENGTH,
    Casino,
    CrowdedCasino,
    LonelyCasino,
    Walk,
    branches,
    graph_of,
    utilities,
)
from tests.algorithms.toys import Maze, Pile, Ring, play_out


class Model:
    """A game's graph as numbers. Its values come from powers of a matrix, and not from solving."""

    def __init__(self, root):
        self.graph = graph_of(root)
        self.players = root.players
        children = [child for edges in self.graph.values() for _, _, child in edges]
        self.states = list(dict.fromkeys([*self.graph, *children]))
        number = {state: index for index, state in enumerate(self.states)}
        self.edges = [
            [(p, number[child]) for _, p, child in edges] for edges in self.graph.values()
        ]
        self.prizes = np.array([utilities(s) or [0] * root.players for s in self.states], float)

    def values(self, choices):
        """Everyone's value in each position, given the place of each live position's move."""
        steps = np.eye(len(self.states))
        for index, edges in enumerate(self.edges):
            steps[index] = 0
            for chance, child in edges if choices[index] is None else [edges[choices[index]]]:
                steps[index, child] += chance
        for _ in range(30):
            steps = steps @ steps
            steps /= steps.sum(axis=1, keepdims=True)
        return steps @ self.prizes

    def best_reply(self, choices, player):
        """The most that a player can get from the root, trying every way to play."""
        options = [
            range(len(edges)) if state.player == player else [choice]
            for state, edges, choice in zip(self.graph, self.edges, choices)
        ]
        return max(self.values(choices)[0, player] for choices in product(*options))

    def choices_of(self, engine):
        return [None if s.player == CHANCE else engine.solve(s).move for s in self.graph]


def iterated(root, sweeps=400):
    """Player 0's value by value iteration, which is right if all play ends."""
    model = Model(root)
    values = model.prizes[:, 0].tolist()
    for _ in range(sweeps):
        for index, (state, edges) in enumerate(zip(model.graph, model.edges)):
            terms = [chance * values[child] for chance, child in edges]
            values[index] = (max, min, sum)[state.player](terms)
    return values[0]


@cache
def max_n(state):
    """Exact fractions, so that a tie is a tie."""
    if shares := utilities(state):
        return tuple(map(Fraction, shares)), None
    choices = [(max_n(child)[0], move, chance) for move, chance, child in branches(state)]
    if state.player != CHANCE:
        return max(choices, key=lambda choice: choice[0][state.player])[:2]
    terms = [[Fraction(p).limit_denominator(99) * v for v in values] for values, _, p in choices]
    return tuple(map(sum, zip(*terms))), None


@pytest.mark.sampled
@pytest.mark.parametrize("game", [Casino, CrowdedCasino])
def test_without_cycles_it_is_backward_induction(game, compiled):
    engine = Engine(compiled=compiled)
    for seed in range(40 if compiled else 10):
        state = game(seed=seed, luck=seed % 4, player=seed % 3 - 1)
        values, move = max_n(state)
        result = engine.solve(state)
        assert result.values == pytest.approx([float(value) for value in values], abs=1e-12)
        assert (result.move, result.proven, result.compiled) == (move, True, compiled)


@pytest.mark.sampled
@pytest.mark.parametrize("game", [Casino, LonelyCasino, CrowdedCasino])
def test_with_cycles_nobody_can_gain_by_playing_otherwise(game, compiled):
    engine, proofs = Engine(compiled=compiled and game is not LonelyCasino), 0
    seeds = range(60 if compiled and game is not LonelyCasino else 15)
    for seed in seeds:
        state = game(seed=seed + 100 * compiled, size=9, back=3 + seed % 3, luck=seed % 3)
        result, model = engine.solve(state), Model(state)
        assert result.proven or game is CrowdedCasino
        if result.proven:
            proofs += 1
            choices = model.choices_of(engine)
            assert result.values == pytest.approx(model.values(choices)[0], abs=1e-10)
            for player in range(game.players):
                assert model.best_reply(choices, player) == pytest.approx(result.values[player])
    assert proofs > 0.8 * len(seeds)


def test_pig_agrees_with_value_iteration():
    state = load("pig:goal=7")
    assert solve(state, compiled=False).value == pytest.approx(iterated(state), abs=1e-12)


@pytest.mark.slow
def test_pig_has_its_published_value():
    result = solve(load("pig"))
    assert result.proven
    assert (1 + result.value) / 2 == pytest.approx(0.530593, abs=1e-6)


def test_a_component_too_tangled_to_eliminate_is_iterated(monkeypatch):
    iterations, iterate = [], chain.Chain._iterate
    monkeypatch.setattr(
        chain.Chain, "_iterate", lambda *args: iterations.append(1) or iterate(*args)
    )
    monkeypatch.setattr(chain, "FILL_SHARE", 1 << 40)
    for seed in range(12):
        state = Casino(seed=seed, size=9, back=4, luck=seed % 3)
        model, engine = Model(state), Engine(compiled=False)
        result = engine.solve(state)
        assert result.proven
        assert result.value == pytest.approx(model.best_reply(model.choices_of(engine), 0))
    assert iterations


@pytest.mark.parametrize("pace", [1.0, 1e-12])
def test_slow_convergence_costs_no_accuracy(pace):
    result = solve(Walk(pace=pace, offer=0.3 - 1e-8), compiled=False)
    assert (result.move, result.value) == (0, pytest.approx(0.3, abs=1e-12))


def test_endless_play_is_worth_nothing_and_a_winner_makes_progress():
    def answer(state):
        result = solve(state, algorithm="expectimax", compiled=False)
        return result.value, result.move, result.plies, result.proven

    assert answer(Ring(cell=2)) == (1, 0, 1, True)
    assert answer(Ring(cell=2, prize=-1)) == (0, 1, None, True)
    assert answer(Walk(pace=0.0, offer=-1.0)) == (0, 0, None, True)


@pytest.mark.parametrize("algorithm", ["expectimax", "maxn"])
def test_plain_games_get_the_minimax_value(algorithm):
    engine = Engine(compiled=False)
    for state in [Pile(stones=41), *(Maze(seed=seed, back=seed % 3) for seed in range(6))]:
        result = engine.solve(state, algorithm=algorithm)
        assert (result.value, result.algorithm) == (engine.solve(state).value, algorithm)
        assert play_out(state, result.line).outcome() == (result.plies and result.values[0])


class Chase(Game):
    """In turn, stop or go on. Stopping is best if, and only if, the next player goes on."""

    players = 3
    stopped: bool = False

    def moves(self):
        return ["stop", "go"]

    def play(self, move):
        self.stopped = move == "stop"
        self.player = self.player if self.stopped else (self.player + 1) % 3

    def outcome(self):
        return [(2, 1, 3)[(seat - self.player) % 3] for seat in range(3)] if self.stopped else None


class Truce(Game):
    """Utilities cancel, but for one ending that random play does not find."""

    steps: int = 0
    left: bool = False

    def moves(self):
        return ["leave", "go"]

    def play(self, move):
        self.left, self.steps = move == "leave", self.steps + 1
        self.player = 1 - self.player

    def outcome(self):
        return (0, 0) if self.left else (5, 3) if self.steps == 40 else None


def test_a_game_may_turn_out_not_to_be_zero_sum():
    result = solve(Truce(), algorithm="maxn", compiled=False)
    assert (result.values, result.plies, result.proven) == ((5, 3), 40, True)


def test_players_who_never_settle_get_no_proof():
    result = solve(Chase(), compiled=False)
    assert (result.proven, result.move in Chase().moves()) == (False, True)


@pytest.mark.slow
def test_a_race_of_three_compiles_and_solves(samples):
    game, expected = samples("three_player_race")
    result = solve(game())
    assert result.values == pytest.approx(expected["values"], abs=1e-12)
    assert result.compiled and result.proven


@pytest.mark.sampled
def test_a_game_too_large_is_refused_unless_there_is_a_limit(compiled):
    engine = Engine(memory=0.125, compiled=compiled)
    with pytest.raises(PlywiseError, match=r"too large to solve.* positions .*memory=0.125 MB"):
        engine.solve(load("pig"))
    for limit in ({"nodes": 1}, {"nodes": 5000}, {"time": 0}):
        result = engine.solve(load("pig"), **limit)
        assert (result.move, result.proven) == ("roll", False)
        assert result.nodes <= limit.get("nodes", 1)
    assert engine.solve(load("pig", "97+0 98")).proven


@pytest.mark.slow
def test_an_engine_keeps_what_it_solved_until_cleared():
    engine = Engine()
    first = engine.solve(Casino(back=2))
    assert engine.solve(Casino(back=2)).nodes == 1 < first.nodes
    engine.clear()
    assert engine.solve(Casino(back=2)).nodes == first.nodes


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("flaw", "message"),
    [(NEGATIVE, "negative probability"), (SHORT, "not to 1"), (WRONG_LENGTH, "2 numbers for 3")],
)
def test_broken_rules_are_reported_with_the_position(flaw, message, compiled):
    engine = Engine(compiled=compiled)
    with pytest.raises(RulesError, match=f"(?s){message}.*Position: CrowdedCasino"):
        engine.solve(CrowdedCasino(luck=4, flaw=flaw))
    assert engine.solve(CrowdedCasino()).values == pytest.approx(max_n(CrowdedCasino())[0])
