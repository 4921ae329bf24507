"""Quoridor on 4x4: a list of walls that grows, moves of two lengths and breadth-first search."""

import collections

from plywise import Game

SIDE = 4
COMPASS = {"N": (-1, 0), "S": (1, 0), "W": (0, -1), "E": (0, 1)}


def blocked(walls, a, b):
    (r, c), (r2, _) = sorted([a, b])
    if r != r2:
        return ("h", r, c) in walls or ("h", r, c - 1) in walls
    return ("v", r, c) in walls or ("v", r - 1, c) in walls


def exits(walls, cell):
    for dr, dc in COMPASS.values():
        step = cell[0] + dr, cell[1] + dc
        if all(0 <= x < SIDE for x in step) and not blocked(walls, cell, step):
            yield step


def distance(walls, start, *, goal_row):
    steps = {start: 0}
    frontier = collections.deque()
    frontier.append(start)
    while len(frontier) > 0:
        cell = frontier.popleft()
        if cell[0] == goal_row:
            return steps[cell]
        for step in exits(walls, cell):
            if step not in steps:
                steps[step] = steps[cell] + 1
                frontier.append(step)
    return float("inf")


class Quoridor(Game):
    GOALS = (0, SIDE - 1)

    pawns: list[tuple[int, int]] = [(SIDE - 1, 1), (0, 2)]
    walls: list[tuple[str, int, int]] = []
    stock: list[int] = [2, 2]
    turns: int = 0

    def distances(self, walls=None):
        if walls is None:
            walls = self.walls
        return [distance(walls, p, goal_row=g) for p, g in zip(self.pawns, Quoridor.GOALS)]

    def fits(self, kind, r, c):
        for other, r2, c2 in self.walls:
            gap = abs(r - r2), abs(c - c2)
            if gap == (0, 0) or (other == kind and gap == ((0, 1) if kind == "h" else (1, 0))):
                return False
        return float("inf") not in self.distances([*self.walls, (kind, r, c)])

    def moves(self):
        found = [("step", cell) for cell in exits(self.walls, self.pawns[self.player])]
        if self.stock[self.player]:
            found.extend(
                ("wall", kind, r, c)
                for kind in "hv"
                for r in range(SIDE - 1)
                for c in range(SIDE - 1)
                if self.fits(kind, r, c)
            )
        return found

    def play(self, move):
        match move:
            case ("step", cell):
                self.pawns[self.player] = cell
            case ("wall", "h" | "v" as kind, r, c):
                self.walls.append((kind, r, c))
                self.walls.sort()
                self.stock[self.player] -= 1
        self.turns += 1
        self.player = 1 - self.player

    def outcome(self):
        for who, (row, _) in enumerate(self.pawns):
            if row == self.GOALS[who]:
                return 1 - 2 * who
        return 0 if self.turns == 30 else None

    def evaluate(self):
        first, second = self.distances()
        return second - first
