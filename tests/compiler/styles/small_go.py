"""Go on 4x4: sets, a deque, None for a pass, an optional ko point and a float komi."""

import math
from collections import deque
from enum import IntEnum

from plywise import Game


class Point(IntEnum):
    EMPTY = 0
    BLACK = 1
    WHITE = 2


class SmallGo(Game):
    size = 4
    komi = 0.5

    board: list[list[Point]] = [[Point.EMPTY] * 4 for _ in range(4)]
    ko: tuple[int, int] | None = None
    passes: int = 0
    played: int = 0

    def __getitem__(self, point):
        return self.board[point[0]][point[1]]

    def __setitem__(self, point, colour):
        x, y = point
        self.board[x][y] = colour

    @classmethod
    def neighbours(cls, x, y):
        around = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
        return [p for p in around if min(p) >= 0 and max(p) < cls.size]

    def points(self):
        return ((x, y) for x in range(self.size) for y in range(self.size))

    def region(self, start):
        inside, border = {start}, set()
        queue = deque([start])
        while queue:
            for p in self.neighbours(*queue.popleft()):
                if self[p] != self[start]:
                    border.add(p)
                elif p not in inside:
                    inside.add(p)
                    queue.append(p)
        return inside, border

    def liberties(self, point):
        return {p for p in self.region(point)[1] if not self[p]}

    def captures(self, point):
        dead = set()
        for p in self.neighbours(*point):
            if self[p] == Point(2 - self.player) and self.liberties(p) == {point}:
                dead |= self.region(p)[0]
        return dead

    def breathes(self, point):
        return any(
            self[p] is Point.EMPTY or (self[p] == self.player + 1 and self.liberties(p) - {point})
            for p in self.neighbours(*point)
        )

    def moves(self):
        free = [p for p in self.points() if self[p] == Point.EMPTY and p != self.ko]
        return [p for p in free if self.breathes(p) or self.captures(p)] + [None]

    def play(self, move):
        self.ko = None
        if move is None:
            self.passes += 1
        else:
            self.passes = 0
            dead = self.captures(move)
            if len(dead) == 1 and not self.breathes(move):
                (self.ko,) = dead
            for p in dead:
                self[p] = Point.EMPTY
            self[move] = Point(self.player + 1)
        self.played += 1
        self.player = 1 - self.player

    def evaluate(self):
        area = dict.fromkeys(Point, 0)
        seen = set()
        for p in self.points():
            if p in seen:
                continue
            inside, border = self.region(p)
            seen.update(inside)
            colours = {self[q] for q in border}
            owner = colours.pop() if not self[p] and len(colours) == 1 else self[p]
            area[owner] += len(inside)
        return area[Point.BLACK] - area[Point.WHITE] - self.komi

    def outcome(self):
        if self.passes == 2 or self.played >= 40:
            return math.copysign(1, self.evaluate())
