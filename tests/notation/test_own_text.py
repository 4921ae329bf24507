"""Values with a `__str__` of their own."""

from dataclasses import dataclass
from enum import Enum

from plywise import Game
from plywise.notation.moves import format_move, parse_move, respelt
from plywise.pictures.terminal import draw


class Suit(Enum):
    SPADES = "s"
    HEARTS = "h"


@dataclass(frozen=True)
class Card:
    suit: Suit
    rank: int

    def __str__(self):
        return "JQK"[self.rank % 11 % 3] + self.suit.value


QUEEN, KING = Card(Suit.SPADES, 12), Card(Suit.HEARTS, 13)


class Cards(Game):
    hands: list[list[Card]] = [[QUEEN, KING], []]
    table: list[list[Card | None]] = [[KING, None], [None, None]]
    floors: list[list[list[int]]] = [[[0, 1, 0]] * 2, [[2, 0, 0]] * 2]

    def moves(self):
        return [*self.hands[0], ("swap", KING)]

    def outcome(self):
        return None


def test_a_move_is_written_and_typed_as_it_prints():
    state = Cards()
    assert [format_move(state, move) for move in state.moves()] == ["Qs", "Kh", "swap,Kh"]
    assert parse_move(state, "qs") == parse_move(state, "SPADES,12") == QUEEN
    assert respelt(state, "swap,(HEARTS,13)") == "swap,Kh"


def test_moves_that_print_alike_are_written_by_their_fields():
    state = Cards(hands=[[QUEEN, Card(Suit.SPADES, 15)], []])
    assert [format_move(state, move) for move in state.hands[0]] == ["SPADES,12", "SPADES,15"]


def test_hands_and_nested_boards_are_drawn_readably():
    lines = [line.split() for line in draw(Cards()).splitlines()]
    assert ["0", "[Qs,", "Kh]"] in lines and ["0", "Kh", "."] in lines
    assert lines[lines.index(["floors[1]:"]) + 2] == ["0", "2", ".", "."]
