"""Tiny games for matches."""

from plywise import CHANCE, Game


class Sticks(Game):
    """Take one to three sticks; the last one wins."""

    sticks: int = 14

    def moves(self):
        return range(1, min(3, self.sticks) + 1)

    def play(self, move):
        self.sticks -= move
        self.player = 1 - self.player

    def outcome(self):
        if not self.sticks:
            return 1 if self.player == 1 else -1


class Ring(Game):
    cell: int = 0

    def moves(self):
        return [1, 2]

    def play(self, move):
        self.cell = (self.cell + move) % 4
        self.player = 1 - self.player

    def outcome(self):
        return None


class LoadedDie(Game):
    """It starts with a roll, which decides it whatever the players then say."""

    player: int = CHANCE
    roll: int = 0
    said: int = 0

    def chances(self):
        return [(1, 0.9), (-1, 0.1)]

    def moves(self):
        return ["a", "b"]

    def play(self, move):
        if self.player == CHANCE:
            self.roll, self.player = move, 0
        else:
            self.said, self.player = self.said + 1, 1 - self.player

    def outcome(self):
        return (self.roll, 0) if self.said == 2 else None


class Faulty(Sticks):
    def play(self, move):
        super().play(move)
        if self.sticks < 3:
            raise ValueError("too few")


def perfect(state):
    return state.sticks % 4 or 1


def timid(state):
    return 1
