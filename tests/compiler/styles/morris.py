"""Six men's morris by a lover of types: enums, frozen dataclass moves and match."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import ClassVar

from plywise import Game


class Phase(Enum):
    PLACING = auto()
    SLIDING = auto()
    FLYING = auto()


class Stone(Enum):
    WHITE = "w"
    BLACK = "b"

    @property
    def other(self) -> Stone:
        return Stone.BLACK if self is Stone.WHITE else Stone.WHITE


@dataclass(frozen=True)
class Move:
    to: int
    origin: int | None = None
    capture: int | None = None

    @property
    def is_capture(self) -> bool:
        return self.capture is not None


MILLS = [(b + i, b + i + 1, b + (i + 2) % 8) for b in (0, 8) for i in (0, 2, 4, 6)]
ADJACENT = {
    p: [p & 8 | (p + 1) % 8, p & 8 | (p - 1) % 8] + ([p ^ 8] if p % 2 else []) for p in range(16)
}


class Morris(Game):
    MAX_TURNS: ClassVar[int] = 70

    points: list[Stone | None] = field(default_factory=lambda: [None] * 16)
    phases: list[Phase] = field(default_factory=lambda: [Phase.PLACING] * 2)
    in_hand: tuple[int, int] = (6, 6)
    turn: int = 0

    @property
    def stone(self) -> Stone:
        return list(Stone)[self.player]

    def holding(self, stone: Stone | None) -> list[int]:
        return [i for i, point in enumerate(self.points) if point is stone]

    def steps(self) -> Iterator[Move]:
        match self.phases[self.player]:
            case Phase.PLACING:
                yield from map(Move, self.holding(None))
            case Phase.SLIDING:
                for p in self.holding(self.stone):
                    yield from (Move(q, p) for q in ADJACENT[p] if self.points[q] is None)
            case Phase.FLYING:
                for p in self.holding(self.stone):
                    yield from (Move(to=q, origin=p) for q in self.holding(None))
            case _:
                raise ValueError(f"unknown phase in {self.phases}")

    def closes_mill(self, move: Move) -> bool:
        return any(
            all(p == move.to or (p != move.origin and self.points[p] == self.stone) for p in mill)
            for mill in MILLS
            if move.to in mill
        )

    def moves(self) -> Iterator[Move]:
        for move in self.steps():
            if self.closes_mill(move) and (victims := self.holding(self.stone.other)):
                yield from (replace(move, capture=victim) for victim in victims)
            else:
                yield move

    def men(self, index: int) -> int:
        return self.in_hand[index] + self.points.count(Stone("wb"[index]))

    def play(self, move: Move) -> None:
        assert self.points[move.to] is None, f"{move.to} is taken"
        match move:
            case Move(origin=None):
                hand = list(self.in_hand)
                hand[self.player] -= 1
                self.in_hand = tuple(hand)
            case Move(origin=origin):
                self.points[origin] = None
        self.points[move.to] = self.stone
        if move.is_capture:
            self.points[move.capture] = None
        for i in range(self.players):
            if not self.in_hand[i]:
                self.phases[i] = Phase.FLYING if self.men(i) == 3 else Phase.SLIDING
        self.turn += 1
        self.player = 1 - self.player

    def outcome(self) -> int | None:
        if self.men(self.player) < 3:
            return self.stuck()
        return 0 if self.turn >= type(self).MAX_TURNS else None

    def stuck(self) -> int:
        return {Stone.WHITE: -1, Stone.BLACK: 1}[self.stone]

    def evaluate(self) -> float:
        return (self.men(0) - self.men(1)) / 6
