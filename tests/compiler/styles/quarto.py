"""Quarto: pieces are flags, cells are optional, and the pool shrinks."""

import enum
import functools
import operator
from typing import Optional

from plywise import Game


class Trait(enum.IntFlag):
    TALL = 1
    DARK = 2
    ROUND = 4
    HOLLOW = 8


LINES = (
    [range(4 * i, 4 * i + 4) for i in range(4)]
    + [range(i, 16, 4) for i in range(4)]
    + [range(0, 16, 5), range(3, 13, 3)]
)


@functools.cache
def alike(a, b, c, d):
    pieces = (a, b, c, d)
    if functools.reduce(operator.and_, pieces):
        return True
    return any(not any(piece & trait for piece in pieces) for trait in Trait)


class Quarto(Game):
    cells: list[Optional[int]] = [None] * 16  # noqa: UP045
    pool: list[int] = list(range(16))
    handed: Optional[int] = None  # noqa: UP045

    def moves(self):
        if self.handed is None:
            return self.pool[:]
        return [i for i, cell in enumerate(self.cells) if cell is None]

    def play(self, move):
        if self.handed is None:
            self.pool.remove(move)
            self.handed = move
            self.player = 1 - self.player
        else:
            self.cells[move], self.handed = self.handed, None

    def outcome(self):
        for line in LINES:
            pieces = [self.cells[i] for i in line]
            if None not in pieces and alike(*pieces):
                return -1 if self.player else 1
        if self.handed is None and not self.pool:
            return 0
