"""Random games for any number of players, and their values by the definitions."""

from functools import cache

from plywise import CHANCE, Game
from tests.algorithms.toys import noise


class Party(Game):
    """A random graph with ties, extra turns, transpositions and, if `luck` is above 0, dice."""

    players = 3

    seed: int = 100_000
    node: int = 0
    size: int = 16
    luck: int = 1

    def moves(self):
        return range(1 + noise(self.seed, self.node, 0) % 3)

    def chances(self):
        return [(0, 0.25), (1, 0.75), (2, 0.0)]

    def play(self, move):
        self.node += 1 + noise(self.seed, self.node, 10 + move) % 4
        turn = noise(self.seed, self.node, 20 + move) % (self.players + self.luck)
        self.player = turn if turn < self.players else CHANCE

    def outcome(self):
        return self.shares(2) if self.node >= self.size else None

    def evaluate(self):
        return self.shares(30, 0.25)

    def shares(self, salt, size=1):
        seats = range(self.players)
        return [size * (noise(self.seed, self.node, salt + seat) % 5 - 1) for seat in seats]


def hero_of(state):
    return max(state.player, 0)


def shares(state, utility):
    return tuple(utility) if isinstance(utility, tuple | list) else (utility, -utility)


def average(weighted):
    return tuple(sum(odds * value[seat] for value, odds in weighted) for seat in seats(weighted))


def seats(weighted):
    return range(len(weighted[0][0]))


def brute_force(start, depth, paranoid=False):
    """The tuple and the first best move, with no pruning."""
    hero = hero_of(start)

    @cache
    def best(state, left):
        if state.outcome() is not None:
            return shares(state, state.outcome()), None
        if left == 0:
            return shares(state, state.evaluate()), None
        if state.player == CHANCE:
            return average(
                [(best(state.after(m), left - 1)[0], p) for m, p in state.chances()]
            ), None
        choices = [(best(state.after(move), left - 1)[0], move) for move in state.moves()]
        if paranoid and state.player != hero:
            return min(choices, key=lambda choice: choice[0][hero])
        return max(choices, key=lambda choice: choice[0][state.player])

    return best(start, depth)
