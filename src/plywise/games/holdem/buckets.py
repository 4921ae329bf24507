"""Which hands `mccfr` may treat alike. What a hand has made is kept apart from what it draws to."""

from plywise import Bits
from plywise.games.holdem import hands
from plywise.games.holdem.hands import copies_in, kind_of, longest_suit, ranks_in, strength


def before_the_flop(hand: Bits) -> int:
    """One of the 169 hands that differ in more than their suits."""
    return 2 * strength(hand) + longest_suit(hand)[0]


def exactly(hand: Bits, board: Bits) -> tuple[int, int]:
    """For a flop with no card to come. Only which suits the rival's hand can lack is lost."""
    return 2 * strength(board) + (longest_suit(board)[0] == 3), strength(hand | board)


def roughly(hand: Bits, board: Bits, is_last: bool) -> tuple[int, int]:
    """What the board threatens, and how the hand stands against it."""
    ranks, pairs, trips, _ = copies_in(board)
    suited, suit = longest_suit(board)
    connected = max((hands.with_low_ace(ranks) >> low & 31).bit_count() for low in range(10))
    paired = 2 if trips else pairs.bit_count()
    threats = (paired, _within(suited - 2, 2), _within(connected - 2, 2), ranks.highest() >= 11)
    made = _made(hand, board, ranks, suit)
    draws = 0 if is_last or made >= 100 * hands.FLUSH else _draws(hand, board, ranks)
    return ((threats[0] * 3 + threats[1]) * 3 + threats[2]) * 2 + threats[3], made * 16 + draws


def _made(hand: Bits, board: Bits, shared: Bits, suit: int) -> int:
    """A hundred times the kind of hand, plus how far it is from the best of its kind."""
    worth, own = strength(hand | board), copies_in(hand)[0]
    kind, hits = kind_of(worth), own & shared
    if kind == hands.FLUSH:
        best = ranks_in(hand, suit).highest()
        return 100 * kind + (_steps(_above(best, ~ranks_in(board, suit))) if best >= 0 else 9)
    if kind == hands.STRAIGHT:
        lowest = hands.straights_in(own | shared).highest()
        has_higher = any(
            (hands.with_low_ace(shared) >> low & 31).bit_count() >= 3
            for low in range(lowest + 1, 10)
        )
        return 100 * kind + (2 if worth == strength(board) else has_higher)
    if kind > hands.FLUSH:
        rank = (hits or own).highest()
        return 100 * hands.FULL_HOUSE + (
            3 if worth == strength(board) else _within(_above(rank, shared), 2)
        )
    if kind == kind_of(strength(board)):  # Only its high cards count.
        return _steps(_above((own & ~shared).highest(), ~shared)) * 2 + (
            _above(own.lowest(), shared) < 2
        )
    if own.bit_count() == 1:  # A pair in the hand.
        overcards = _within(_above(own.highest(), shared), 3)
        return 100 * kind + 50 + (2 * overcards + (own.highest() < 10) if not hits else 9)
    overcards = _within(_above(hits.highest(), shared), 3)
    if hits == own:
        return 100 * kind + 40 + _within(overcards, 1)
    kicker = _above((own & ~hits).highest(), ~shared)
    return 100 * kind + 4 * overcards + (0 if kicker < 1 + overcards else 1 if kicker < 4 else 2)


def _draws(hand: Bits, board: Bits, shared: Bits) -> int:
    length, suit = longest_suit(hand | board)
    best, flush = ranks_in(hand, suit).highest(), 0
    if length == 4 and best >= 0:
        flush = 2 if _above(best, ~ranks_in(board, suit)) < 2 or longest_suit(board)[0] < 3 else 1
    ranks, outs = copies_in(hand)[0] | shared, 0
    for rank in range(0 if hands.straights_in(ranks) else 13):
        card = Bits(1) << rank
        outs += hands.straights_in(ranks | card) > hands.straights_in(shared | card)
    return 4 * flush + _within(outs, 2)


def _above(rank: int, ranks: Bits) -> int:
    return ((ranks & 0x1FFF) >> rank + 1).bit_count()


def _steps(count: int) -> int:
    """0, 1, 2, then 3 or 4, 5 or 6, and more."""
    return count if count < 3 else min((count + 3) // 2, 5)


def _within(number: int, most: int) -> int:
    return max(0, min(number, most))
