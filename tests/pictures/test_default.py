from dataclasses import dataclass
from enum import Enum
from itertools import pairwise
from pathlib import Path

import pytest

from plywise import Game, load
from plywise.notation.moves import format_move
from plywise.pictures import board_svg, gestures
from plywise.pictures.terminal import draw, draw_for
from tests.pictures.looking import checked_gestures, marked, random_game, spots, texts

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT.parent / "shared/user-games"
STYLES = sorted((ROOT / "tests/compiler/styles").glob("*.py"))


class Drop(Game):
    """A move is a column, though it could be read as a cell."""

    cells: list[int] = [0] * 16

    def moves(self):
        return [column for column in range(4) if not self.cells[column]]

    def play(self, move):
        self.cells[max(i for i in range(move, 16, 4) if not self.cells[i])] = self.player + 1
        self.player = 1 - self.player

    def outcome(self):
        return 0 if all(self.cells) else None


class Phantom(Game):
    """Each player sees only their own marks."""

    cells: list[str] = ["."] * 9

    def moves(self):
        return [cell for cell in range(9) if self.cells[cell] != "xo"[self.player]]

    def play(self, move):
        self.cells[move] = "xo"[self.player]
        self.player = 1 - self.player

    def outcome(self):
        return None

    def observe(self, player):
        return tuple(mark if mark == "xo"[player] else "." for mark in self.cells)


@pytest.mark.parametrize("file", STYLES, ids=lambda file: file.stem)
def test_a_game_in_any_style_is_drawn(file):
    line = random_game(load(file), plies=12)
    for state, last_move in line[0], line[-1]:
        checked_gestures(state)
        assert not spots(board_svg(state, viewer=0, last_move=last_move, small=True))


@pytest.mark.skipif(not SAMPLES.exists(), reason="The sample games are absent.")
@pytest.mark.parametrize(
    "name", ["breakthrough", "chomp_sets", "domineering", "hex", "kalah", "ultimate_tic_tac_toe"]
)
def test_a_sample_is_played_by_clicking(name):
    line = random_game(load(SAMPLES / f"{name}.py"))
    for (state, _), (child, move) in [*pairwise(line)][::-5]:
        found = checked_gestures(state)
        assert all(found.values()) and len(set(map(tuple, found.values()))) == len(found)
        assert marked(board_svg(child, last_move=move)) == set(found[format_move(state, move)])


@pytest.mark.skipif(not SAMPLES.exists(), reason="The sample games are absent.")
def test_a_board_of_boards_is_laid_out_as_one():
    state = load(SAMPLES / "ultimate_tic_tac_toe.py").after(11)
    assert spots(board_svg(state))["11"] == "board 1, cell 2, x"


def test_a_column_is_not_taken_for_a_cell():
    assert gestures(Drop().after(1)) == {"0": ["12"], "1": ["9"], "2": ["14"], "3": ["15"]}
    assert not marked(board_svg(Drop().after(1), last_move=1))


def test_a_game_without_a_board_shows_its_text():
    class Tale(Drop):
        def __str__(self):
            return "a <b>  &\nc"

    assert texts(board_svg(Tale())) == ["a <b>  &", "c"]
    assert not any(gestures(Tale()).values())


def test_a_hidden_board_is_drawn_from_the_observation():
    first, second = (board_svg(Phantom().after(at), viewer=1, last_move=at) for at in (0, 4))
    assert first == second
    assert spots(board_svg(Phantom().after(4), viewer=0))["4"] == "4, x"
    assert gestures(Phantom().after(4))["4"] == ["4"]


def test_a_hand_and_a_history_are_not_the_rows_of_a_board():
    class Cards(Drop):
        def observe(self, player):
            return (1, 2, 3), (4, 5, 6), (0, 0, 1)

    assert draw_for(Cards(), 0) == "Player 0 sees: ((1, 2, 3), (4, 5, 6), (0, 0, 1))"
    assert not spots(board_svg(Cards(), viewer=0))


def test_a_long_field_is_wrapped_and_not_cut():
    class Ledger(Game):
        entries: dict[int, int] = dict.fromkeys(range(1000, 1040), 7)

        def outcome(self):
            return 0

    lines = texts(board_svg(Ledger()))
    assert max(map(len, lines)) <= 48 and "1039" in "".join(lines[-2:])


def showing(start, now=None, players=2):
    """A finished game with one field."""
    members = {"cells": start, "players": players, "outcome": lambda self: [0] * players}
    game = type("Still", (Game,), {"__annotations__": {"cells": list}} | members)
    return game() if now is None else game(cells=now)


@pytest.mark.parametrize(
    "state",
    [
        showing([[], [], []], [[3, 4, 5], [6, 7, 8], [9, 10, 11]]),
        showing([], list(range(9))),
        showing([11] * 5, players=5),
        showing(list(range(16))),
    ],
    ids=["hands", "history", "scores", "deck"],
)
def test_what_has_a_boards_shape_by_luck_is_no_board(state):
    assert not spots(board_svg(state))
    assert "[" in draw(state)


@dataclass
class Man:
    side: int
    king: bool = False


class Knight(Man):
    pass


def test_a_grid_of_objects_is_a_board():
    state = showing([[Man(0), None, Man(1, True)], [None] * 3, [None, Knight(1), None]])
    assert " ".join(draw(state).split()) == "cells: 0 1 2 0 0 . 1K 1 . . . 2 . Kn1 ."
    assert len(spots(svg := board_svg(state))) == 9 and {"1K", "Kn1"} <= set(texts(svg))


def test_each_hand_has_a_line():
    assert draw(showing([[], []], [[3, 14], []])) == "cells:\n  0  [3, 14]\n  1  []"


def test_cells_that_are_off_the_board_differ_from_empty_ones():
    Cell = Enum("Cell", "OFF EMPTY RED")
    for off, empty, man in (" ", ".", "R"), Cell:
        state = showing([[off, empty, off], [empty] * 3, [off, man, off]])
        assert [line[5:].rstrip() for line in draw(state).splitlines()[2:]] == [
            "  .",
            ". . .",
            "  R",
        ]
        assert board_svg(state).count('width="96"') == 4


def test_a_dash_is_a_mark_where_spaces_are_the_empty_cells():
    drawn, dashes = showing([list("+ +")] * 3, [list("+-+")] * 3), showing([list("x--")] * 3)
    assert spots(board_svg(drawn))["0,1"] == "0,1, -"
    assert spots(board_svg(dashes))["0,1"] == "0,1, empty"


def test_a_number_is_clicked_in_the_movers_own_row():
    class Pits(Drop):
        cells: list[list[int]] = [[2, 0, 0, 0, 1], [0, 3, 0, 0, 0]]

        def moves(self):
            return [pit for pit, seeds in enumerate(self.cells[self.player]) if seeds]

        def play(self, move):
            self.cells[self.player][move] = 0
            self.player = 1 - self.player

        def outcome(self):
            return None

    assert gestures(Pits()) == {"0": ["0,0"], "4": ["0,4"]}
    assert gestures(Pits(player=1)) == {"1": ["1,1"]}
