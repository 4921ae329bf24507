"""The worth of poker hands. A set of cards is `Bits`, and a card is `4 * rank + suit`."""

from typing import Final

from plywise import Bits

RANKS, SUITS = "23456789TJQKA", "cdhs"
HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(9)
KINDS: Final = (
    *("high card", "a pair", "two pair", "three of a kind", "a straight", "a flush"),
    *("a full house", "four of a kind", "a straight flush"),
)

_ACE: Final = 12


def card_name(card: int) -> str:
    return RANKS[card // 4] + SUITS[card % 4]


def ranks_in(cards: Bits, suit: int) -> Bits:
    """A bit for each rank. Every fourth bit is gathered, in steps that halve the gaps."""
    ranks = cards >> suit & 0x1111111111111
    ranks = (ranks | ranks >> 3) & 0x03030303030303
    ranks = (ranks | ranks >> 6) & 0x000F000F000F000F
    ranks = (ranks | ranks >> 12) & 0x000000FF000000FF
    return (ranks | ranks >> 24) & 0x1FFF


def copies_in(cards: Bits) -> tuple[Bits, Bits, Bits, Bits]:
    """The ranks that are there at least once, twice, three and four times."""
    once = twice = thrice = all_four = Bits(0)
    for suit in range(4):
        ranks = ranks_in(cards, suit)
        all_four |= thrice & ranks
        thrice |= twice & ranks
        twice |= once & ranks
        once |= ranks
    return once, twice, thrice, all_four


def longest_suit(cards: Bits) -> tuple[int, int]:
    """How many cards it has, and which it is."""
    return max(((cards >> suit & 0x1111111111111).bit_count(), suit) for suit in range(4))


def with_low_ace(ranks: Bits) -> Bits:
    return ranks << 1 | ranks >> _ACE


def straights_in(ranks: Bits) -> Bits:
    """A bit for the lowest card of each."""
    run = with_low_ace(ranks)
    return run & run >> 1 & run >> 2 & run >> 3 & run >> 4


def strength(cards: Bits) -> int:
    """Of the best five: their kind, the ranks that make it, and then the kickers."""
    once, twice, thrice, all_four = copies_in(cards)
    length, suit = longest_suit(cards)
    flush = ranks_in(cards, suit) if length >= 5 else Bits(0)
    if run := straights_in(flush):
        return _hand(STRAIGHT_FLUSH, _top(run, 1), Bits(0))
    if all_four:
        return _hand(QUADS, all_four, _top(once & ~all_four, 1))
    trips = _top(thrice, 1)
    if trips and twice & ~trips:
        return _hand(FULL_HOUSE, trips, _top(twice & ~trips, 1))
    if flush:
        return _hand(FLUSH, _top(flush, 5), Bits(0))
    if run := straights_in(once):
        return _hand(STRAIGHT, _top(run, 1), Bits(0))
    if trips:
        return _hand(TRIPS, trips, _top(once & ~trips, 2))
    pairs = _top(twice, 2)
    count = pairs.bit_count()
    return _hand(count, pairs, _top(once & ~pairs, 5 - 2 * count))


def kind_of(worth: int) -> int:
    return worth >> 26


def _hand(kind: int, ranks: Bits, kickers: Bits) -> int:
    return kind << 26 | int(ranks << 13 | kickers)


def _top(ranks: Bits, count: int) -> Bits:
    for _ in range(ranks.bit_count() - count):
        ranks &= ranks - 1
    return ranks
