"""Rosenthal's centipede: a growing pot that perfect play takes at once."""

from plywise import Game, PlywiseError
from plywise.games import pictures

TAKE, PASS = "take", "pass"


class Centipede(Game):
    """On each turn a player takes the pot, or passes it on and so adds a point to every share.

    Whoever takes gets their share and `bonus` more, and the others get just their shares. If all
    `turns` turns are passed, nobody gets the bonus. With a bonus above 1, each would sooner
    take than let the next player do so, though all would gain by waiting.
    """

    players = 2
    turns = 10
    bonus = 2
    zero_sum = False

    passes: int = 0
    taken: bool = False

    @classmethod
    def prepare(cls) -> None:
        for name, least, most in ("players", 2, 100), ("turns", 1, 10**6), ("bonus", 0, 10**6):
            value = getattr(cls, name)
            if type(value) is not int or not least <= value <= most:
                raise PlywiseError(
                    f"{name} must be a whole number, from {least} to {most:,}, not {value!r}."
                )

    def moves(self) -> list[str]:
        return [TAKE, PASS]

    def play(self, move: str) -> None:
        if move == TAKE:
            self.taken = True
        else:
            self.passes += 1
        self.player = (self.player + 1) % self.players

    def outcome(self) -> list[int] | None:
        if self.taken:
            return self.points(taker=(self.player - 1) % self.players)
        return [self.passes] * self.players if self.passes >= self.turns else None

    def evaluate(self) -> list[int]:
        """What the pot would give if it were taken now."""
        return self.points(taker=self.player)

    def points(self, taker: int) -> list[int]:
        return [self.passes + self.bonus * (seat == taker) for seat in range(self.players)]

    sketch_board = pictures.hook("centipede")

    def __str__(self) -> str:
        if (points := self.outcome()) is not None:
            return f"Points: {', '.join(map(str, points))}"
        return (
            f"Turn {self.passes + 1} of {self.turns}. Taking the pot gives "
            f"{self.passes + self.bonus} to the taker and {self.passes} to each other player."
        )
