"""Shut the box for two: dice as chance, and moves that are combinations of any length."""

import itertools as it
import math

from plywise import CHANCE, Game


class ShutTheBox(Game):
    standing: list[bool] = [False] + [True] * 7
    dice: tuple[int, ...] = ()
    roller: int = 0
    penalties: list[int] = []
    player: int = CHANCE

    def tiles(self):
        return list(it.compress(range(8), self.standing))

    def chances(self):
        if sum(self.tiles()) <= 6:
            return [((face,), 1 / 6) for face in range(1, 7)]
        return [
            ((a, b), (1 if a == b else 2) / 36)
            for a, b in it.combinations_with_replacement(range(1, 7), 2)
        ]

    def moves(self):
        tiles = self.tiles()
        return [
            choice
            for size in range(1, len(tiles) + 1)
            for choice in it.combinations(tiles, size)
            if sum(choice) == sum(self.dice)
        ] or [()]

    def play(self, move):
        if self.player == CHANCE:
            self.dice, self.player = move, self.roller
            return
        for tile in move:
            self.standing[tile] = False
        if not move or True not in self.standing:
            self.penalties.append(sum(self.tiles()))
            self.standing[1:] = [True] * 7
            self.roller += 1
        self.dice, self.player = (), CHANCE

    def outcome(self):
        match self.penalties:
            case [first, second] if first != second:
                return 1 if first < second else -1
            case [_, _]:
                return 0

    def evaluate(self):
        return math.tanh(math.prod(self.tiles()) ** 0.25 / 10) * (self.roller - 0.5)
