"""Pig, the dice game that Neller and Presser solved."""

import math
import re
from collections.abc import Iterator
from typing import Self

from plywise import CHANCE, Game, PlywiseError
from plywise.games import pictures

ROLL, HOLD = "roll", "hold"
MOST_GOAL = 10_000
BUST = 1

# For the estimate, in points.
MEAN_GAIN = 4  # from a roll that does not bust
MEAN_TURN = 8.1  # from a turn that holds at BREAK_EVEN
BREAK_EVEN = 20  # the stake at which a roll risks as much as it gains
SHARPNESS = 0.33  # log-odds for a lead of a point, times the root of the points still needed


class Pig(Game):
    """Roll a die as often as you dare, adding to your stake. Hold to bank it; a 1 loses it.

    A turn starts with a roll. The first whose score and stake reach `goal` wins.
    """

    goal = 100
    zero_sum = True
    utility_range = (-1, 1)
    estimate_range = (-1, 1)

    scores: list[int]
    stake: int = 0
    roller: int = 0

    @classmethod
    def prepare(cls) -> None:
        if not 2 <= cls.players <= 4:
            raise PlywiseError(f"players must be from 2 to 4, not {cls.players}.")
        if not 1 <= cls.goal <= MOST_GOAL:
            raise PlywiseError(f"goal must be from 1 to {MOST_GOAL:,}, not {cls.goal}.")
        cls.scores = [0] * cls.players

    def moves(self) -> Iterator[str]:
        yield ROLL
        if self.stake:
            yield HOLD

    def chances(self) -> Iterator[tuple[int, float]]:
        for face in range(1, 7):
            yield face, 1 / 6

    def play(self, move: str | int) -> None:
        if isinstance(move, str):
            if move == ROLL:
                self.player = CHANCE
            else:
                self.end_turn(self.stake)
        elif move == BUST:
            self.end_turn(0)
        else:
            self.stake += move
            self.player = self.roller

    def end_turn(self, banked: int) -> None:
        self.scores[self.roller] += banked
        self.stake = 0
        self.player = self.roller = (self.roller + 1) % self.players

    def outcome(self) -> int | list[float] | None:
        if self.scores[self.roller] + self.stake < self.goal:
            return None
        if self.players == 2:
            return 1 if self.roller == 0 else -1
        return [self.utility(seat == self.roller) for seat in range(self.players)]

    def utility(self, chance_of_winning: float) -> float:
        return (self.players * chance_of_winning - 1) / (self.players - 1)

    def evaluate(self) -> float | list[float]:
        """A race, in which a lead counts for more as the goal comes near."""
        if self.players == 2:
            first, second = self.needs(0), self.needs(1)
            return math.tanh((second - first) * self.sharpness(min(first, second)) / 2)
        needs = [self.needs(seat) for seat in range(self.players)]
        least = min(needs)
        odds = [math.exp((least - need) * self.sharpness(least)) for need in needs]
        total = sum(odds)
        return [self.utility(share / total) for share in odds]

    def sharpness(self, least_need: float) -> float:
        return SHARPNESS / math.sqrt(max(least_need, MEAN_TURN))

    def needs(self, seat: int) -> float:
        """The points that a player is likely to lack, allowing for how soon their turn comes."""
        need = float(self.goal - self.scores[seat])
        if seat != self.roller:
            wait = (seat - self.roller) % self.players
            return need - MEAN_TURN * (1 - wait / self.players)
        one_roll = 5 / 6 * (self.stake + MEAN_GAIN)
        later_rolls = (MEAN_TURN - 5 / 6 * MEAN_GAIN) * max(0.0, 1 - self.stake / BREAK_EVEN) ** 2
        rolling = one_roll + later_rolls
        return need - (rolling if self.player == CHANCE else max(rolling, float(self.stake)))

    def format_position(self) -> str:
        """The scores, with the roller's stake after theirs: `41 30+12`, then `rolling` if so."""
        words = [str(score) for score in self.scores]
        words[self.roller] += f"+{self.stake}"
        return " ".join(words) + " rolling" * (self.player == CHANCE)

    @classmethod
    def parse_position(cls, text: str) -> Self:
        words = re.findall(r"[^\s,/]+", "+".join(map(str.strip, text.lower().split("+"))))
        rolling = words[-1:] == ["rolling"]
        seats = [word.partition("+") for word in words[: len(words) - rolling]]
        rollers = [seat for seat, (_, plus, _) in enumerate(seats) if plus] or [0]
        numbers = all(re.fullmatch(r"\d{1,9}(\+\d{1,9})?", "".join(seat)) for seat in seats)
        if len(seats) != cls.players or len(rollers) > 1 or not numbers:
            raise PlywiseError(
                f"{text!r} is not a Pig position. Give {cls.players} scores, with the roller's "
                f"stake after theirs, as in {cls().format_position()!r}."
            )
        scores, roller = [int(score) for score, _, _ in seats], rollers[0]
        if max(scores) >= cls.goal:
            raise PlywiseError(f"{text!r} has a banked score that is not below {cls.goal}.")
        stake = int(seats[roller][2] or 0)
        return cls(scores=scores, stake=stake, roller=roller, player=CHANCE if rolling else roller)

    def format_ending(self) -> str:
        return f"Player {self.roller} has reached {self.goal}."

    sketch_board = pictures.hook("pig")

    def __str__(self) -> str:
        rows = [f"Player {seat} {score:>5}" for seat, score in enumerate(self.scores)]
        rows[self.roller] += f" + {self.stake} at stake" + ", rolling" * (self.player == CHANCE)
        return "\n".join([*rows, f"Goal     {self.goal:>5}"])
