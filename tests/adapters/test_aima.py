"""aima-python is not a package, so these games are written here in its two styles."""

import copy
from collections import defaultdict, namedtuple

import pytest

from plywise import Engine, PlywiseError, RulesError, explain, perft, search, solve
from plywise.adapters.source import cancels

pytestmark = pytest.mark.filterwarnings("error::plywise.InterpreterWarning")

State = namedtuple("State", "to_move utility board moves")
Rolled = namedtuple("Rolled", "to_move left chance")


class Base:
    def terminal_test(self, state):
        return not self.actions(state)

    def to_move(self, state):
        return state.to_move


def completes(board, square, length):
    def run(dx, dy, count=0):
        ahead = square[0] + dx * (count + 1), square[1] + dy * (count + 1)
        return run(dx, dy, count + 1) if board.get(ahead) == board[square] else count

    steps = (0, 1), (1, 0), (1, 1), (1, -1)
    return any(run(dx, dy) + 1 + run(-dx, -dy) >= length for dx, dy in steps)


class Noughts(Base):
    """Its states cannot be hashed, and still list moves once the game is won."""

    def __init__(self, size=3, length=3):
        self.length = length
        self.initial = State("X", 0, {}, [(x, y) for x in range(size) for y in range(size)])

    def actions(self, state):
        return state.moves

    def result(self, state, move):
        board, is_x = state.board | {move: state.to_move}, state.to_move == "X"
        utility = completes(board, move, self.length) * (1 if is_x else -1)
        return State("XO"[is_x], utility, board, [m for m in state.moves if m != move])

    def utility(self, state, player):
        return state.utility if player == "X" else -state.utility

    def terminal_test(self, state):
        return state.utility != 0 or not state.moves


class Grid(defaultdict):
    """As in the notebook: the turn and the result are attributes of a dict."""

    def __init__(self, to_move=None, utility=0):
        self.to_move, self.utility = to_move, utility


class NotebookNoughts:
    initial = Grid("X")
    squares = {(x, y) for x in range(3) for y in range(3)}
    utility = Noughts.utility

    def actions(self, board):
        return self.squares - set(board)

    def result(self, board, square):
        child = Grid("XO"[board.to_move == "X"])
        child.update(board)
        child[square] = board.to_move
        child.utility = completes(child, square, 3) * (1 if board.to_move == "X" else -1)
        return child

    def is_terminal(self, board):
        return board.utility != 0 or len(board) == 9


class TwoPlies(Base):
    """A state is the path so far, and only inner ones say whose turn it is."""

    initial = ""
    leaves = {"aa": 3, "ab": 12, "ac": 8, "ba": 2, "bb": 4, "bc": 6, "ca": 14, "cb": 5, "cc": 2}

    def actions(self, state):
        return list("abc") if len(state) < 2 else []

    def result(self, state, move):
        return state + move

    def utility(self, state, player):
        return self.leaves[state] if player == "MAX" else -self.leaves[state]

    def to_move(self, state):
        return ["MAX", "MIN"][len(state)]


class Race(Base):
    """Roll 1 or 2, then step by that or by one. Whoever reaches 0 wins."""

    initial = Rolled("W", 2, None)

    def chances(self, state):
        return [1, 2]

    def probability(self, chance):
        return {1: 0.25, 2: 0.75}[chance]

    def outcome(self, state, chance):
        return state._replace(chance=chance)

    def actions(self, state):
        return sorted({1, state.chance})

    def result(self, state, move):
        return Rolled("WB"[state.to_move == "W"], state.left - move, None)

    def terminal_test(self, state):
        return state.left <= 0

    def utility(self, state, player):
        return -1 if player == state.to_move else 1


def after(game, *moves):
    state = game.initial
    for move in moves:
        state = game.result(state, move)
    return state


@pytest.mark.slow
@pytest.mark.parametrize("game", [Noughts(), NotebookNoughts()])
def test_both_styles_are_solved_for_either_player(game):
    result = solve(game, after(game, (1, 1), (0, 1)))
    assert (result.value, result.values, result.proven) == (1, (1, -1), True)
    result = solve((game, after(game, (0, 0), (1, 0), (0, 1), (1, 1), (2, 2))))
    assert (result.move, result.value, result.values) == ((1, 2), 1, (-1, 1))


@pytest.mark.slow
def test_a_game_alone_is_its_initial_state():
    assert solve(Noughts()).value == 0
    assert perft(Noughts(2, 2), 3) == 24 and perft(Noughts(2, 2), 4) == 0


def test_a_finished_game_has_no_move_though_it_lists_some():
    game = Noughts()
    result = search(game, after(game, (0, 0), (1, 0), (0, 1), (1, 1), (0, 2)))
    assert (result.move, result.value, result.values) == (None, -1, (1, -1))


def test_an_engine_is_a_player():
    game, engine = Noughts(), Engine(depth=6)
    state = after(game, (1, 1))
    while not game.terminal_test(state):
        state = game.result(state, engine(game, state))
    assert state.utility == 0


@pytest.mark.slow
def test_one_engine_keeps_apart_games_whose_states_are_equal():
    engine = Engine()
    values = [engine.solve(Noughts(2, length)).value for length in (2, 3, 2)]
    assert values == [1, 0, 1]


def test_the_textbooks_tree_is_explained_leaf_for_leaf():
    explanation = explain(TwoPlies(), "")
    assert (explanation.move, explanation.value) == ("a", 3)
    assert explanation.leaves_read == [3, 12, 8, 2, 14, 5, 2]
    result = solve(TwoPlies(), "c")
    assert (result.move, result.value, result.values) == ("c", -2, (2, -2))


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("members", "line", "values"),
    [
        ({"to_move": lambda self, state: "MAX"}, "ca", (14,)),
        ({"utility": lambda self, state, player: self.leaves[state]}, "aa", (3, -3)),
        ({"utility": lambda self, s, who: self.leaves[s] + (who == "MIN")}, "ca", (14, 15)),
    ],
)
def test_one_player_and_utilities_of_other_kinds(members, line, values):
    result = solve(type("Custom", (TwoPlies,), members)())
    assert ("".join(result.line), result.values) == (line, values)


def test_turns_need_not_alternate_and_players_may_be_three():
    class Party(Base):
        initial = ()

        def to_move(self, state):
            return "aabc"[len(state)]

        def actions(self, state):
            return [0, 1] * (len(state) < 4)

        def result(self, state, move):
            return (*state, move)

        def utility(self, state, player):
            return {"a": state[0] + state[1], "b": -state[2], "c": 3 * state[3]}[player]

    result = solve(Party())
    assert (result.line, result.values) == ([1, 1, 0, 1], (2, 0, 3))


def test_a_stochastic_game_rolls_before_each_move():
    assert (solve(Race()).move, solve(Race()).value) == (None, 0.75 - 0.25)
    result = solve(Race(), Rolled("B", 2, 2))
    assert (result.move, result.values) == (2, (-1, 1))
    assert solve(Race(), Rolled("W", 3, 2)).value == -0.5


def test_backgammon_is_refused_for_keeping_state_on_the_game():
    game = Race()
    game.allow_bear_off = {"W": False, "B": False}
    with pytest.raises(PlywiseError, match="not in the state"):
        search(game)


def test_rules_that_change_their_arguments_do_not_reach_the_callers():
    class InPlace(Noughts):
        calls = 0

        def result(self, state, move):
            self.calls += 1
            child = super().result(state, move)
            state.board[move] = "?"
            state.moves.clear()
            return child

    game, state = InPlace(), after(Noughts(), (1, 1), (0, 1), (0, 0))
    before = copy.deepcopy((vars(game), state))
    assert solve(game, state).value == -1
    assert (vars(game), state) == before


def test_states_may_be_objects_that_are_known_by_identity():
    class Place:
        def __init__(self, to_move):
            self.to_move = to_move

    root, left, right = Place("MAX"), Place("MIN"), Place("MIN")

    class Lookup(TwoPlies):
        initial, to_move = root, Base.to_move
        leaves, exits = {left: 1, right: 2}, {root: {"l": left, "r": right}}

        def actions(self, state):
            return list(self.exits.get(state, ()))

        def result(self, state, move):
            return self.exits[state][move]

    engine = Engine()
    assert engine(Lookup()) == "r"
    Lookup.leaves[left] = 3
    assert engine(Lookup()) == "l"


def test_a_callback_gets_the_state():
    result = search(Noughts(), depth=1, evaluate=lambda state: (2, 1) in state.board)
    assert (result.move, result.value) == ((2, 1), 1)


def test_an_exception_in_the_game_is_a_rules_error():
    game = TwoPlies()
    game.leaves = {}
    with pytest.raises(RulesError, match="KeyError: 'aa'") as caught:
        solve(game)
    assert isinstance(caught.value.__cause__, KeyError)


class Coins(Base):
    """Take a coin from either end of the row. `utility` is the lead so far."""

    initial = State("A", 0, (1, *[2] * 30, 9), ["left", "right"])

    def actions(self, state):
        return state.moves if state.board else []

    def result(self, state, end):
        row, is_a = state.board, state.to_move == "A"
        coin, row = (row[0], row[1:]) if end == "left" else (row[-1], row[:-1])
        return State("AB"[is_a], state.utility + (coin if is_a else -coin), row, state.moves)

    def utility(self, state, player):
        return state.utility if player == "A" else -state.utility


def test_utility_is_the_estimate():
    result = search(Coins(), depth=1)
    assert (result.move, result.value, result.proven) == ("right", 9, False)
    assert explain(Coins(), depth=1).value == 9
    assert search(Coins(), nodes=20).algorithm == "pvs"


@pytest.mark.slow
def test_a_utility_that_says_nothing_until_the_end_leaves_the_search_to_playouts():
    assert search(Noughts(5, 4), nodes=40).algorithm == "mcts"
    assert search(Race(), Rolled("W", 90, 1), nodes=40).algorithm == "mcts"
    assert search(TwoPlies(), depth=1).value == 0


@pytest.mark.sampled
@pytest.mark.parametrize("leftover", ["start", 0, (), State("Z", 0, (), [])])
def test_initial_may_be_a_leftover_when_a_state_is_given(leftover):
    game = Coins()
    game.initial = leftover
    result = solve(game, Coins.initial._replace(board=(1, 2, 9)))
    assert (result.move, result.values) == ("right", (8, -8))


class Deal(Base):
    """One pair of offers in 400 is good for both, and minimax would prune it."""

    initial = ()

    def to_move(self, offers):
        return len(offers) % 2

    def actions(self, offers):
        return range(20) if len(offers) < 2 else []

    def result(self, offers, offer):
        return (*offers, offer)

    def utility(self, offers, player):
        if offers == (19, 19):
            return 5
        return 0 if len(offers) < 2 or offers[0] == 0 else (-1, 1)[player]


@pytest.mark.slow
def test_no_proof_rests_on_the_guess_that_utilities_cancel():
    for result in solve(Deal()), search(Deal()), search(Deal(), depth=2):
        assert (result.move, result.values, result.proven) == (19, (5, 5), True)
    assert not search(Deal(), depth=2, nodes=150).proven
    assert perft(Deal(), 3) == 0


def test_utilities_that_plainly_cancel_are_not_checked_leaf_by_leaf():
    def signed(self, state, player):
        lead = state.utility
        if player == "A":
            return lead
        return -lead

    def winner(self, state, player):
        if state.winner is None:
            return 0
        return 1 if player == state.winner else -1

    def loser(self, state, player):
        return -1 if player == state.loser else 1

    def reassigned(self, state, player):
        if player == "A":
            lead = 1
            return lead
        lead = 2
        return -lead

    def shared(self, state, player):
        if state.is_deal:
            return 5
        return state.utility if player == "A" else -state.utility

    utilities = Coins.utility, signed, winner, loser, reassigned, shared
    found = [cancels(utility.__get__(Coins()), ["A", "B"]) for utility in utilities]
    assert found == [True, True, True, False, False, False]
