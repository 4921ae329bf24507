"""Kuhn and Leduc poker: two players, one private card each, and a little betting."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Final, Self

from plywise import CHANCE, Bits, Game, PlywiseError
from plywise.games import pictures
from plywise.notation.move_lists import play_moves

FOLD, CALL, RAISE = range(3)
"""With no bet to answer, a call is a check and a raise is a bet."""

UNDEALT: Final = -1
BOARD: Final = 2
"""Where the shared card lies in `cards`, after the players' own."""


class Betting(Game):
    """What limit pokers for two share: how a hand ends, and its text."""

    deck: ClassVar[tuple[str, ...]]
    """The cards' names, from the lowest rank up."""

    if TYPE_CHECKING:  # Each game declares these among its own fields.

        def __init__(self, **fields: Any) -> None:
            self.stakes: list[int] = []
            self.actions: list[int] = []
            self.round_start = 0

    def strength(self, player: int) -> int:
        raise NotImplementedError

    def places(self) -> tuple[int, int]:
        """How many cards a player gets, and how many are shared."""
        raise NotImplementedError

    def private_cards(self, player: int) -> list[int]:
        raise NotImplementedError

    def shared_cards(self) -> list[int]:
        raise NotImplementedError

    def describe_hand(self, player: int) -> str:
        return ""

    def deals(self) -> list[int]:
        return [*self.private_cards(0), *self.private_cards(1), *self.shared_cards()]

    def outcome(self) -> int | None:
        if self.actions and self.actions[-1] == FOLD:
            return self.stakes[1] if self.player == 0 else -self.stakes[0]
        if self.player == CHANCE or not self.round_is_over():
            return None
        lead = self.strength(0) - self.strength(1)
        return self.stakes[0] * ((lead > 0) - (lead < 0))

    def round_is_over(self) -> bool:
        return len(self.actions) - self.round_start >= 2 and self.actions[-1] == CALL

    def is_showdown(self) -> bool:
        return self.outcome() is not None and self.actions[-1] != FOLD

    def format_move(self, move: int) -> str:
        if self.player == CHANCE:
            return self.deck[move]
        level = self.stakes[0] == self.stakes[1]
        return ("fold", "check", "bet")[move] if level else ("fold", "call", "raise")[move]

    def parse_move(self, text: str) -> int:
        """Either name of an action will do, and `pass` is whichever costs nothing."""
        if self.player == CHANCE:
            return [name.lower() for name in self.deck].index(text.lower())
        actions = {"check": CALL, "call": CALL, "c": CALL, "raise": RAISE, "r": RAISE, "f": FOLD}
        free, *_, bet = self.moves()
        if self.stakes[0] != self.stakes[1]:
            del actions["check"]
        return (actions | {"pass": free, "p": free, "bet": bet, "b": bet})[text.lower()]

    def format_position(self) -> str:
        """The cards and the actions in the order of play: `Q K check bet`, or `start`."""
        return " ".join(word for _, word in self.story()) or "start"

    @classmethod
    def parse_position(cls, text: str) -> Self:
        try:
            return play_moves(cls(), "" if text.lower() == "start" else text)
        except PlywiseError as error:
            example = (
                f"{cls.deck[0]} {cls.deck[-1]} check bet"
                if len(cls.deck) < 9
                else "As Kd 7h 7c raise"
            )
            raise PlywiseError(
                f"{text!r} is not a position of {cls.__name__}. "
                f"Give the cards and the actions in order, as in {example!r}. {error}"
            ) from None

    def format_ending(self) -> str:
        if not self.is_showdown():
            return f"Player {1 - self.player} folded."
        hands = [
            self.describe_hand(seat) or self.deck[self.private_cards(seat)[0]] for seat in (0, 1)
        ]
        return f"At the showdown, Player 0 has {hands[0]}, and Player 1 {hands[1]}."

    def format_view(self, player: int) -> str:
        return self._picture(range(2) if self.is_showdown() else [player])

    def __str__(self) -> str:
        return self._picture(range(2))

    def story(self) -> list[tuple[int, str]]:
        """Each move so far, with who made it."""
        state, cards, actions = type(self)(), iter(self.deals()), iter(self.actions)
        told = []
        while (move := next(cards if state.player == CHANCE else actions, UNDEALT)) != UNDEALT:
            told.append((state.player, state.format_move(move)))
            state.play(move)
        return told

    def _picture(self, face_up: Iterable[int]) -> str:
        def row(cards: list[int], places: int, is_shown: bool) -> str:
            width = len(self.deck[0])
            names = [self.deck[card] if is_shown else "?" * width for card in cards]
            return " ".join(f"[{name}]" for name in names + [" " * width] * (places - len(names)))

        private, shared = self.places()
        hands = [row(self.private_cards(seat), private, seat in face_up) for seat in (0, 1)]
        rows = [f"Player {seat}  {hands[seat]}  in the pot: {self.stakes[seat]}" for seat in (0, 1)]
        if shared:
            rows.append(f"Board     {row(self.shared_cards(), shared, True)}")
        words = ["/" if mover == CHANCE else word for mover, word in self.story()[2 * private :]]
        if words:
            rows.append(f"Betting   {' '.join(words).replace('/ / /', '/')}")
        return "\n".join(rows)


class Poker(Betting):
    """Each player antes a chip. The utility is the chips won."""

    suits: ClassVar[int]
    bet_sizes: ClassVar[tuple[int, ...]]
    """For each round. A shared card is turned up before the second."""
    most_raises: ClassVar[int]
    """In one round, counting the first bet."""

    cards: list[int] = [UNDEALT] * 3
    stakes: list[int] = [1, 1]
    actions: list[int] = []
    round_start: int = 0
    """How many of the actions came before this round."""
    player: int = CHANCE

    def chances(self) -> list[tuple[int, float]]:
        left = [card for card in range(len(self.deck)) if card not in self.cards]
        return [(card, 1 / len(left)) for card in left]

    def moves(self) -> list[int]:
        if self.stakes[0] == self.stakes[1]:
            return [CALL, RAISE]
        if self.actions[self.round_start :].count(RAISE) < self.most_raises:
            return [FOLD, CALL, RAISE]
        return [FOLD, CALL]

    def play(self, move: int) -> None:
        if self.player == CHANCE:
            place = self.cards.index(UNDEALT)
            self.cards[place] = move
            self.round_start = len(self.actions)
            self.player = CHANCE if place == 0 else 0
            return
        self.actions.append(move)
        if move != FOLD:
            self.stakes[self.player] = max(self.stakes)
        if move == RAISE:
            self.stakes[self.player] += self.bet_sizes[self.round()]
        if self.round_is_over() and self.round() + 1 < len(self.bet_sizes):
            self.player = CHANCE
        else:
            self.player = 1 - self.player

    def observe(self, player: int) -> tuple[int, int, list[int]]:
        return self.cards[player], self.cards[BOARD], self.actions

    def redeal(self, player: int, dice: Bits) -> None:
        if self.cards[1 - player] != UNDEALT:
            self.cards[1 - player] = UNDEALT
            left = [card for card in range(len(self.deck)) if card not in self.cards]
            self.cards[1 - player] = left[dice % len(left)]

    def round(self) -> int:
        return 0 if self.cards[BOARD] == UNDEALT else 1

    def strength(self, player: int) -> int:
        """A pair with the shared card beats any other hand."""
        rank = self.cards[player] // self.suits
        return len(self.deck) if rank == self.cards[BOARD] // self.suits else rank

    def places(self) -> tuple[int, int]:
        return 1, len(self.bet_sizes) - 1

    def private_cards(self, player: int) -> list[int]:
        return [self.cards[player]] * (self.cards[player] != UNDEALT)

    def shared_cards(self) -> list[int]:
        return self.private_cards(BOARD)

    sketch_board = pictures.hook("poker")


class KuhnPoker(Poker):
    """Each player puts in a chip, and gets one of three cards: a jack, a queen or a king.

    Either may bet one more chip, and the other then calls or folds. The higher card takes the pot.
    """

    deck = ("J", "Q", "K")
    suits = 1
    bet_sizes = (1,)
    most_raises = 1
    utility_range = (-2, 2)


class LeducPoker(Poker):
    """Each player puts in a chip, and gets one card from two jacks, two queens and two kings.

    They bet, a shared card is turned up, and they bet again. A round allows a bet and a raise, of
    two chips in the first and four in the second. A pair takes the pot, or else the higher card.
    """

    deck = ("Js", "Jh", "Qs", "Qh", "Ks", "Kh")
    suits = 2
    bet_sizes = (2, 4)
    most_raises = 2
    utility_range = (-13, 13)
