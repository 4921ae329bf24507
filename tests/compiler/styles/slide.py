"""A 3x3 game after 2048: one player, chance, zip(*grid) and rows that are rebound."""

import math

from plywise import CHANCE, Game


def transpose(grid):
    return [list(column) for column in zip(*grid)]


def mirror(grid):
    return [row[::-1] for row in grid]


def squeeze(row):
    tiles = [tile for tile in row if tile]
    merged, points = [], 0
    while tiles:
        tile = tiles.pop(0)
        if tiles and tiles[0] == tile:
            del tiles[0]
            tile *= 2
            points += tile
        merged.append(tile)
    return merged + [0] * (len(row) - len(merged)), points


def slid(grid, direction):
    if direction in ("up", "down"):
        grid, points = slid(transpose(grid), "left" if direction == "up" else "right")
        return transpose(grid), points
    if direction == "right":
        grid, points = slid(mirror(grid), "left")
        return mirror(grid), points
    rows, gains = zip(*map(squeeze, grid))
    return list(rows), sum(gains)


class Slide(Game):
    players = 1

    grid: list[list[int]] = [[2, 0, 0], [0, 0, 0], [0, 2, 0]]
    score: int = 0

    def moves(self):
        return [d for d in ["left", "right", "up", "down"] if slid(self.grid, d)[0] != self.grid]

    def chances(self):
        empty = [(r, c) for r in range(3) for c in range(3) if self.grid[r][c] == 0]
        for r, c in empty:
            for tile, odds in {2: 0.9, 4: 0.1}.items():
                yield (r, c, tile), odds / len(empty)

    def play(self, move):
        if self.player == CHANCE:
            r, c, tile = move
            self.grid[r][c] = tile
            self.player = 0
        else:
            self.grid, points = slid(self.grid, move)
            self.score += points
            self.player = CHANCE

    def outcome(self):
        return self.score if max(max(row) for row in self.grid) >= 128 else None

    def stuck(self):
        return self.score

    def evaluate(self):
        return self.score + sum(math.log2(tile) for row in self.grid for tile in row if tile > 0)
