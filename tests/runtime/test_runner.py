"""Rules that are wrong, or that outgrow their compiled form."""

import math
import warnings
from array import array

import pytest

from plywise import Game, RulesError
from plywise.algorithms.perft import perft
from plywise.engine.engine import search, solve
from plywise.games.kalah import Kalah
from plywise.runtime.faults import InterpreterWarning
from plywise.system import patience
from tests.algorithms.toys import Pile

BAD_INDEX, RECURSION, NAN, NO_MOVES, BAD_PLAYER, DIVISION, LOOP = range(1, 8)


class Faulty(Game):
    """Goes wrong in the chosen way on the third ply."""

    mistake: int = 0
    turn: int = 0
    cells: list[int] = [0, 0, 0]

    def makes(self, mistake):
        return self.turn == 3 and self.mistake == mistake

    def descend(self, level):
        return self.descend(level + 1) % 5 + self.descend(level + 2)

    def moves(self):
        return [] if self.makes(NO_MOVES) else [0, 1]

    def play(self, move):
        self.turn += 1
        self.player = 2 if self.makes(BAD_PLAYER) else 1 - self.player
        self.cells[self.turn if self.makes(BAD_INDEX) else move] = 1
        if self.makes(RECURSION):
            self.cells[0] = self.descend(0)
        while self.makes(LOOP):
            self.cells[2] = 1 - self.cells[2]

    def outcome(self):
        return 0 if self.turn == 6 else None

    def evaluate(self):
        if self.makes(NAN):
            return math.nan
        return 1 / (0 if self.makes(DIVISION) else 1)


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("mistake", "cause", "shown"),
    [
        (BAD_INDEX, IndexError, "self.cells[self.turn if"),
        (RECURSION, RecursionError, "return self.descend(level + 1)"),
        (DIVISION, ZeroDivisionError, "return 1 / (0"),
        (NAN, Exception, "return math.nan"),
        (NO_MOVES, Exception, "return [] if"),
        (BAD_PLAYER, Exception, "play() left player at 2"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_mistake_is_shown_with_its_line_and_position(mistake, cause, shown, compiled):
    with pytest.raises(RulesError) as caught:
        search(Faulty(mistake=mistake), depth=5, compiled=compiled)
    message = str(caught.value)
    assert message.startswith("test_runner.py:")
    assert shown in message
    assert f"Position: Faulty(mistake={mistake}," in message
    assert isinstance(caught.value.__cause__, cause)


@pytest.mark.parametrize("player", [2, -1, "white", None])
def test_a_position_with_no_such_player_is_not_blamed_on_play(player):
    with pytest.raises(RulesError, match=r"^player must be one of \[0, 1\] in Faulty\("):
        search(Faulty(player=player), depth=1)


def test_a_mistake_is_reported_from_any_thread():
    with pytest.raises(RulesError, match="IndexError"):
        search(Faulty(mistake=BAD_INDEX), depth=5, threads=2)


def test_an_endless_loop_is_reported():
    with pytest.raises(RulesError, match=r"test_runner.py:\d+: this loop does not seem to end"):
        search(Faulty(mistake=LOOP), depth=5)


def test_an_endless_loop_in_the_first_playouts_is_reported(monkeypatch):
    class Spinning(Pile):
        stones: int = 5

        def is_lucky(self):
            return self.stones == 100

        def outcome(self):
            while self.stones < 3 and not self.is_lucky():
                pass
            return Pile.outcome(self)

    monkeypatch.setattr(patience, "PATIENCE", 0.2)
    with pytest.raises(RulesError, match=r"\d+: this loop does not seem to end.\s+(while|pass)"):
        search(Spinning(), depth=5)


def test_the_warning_for_a_built_in_game_names_no_file_of_the_users():
    with pytest.warns(InterpreterWarning) as caught:
        search(Kalah.variant(pits=2, seeds=7)(), depth=1, evaluate=lambda state: len(repr(state)))
    assert "plywise check" not in str(caught[0].message)


@pytest.mark.parametrize(
    ("answer", "message"),
    [("won", "'won' where a number"), ((1, 0, -1), "3 numbers for 2"), (2**60 + 1, "digits")],
)
def test_an_outcome_must_be_a_number(answer, message):
    class Odd(Pile):
        def outcome(self):
            return answer if self.stones == 0 else None

    with pytest.raises(RulesError, match=message):
        search(Odd(stones=2), compiled=False)


def test_a_utility_must_lie_in_the_declared_range():
    class Modest(Pile):
        utility_range = (-0.5, 0.5)

    with pytest.raises(RulesError, match="outside the utility_range"):
        search(Modest(stones=2), compiled=False)


@pytest.mark.sampled
def test_stuck_gives_the_utility_even_at_the_horizon(compiled):
    class Blocked(Pile):
        def moves(self):
            return [take for take in (1, 2, 3) if take <= self.stones]

        def outcome(self):
            return None

        def stuck(self):
            return 1 if self.player == 1 else -1

    result = search(Blocked(stones=3), depth=1, compiled=compiled)
    assert (result.move, result.value, result.proven, result.compiled) == (3, 1, True, compiled)


def test_state_in_a_class_attribute_is_named_and_put_back(compiled):
    class Shared(Pile):
        taken = []

        def play(self, move):
            self.taken.append(move)
            Pile.play(self, move)

    with pytest.raises(RulesError, match="keeps state in 'taken'"):
        search(Shared(stones=9), compiled=compiled)
    assert Shared.taken == []


def test_state_in_an_array_inside_a_constant_is_found_too():
    class Tallied(Pile):
        tallies = (array("i", [0]), array("i", [0]))

        def play(self, move):
            self.tallies[self.player][0] += move
            Pile.play(self, move)

    with pytest.raises(RulesError, match="keeps state in 'tallies'"):
        search(Tallied(stones=9), compiled=False)
    assert [list(tally) for tally in Tallied.tallies] == [[0], [0]]


def test_state_in_an_undeclared_attribute_is_named(compiled):
    class Forgetful(Pile):
        def play(self, move):
            self.last = move
            Pile.play(self, move)

    with pytest.raises(RulesError, match="keeps state in 'last'"):
        perft(Forgetful(), 2, compiled=compiled)


class Growing(Game):
    """Random play ends at once, so no sample shows how large `total` can get."""

    total: int = 1
    turn: int = 0
    last: int = 12

    def moves(self):
        return range(40)

    def play(self, move):
        self.turn += 1
        self.total = self.total * 10 if move == 39 else 0

    def outcome(self):
        return self.turn if self.total == 0 or self.turn == self.last else None


@pytest.mark.filterwarnings("error")
def test_a_position_that_outgrows_its_layout_stays_compiled():
    assert perft(Growing(), 12) == 40


@pytest.mark.filterwarnings("error")
def test_a_shift_beyond_64_bits_stays_compiled():
    class Shifting(Growing):
        def moves(self):
            return range((40 << 6 * self.turn) >> 6 * self.turn)

    assert perft(Shifting(), 12) == 40


def test_a_number_beyond_128_bits_gets_the_right_answer_interpreted():
    class Huge(Growing):
        total: int = 10**35

    with pytest.warns(InterpreterWarning, match="Huge runs in the interpreter"):
        result = solve(Huge())
    assert (result.value, result.proven, result.compiled) == (12, True, False)


def test_a_game_outside_the_subset_warns_once_with_its_line():
    class Wordy(Pile):
        def evaluate(self):
            return len(repr(self.stones).encode())

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        results = [search(Wordy(stones=102), depth=depth) for depth in (1, 2)]
    assert [(result.value, result.compiled) for result in results] == [(3, False), (2, False)]
    (warning,) = caught
    assert warning.filename == __file__
    assert "return len(repr(self.stones).encode())" in str(warning.message)
    assert "Run `plywise check test_runner.py`" in str(warning.message)
