import copy
import importlib
import math
import pickle
import threading

import pytest

from plywise import Engine, IllegalMove, PlywiseError, RulesError, explain, perft, search, solve

easyAI = pytest.importorskip("easyAI", reason="easyAI is not installed")

pytestmark = pytest.mark.filterwarnings("error::plywise.InterpreterWarning")


def rules(name):
    return getattr(importlib.import_module(f"easyAI.games.{name}"), name)


def humans():
    return [easyAI.Human_Player(), easyAI.Human_Player()]


def played(name, *moves, **options):
    game = rules(name)(humans(), **options)
    for move in moves:
        game.play_move(move)
    return game


def child(game, move):
    game = copy.deepcopy(game)
    game.play_move(move)
    return game


def brute_force(game):
    """The value for the player to move, by easyAI's own methods alone."""
    if game.is_over():
        return game.scoring() if hasattr(game, "scoring") else -game.lose()
    return max(-brute_force(child(game, move)) for move in game.possible_moves())


class Pile(easyAI.TwoPlayerGame):
    """Take one or two. Whoever takes the last wins, so a multiple of three is lost."""

    def __init__(self, pile):
        self.players, self.pile, self.current_player = humans(), pile, 1

    def possible_moves(self):
        return [take for take in (1, 2) if take <= self.pile]

    def make_move(self, move):
        self.pile -= move

    def is_over(self):
        return self.pile == 0


class Scored(Pile):
    def scoring(self):
        return -100 if self.is_over() else 0


BUNDLED = {
    **{name: {} for name in ("Awele", "AweleTactical", "Chopsticks", "ConnectFour", "GameOfBones")},
    **{name: {} for name in ("Hexapawn", "Nim", "Reversi", "ThreeMusketeers", "TicTacToe")},
    "Cram": {"board_size": (4, 4)},
    "Knights": {"board_size": (5, 5)},
}


@pytest.mark.slow
@pytest.mark.parametrize("name", BUNDLED)
def test_an_engine_takes_both_seats_of_every_bundled_game(name):
    players = [easyAI.AI_Player(Engine(time=0.002, memory=1)) for _ in range(2)]
    game = rules(name)(players, **BUNDLED[name])
    *steps, _ = game.play(nmoves=8 if name in ("Reversi", "Chopsticks") else 30, verbose=False)
    assert len(steps) > 3 and all(move in before.possible_moves() for before, move in steps)


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("name", "moves", "options"),
    [
        ("TicTacToe", (1, 2, 5, 9), {}),
        ("TicTacToe", (5, 1, 9), {}),
        ("Nim", (), {"piles": (1, 2, 3)}),
        ("Nim", ("1,1",), {"piles": (2, 2, 2)}),
        ("Cram", (), {"board_size": (2, 4)}),
        ("Knights", (), {"board_size": (3, 4)}),
        ("Hexapawn", (), {"size": (3, 3)}),
    ],
)
def test_solving_agrees_with_brute_force_and_leaves_the_game_alone(name, moves, options):
    game = played(name, *moves, **options)
    before = pickle.dumps(game)
    result = solve(game)
    assert pickle.dumps(game) == before
    assert result.proven and result.compiled
    assert result.value == brute_force(game) == -brute_force(child(game, result.move))
    assert result.values[game.current_player - 1] == result.value
    for move in result.line:
        game.play_move(move)
    assert game.is_over()


def test_a_game_that_can_go_round_for_ever_is_solved():
    game = played("Chopsticks")
    game.hands = [[0, 1], [0, 4]]
    result = solve(game)
    assert (result.move, result.value, result.proven) == (("tap", 1, 1, 1), 100, True)


def test_a_win_is_proven_at_once_where_scoring_shows_that_none_is_greater():
    result = solve(played("ConnectFour", 3, 3, 4, 4), nodes=5000)
    assert result.proven and result.value == 100 and result.move in (2, 5)


@pytest.mark.parametrize(
    ("members", "win"),
    [
        ({"lose": Pile.is_over}, 1),
        ({"win": Pile.is_over}, -1),
        ({"lose": Pile.is_over, "scoring": lambda self: 0}, 1),
        ({"win": lambda self, player: True, "scoring": lambda self: -self.is_over() / 1000}, 0.001),
        ({"scoring": lambda self: -(10**30) * self.is_over()}, 1e30),
        ({"scoring": lambda self: -math.inf if self.is_over() else 0}, 1e15),
    ],
)
def test_any_way_of_saying_who_has_won_will_do(members, win):
    result = solve(type("Custom", (Pile,), members)(5))
    assert (result.move, result.value, result.proven) == (2 if win > 0 else 1, abs(win), True)


def test_a_game_that_never_says_who_has_won_is_refused():
    with pytest.raises(RulesError, match=r"needs scoring\(\), lose\(\) or win\(\)"):
        solve(Pile(3))


def test_a_wrong_undo_and_a_wrong_key_do_no_harm():
    class Careless(Scored):
        def unmake_move(self, move):
            self.pile += 1

        def ttentry(self):
            return "always the same"

    assert [solve(Careless(pile)).value for pile in (6, 7, 8)] == [-100, 100, 100]


def test_the_old_name_for_the_turn_is_understood():
    class Old:
        possible_moves, make_move = Pile.possible_moves, Pile.make_move
        is_over = lose = Pile.is_over

        def __init__(self):
            self.players, self.pile, self.nplayer = None, 4, 2

    result = solve(Old())
    assert (result.move, result.value, result.values) == (1, 1, (-1, 1))


def test_a_move_may_keep_the_turn():
    class Again(Scored):
        def make_move(self, move):
            self.pile -= move
            if move == 2 and self.pile:
                self.switch_player()

    assert solve(Again(3)).line == [2, 1]


def test_the_move_counter_advances_for_a_game_that_reads_it():
    class Timed(Scored):
        def is_over(self):
            return self.nmove > 3

    game = Timed(50)
    game.nmove = 1
    assert solve(game).plies == 3


def test_state_on_the_class_and_what_cannot_be_copied_are_left_alone():
    class Odd(Scored):
        taken = []

        def make_move(self, move):
            with self.lock:
                self.taken.append(move)

        def possible_moves(self):
            return [take for take in (1, 2) if take <= self.pile - sum(self.taken)]

        def is_over(self):
            return sum(self.taken) == self.pile

    game = Odd(5)
    game.lock = threading.Lock()
    assert solve(game).move == 2 and Odd.taken == []


def test_a_move_that_holds_a_piece_is_answered_with_the_callers_own_piece():
    class Heap:
        def __init__(self, size):
            self.size = size

    class Heaps(Scored):
        def possible_moves(self):
            return [(heap, take + 1) for heap in self.pile for take in range(heap.size)]

        def make_move(self, move):
            move[0].size -= move[1]

        def is_over(self):
            return not self.possible_moves()

    game = Heaps([Heap(2), Heap(3)])
    assert solve(game).move == (game.pile[1], 1)
    assert [heap.size for heap in game.pile] == [2, 3]


@pytest.mark.slow
def test_one_engine_keeps_games_and_sizes_apart_and_remembers_within_a_game():
    engine = Engine()
    for _ in range(2):
        for size, value in ((2, 2), -100), ((2, 3), 100):
            assert engine.solve(played("Cram", board_size=size)).value == value
        assert engine.solve(Scored(6)).value == -100
    game = played("TicTacToe", 5)
    first = engine.search(game, depth=5)
    assert engine.search(game, depth=5).nodes < first.nodes / 2


@pytest.mark.slow
def test_a_method_that_is_replaced_between_searches_takes_effect():
    class Changing(Scored):
        pass

    engine = Engine()
    assert engine.solve(Changing(3)).value == -100
    Changing.scoring = lambda self: 7 * self.is_over()
    assert engine.solve(Changing(3)).value == 7


def test_copying_the_players_does_not_copy_the_engine():
    engine = Engine()
    assert copy.deepcopy(easyAI.AI_Player(engine)).AI_algo is engine


@pytest.mark.slow
def test_a_search_to_a_depth_gives_negamaxs_value():
    game, negamax = played("Reversi", "C5", "C4", "E3"), easyAI.Negamax(2)
    move = negamax(copy.deepcopy(game))
    result = search(game, depth=2, exact=True)
    assert (result.move, result.value) == (move, negamax.alpha)


@pytest.mark.slow
def test_against_the_clock_the_estimate_is_the_games_own_scoring():
    game = played("Reversi")
    game.board[0, 0] = game.board[7, 7] = 1
    assert search(game, time=0).value == game.scoring()


def test_every_answer_and_callback_is_in_easyais_terms():
    game, reports, seen = played("Nim", piles=(2, 3)), [], []

    def evaluate(position):
        seen.append(type(position))
        position.piles.clear()
        return 0

    among = ["1,1", "2,1", "2,3"]
    result = search(game, depth=2, lines=3, among=among, progress=reports.append, evaluate=evaluate)
    assert sorted(answer.move for answer in (result, *result.alternatives)) == among
    assert reports[-1].line == result.line and set(seen) == {type(game)}
    assert search(game, cutoff=lambda position, ply: sum(position.piles) < 5).nodes == 6
    assert search(game, depth=6, opponent=lambda g: g.possible_moves()[-1]).move == "1,2"
    assert search(game, depth=6, opponent=lambda g: {g.possible_moves()[-1]: 1}).value == 100
    with pytest.raises(IllegalMove, match="'3,1' is illegal"):
        search(game, among=["3,1"])


def test_explain_and_perft_take_a_game():
    game = played("TicTacToe", 1, 4, 2, 5)
    explanation = explain(game)
    assert (explanation.move, explanation.value) == (3, 100)
    assert explanation.to_json()["move"] == "3" and "<svg" in explanation.svg()
    assert perft(played("TicTacToe"), 3) == 9 * 8 * 7


@pytest.mark.parametrize("method", ["possible_moves", "make_move", "is_over", "scoring"])
@pytest.mark.parametrize("limit", [{"depth": 4}, {"time": 0.5}])
def test_an_exception_in_the_game_is_a_rules_error_with_its_cause(method, limit):
    def fail(self, *move):
        return 1 / 0 if self.pile < 4 else getattr(Scored, method)(self, *move)

    with pytest.raises(RulesError, match=r"(?s)test_easyai.py:\d+: Zero.*pile: \d") as caught:
        search(type("Faulty", (Scored,), {method: fail})(5), **limit)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_a_class_or_a_stray_argument_is_refused():
    with pytest.raises(PlywiseError, match="not the class"):
        search(Scored)
    with pytest.raises(PlywiseError, match="given by name"):
        search(Scored(3), 5)
    with pytest.raises(PlywiseError, match="a function that scores"):
        search(Scored(3), evaluate="scoring")
