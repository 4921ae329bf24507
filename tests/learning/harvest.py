"""A tiny game with a sound evaluation, and as other methods the usual ways to get one wrong."""

import math

from plywise import Game


class Harvest(Game):
    """Take a number from either end of a row. The larger total wins, by its lead."""

    row = (3, 9, 1, 4, 8, 2, 7, 7, 5, 1, 6, 4, 2, 9)
    weights = {"lead": 1.0}

    left: int = 0
    right: int = 13
    lead: int = 0

    def moves(self):
        return [0, 1]

    def play(self, move):
        taken = self.row[self.right if move else self.left]
        self.left += 1 - move
        self.right -= move
        self.lead += taken if self.player == 0 else -taken
        self.player = 1 - self.player

    def outcome(self):
        if self.left > self.right:
            return self.lead

    def features(self):
        return [self.standing()]

    def standing(self):
        """The lead, less the number that player 1 is about to take."""
        return self.lead - 5 * self.player

    def flipped(self):
        return -self.standing()

    def constant(self):
        return 3

    def for_the_mover(self):
        return self.standing() if self.player == 0 else -self.standing()

    def optimistic(self):
        return self.standing() + 100

    def coarse(self):
        return max(-1, min(1, self.standing()))

    def certain(self):
        lead = self.standing()
        return math.copysign(math.inf, lead) if abs(lead) > 8 else lead

    def per_number_left(self):
        return self.standing() / (self.right - self.left + 1)

    def wordy(self):
        return "good"
