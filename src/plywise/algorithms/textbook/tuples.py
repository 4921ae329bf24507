"""The words in which searches on utility tuples are written."""

from plywise.compiler import Array
from plywise.core.game import CHANCE, Game
from plywise.core.limits import MAX_PLY
from plywise.runtime.setup import Setup
from plywise.runtime.worker import Lines, Worker


class Tuples:
    """For each ply, one number a player."""

    def __init__(self, players: int) -> None:
        self.players = players
        self.numbers: Array[float] = Array("float64", (MAX_PLY + 2) * players)

    def share(self, ply: int, player: int) -> float:
        return self.numbers[ply * self.players + player]

    def put(self, ply: int, player: int, share: float) -> None:
        self.numbers[ply * self.players + player] = share

    def clear(self, ply: int) -> None:
        for player in range(self.players):
            self.put(ply, player, 0.0)

    def copy(self, ply: int, child: int) -> None:
        for player in range(self.players):
            self.put(ply, player, self.share(child, player))

    def add(self, ply: int, child: int, weight: float) -> None:
        for player in range(self.players):
            self.put(ply, player, self.share(ply, player) + weight * self.share(child, player))

    def at_root(self) -> list[float]:
        return [self.share(0, player) for player in range(self.players)]


class TupleSearch(Worker):
    """A position is named by its ply on the current path, and its value is left in `values`.

    A subclass can trace an algorithm by overriding these methods.
    """

    entry_points = ("decide",)

    def __init__(self, setup: Setup, halt: Array[int]) -> None:
        super().__init__(setup, halt)
        self.values = Tuples(setup.game.players)
        self.lines = Lines(setup.move_shape)
        self.tops: Array[int] = Array("int64", MAX_PLY + 2)
        self.hero = 0
        """The player to move at the root, or player 0 if chance is."""
        self.zero_sum = False
        """Whether the utilities are taken to cancel. If they do not, the search starts again."""
        self.depth = 0
        self.guessed = False
        self.choice = -1
        """The best action at the root."""
        self.incumbent = -1
        """An action that wins ties at the root. In a game with cycles, the first of several
        winning moves may put the win off for ever, and the one that was found soonest does not."""

    def begin(self, state: Game, node_limit: int, zero_sum: bool) -> None:
        self.start_on(state, node_limit)
        self.hero = state.player if 0 < state.player < state.players else 0
        self.zero_sum = zero_sum
        self.choice = self.incumbent = -1

    def decide(self, depth: int) -> None:
        """Find the value of `states[0]`. If a stop cuts this short, nothing is to be trusted."""
        self.depth = depth
        self.stopped = self.guessed = False
        self.root_value()

    def root_value(self) -> None:
        raise NotImplementedError

    def is_leaf(self, ply: int) -> bool:
        """The terminal and cutoff tests. A leaf's value is its utilities, or else its estimates."""
        rules, state = self.rules, self.rules.states[ply]
        self.lines.clear(ply)
        if not self.visit():
            return True
        over = rules.judge_zero_sum(state) if self.zero_sum else rules.judge_all(state)
        if not over:
            if ply < self.depth:
                return False
            self.guessed = True
            rules.estimate_all(state)
        self.read_leaf(ply, over)
        return True

    def read_leaf(self, ply: int, over: bool) -> None:
        for player in range(self.values.players):
            self.values.put(ply, player, self.rules.shares[player])

    def to_move(self, ply: int) -> int:
        return self.rules.states[ply].player

    def is_chance(self, ply: int) -> bool:
        return self.to_move(ply) == CHANCE

    def actions(self, ply: int) -> range:
        """The legal moves, or what chance may do, with each probability in `rules.odds`."""
        state, start = self.rules.states[ply], self.tops[ply]
        self.tops[ply + 1] = self.rules.expand_outcomes(state, start)
        return range(start, self.tops[ply + 1])

    def result(self, ply: int, action: int) -> int:
        self.rules.make(ply, action, ply + 1)
        return ply + 1

    def choose(self, ply: int, action: int) -> None:
        """The position that was just searched is the best so far."""
        self.values.copy(ply, ply + 1)
        self.lines.extend(ply, self.rules.moves[action])
        if ply == 0:
            self.choice = action
