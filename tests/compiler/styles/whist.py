"""Open-handed whist for three: cards are ordered dataclasses, and hands and tricks change size."""

from dataclasses import dataclass
from enum import Enum
from operator import attrgetter

from plywise import Game


class Suit(Enum):
    CLUBS = "clubs"
    HEARTS = "hearts"
    SPADES = "spades"


@dataclass(frozen=True, order=True, slots=True)
class Card:
    rank: int
    suit: Suit

    def strength(self, led, trumps=Suit.SPADES):
        return self.suit == trumps, self.suit == led, self.rank


DECK = [Card(rank, suit) for suit in Suit for rank in range(9, 14)]


class Whist(Game):
    players = 3

    hands: list[list[Card]] = [DECK[0:10:2], DECK[1:14:3], [DECK[i] for i in (3, 5, 9, 11, 14)]]
    trick: list[tuple[int, Card]] = []
    won: list[int] = [0, 0, 0]

    def moves(self):
        hand = sorted(self.hands[self.player], key=attrgetter("rank"), reverse=True)
        if not self.trick:
            return hand
        _, lead = self.trick[0]
        return [card for card in hand if card.suit is lead.suit] or hand

    def play(self, card):
        hand = self.hands[self.player]
        self.trick.append((self.player, hand.pop(hand.index(card))))
        if len(self.trick) < self.players:
            self.player = (self.player + 1) % self.players
            return
        led = self.trick[0][1].suit
        self.player, _ = max(self.trick, key=lambda entry: entry[1].strength(led))
        self.won[self.player] += 1
        self.trick.clear()

    def outcome(self):
        return None if any(self.hands) else tuple(self.won)

    def evaluate(self):
        return tuple(
            won + sum(card.rank > 11 for card in hand) / 2
            for won, hand in zip(self.won, self.hands, strict=True)
        )
