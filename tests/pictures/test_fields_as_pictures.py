"""Games that draw nothing themselves, and can still be followed."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from plywise import Game
from plywise.core.playing import after, legal_moves
from plywise.pictures import board_svg, gestures, pieces_on
from plywise.pictures.endings import reason_for_ending


class Spreading(Game):
    """A piece copies itself one step, or jumps two, and turns its new neighbours."""

    player_names = "White", "Black"
    board: list[list[int]] = [[1, 0, 0, 0], [0] * 4, [0] * 4, [0, 0, 0, -1]]

    def moves(self):
        cells = [(r, c) for r in range(4) for c in range(4)]
        own = [(r, c) for r, c in cells if self.board[r][c] == 1 - 2 * self.player]
        empty = [(r, c) for r, c in cells if not self.board[r][c]]
        return [(*a, *b) for a in own for b in empty if abs(a[0] - b[0]) <= 2 >= abs(a[1] - b[1])]

    def play(self, move):
        r, c, y, x = move
        self.board[y][x] = self.board[r][c]
        if 2 in (abs(r - y), abs(c - x)):
            self.board[r][c] = 0
        self.player = 1 - self.player

    def outcome(self):
        return None

    def stuck(self):
        return 0


class Hex(NamedTuple):
    q: int
    r: int


class Colour(Enum):
    RED = 1
    BLUE = 2


@dataclass(frozen=True)
class Tile:
    owner: int
    kind: str


class Tiling(Game):
    board: dict[Hex, list[Tile]] = {}
    bag: Counter = Counter({Colour.RED: 3, Colour.BLUE: 0})

    def moves(self):
        return [(kind, Hex(len(self.board), -1)) for kind in "AB"]

    def play(self, move):
        self.board[move[1]] = [Tile(self.player, move[0])]
        self.player = 1 - self.player

    def outcome(self):
        return 0 if len(self.board) == 4 else None


class Bidding(Game):
    cups: list[tuple[int, ...]] = [(1, 2), (6, 6)]
    bids: list[int] = [4]

    def moves(self):
        return [5]

    def play(self, move):
        self.bids.append(move)

    def outcome(self):
        return 0 if len(self.bids) > 1 else None

    def observe(self, player):
        return self.cups[player] if self.cups else None, tuple(self.bids), len(self.cups[1])


def texts(svg):
    return re.findall(r"<text[^>]*>([^<]*)", svg)


def test_players_named_for_colours_are_drawn_in_them():
    assert pieces_on(Spreading()) == {"0,0": "white", "3,3": "black"}


def test_a_move_from_and_to_is_clicked_the_same_way_in_every_turn():
    state = Spreading()
    while moves := legal_moves(state):
        assert list(gestures(state).values()) == [[f"{r},{c}", f"{y},{x}"] for r, c, y, x in moves]
        state = after(state, min(moves, key=lambda m: abs(m[0] - m[2]) + abs(m[1] - m[3])))
    assert reason_for_ending(state).endswith(" has no move.")


def test_a_dict_of_coordinates_is_a_map_with_the_other_fields_below():
    assert list(gestures(Tiling()).values()) == [["0,-1"]] * 2
    state = after(Tiling(), ("B", Hex(0, -1)))
    assert pieces_on(state) == {"0,-1": "black block"}
    assert texts(board_svg(state)) == ["B", "1,-1", "bag", "RED \N{MULTIPLICATION SIGN}3"]


def test_an_observations_parts_are_named_as_in_its_source():
    assert texts(board_svg(Bidding(), viewer=0)) == [
        "cups",
        "1",
        "2",
        "bids",
        "4",
        "cups count",
        "2",
    ]
