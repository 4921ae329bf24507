"""Kuhn and Leduc poker: two players, one private card each, and a little betting."""

from collections.abc import Iterable
from typing import ClassVar, Final, Self

from plywise import CHANCE, Bits, Game, PlywiseError
from plywise.games import pictures
from plywise.notation.move_lists import play_moves

FOLD, CALL, RAISE = range(3)
"""With no bet to answer, a call is a check and a raise is a bet."""

UNDEALT: Final = -1
BOARD: Final = 2
"""Where the shared card lies in `cards`, after the players' own."""


class Poker(Game):
    """Each player antes a chip. The utility is the chips won."""

    deck: ClassVar[tuple[str, ...]]
    """The cards' names, from the lowest rank up."""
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

    def outcome(self) -> int | None:
        if self.actions and self.actions[-1] == FOLD:
            return self.stakes[1] if self.player == 0 else -self.stakes[0]
        if self.player == CHANCE or not self.round_is_over():
            return None
        lead = self.strength(0) - self.strength(1)
        return self.stakes[0] * ((lead > 0) - (lead < 0))

    def observe(self, player: int) -> tuple[int, int, list[int]]:
        return self.cards[player], self.cards[BOARD], self.actions

    def redeal(self, player: int, dice: Bits) -> None:
        if self.cards[1 - player] != UNDEALT:
            self.cards[1 - player] = UNDEALT
            left = [card for card in range(len(self.deck)) if card not in self.cards]
            self.cards[1 - player] = left[dice % len(left)]

    def round(self) -> int:
        return 0 if self.cards[BOARD] == UNDEALT else 1

    def round_is_over(self) -> bool:
        return len(self.actions) - self.round_start >= 2 and self.actions[-1] == CALL

    def strength(self, player: int) -> int:
        """A pair with the shared card beats any other hand."""
        rank = self.cards[player] // self.suits
        return len(self.deck) if rank == self.cards[BOARD] // self.suits else rank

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
        free, bet = self.moves()[0], self.moves()[-1]
        if self.stakes[0] != self.stakes[1]:
            del actions["check"]
        return (actions | {"pass": free, "p": free, "bet": bet, "b": bet})[text.lower()]

    def format_position(self) -> str:
        """The cards and the actions in the order of play: `Q K check bet`, or `start`."""
        return " ".join(self._story()) or "start"

    @classmethod
    def parse_position(cls, text: str) -> Self:
        try:
            return play_moves(cls(), "" if text.lower() == "start" else text)
        except PlywiseError as error:
            example = f"{cls.deck[0]} {cls.deck[-1]} check bet"
            raise PlywiseError(
                f"{text!r} is not a position of {cls.__name__}. "
                f"Give the cards and the actions in order, as in {example!r}. {error}"
            ) from None

    def format_view(self, player: int) -> str:
        showdown = self.outcome() is not None and self.actions[-1] != FOLD
        return self._picture(range(2) if showdown else [player])

    sketch_board = pictures.hook("poker")

    def __str__(self) -> str:
        return self._picture(range(2))

    def _story(self) -> list[str]:
        state, cards, actions = type(self)(), iter(self.cards), iter(self.actions)
        words = []
        while (move := next(cards if state.player == CHANCE else actions, UNDEALT)) != UNDEALT:
            words.append(state.format_move(move))
            state.play(move)
        return words

    def _picture(self, face_up: Iterable[int]) -> str:
        def card(place: int) -> str:
            width = len(self.deck[0])
            if self.cards[place] == UNDEALT:
                return f"[{' ' * width}]"
            return (
                f"[{self.deck[self.cards[place]] if place in (*face_up, BOARD) else '?' * width}]"
            )

        rows = [f"Player {seat}  {card(seat)}  in the pot: {self.stakes[seat]}" for seat in (0, 1)]
        if len(self.bet_sizes) > 1:
            rows.append(f"Board     {card(BOARD)}")
        if betting := ["/" if word in self.deck else word for word in self._story()[2:]]:
            rows.append(f"Betting   {' '.join(betting)}")
        return "\n".join(rows)


class KuhnPoker(Poker):
    """Three cards, and one bet of one chip."""

    deck = ("J", "Q", "K")
    suits = 1
    bet_sizes = (1,)
    most_raises = 1
    utility_range = (-2, 2)


class LeducPoker(Poker):
    """Six cards and two rounds, with a bet and a raise of two chips, and then of four."""

    deck = ("Js", "Jh", "Qs", "Qh", "Ks", "Kh")
    suits = 2
    bet_sizes = (2, 4)
    most_raises = 2
    utility_range = (-13, 13)
