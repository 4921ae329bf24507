import math

import pytest

from plywise import Game, RulesError
from plywise.runtime.utility_range import utility_range

UNBOUNDED = (-math.inf, math.inf)
PRIZES = {"big": 5, "small": -2}


def signed(amount):
    return amount


class Base(Game):
    bonus = 3

    cells: list[int] = [1, -1]
    result: int | None = None
    score: int = 0

    def play(self, move):
        self.result = 2 if move else -1
        self.score += move

    def winner(self):
        for colour in (1, -1):
            if colour in self.cells:
                return colour
        return 0


def by_turn(self):
    return 1 - 2 * self.player


def by_table(self):
    return PRIZES.get(self.cells[0], self.bonus)


def by_method(self):
    winner = self.winner()
    return (winner, -winner) if winner else None


def by_field(self):
    return self.result


def by_counter(self):
    return self.score


def by_cell(self):
    return self.cells[0]


def by_parameter(self):
    return signed(1)


def by_sum(self):
    total = 0
    for _ in self.cells:
        total += 1
    return total


def by_changed_list(self):
    shares = [0, 0]
    shares[self.player] = 9
    return shares


def by_unpacking(self):
    value = 1
    value, _ = self.cells
    return value


def game_with(outcome):
    return type("Example", (Base,), {"outcome": outcome})


@pytest.mark.parametrize(
    ("outcome", "extremes"),
    [(by_turn, (-1, 1)), (by_table, (-2, 5)), (by_method, (-1, 1)), (by_field, (-1, 2))],
)
def test_the_range_is_read_from_the_source(outcome, extremes):
    assert utility_range(game_with(outcome)()).extremes == extremes


@pytest.mark.parametrize(
    "outcome",
    [by_counter, by_cell, by_parameter, by_sum, by_changed_list, by_unpacking, eval("lambda s: 1")],
)
def test_what_the_source_does_not_show_is_unbounded(outcome):
    assert utility_range(game_with(outcome)()).extremes == UNBOUNDED


def test_a_range_that_rests_on_a_field_knows_its_limits():
    game = game_with(by_field)
    assert utility_range(game()).holds_from(game(result=2))
    assert not utility_range(game()).holds_from(game(result=7))
    assert utility_range(game(result=7)).extremes == (-1, 7)


def test_a_field_that_outside_code_could_change_is_unbounded():
    class Leaky(game_with(by_field)):
        def play(self, move):
            signed(self)

    assert utility_range(Leaky()).extremes == UNBOUNDED


@pytest.mark.parametrize("declared", [(1, -1), 1, (0, "1"), (0, math.nan)])
def test_a_senseless_declaration_is_refused(declared):
    with pytest.raises(RulesError, match="utility_range must be"):
        utility_range(type("Example", (Base,), {"utility_range": declared})())
