"""Dots and boxes: grids of bools in two shapes, tagged moves and extra turns."""

import itertools

from plywise import Game


class DotsAndBoxes(Game):
    ROWS, COLS = 2, 3

    horizontal: list[list[bool]]
    vertical: list[list[bool]]
    owners: list[list[int | None]]

    def __init__(self):
        super().__init__()
        self.horizontal = [[False] * self.COLS for _ in range(self.ROWS + 1)]
        self.vertical = [[False] * (self.COLS + 1) for _ in range(self.ROWS)]
        self.owners = [[None] * self.COLS for _ in range(self.ROWS)]

    def moves(self):
        for kind, lines in (("h", self.horizontal), ("v", self.vertical)):
            for r, row in enumerate(lines):
                yield from ((kind, r, c) for c, drawn in enumerate(row) if not drawn)

    def sides(self, r, c):
        h, v = self.horizontal, self.vertical
        return h[r][c] + h[r + 1][c] + v[r][c] + v[r][c + 1]

    def boxes(self):
        return itertools.product(range(self.ROWS), range(self.COLS))

    def play(self, move):
        kind, r, c = move
        lines = self.horizontal if kind == "h" else self.vertical
        lines[r][c] = True
        scored = False
        for r, c in self.boxes():
            if self.owners[r][c] is None and self.sides(r, c) == 4:
                self.owners[r][c] = self.player
                scored |= True
        if not scored:
            self.player = int(not self.player)

    def evaluate(self):
        flat = list(itertools.chain.from_iterable(self.owners))
        return flat.count(0) - flat.count(1)

    def outcome(self):
        if all(None not in row for row in self.owners):
            margin = self.evaluate()
            return (margin > 0) - (margin < 0)
        return None
