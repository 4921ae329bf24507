from collections import Counter
from itertools import permutations

import pytest

from plywise import Bits, reshuffle, shuffled
from plywise.core.keys import scrambled

DICE = [scrambled(Bits(number)) for number in range(1, 1501)]


def assert_even(counts, outcomes):
    assert counts.keys() == outcomes
    assert all(0.7 < count * len(outcomes) / len(DICE) < 1.3 for count in counts.values())


def test_a_shuffle_is_fair_and_owes_nothing_to_the_order_given():
    assert_even(Counter(tuple(shuffled("abc", dice)) for dice in DICE), set(permutations("abc")))
    assert shuffled([3, 1, 2, 9], DICE[0]) == shuffled({9, 2, 1, 3}, DICE[0])


@pytest.mark.sampled
@pytest.mark.parametrize(
    "homes",
    [
        ["012", "012", "012", "012"],
        ["0", "12", "012", "012"],
        ["01", "12", "02", "0"],  # Only a ring of three leads from one deal to the other.
    ],
)
def test_every_allowed_deal_is_as_likely(homes):
    def deal(dice):
        piles = [[3, 0], [1], [2]]
        reshuffle(piles, dice, lambda pile, card: str(pile) in homes[card], key=int)
        return tuple(map(tuple, piles))

    deals = {(tuple(sorted(o[:2])), o[2:3], o[3:]) for o in permutations(range(4))}
    allowed = {d for d in deals if all(str(p) in homes[c] for p in range(3) for c in d[p])}
    assert_even(Counter(map(deal, DICE)), allowed)


def test_an_impossible_deal_is_an_error():
    with pytest.raises(ValueError, match="no deal"):
        reshuffle([[1], [2]], DICE[0], lambda pile, card: pile == 0)
