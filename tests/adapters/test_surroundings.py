"""Rules that rest on more than the position: each gets the true value, or is refused."""

import copy
import enum
import functools
import random
from random import randint as roll
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest

from plywise import Engine, RulesError, search, solve

PRIZES = {1: 1, 2: 5}
DICE = random.Random(1)
calls = 0
last = 0


class Pile:
    """In easyAI's style. Take one or two; whoever takes the last wins."""

    def __init__(self, pile=7):
        self.players, self.current_player, self.pile = None, 1, pile

    def possible_moves(self):
        return [take for take in (1, 2) if take <= self.pile]

    def make_move(self, take):
        self.pile -= take

    def is_over(self):
        return self.pile == 0

    def scoring(self):
        return -1 if self.pile == 0 else 0


class Heap:
    """The same game in aima's style."""

    initial = (0, 7)

    def to_move(self, state):
        return state[0]

    def actions(self, state):
        return [take for take in (1, 2) if take <= state[1]]

    def result(self, state, take):
        return 1 - state[0], state[1] - take

    def utility(self, state, player):
        return -1 if player == state[0] else 1


class OnClass(Pile):
    def make_move(self, take):
        self.pile -= take
        type(self).last = take

    def scoring(self):
        return -type(self).last if self.pile == 0 else 0


class InGlobal(Pile):
    def make_move(self, take):
        global last
        self.pile -= take
        last = take

    def scoring(self):
        return -last if self.pile == 0 else 0


class InConstant(Pile):
    TAKEN = {}

    def make_move(self, take):
        self.TAKEN[self.pile] = take
        self.pile -= take

    def scoring(self):
        return -len(self.TAKEN) if self.pile == 0 else 0


class InSharedTable(Pile):
    def __init__(self):
        super().__init__()
        self.marks = [0] * 1000

    def __deepcopy__(self, memo):
        return copy.copy(self)

    def make_move(self, take):
        self.marks[self.pile] = take
        self.pile -= take

    def scoring(self):
        return -sum(self.marks) if self.pile == 0 else 0


class OnGame(Heap):
    def result(self, state, take):
        self.last = take
        return super().result(state, take)

    def utility(self, state, player):
        return self.last * super().utility(state, player)


@pytest.mark.parametrize(
    ("game", "line"),
    [
        (OnClass, r"type\(self\).last = take"),
        (InGlobal, "last = take"),
        (InConstant, "self.TAKEN"),
        (InSharedTable, "self.marks"),
        (OnGame, "self.last = take"),
    ],
)
def test_state_outside_the_position_is_refused_with_its_line(game, line):
    for _ in range(2):
        with pytest.raises(RulesError, match=rf"(?s)outside the position.*\.py:\d+: .*{line}"):
            solve(game())


@pytest.mark.parametrize(
    "draw",
    [
        lambda: random.randint(1, 2),
        lambda: roll(1, 2),
        lambda: np.random.randint(1, 3),
        lambda: DICE.choice([1, 2]),
    ],
)
def test_rules_that_draw_random_numbers_are_refused(draw):
    class Moved(Pile):
        def make_move(self, take):
            self.pile = max(self.pile - draw(), 0)

    class Listed(Pile):
        def possible_moves(self):
            return [min(int(draw()), self.pile)]

    class Rolled(Heap):
        def result(self, state, take):
            return 1 - state[0], max(state[1] - draw(), 0)

    for game in Moved, Listed, Rolled:
        with pytest.raises(RulesError, match=r"(?s)draws random numbers.*chances.*\.py:\d+"):
            search(game(), depth=8)


def test_counters_logs_memos_and_shuffles_do_no_harm():
    log, memo = [], {}

    class Busy(Pile):
        STATS = {"moves": 0}

        def possible_moves(self):
            return random.sample(moves := super().possible_moves(), len(moves))

        def make_move(self, take):
            global calls
            calls += 1
            self.STATS["moves"] += 1
            log.append(take)
            self.pile -= take

        def scoring(self):
            if self.pile not in memo:
                memo[self.pile] = self.verdict(self.pile)
            return memo[self.pile]

        @staticmethod
        @functools.cache
        def verdict(pile):
            return random.random() if pile else -1

    result = solve(Busy())
    assert (result.move, result.value, result.proven) == (1, 1, True)


def prize(take):
    return PRIZES[take]


class Helper:
    bonus = 0

    def total(self, take):
        return prize(take) + self.bonus


class EasyPick(Pile):
    def __init__(self):
        super().__init__(3)
        self.helper = Helper()

    def is_over(self):
        return self.pile < 3

    def scoring(self):
        return -self.helper.total(3 - self.pile) if self.is_over() else 0


class AimaPick(Heap):
    initial = (0, 3)

    def terminal_test(self, state):
        return state[1] < 3

    def utility(self, state, player):
        return Helper().total(3 - state[1]) * (1 - 2 * player)


@pytest.mark.parametrize("game", [EasyPick, AimaPick])
def test_a_reused_engine_follows_every_change_of_the_rules(game, monkeypatch):
    engine = Engine()
    assert engine.solve(game()).value == 5
    monkeypatch.setitem(PRIZES, 1, 9)
    assert engine.solve(game()).value == 9
    monkeypatch.setattr(Helper, "bonus", 10)
    assert engine.solve(game()).value == 19
    monkeypatch.setitem(globals(), "prize", lambda take: take)
    assert engine.solve(game()).value == 12
    monkeypatch.setattr(Helper, "total", lambda self, take: 3)
    assert engine.solve(game()).value == 3


class Member(enum.Enum):
    ONLY = 1

    def prize(self):
        return PRIZES[2]


class Record(NamedTuple):
    def prize(self):
        return PRIZES[2]


class Table(dict):
    def prize(self):
        return PRIZES[2]


class Slotted:
    __slots__ = ("prize",)

    def __init__(self):
        self.prize = lambda: PRIZES[2]


class Lazy:
    @functools.cached_property
    def prize(self):
        return lambda: PRIZES[2]


class ByString:
    def prize(self):
        return self.call("hidden")

    def call(self, name):
        return getattr(self, name)()

    def hidden(self):
        return PRIZES[2]


HOLDERS = [Member.ONLY, Record(), Table(), Slotted(), Lazy(), ByString()]


@pytest.mark.slow
@pytest.mark.parametrize("holder", [*HOLDERS, SimpleNamespace(prize=lambda: PRIZES[2])])
def test_rules_are_followed_through_any_object_in_the_position(holder, monkeypatch):
    class Holding(Pile):
        def scoring(self):
            return -self.holder.prize() if self.is_over() else 0

    engine, game = Engine(), Holding(1)
    game.holder = holder
    assert engine.solve(game).value == 5
    monkeypatch.setitem(PRIZES, 2, 9)
    assert engine.solve(game).value == 9


def test_a_range_holds_only_for_the_rules_that_declared_it():
    class Narrow(EasyPick):
        utility_range = (-1, 1)

        def scoring(self):
            return -self.is_over()

    class Wide(Narrow):
        scoring = EasyPick.scoring

    assert solve(Wide()).value == 5
    engine, first, second = Engine(), EasyPick(), EasyPick()
    first.pile, first.utility_range = 2, (-1, 1)
    assert [engine.solve(game).values[0] for game in (first, second)] == [-1, 5]


def test_a_dicts_order_is_part_of_the_position():
    class Draft(Pile):
        def possible_moves(self):
            return [card for card in (1, 2, 3, 4) if card not in self.pile]

        def make_move(self, card):
            self.pile[card] = 0

        def is_over(self):
            return len(self.pile) == 4

        def scoring(self):
            cards = list(self.pile)
            return sum(cards[::2]) - sum(cards[1::2]) if self.is_over() else 0

    result = solve(Draft({}))
    assert (result.move, result.value, result.proven) == (4, 2, True)


def test_it_matters_which_of_two_equal_rows_is_the_current_one():
    class Rows(Pile):
        def __init__(self):
            super().__init__(2)
            self.rows, self.current = [[0] * 600, [0] * 600], None

        def possible_moves(self):
            return [0, 1] if self.current is None else [0]

        def make_move(self, row):
            if self.current is None:
                self.current = self.rows[row]
            else:
                self.current[0] += 1
            self.pile -= 1

        def scoring(self):
            return self.rows[1][0] - self.rows[0][0]

    result = solve(Rows())
    assert (result.move, result.value) == (1, 1)


@pytest.mark.parametrize("kept", ["by its own copy", "on the class", "away from make_move"])
def test_a_constant_table_is_not_copied_for_each_position(kept):
    table, met = {pile: [-(pile == 0)] for pile in range(1000)}, []

    class Tabled(Pile):
        def scoring(self):
            met.append(id(self.table))
            return self.table[self.pile][0]

    if kept == "by its own copy":
        Tabled.__deepcopy__ = lambda self, memo: copy.copy(self)
        Tabled.make_move = lambda self, take: self.table and Pile.make_move(self, take)
    game, engine = Tabled(), Engine()
    (Tabled if kept == "on the class" else game).table = table
    assert engine.solve(game).value == 1 and set(met) == {id(table)}
    table[0][0] = -3
    assert engine.solve(game).value == 3


def test_a_table_that_changes_through_another_attribute_is_part_of_the_position():
    class Marked(Pile):
        def make_move(self, take):
            self.row[0] += take
            self.pile = 0

        def scoring(self):
            return -self.table[5][0]

    game = Marked()
    game.table = [[0] for _ in range(1000)]
    game.row = game.table[5]
    assert solve(game).value == 2 and game.row == [0]
