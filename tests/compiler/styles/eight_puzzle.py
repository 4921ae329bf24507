"""The eight puzzle for one player: a tuple of tuples, and moves that are enums with vectors."""

from enum import Enum

from plywise import Game

GOAL = ((1, 2, 3), (4, 5, 6), (7, 8, 0))
HOME = {tile: (r, c) for r, row in enumerate(GOAL) for c, tile in enumerate(row)}


class Direction(Enum):
    UP = (-1, 0)
    DOWN = (1, 0)
    LEFT = (0, -1)
    RIGHT = (0, 1)

    def apply(self, r, c):
        dr, dc = self.value
        return r + dr, c + dc

    def opposite(self):
        return Direction(tuple(-x for x in self.value))


class EightPuzzle(Game):
    players = 1

    tiles: tuple = ((4, 1, 3), (7, 0, 5), (8, 2, 6))
    previous: Direction | None = None
    steps: int = 0

    def blank(self):
        return next((r, row.index(0)) for r, row in enumerate(self.tiles) if 0 in row)

    def moves(self):
        for direction in Direction:
            if self.previous and direction is self.previous.opposite():
                continue
            if set(direction.apply(*self.blank())) <= {0, 1, 2}:
                yield direction

    def play(self, move):
        grid = list(map(list, self.tiles))
        r, c = self.blank()
        r2, c2 = move.apply(r, c)
        grid[r][c], grid[r2][c2] = grid[r2][c2], grid[r][c]
        self.tiles = tuple(tuple(row) for row in grid)
        self.previous = move
        self.steps += 1

    def outcome(self):
        if self.tiles == GOAL:
            return 100 - self.steps
        return 0 if self.steps >= 14 else None

    def evaluate(self):
        return 50 - sum(
            abs(a - b)
            for r, row in enumerate(self.tiles)
            for c, tile in enumerate(row)
            for a, b in zip((r, c), HOME[tile])
            if tile
        )
