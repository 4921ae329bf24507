"""The rules of heads-up limit hold'em."""

from pathlib import Path
from typing import Final, NamedTuple

from plywise import CHANCE, Bits, PlywiseError, shuffled
from plywise.games import pictures
from plywise.games.holdem import buckets
from plywise.games.holdem.hands import KINDS, card_name, kind_of, strength
from plywise.games.poker import CALL, FOLD, RAISE, Betting

SHARED_CARDS: Final = (0, 3, 4, 5)
"""How many lie face up in each round."""
BETS: Final = (2, 2, 4, 4)
MOST_BETS: Final = 4
"""In a round. The big blind counts as the first."""
NOBODY: Final = 2


class View(NamedTuple):
    hand: Bits
    shown: list[int]
    actions: list[int]
    # These follow from the above, and save `bucket` working them out.
    board: Bits
    round_start: int
    settled: int
    aggressors: tuple[int, int]


class LimitHoldem(Betting):
    """Each player has two private cards, and makes the best five with up to five shared ones.

    Player 0 posts a blind of 1 chip, and acts first in the first round only. Player 1 posts 2.
    A bet is 2 chips in the first two rounds and then 4, with at most four in a round.
    """

    rounds = 4
    ranks = 13
    suit_count = 4
    zero_sum = True

    hands: list[Bits] = [Bits(0), Bits(0)]
    dealt: int = 0
    board: Bits = Bits(0)
    shown: list[int] = []
    """The board's cards, in their order."""
    round: int = 0
    stakes: list[int] = [1, 2]
    settled: int = 0
    """What each had staked when this round began."""
    actions: list[int] = []
    round_start: int = 0
    aggressors: tuple[int, int] = (NOBODY, NOBODY)
    """Who raised last in the round before this one, and in this one."""
    player: int = CHANCE

    @classmethod
    def prepare(cls) -> None:
        if cls.rounds not in (1, 2, 3, 4) or not 3 <= cls.ranks <= 13:
            raise PlywiseError("rounds must be from 1 to 4, and ranks from 3 to 13.")
        most = MOST_BETS * sum(BETS[: cls.rounds])
        cls.utility_range = -most, most
        cls.deck = tuple(map(card_name, range(4 * cls.ranks)))
        is_shipped = cls.rounds == 4 and cls.ranks == 13
        shipped = Path(__file__).parents[1] / "weights" / "limit-holdem.strategy"
        cls.strategy_file = shipped if is_shipped else None

    def chances(self) -> list[tuple[int, float]]:
        left = (Bits(1) << 4 * self.ranks) - 1 & ~(self.hands[0] | self.hands[1] | self.board)
        share = 1 / left.bit_count()
        return [(card, share) for card in left.indices()]

    def moves(self) -> list[int]:
        if max(self.stakes) == self.settled + MOST_BETS * BETS[self.round]:
            return [FOLD, CALL]
        return [CALL, RAISE] if self.stakes[0] == self.stakes[1] else [FOLD, CALL, RAISE]

    def play(self, move: int) -> None:
        if self.player == CHANCE:
            self.deal(move)
            return
        self.actions.append(move)
        if move != FOLD:
            self.stakes[self.player] = max(self.stakes)
        if move == RAISE:
            self.stakes[self.player] += BETS[self.round]
            self.aggressors = self.aggressors[0], self.player
        self.player = 1 - self.player
        if self.round_is_over() and self.round + 1 < self.rounds:
            self.round, self.round_start, self.player = self.round + 1, len(self.actions), CHANCE
            self.settled, self.aggressors = self.stakes[0], (self.aggressors[1], NOBODY)

    def deal(self, card: int) -> None:
        if self.dealt < 4:
            self.hands[self.dealt // 2] |= Bits(1) << card
            self.player = 0 if self.dealt == 3 else CHANCE
        else:
            self.board |= Bits(1) << card
            self.shown.append(card)
            self.player = 1 if len(self.shown) == SHARED_CARDS[self.round] else CHANCE
        self.dealt += 1

    def strength(self, player: int) -> int:
        return strength(self.hands[player] | self.board)

    def hand_strength(self, player: int) -> int:
        return self.strength(player)

    def hold(self, player: int, hand: Bits) -> None:
        self.hands[player] = hand

    def observe(self, player: int) -> View:
        public = self.board, self.round_start, self.settled, self.aggressors
        return View(self.hands[player], self.shown, self.actions, *public)

    def redeal(self, player: int, dice: Bits) -> None:
        unseen = (Bits(1) << 4 * self.ranks) - 1 & ~(self.hands[player] | self.board)
        count, self.hands[1 - player] = self.hands[1 - player].bit_count(), Bits(0)
        for card in shuffled(unseen.indices(), dice)[:count]:
            self.hands[1 - player] |= Bits(1) << card

    @classmethod
    def bucket(cls, view: View) -> object:
        """Of earlier rounds it recalls only the pot, and who raised last."""
        if not view.board:
            cards = 0, buckets.before_the_flop(view.hand)
        elif cls.rounds == 2:
            cards = buckets.exactly(view.hand, view.board)
        else:
            is_last = len(view.shown) == SHARED_CARDS[cls.rounds - 1]
            cards = buckets.roughly(view.hand, view.board, is_last)
        past = len(view.shown), view.settled, view.aggressors[0]
        return cards, past, view.actions[view.round_start :]

    def private_cards(self, player: int) -> list[int]:
        return list(self.hands[player].indices())[::-1]

    def shared_cards(self) -> list[int]:
        return self.shown

    def places(self) -> tuple[int, int]:
        return 2, SHARED_CARDS[self.rounds - 1]

    def describe_hand(self, player: int) -> str:
        return KINDS[kind_of(self.hand_strength(player))]

    sketch_board = pictures.hook("poker")
