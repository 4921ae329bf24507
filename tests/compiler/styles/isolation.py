"""Knights' isolation: a dataclass game that looks ahead with after() and ranks with heapq."""

import heapq
import sys
from dataclasses import dataclass, field

from plywise import Game

LEAPS = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]
DEBUG = False


@dataclass
class Isolation(Game):
    burnt: list[list[bool]] = field(default_factory=lambda: [[False] * 5 for _ in range(5)])
    knights: list[tuple[int, int] | None] = field(default_factory=lambda: [None, None])
    player: int = 0

    def leaps(self, square):
        if square is None:
            options = [(x, y) for x in range(5) for y in range(5) if x <= y]
        else:
            options = [(square[0] + dx, square[1] + dy) for dx, dy in LEAPS]
        return [(x, y) for x, y in options if x in range(5) and 0 <= y < 5 and not self.burnt[x][y]]

    def moves(self):
        return sorted(self.leaps(self.knights[self.player]), key=lambda s: (-len(self.leaps(s)), s))

    def play(self, move):
        x, y = self.knights[self.player] = move
        if DEBUG:
            print("knight to", move)
        if self.burnt[x][y]:
            raise ValueError("burnt square " + str(move))
        self.burnt[x][y] = True
        self.player = 0 if self.player else 1

    def outcome(self):
        if not self.moves():
            return 1 if self.player else -1

    def territory(self, who):
        best, heap = {}, [(1, square) for square in self.leaps(self.knights[who])]
        heapq.heapify(heap)
        while heap:
            cost, square = heapq.heappop(heap)
            if cost < best.get(square, sys.maxsize):
                best[square] = cost
                for onward in self.leaps(square):
                    heapq.heappush(heap, (cost + 1, onward))
        return sum(1 / cost for cost in best.values())

    def evaluate(self):
        replies = min((len(self.after(move).moves()) for move in self.moves()), default=0)
        return self.territory(0) - self.territory(1) + (replies if self.player else -replies)
