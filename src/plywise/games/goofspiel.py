"""Goofspiel, the game of pure strategy."""

from typing import Any

from plywise import CHANCE, SIMULTANEOUS, Bits, Game, PlywiseError
from plywise.games import pictures

MOST_CARDS = 30


class Goofspiel(Game):
    """A prize card is turned up, and both players bid a card for it at once.

    The higher bid takes the prize's points, and a tie throws it away. Each card is bid once.
    The most points win.
    """

    cards = 13

    prizes: Bits = Bits(0)
    """Those still face down. Here and in `hands`, card n is bit n."""
    hands: list[Bits] = []
    prize: int = 0
    lead: int = 0
    last: tuple[int, int, int] = (0, 0, 0)
    """The last prize, and each player's bid for it."""
    player: int = CHANCE

    @classmethod
    def prepare(cls) -> None:
        if not 1 <= cls.cards <= MOST_CARDS:
            raise PlywiseError(f"cards must be from 1 to {MOST_CARDS}, not {cls.cards}.")
        cls.prizes = (Bits(1) << cls.cards) - 1 << 1
        cls.hands = [cls.prizes, cls.prizes]

    def chances(self) -> list[tuple[int, float]]:
        return [(card, 1 / self.prizes.bit_count()) for card in self.prizes.indices()]

    def moves_of(self, player: int) -> list[int]:
        return list(self.hands[player].indices())

    def play(self, move: Any) -> None:
        if self.player == CHANCE:
            self.prizes ^= Bits(1) << move
            self.prize, self.player = move, SIMULTANEOUS
            return
        first, second = move
        self.hands[0] ^= Bits(1) << first
        self.hands[1] ^= Bits(1) << second
        self.lead += self.prize * ((first > second) - (first < second))
        self.last, self.prize, self.player = (self.prize, first, second), 0, CHANCE

    def outcome(self) -> int | None:
        return None if self.hands[0] else self.lead

    def cash_in(self) -> int:
        lead, self.lead, self.last = self.lead, 0, (0, 0, 0)
        return lead

    sketch_board = pictures.hook("goofspiel")

    def __str__(self) -> str:
        rows = {f"Player {seat}": hand for seat, hand in enumerate(self.hands)}
        rows["To come"] = self.prizes
        lines = [f"{name:9} {' '.join(map(str, cards.indices()))}" for name, cards in rows.items()]
        lines.append(f"Lead      {self.lead:+} for Player 0")
        return "\n".join([*lines, f"Prize     {self.prize or 'not yet turned'}"])
