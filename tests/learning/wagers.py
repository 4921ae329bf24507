"""A game of dice for any number of players, whose true values are known."""

import math

from plywise import CHANCE, Game

BETS = (1, 3, 5), (0, 0, 3)  # the faces of a good die and of a poor one


class Wagers(Game):
    """Each turn, throw one of two dice and keep the points. Good play gets 3 a turn."""

    players = 1
    weights = {"points": 0, "turns": 0, "poor": 0}

    points: list[int]
    turns: list[int]
    die: int = 0
    thrower: int = 0

    @classmethod
    def prepare(cls):
        cls.points, cls.turns = [0] * cls.players, [8] * cls.players

    def moves(self):
        return 1, 0

    def chances(self):
        return [(face, 1 / 3) for face in range(3)]

    def play(self, move):
        if self.player != CHANCE:
            self.die, self.player = move, CHANCE
            return
        self.points[self.thrower] += BETS[self.die][move]
        self.turns[self.thrower] -= 1
        self.die, self.player = 0, (self.thrower + 1) % self.players
        self.thrower = self.player

    def outcome(self):
        return None if any(self.turns) else self.points

    def features(self, player=0):
        return self.points[player], self.turns[player], self.die * (self.thrower == player)


class Duel(Wagers):
    """The richer of two wins."""

    players = 2

    def outcome(self):
        lead = self.points[0] - self.points[1]
        return None if any(self.turns) else (lead > 0) - (lead < 0)

    def features(self):
        first, second = Wagers.features(self, 0), Wagers.features(self, 1)
        return [one - other for one, other in zip(first, second)]


class BoundedDuel(Duel):
    def expected_utility(self, estimate):
        return math.tanh(estimate / 100)


class RawDuel(Duel):
    """Its estimate is in points, where the search wants a utility."""

    weights = {"points": 1, "turns": 3, "poor": -2}
