"""Crazy eights with open cards: piles that are drawn from, sliced, reversed and swapped."""

from collections import defaultdict, namedtuple

from plywise import Game

Card = namedtuple("Card", "rank suit")
DRAW = "draw"


def cards(text):
    return [Card(*word) for word in text.split()]


class CrazyEights(Game):
    mine: list = cards("7H 8S KD 9C")
    theirs: list = cards("7S 9H KC QD")
    stock: list = cards("8H QS 9D 7C KH QC")
    discards: list = cards("QH")
    turns: int = 0

    def moves(self):
        top = self.discards[-1]
        playable = [c for c in self.mine if c.rank in ("8", top.rank) or c.suit == top.suit]
        return [*playable, DRAW]

    def play(self, move):
        if isinstance(move, Card):
            self.mine = [card for card in self.mine if card != move]
            self.discards += [move]
        else:
            if not self.stock:
                *rest, top = self.discards
                rest.reverse()
                self.stock, self.discards = rest, [top]
            try:  # noqa: SIM105
                self.mine.insert(0, self.stock.pop())
            except IndexError:
                pass
        self.mine, self.theirs = self.theirs, self.mine
        self.player = 1 - self.player
        self.turns += 1

    def outcome(self):
        if self.theirs == []:
            return 1 if self.player else -1
        if self.turns > 40:
            return 0

    def evaluate(self):
        def burden(hand):
            by_suit = defaultdict(list)
            for rank, suit in hand:
                by_suit[suit].append(int(rank) if rank.isdigit() else 10)
            return sum(max(ranks) + len(ranks) for ranks in by_suit.values())

        lead = burden(self.theirs) - burden(self.mine)
        return -lead if self.player else lead
