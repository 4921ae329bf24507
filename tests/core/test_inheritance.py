import pytest

from plywise import Game, PlywiseError, search, solve
from plywise.core.inheritance import hooks_of, own_estimate
from plywise.games.chess import Chess
from plywise.games.go import Go
from plywise.games.kalah import Kalah
from plywise.games.poker import KuhnPoker
from plywise.games.registry import BUILT_INS
from plywise.games.tic_tac_toe import TicTacToe

HINTS = {"utility_range", "table_key", "proof_moves", "value_bounds", "move_priority"}


class Misere(TicTacToe):
    def outcome(self):
        result = super().outcome()
        return None if result is None else -result


class Gravity(TicTacToe):
    def moves(self):
        return [move for move in super().moves() if move >= 6 or self.cells[move + 3]]


class NobodyWins(TicTacToe):
    def line_owner(self):
        return 0


class Counted(TicTacToe):
    plies: int = 0


class Corners(TicTacToe):
    @classmethod
    def prepare(cls):
        super().prepare()
        cls.lines += ((0, 2, 6),)


class Nim(Game):
    most = 3
    stones: int = 5

    def moves(self):
        return range(1, min(self.most, self.stones) + 1)

    def play(self, move):
        self.stones, self.player = self.stones - move, 1 - self.player

    def outcome(self):
        if self.stones == 0:
            return 1 if self.player else -1

    def evaluate(self):
        return 0.5

    def proof_moves(self):
        return [self.stones % 4 or 1]


def test_misere_tic_tac_toe_is_lost_from_a_corner():
    result = solve(Misere().after(0), compiled=False)
    assert (result.values[0], result.proven) == (-1, True)


def test_a_move_is_legal_under_the_subclasss_rules():
    assert solve(Gravity(), compiled=False).move in (6, 7, 8)


@pytest.mark.parametrize("game", [Misere, Gravity, NobodyWins, Counted, Corners])
def test_other_rules_or_fields_inherit_no_hint_and_no_built_in_estimate(game):
    assert not hooks_of(game) & HINTS
    assert own_estimate(game) is None


def test_heuristics_and_playouts_are_not_inherited_either():
    class NoCastling(Chess):
        def moves(self):
            return super().moves()

    class Capture(Go):
        def outcome(self):
            return super().outcome()

    assert not hooks_of(NoCastling) & {"noisy_moves", "pass_turn", "quiet_margin", "features"}
    assert {"repeats", "plies_to_draw", "format_move"} <= hooks_of(NoCastling)
    assert not hooks_of(Capture) & {"playout_move", "move_prior", "rave"}


def test_another_estimate_loses_only_what_rested_on_the_old_one():
    class Centre(TicTacToe):
        def evaluate(self):
            return self.cells[1] / 10

    assert hooks_of(TicTacToe) - hooks_of(Centre) == {"table_key"}


def test_another_observation_inherits_no_deal_and_no_picture():
    class Blind(KuhnPoker):
        def observe(self, player):
            return self.actions

    assert hooks_of(KuhnPoker) - hooks_of(Blind) == {"redeal", "format_view", "sketch_board"}


def test_notation_and_hints_change_nothing():
    class Ordered(TicTacToe):
        player_names = "cross", "nought"

        def move_priority(self, move):
            return -move

        def format_move(self, move):
            return str(move)

    assert hooks_of(Ordered) == hooks_of(TicTacToe)


@pytest.mark.parametrize("name", BUILT_INS)
def test_a_built_in_games_options_keep_its_hooks(name):
    game = BUILT_INS[name].rules()
    options = {option: getattr(game, option) for option in BUILT_INS[name].options}
    assert hooks_of(game.variant(**options)) == hooks_of(game)


def test_a_subclass_may_adopt_a_hook_again_and_its_code_may_use_any():
    class Adopting(Counted):
        value_bounds = TicTacToe.value_bounds

    assert hooks_of(Adopting) & HINTS == {"value_bounds"}
    assert Misere().table_key() == TicTacToe().table_key()


def test_a_users_own_estimate_is_inherited():
    class Longer(Nim):
        def moves(self):
            return [1]

    assert search(Longer(), depth=1, compiled=False).value == 0.5


def test_a_promise_does_not_hold_for_a_constant_that_it_never_reads():
    assert solve(Nim.variant(most=2)(), compiled=False).move == 2


def test_hints_in_a_base_without_rules_are_for_its_subclasses():
    class Hinted(Game):
        utility_range = (-1, 1)

    class Whole(Hinted):
        stones: int = 5
        moves, play, outcome, most = Nim.moves, Nim.play, Nim.outcome, 3

    assert "utility_range" in hooks_of(Whole)


def test_a_field_that_prepare_sets_may_be_an_option():
    board = [0, 0, 0, 0, 0, 1, 0] * 2

    class Ending(Kalah):
        board = [0, 0, 0, 0, 0, 1, 0] * 2

    assert Kalah.variant(board=board)().board == Ending().board == board
    assert Ending.variant(seeds=3)().board == board


def test_a_constant_that_prepare_works_out_is_refused_as_an_option():
    with pytest.raises(PlywiseError, match=r"prepare\(\) works out lines"):
        TicTacToe.variant(lines=((0, 1, 2),))


def test_prepare_may_tidy_an_option():
    class Tidy(Nim):
        takes = (1,)

        @classmethod
        def prepare(cls):
            cls.takes = tuple(sorted(cls.takes))

    assert Tidy.variant(takes=[3, 1]).takes == (1, 3)


def test_a_variant_has_its_own_copy_of_an_option():
    class Take(Nim):
        takes = [1]

    takes = [1, 2]
    first = Take.variant(takes=takes)
    takes.append(3)
    assert first.takes == [1, 2] and Take.variant(takes=[1, 2]) is first
    first.takes.append(4)
    assert Take.variant(takes=[1, 2]).takes == [1, 2]


def test_options_that_print_alike_give_different_variants():
    numpy = pytest.importorskip("numpy")
    empty, walled = numpy.zeros((40, 40)), numpy.zeros((40, 40))
    walled[20, 20] = 1
    assert Nim.variant(most=empty) is not Nim.variant(most=walled)
    assert Nim.variant(most=1) is not Nim.variant(most=1.0)
