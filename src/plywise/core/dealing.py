"""Helpers for a game's `redeal`. They compile with its rules."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Final, TypeVar

from plywise.core.bits import Bits
from plywise.core.keys import MIXER, scrambled, stable_key

Card = TypeVar("Card")

REDEAL_EXAMPLE: Final = """\
    def redeal(self, player, dice):
        unseen = [hand for seat, hand in enumerate(self.hands) if seat != player]
        reshuffle([*unseen, self.stock], dice)  # from plywise import reshuffle"""

_TURNS_A_CARD: Final = 12


def shuffled(cards: Iterable[Card], dice: Bits) -> list[Card]:
    """A new list, in an order that depends on the dice and not on the order given."""
    deck = sorted(cards, key=stable_key)
    for place in range(len(deck) - 1, 0, -1):
        other = _below(place + 1, dice + MIXER * place)
        deck[place], deck[other] = deck[other], deck[place]
    return deck


def reshuffle(
    piles: Sequence[list[Card]],
    dice: Bits,
    allowed: Callable[[int, Card], bool] | None = None,
    key: Callable[[Card], Any] | None = None,
) -> None:
    """Gather some piles, and deal each as many cards as it had.

    `allowed(index, card)` says whether `piles[index]` may hold a card, as a void would forbid.
    With `key`, each pile is then sorted by it.
    """
    deck = shuffled([card for pile in piles for card in pile], dice)
    order = list(range(len(deck)))
    if allowed is not None:
        owners = [Bits(1) << index for index, pile in enumerate(piles) for _ in pile]
        homes = [Bits(0)] * len(deck)
        for number, card in enumerate(deck):
            for index in range(len(piles)):
                homes[number] |= Bits(bool(allowed(index, card))) << index
        if _settle(order, homes, owners):
            _stir(order, homes, owners, scrambled(dice))
    dealt = 0
    for pile in piles:
        for place in range(len(pile)):
            pile[place] = deck[order[dealt + place]]
        dealt += len(pile)
        if key is not None:
            pile.sort(key=key)


def _settle(order: list[int], homes: list[Bits], owners: list[Bits]) -> bool:
    """Move each card that is out of place, by the shortest ring of exchanges. True if one was.

    `order` has the card at each place, `owners` the pile of each place, and `homes` the piles
    that each card may go to.
    """
    has_moved = False
    for vacant in range(len(order)):
        if not homes[order[vacant]] & owners[vacant]:
            has_moved = True
            pushed_by, queue, place = [-1] * len(order), [vacant], vacant
            for place in queue:
                if homes[order[place]] & owners[vacant]:
                    break
                for other in range(len(order)):
                    if pushed_by[other] < 0 and homes[order[place]] & owners[other]:
                        pushed_by[other] = place
                        queue.append(other)
            else:
                raise ValueError("reshuffle() found no deal that `allowed` allows")
            last = order[place]
            while place != vacant:
                order[place] = order[pushed_by[place]]
                place = pushed_by[place]
            order[vacant] = last
    return has_moved


def _stir(order: list[int], homes: list[Bits], owners: list[Bits], dice: Bits) -> None:
    """Settling favours some deals. Random exchanges among two or three places even that out."""
    for turn in range(_TURNS_A_CARD * len(order)):
        roll = scrambled(dice + MIXER * turn)
        one, two = _part(roll, 0, len(order)), _part(roll, 1, len(order))
        three = _part(roll, 2, len(order))
        if roll >> 63 or three in (one, two) or one == two:
            if homes[order[one]] & owners[two] and homes[order[two]] & owners[one]:
                order[one], order[two] = order[two], order[one]
        elif (
            homes[order[one]] & owners[two]
            and homes[order[two]] & owners[three]
            and homes[order[three]] & owners[one]
        ):
            order[one], order[two], order[three] = order[three], order[one], order[two]


def _below(limit: int, dice: Bits) -> int:
    return int((scrambled(dice) >> 32) * limit >> 32)


def _part(roll: Bits, which: int, limit: int) -> int:
    """One of three numbers below a limit, from 21 bits each."""
    return int((roll >> 21 * which & 0x1FFFFF) * limit >> 21)
