"""Seeded random games of chance, and plain references for them."""

from functools import cache

from plywise import CHANCE, Game
from tests.algorithms.toys import noise


class Casino(Game):
    """A random graph with ties, extra turns and runs of chance; with cycles if `back` is above 0.

    `luck` in 4 positions are chance's. `flaw` breaks the rules from node 3 on.
    """

    seed: int = 100_000
    node: int = 0
    size: int = 30
    back: int = 0
    luck: int = 2
    scale: float = 1.0
    flaw: int = 0

    def moves(self):
        return range(1 + noise(self.seed, self.node, 0) % 3)

    def chances(self):
        shares = [1 + noise(self.seed, self.node, 30 + face) % 4 for face in range(3)]
        if self.flaw == NEGATIVE and self.node >= 3:
            shares[0] = -1
        total = sum(shares) + (self.flaw == SHORT and self.node >= 3)
        return [(face, share / total) for face, share in enumerate(shares)] + [(3, 0.0)]

    def play(self, move):
        assert move != 3
        step = 1 + noise(self.seed, self.node, 10 + move) % (5 + self.back) - self.back
        self.node = max(0, self.node + step)
        by_chance = noise(self.seed, self.node, 20) % 4 < self.luck
        self.player = CHANCE if by_chance else noise(self.seed, self.node, 21) % self.players

    def is_over(self):
        return self.node >= self.size or (self.node > 0 and noise(self.seed, self.node, 1) % 9 == 0)

    def prize(self, player):
        return (noise(self.seed, self.node, 2 + player) % 5 - 2) / 2

    def outcome(self):
        return self.prize(0) if self.is_over() else None

    def evaluate(self):
        return (noise(self.seed, self.node, 6) % 5 - 2) / 2 * self.scale


NEGATIVE, SHORT, WRONG_LENGTH = 1, 2, 3


class BoundedCasino(Casino):
    """Star1 can prune here. An estimate may still pass the best utility."""

    utility_range = (-1, 1)
    estimate_range = (-1.25, 1.25)


class LonelyCasino(Casino):
    players = 1
    utility_range = (-1, 1)


class CrowdedCasino(Casino):
    players = 3

    def outcome(self):
        if not self.is_over():
            return None
        return [self.prize(player) for player in range(2 if self.flaw == WRONG_LENGTH else 3)]

    def evaluate(self):
        return 0, 0, 0


class Walk(Game):
    """Take `offer`, or walk at random until falling off: right pays 1, and left nothing.

    Each step moves with probability `pace` only.
    """

    cell: int = 300
    length: int = 1000
    pace: float = 1.0
    offer: float = 0.0
    taken: bool = False

    def moves(self):
        return [1, 0]

    def chances(self):
        return [(-1, self.pace / 2), (0, 1 - self.pace), (1, self.pace / 2)]

    def play(self, move):
        if self.player == CHANCE:
            self.cell += move
        else:
            self.taken, self.player = move == 1, CHANCE

    def outcome(self):
        if self.taken:
            return self.offer
        return None if 0 < self.cell < self.length else self.cell / self.length


def utilities(state):
    outcome = state.outcome()
    if outcome is None or isinstance(outcome, tuple | list):
        return outcome
    return (outcome, -outcome)[: state.players]


def branches(state):
    """Each move, its probability if chance makes it, and where it leads."""
    odds = state.chances() if state.player == CHANCE else [(move, 1) for move in state.moves()]
    return [(move, chance, state.after(move)) for move, chance in odds if chance]


def expectimax(state, depth):
    """Player 0's value and the first best move, by the definition."""

    @cache
    def best(state, depth):
        if (outcome := state.outcome()) is not None:
            return outcome, None
        if depth == 0:
            return state.evaluate(), None
        values = [(best(child, depth - 1)[0], move, p) for move, p, child in branches(state)]
        if state.player != CHANCE:
            return (min if state.player else max)(values, key=lambda entry: entry[0])[:2]
        total = 0.0
        for value, _, chance in values:  # Not sum(), which rounds in its own way.
            total += chance * value
        return total, None

    return best(state, depth)


def graph_of(root):
    """Every live position with its branches."""
    graph, waiting = {}, [root]
    while waiting:
        if (state := waiting.pop()) not in graph and state.outcome() is None:
            graph[state] = branches(state)
            waiting += [child for _, _, child in graph[state]]
    return graph
