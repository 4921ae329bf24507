"""No Thanks!, a card game for three to five, in which each player has a utility of their own.

    plywise play examples/no_thanks.py
    plywise match examples/no_thanks.py:players=4 maxn:depth=6 mcts:nodes=500

Of the cards 3 to 35, 24 come up one by one. Pay a chip to refuse the card, or take it with all the
chips on it. A card costs its number, unless you also hold the one below. A chip is worth 1.
The highest score wins.
"""

from enum import Enum

from plywise import CHANCE, Game

CARDS = range(3, 36)


class Choice(Enum):
    TAKE = 1
    REFUSE = 2


class NoThanks(Game):
    players = 3
    weights = {"score": 1, "chips": 0, "broke": 0, "open_ends": 0, "cards_left": 0}

    hands: list[list[int]]
    chips: list[int]
    card: int | None = None
    pot: int = 0
    cards_left: int = 24
    taker: int = 0
    player: int = CHANCE

    @classmethod
    def prepare(cls):
        cls.hands = [[] for _ in range(cls.players)]
        cls.chips = [11] * cls.players

    def is_unseen(self, card):
        return card in CARDS and not any(card in hand for hand in self.hands)

    def chances(self):
        unseen = [card for card in CARDS if self.is_unseen(card)]
        return [(card, 1 / len(unseen)) for card in unseen]

    def moves(self):
        return list(Choice) if self.chips[self.player] else [Choice.TAKE]

    def play(self, move):
        match move:
            case Choice.REFUSE:
                self.chips[self.player] -= 1
                self.pot += 1
                self.player = (self.player + 1) % self.players
            case Choice.TAKE:
                self.hands[self.player].append(self.card)
                self.hands[self.player].sort()
                self.chips[self.player] += self.pot
                self.card, self.pot = None, 0
                self.cards_left -= 1
                self.taker, self.player = self.player, CHANCE
            case card:
                self.card, self.player = card, self.taker

    def score(self, player):
        hand = self.hands[player]
        return self.chips[player] - sum(card for card in hand if card - 1 not in hand)

    def outcome(self):
        if not self.cards_left:
            return [self.score(player) for player in range(self.players)]

    def features(self, player):
        """What a player has, and what it promises while there are cards to come."""
        hand, to_come = self.hands[player], self.cards_left / 24
        yield self.score(player)
        yield self.chips[player] * to_come
        yield max(0, 4 - self.chips[player]) * to_come
        yield sum(self.is_unseen(card + step) for card in hand for step in (-1, 1)) * to_come
        yield self.cards_left

    def sketch_board(self, sketch):
        def card(number, x, y, size):
            box = x - 0.35 * size, y - 0.5 * size, 0.7 * size, size
            sketch.rect(*box, radius=0.1, fill="white", stroke="gray", thickness=0.02)
            sketch.text(number, x, y, size=0.42 * size, bold=True)

        card(self.card or "", 4, 0, 1.8)
        sketch.text(f"{self.cards_left} cards to go", 1.6, 0, size=0.32)
        sketch.text(f"Chips on it: {self.pot}", 6.4, 0, size=0.32)
        y = 0.7
        for player, hand in enumerate(self.hands):
            caption = f"Player {player}: {self.chips[player]} chips, score {self.score(player)}"
            sketch.text(caption, 4, y := y + 0.8, size=0.32, bold=player == self.player)
            for place, number in enumerate(hand):
                row, column = divmod(place, 12)
                card(
                    number, 4.3 + 0.62 * (column - min(len(hand), 12) / 2), y + 0.7 + 0.9 * row, 0.8
                )
            y += 0.9 * max(1, (len(hand) + 11) // 12)
        sketch.rect(0, 0, 8, y + 0.3)
