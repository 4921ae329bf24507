import pytest

from plywise import RulesError, load
from plywise.algorithms.proof import driver as solving
from plywise.engine.engine import Engine, solve
from plywise.games.connect_four import ConnectFour
from tests.algorithms.toys import LonelyMaze, Maze, NarrowMaze, Pile, Ring, minimax, play_out, tree

SAMPLES = ["kalah", "breakthrough", "domineering", "hex", "ultimate_tic_tac_toe", "chomp_sets"]


def check_against_minimax(result, state, depth, fastest):
    (tier, value, haste), _ = minimax(state, depth)
    after, _ = minimax(state.after(result.move), depth)
    assert (result.values[0], result.proven, after[1]) == (value, True, value), state
    if tier and (fastest or result.plies is not None):
        assert result.plies == abs(haste) == abs(after[2]) + 1, state


@pytest.mark.sampled
@pytest.mark.parametrize("fastest", [False, True])
@pytest.mark.parametrize("game", [Maze, NarrowMaze, LonelyMaze])
def test_random_games_get_the_value_of_minimax(game, fastest, compiled):
    engines = [Engine(compiled=compiled), Engine(compiled=compiled, memory=0.0001)]
    for seed in range(100 if compiled else 30):
        state = game(seed=seed, player=seed % game.players)
        result = engines[seed % 3 == 0].solve(state, fastest=fastest)
        check_against_minimax(result, state, 99, fastest)
        assert play_out(state, result.line).outcome() == result.values[0]
        assert result.compiled == compiled


@pytest.mark.slow
@pytest.mark.parametrize("game", [Maze, NarrowMaze])
def test_with_cycles_endless_play_is_a_draw(game):
    engine, values = Engine(), set()
    for seed in range(60):
        state = game(seed=seed, size=12, back=4, scale=0.0)
        result = engine.solve(state, fastest=True)
        check_against_minimax(result, state, 60, fastest=True)
        values.add((result.value, result.algorithm))
    assert {(0, "retrograde"), (1, "pvs")} <= values


@pytest.mark.parametrize("unit", [0.1, 1e6, 2.0**70])
def test_utilities_of_any_size_are_exact(unit):
    engine = Engine()
    for seed in range(15):
        state = Maze(seed=seed, unit=unit)
        check_against_minimax(engine.solve(state, fastest=True), state, 99, fastest=True)


def test_fractions_are_exact_in_a_game_with_cycles(monkeypatch):
    monkeypatch.setattr(solving, "_FIRST_BUDGET", 256)
    engine = Engine()
    for seed in range(15):
        state = Maze(seed=seed, size=12, back=4, scale=0.0, unit=0.1)
        check_against_minimax(engine.solve(state, fastest=True), state, 60, fastest=True)


def test_fractions_cost_one_pass_and_not_one_for_each_ply():
    states = [Maze(seed=seed, size=90, unit=0.1) for seed in range(10)]
    solved = sum(solve(state).nodes for state in states)
    deepened = sum(solve(state, depth=999).nodes for state in states)
    assert solved < deepened / 2


@pytest.mark.sampled
def test_a_ring_is_left_only_for_a_win(compiled):
    won, avoided = solve(Ring(), compiled=compiled), solve(Ring(prize=-1), compiled=compiled)
    assert (won.value, won.line, won.proven) == (1, [1, 1, 0], True)
    assert (avoided.value, avoided.plies, avoided.proven) == (0, None, True)


@pytest.mark.slow
def test_a_game_may_outlast_the_deepest_search():
    result = solve(Pile(stones=4002), fastest=True)
    assert (result.value, result.move, result.plies) == (1, 2, 2001)


@pytest.mark.slow
def test_a_game_without_end_is_reported(monkeypatch):
    monkeypatch.setattr(solving, "_GRAPH_MEMORY", 1)
    monkeypatch.setattr(solving, "_PATIENCE", 1000)
    with pytest.raises(RulesError, match=r"toys.py:\d+: Pile is still going after 1,000 plies"):
        solve(Pile(stones=-1))


def test_a_lost_game_is_drawn_out_even_without_fastest():
    result = solve(tree([[-1], [[[[[-1]]]]]]))
    assert (result.move, result.plies) == (1, 6)


@pytest.mark.sampled
@pytest.mark.parametrize("limit", [{"nodes": 1}, {"nodes": 9999}, {"time": 0}, {"depth": 3}])
def test_a_limit_ends_it_unproved_with_a_legal_move(limit):
    result = solve(ConnectFour(), **limit)
    assert not result.proven
    assert result.move in range(1, 8)
    assert result.nodes <= limit.get("nodes", result.nodes)


def test_threads_agree_with_one():
    state = ConnectFour.parse_position("335662333565")
    alone, together = solve(state, fastest=True), solve(state, fastest=True, threads=3)
    assert (together.value, together.plies) == (alone.value, alone.plies)


def test_hints_that_contradict_the_rules_are_reported():
    class Boastful(Pile):
        def value_bounds(self):
            return (1, 1) if self.stones == 8 else (-1, 1)

    with pytest.raises(RulesError, match="hints contradict its rules"):
        solve(Boastful(stones=8), compiled=False)


@pytest.mark.sampled
@pytest.mark.parametrize("name", SAMPLES)
def test_the_sample_games_have_their_expected_values(name, samples):
    game, expected = samples(name)
    engine = Engine()
    for endgame in expected["endgames"]:
        moves = [tuple(move) if isinstance(move, list) else move for move in endgame["moves"]]
        result = engine.solve(play_out(game(), moves))
        assert (result.value, result.proven) == (endgame["value"], True)
        assert result.compiled
    if expected["value"] is not None:
        assert engine.solve(game()).value == expected["value"]


@pytest.mark.slow
def test_a_game_that_seldom_transposes_is_scouted_and_keeps_its_value():
    # FForum's position 12, whose published score is -8.
    state = load("othello", "--O--O--X-OOOOX-XXOOOXOOXXOXOXOOXXOXXOOOXXXXOOOO--OXXX---XXXXX-- O")
    engine = Engine(threads=2)
    first = engine.solve(state, threads=1)
    engine.clear()
    assert engine.solve(state, threads=1).nodes == first.nodes
    engine.clear()
    assert first.value == engine.solve(state).value == -8
    misled = {name: [-9 * weight for weight in table] for name, table in state.weights.items()}
    astray = solve(state, weights=misled)
    assert (astray.value, astray.proven) == (-8, True)
    assert astray.nodes > first.nodes
