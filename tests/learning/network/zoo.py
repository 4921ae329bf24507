"""A game with every kind of field, and networks that have not been trained."""

import random
from array import array
from collections import Counter
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

from plywise import Bits, Game
from plywise.learning.network import _untrained


class Suit(Enum):
    SUN = "sun"
    MOON = "moon"


class Card(NamedTuple):
    suit: Suit
    rank: int


@dataclass
class Purse:
    coins: int = 0
    luck: float = 0.0


class Rook:
    def __init__(self, owner):
        self.owner = owner


class Pawn(Rook):
    pass


class Zoo(Game):
    grid: list[list[str]] = [["."] * 2 for _ in range(2)]
    pile: list[Card] = []
    top: Card | None = None
    piece: Rook | None = None
    squares: set[tuple[int, int]] = set()
    tally: Counter = Counter()
    purses: list[Purse] = [Purse(), Purse()]
    board: Bits = Bits(0)
    salt: Bits = Bits(1)

    def moves(self):
        return range(4)

    def play(self, move):
        suit = Suit.SUN if move % 2 else Suit.MOON
        self.grid[move // 2][move % 2] = "xo"[self.player]
        self.top = Card(suit, move)
        self.pile.append(self.top)
        self.piece = Pawn(self.player) if move else Rook(self.player)
        self.squares.add((move // 2, move % 2))
        self.tally[suit] += 1
        self.purses[self.player].coins += move
        self.purses[self.player].luck += 0.25
        self.board |= Bits(1) << 7 * len(self.pile) + move
        self.salt = (self.salt + move) * Bits(0x9E3779B97F4A7C15)
        self.salt ^= self.salt >> 29
        self.player = 1 - self.player

    def outcome(self):
        if len(self.pile) == 6:
            return 1 if self.purses[0].coins > self.purses[1].coins else -1


def noisy_network(start):
    """Its weights are random multiples of 1/4096, as a saved network's are."""
    network, dice = _untrained(start, 0), random.Random(2)
    weights = array("f", [dice.randint(-600, 600) / 4096 for _ in range(network.design.size)])
    return replace(network, weights=weights.tobytes())


def random_positions(start, count):
    dice, state = random.Random(3), start
    for _ in range(count):
        yield state
        state = state.after(dice.choice(list(state.moves())))
        state = start if state.outcome() is not None else state
