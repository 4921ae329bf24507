"""Small games, and plain references to hold the search against.

Whole families of games are positions of one class, so that they share one compiled program.
"""

from functools import cache, lru_cache

from plywise import Bits, Game
from plywise.evaluators.weights import feature_pairs, flatten


@cache  # The references spend most of their time here.
def noise(seed, node, salt):
    mixed = (Bits(seed) * 1_000_003 + node * 1009 + salt + 1) * 0x9E3779B97F4A7C15
    mixed = (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9
    return int(mixed >> 40)


class Maze(Game):
    """A random graph with ties, extra turns and transpositions, and cycles if `back` is above 0."""

    seed: int = 100_000
    node: int = 0
    size: int = 24
    back: int = 0
    unit: float = 1.0
    scale: float = 1.0

    def moves(self):
        return range(1 + noise(self.seed, self.node, 0) % 3)

    def play(self, move):
        step = 1 + noise(self.seed, self.node, 10 + move) % (5 + self.back) - self.back
        if self.players == 2 and noise(self.seed, self.node, 20 + move) % 4:
            self.player = 1 - self.player
        self.node = max(0, self.node + step)

    def outcome(self):
        if self.node >= self.size or (self.node and noise(self.seed, self.node, 1) % 9 == 0):
            return (noise(self.seed, self.node, 2 + self.player) % 7 - 3) * self.unit
        return None

    def evaluate(self):
        return (noise(self.seed, self.node, 4 + self.player) % 5 - 2) * self.scale


class LonelyMaze(Maze):
    players = 1


class NarrowMaze(Maze):
    """With a known range, so that proofs and cuts may rest on it."""

    utility_range = (-1, 1)

    def outcome(self):
        utility = Maze.outcome(self)
        return None if utility is None else max(-1.0, min(1.0, utility))


class Tree(Game):
    """A written-out game: the children of node `n` are `edges[4 * n:][:4]`, less the zeros."""

    edges: list[int] = [1, 2, 3, 100] + [0] * 124
    leaves: list[int] = [100, -100] * 16
    node: int = 0

    def moves(self):
        return [branch for branch in range(4) if self.edges[4 * self.node + branch]]

    def play(self, move):
        self.node = self.edges[4 * self.node + move] % 32
        self.player = 1 - self.player

    def outcome(self):
        return None if self.edges[4 * self.node] else self.leaves[self.node]


def tree(nested):
    """The game that nested lists describe. A list that appears twice is one position."""
    edges, leaves, numbers = [0] * 128, [0] * 32, {}

    def number(item):
        name = id(item) if isinstance(item, list) else object()
        if name not in numbers:
            node = numbers[name] = len(numbers)
            if isinstance(item, list):
                edges[4 * node : 4 * node + len(item)] = [number(child) for child in item]
            else:
                leaves[node] = item
        return numbers[name]

    number(nested)
    return Tree(edges=edges, leaves=leaves)


class Ring(Game):
    """A token goes round a ring. Whoever moves from cell 2 may leave, for `prize`."""

    cell: int = 0
    prize: int = 1
    left: bool = False

    def moves(self):
        return [1, 0] if self.cell == 2 else [1]

    def play(self, move):
        self.cell = (self.cell + move) % 4
        self.left = move == 0
        self.player = 1 - self.player

    def outcome(self):
        if self.left:
            return self.prize if self.player == 1 else -self.prize
        return None


class Pile(Game):
    """Take one to three; whoever takes the last wins. A negative pile never ends."""

    stones: int = 2000

    def moves(self):
        return [take for take in (1, 2, 3) if not 0 < self.stones < take]

    def play(self, move):
        self.stones -= move
        self.player = 1 - self.player

    def outcome(self):
        if self.stones == 0:
            return 1 if self.player == 1 else -1
        return None


def estimate(state):
    if hasattr(state, "evaluate"):
        return state.evaluate()
    if not hasattr(state, "features"):
        return 0
    vector, total = flatten(type(state)), 0.0
    for place, amount in feature_pairs(state):  # Not sum(), which rounds in its own way.
        total += vector[place] * amount
    return total


@lru_cache(4096)
def _expanded(state):
    if (outcome := state.outcome()) is not None:
        return outcome, []
    return None, [(move, state.after(move)) for move in state.moves()]


@lru_cache(4096)
def minimax(state, depth, *, haste=True):
    """Player 0's `(tier, value, haste)` and the first best move, by the definition."""

    @cache
    def best(state, ply):
        outcome, children = _expanded(state)
        if outcome is not None:
            tier = (outcome > 0) - (outcome < 0)
            return (tier, outcome, -tier * ply * haste), None
        if ply == depth:
            return (0, estimate(state), 0), None
        choices = [(best(child, ply + 1)[0], move) for move, child in children]
        return (max if state.player == 0 else min)(choices, key=lambda choice: choice[0])

    return best(state, 0)


def play_out(state, moves):
    for move in moves:
        state = state.after(move)
    return state
