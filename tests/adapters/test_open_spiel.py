import random

import numpy as np
import pytest

from plywise import Engine, PlywiseError, RulesError, explain, perft, search, solve

pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel is not installed")

pytestmark = pytest.mark.filterwarnings("error::plywise.InterpreterWarning")


def state_of(name, *actions):
    state = pyspiel.load_game(name).new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


def brute_force(state):
    """Each player's value, if every one plays the first move that is best for them."""
    if state.is_terminal():
        return np.array(state.returns())
    if state.is_chance_node():
        return sum(p * brute_force(state.child(action)) for action, p in state.chance_outcomes())
    values = (brute_force(state.child(action)) for action in state.legal_actions())
    return max(values, key=lambda value: value[state.current_player()])


@pytest.mark.parametrize(
    ("name", "actions"),
    [
        ("tic_tac_toe", (4, 1, 0)),
        ("nim(pile_sizes=1;2;3)", ()),
        ("connect_four(rows=2,columns=4,x_in_row=3)", (1,)),
        ("dots_and_boxes(num_rows=1,num_cols=2)", (0,)),
        ("pig(winscore=4,diceoutcomes=3,horizon=5)", ()),
        ("pig(winscore=3,diceoutcomes=2,horizon=5,players=3)", ()),
        ("catch(rows=4,columns=3)", ()),
        ("cliff_walking(height=2,width=3,horizon=5)", ()),
    ],
)
def test_solving_agrees_with_brute_force_and_leaves_the_state_alone(name, actions):
    state = state_of(name, *actions)
    result = solve(state)
    assert result.proven and not result.compiled and tuple(state.history()) == actions
    assert result.values == pytest.approx(brute_force(state))
    if not state.is_chance_node():
        assert result.value == pytest.approx(
            brute_force(state.child(result.move))[state.current_player()]
        )


def test_white_is_player_one_in_its_chess():
    state = pyspiel.load_game("chess").new_initial_state("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
    result = search(state, depth=2)
    assert state.action_to_string(result.move) == "Ra8#"
    assert (result.value, result.values, result.proven) == (1, (-1, 1), True)


def test_one_engine_keeps_apart_sizes_and_starts():
    engine = Engine(depth=4)
    nims = [state_of(f"nim(pile_sizes=2;2,is_misere={flag})", 0, 1) for flag in (False, True)]
    assert [engine.search(state).value for state in nims] == [-1, 1]
    chess = pyspiel.load_game("chess")
    fens = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "6k1/5pp1/8/8/8/8/8/R3K3 w - - 0 1"
    starts = map(chess.new_initial_state, fens)
    assert [engine.search(state, depth=2).value for state in starts] == [1, 0]


def test_kuhn_poker_is_worth_minus_an_eighteenth():
    result = solve(state_of("kuhn_poker"))
    assert result.value == pytest.approx(-1 / 18, abs=1e-4) and not result.compiled


@pytest.mark.parametrize("algorithm", ["cfr", "ismcts"])
def test_a_player_never_sees_the_other_hand(algorithm):
    answers = [
        search(state_of("kuhn_poker", card, 1, 1), algorithm=algorithm, nodes=100, seed=1)
        for card in (0, 2)
    ]
    assert len({(answer.move, answer.value, answer.probabilities) for answer in answers}) == 1


def test_simultaneous_moves_are_refused_until_they_are_taken_in_turn():
    game = pyspiel.load_game("matrix_rps")
    with pytest.raises(PlywiseError, match="convert_to_turn_based"):
        search(game.new_initial_state())
    result = solve(pyspiel.convert_to_turn_based(game).new_initial_state())
    assert dict(result.probabilities) == pytest.approx(dict.fromkeys(range(3), 1 / 3), abs=1e-3)


def test_a_game_that_draws_its_own_random_numbers_is_refused():
    with pytest.raises(PlywiseError, match="its own random numbers"):
        search(state_of("negotiation"))


def test_explain_and_perft_take_a_state():
    explanation = explain(state_of("tic_tac_toe", 0, 3, 1, 4))
    assert (explanation.move, explanation.to_json()["move"]) == (2, "x(0,2)")
    assert perft(state_of("chess"), 2) == 400


@pytest.mark.parametrize("in_python", [True, False])
def test_the_bot_plays_in_either_evaluate_bots(in_python):
    from open_spiel.python.algorithms.evaluate_bots import evaluate_bots

    from plywise.adapters import OpenSpielBot

    def play(state, *bots):
        if in_python:
            return evaluate_bots(state, bots, np.random.RandomState(0))
        return pyspiel.evaluate_bots(state, list(bots), 0)

    bot = OpenSpielBot(depth=5)
    assert isinstance(bot, pyspiel.Bot)
    assert play(state_of("tic_tac_toe", 4, 1), bot, bot) == [1, -1]
    bot = OpenSpielBot(nodes=50)
    assert abs(play(state_of("kuhn_poker"), bot, bot)[0]) in (1, 2)


@pytest.fixture
def python_games():
    from open_spiel.python.games import kuhn_poker, tic_tac_toe

    return kuhn_poker, tic_tac_toe


def test_a_reused_engine_follows_a_python_games_rules(python_games, monkeypatch):
    state, engine = state_of("python_tic_tac_toe", 0, 3, 1, 4, 8), Engine()
    assert engine.solve(state).values == (-1, 1)
    monkeypatch.setattr(python_games[1], "_line_exists", lambda board: None)
    assert engine.solve(state).values == (0, 0)
    monkeypatch.setattr(type(state), "returns", lambda self: [1, 1])
    with pytest.raises(RulesError, match="says that it is zero-sum"):
        engine.solve(state)


def test_a_python_game_must_deal_at_chance_nodes(python_games, monkeypatch):
    game = pyspiel.load_game("python_kuhn_poker")
    assert solve(game.new_initial_state()).value == pytest.approx(-1 / 18, abs=1e-4)

    def dealt(self):
        state = python_games[0].KuhnPokerState(self)
        state.cards = random.sample(range(3), 2)
        return state

    monkeypatch.setattr(type(game), "new_initial_state", dealt)
    with pytest.raises(RulesError, match="Deal at chance nodes"):
        search(game.new_initial_state())
