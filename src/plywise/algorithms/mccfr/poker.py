"""What the hooks `hold` and `hand_strength` promise, and the deck that they imply."""

import math
import random
from itertools import combinations, permutations
from typing import Any, Final, NamedTuple

from plywise.compiler import Array
from plywise.core.bits import Bits
from plywise.core.blame import running_rules
from plywise.core.game import CHANCE, Game
from plywise.core.inheritance import offers
from plywise.core.playing import after, branches, broken, utilities_of
from plywise.core.values import freeze

MOST_HANDS: Final = 2048
MOST_PLIES: Final = 40
MOST_WIDTH: Final = 8

_MOST_POSITIONS: Final = 1500  # in the betting. A larger game gains more from external sampling.
_MOST_SUITS: Final = 4
_GAMES_CHECKED: Final = 30


class Deck:
    """This can also be compiled."""

    def __init__(self, cards: list[int], hand_size: int, suits: int) -> None:
        hands = [Bits(sum(1 << card for card in hand)) for hand in combinations(cards, hand_size)]
        self.hand_size, self.suits = hand_size, suits
        self.rivals = math.comb(len(cards) - hand_size, hand_size)
        self.first_suit = Bits(sum(1 << card for card in range(0, 64 - suits + 1, suits)))
        self.orders: Array[int] = Array("int8", suits * math.factorial(suits))
        for place, suit in enumerate(s for order in permutations(range(suits)) for s in order):
            self.orders[place] = suit
        self.hands: Array[Bits] = Array("bits", len(hands))
        self.forms: Array[int] = Array("int32", len(hands))
        """For each hand, the first that differs from it only in its suits."""
        firsts: dict[object, int] = {}
        for number, hand in enumerate(hands):
            form = sorted(int(hand) >> suit & self.first_suit for suit in range(suits))
            self.hands[number], self.forms[number] = hand, firsts.setdefault(tuple(form), number)

    def forms_of(self, cards: Bits) -> int:
        """How many sets of cards differ from this only in their suits; 0 unless it is the least."""
        same = 0
        for first in range(0, len(self.orders), self.suits):
            form = Bits(0)
            for suit in range(self.suits):
                form |= (cards >> suit & self.first_suit) << self.orders[first + suit]
            if form < cards:
                return 0
            same += form == cards
        return len(self.orders) // self.suits // same


class Poker(NamedTuple):
    deck: Deck
    start: Game
    """The first decision, with no private cards."""
    positions: float
    """About how many public ones an exact best response visits."""


def poker_of(start: Game) -> Poker | None:
    """None unless the game is poker-like, and small enough in its betting to gain by it."""
    if not (offers(start, "hold") and offers(start, "hand_strength")) or start.player != CHANCE:
        return None
    cards, state, dealt = branches(start)[0], start, 0
    while state.player == CHANCE:
        state, dealt = after(state, branches(state)[0][0]), dealt + 1
    if start.players != 2 or dealt not in (2, 4) or not set(cards) <= set(range(64)):
        raise broken(
            "hold() is for two players who are first dealt one or two cards each, and whose cards "
            "are numbers below 64",
            start,
        )
    # Without buckets, a strategy may tell suits apart even though the rules do not.
    suits = start.suit_count if offers(start, "suit_count") and offers(start, "bucket") else 1
    suits = suits if suits <= _MOST_SUITS and sorted(cards) == list(range(len(cards))) else 1
    _check_promises(start, cards, dealt, suits)
    if (positions := _public_positions(state, len(cards), math.factorial(suits))) is None:
        return None
    return Poker(Deck(cards, dealt // 2, suits), _holding(state, [], []), positions)


def _public_positions(start: Game, cards: int, forms: int) -> float | None:
    total, pending = 0.0, [(start, 0, 0, 1.0)]
    for listed, (state, ply, run, boards) in enumerate(pending):
        moves = [] if utilities_of(state) is not None else branches(state)[0]
        is_wide = state.player != CHANCE and len(moves) > MOST_WIDTH
        if listed > _MOST_POSITIONS or ply > MOST_PLIES or is_wide:
            return None
        if moves and state.player == CHANCE:
            pending.append((after(state, moves[0]), ply + 1, run + 1, boards * cards / (run + 1)))
        else:
            total += max(boards / forms, 1)
            pending += [(after(state, move), ply + 1, 0, boards) for move in moves]
    return total


def _check_promises(start: Game, cards: list[int], dealt: int, suits: int) -> None:
    """In random games, other hands must change nothing but who wins a showdown."""
    dice = random.Random(0)
    for _ in range(_GAMES_CHECKED):
        state, line, turned = start, [], start
        while (utilities := utilities_of(state)) is None:
            moves, odds = branches(state)
            if state.player == CHANCE and max(odds) - min(odds) > 1e-9:
                raise broken("With hold(), every card must be as likely as the next", state)
            move = dice.choice(moves)
            line += [move] * (state.player == CHANCE)
            twin = move - move % suits + (move + 1) % suits if state.player == CHANCE else move
            state, turned = after(state, move), after(turned, twin)
            if len(line) >= dealt and _keys(state) != _keys(turned) and offers(start, "bucket"):
                raise broken("With suit_count, bucket() must treat all suits alike", state)
        if utilities_of(turned) != utilities:
            raise broken("With suit_count, the rules must treat all suits alike", state)
        unseen = sorted(set(cards) - set(line[dealt:]))
        payoffs: dict[int, set[float]] = {-1: set(), 0: set(), 1: set()}
        for hands in (dice.sample(unseen, dealt) for _ in range(8)):
            other: Any = _holding(state, hands[: dealt // 2], hands[dealt // 2 :])
            with running_rules(other):
                lead = other.hand_strength(0) - other.hand_strength(1)
            first, second = utilities_of(other) or (math.nan, math.nan)
            payoffs[(lead > 0) - (lead < 0)] |= {first, -second}
        lost, tied, won = payoffs.values()
        is_fair = not (lost and tied and won) or math.isclose(min(lost) + min(won), 2 * min(tied))
        if max(map(len, payoffs.values())) > 1 or not is_fair:
            raise broken(
                "With hold(), the utilities must cancel, and depend on the hands only through "
                "which has the greater hand_strength(). A tie must split the pot",
                state,
            )


def _keys(state: Game) -> object:
    with running_rules(state):
        return offers(state, "bucket") and freeze(type(state).bucket(state.observe(0)))


def _holding(state: Game, *hands: list[int]) -> Game:
    with running_rules(state):
        twin = state.copy()
        for player, hand in enumerate(hands):
            twin.hold(player, Bits(sum(1 << card for card in hand)))
    return twin
