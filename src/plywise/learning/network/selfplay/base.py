"""What every kind of self-play has: a random opening, and lessons whose targets look ahead."""

from typing import ClassVar, Final, cast

from plywise.algorithms.mcts.playouts import HERE, ROOT
from plywise.algorithms.mcts.selection import fraction
from plywise.algorithms.mcts.simulator import Simulator
from plywise.compiler import Array, boundary
from plywise.core.bits import Bits
from plywise.core.game import CHANCE, Game
from plywise.core.limits import MAX_MOVES, MAX_PLY
from plywise.evaluators.network.coders import NO_CODE
from plywise.evaluators.network.evaluator import NetworkEvaluator
from plywise.learning.network.replay import SUREST, Replay
from plywise.runtime.setup import Setup

START: Final = HERE + 2
"""The place in `rules.states` that games start from."""
LONGEST_GAME: Final = 2000
MOST_LESSONS: Final = 1 << 16
"""That may wait for their targets."""

_TREE_MEGABYTES: Final = 96


class SelfPlay(Simulator):
    """The game in hand is at `states[ROOT]`.

    Targets are those of TD(lambda). A lesson's is what its search found, plus the share `trust` of
    the surprise that follows: by how much the next lesson's target beats what was expected of it.
    """

    entry_points: ClassVar[tuple[str, ...]] = ("play",)
    most_whim: ClassVar[float]
    """The greatest share of a game's moves that are random."""
    trust: ClassVar[float]
    studies: ClassVar[tuple[float, float]] = 1.5, 4.0
    """The fewest and the most times that a lesson is worth studying."""

    def __init__(self, setup: Setup, halt: Array[int], replay: Replay) -> None:
        super().__init__(setup, halt, _TREE_MEGABYTES)
        self.network = cast(NetworkEvaluator, self.rules.evaluator)
        """It keeps its state in `Array`s, so it can be reached twice."""
        self.replay, self.zero_sum = replay, replay.outputs == 1
        self.lessons = self.plies = 0
        self.trusts: Array[float] = Array("float64", MOST_LESSONS + MAX_PLY)
        self.expected: Array[float] = Array("float64", len(self.trusts) * replay.outputs)
        self.whim = 0.0
        self.odds: Array[float] = Array("float64", MAX_MOVES)

    def play(self, seed: Bits, opening: int) -> int:
        """A game that begins with so many random plies. Gives its length."""
        rules = self.rules
        self.dice = self.salt = seed
        self.lessons = self.plies = 0
        self.whim = self.most_whim * fraction(self._roll())
        self.network.layers.reset()
        rules.states[ROOT] = rules.states[START]
        while self.plies < opening:
            rules.make(ROOT, self._pick(rules.states[ROOT]), HERE)
            if rules.judge_all(rules.states[HERE]):
                break
            rules.states[ROOT] = rules.states[HERE]
            self.plies += 1
        self.tree.plant()
        while self.take_turn() and self.plies < LONGEST_GAME and not self.halt[0]:
            pass
        self.close_lessons()
        return self.plies

    def take_turn(self) -> bool:
        """Search, note lessons, and move. Gives whether the game goes on."""
        raise NotImplementedError

    def random_child(self, node: int) -> int:
        """Chance's choice, or now and then a player's whim. Otherwise 0."""
        tree, left = self.tree, fraction(self._roll())
        if tree.mover[node] == CHANCE:
            return tree.outcome_at(node, left)
        return (
            tree.first[node] + int(left / self.whim * tree.count[node]) if left < self.whim else 0
        )

    def move_to(self, child: int) -> bool:
        """Gives whether the game goes on."""
        self.rules.moves[0] = self.tree.moves[child]
        self.make_move(0)
        self.tree.root = child
        return self.tree.proof[child] != 1

    def make_move(self, move: int) -> None:
        self.rules.make(ROOT, move, HERE)
        self.rules.states[ROOT] = self.rules.states[HERE]
        self.plies += 1

    @boundary
    def note_lesson(self, state: Game) -> int:
        """Gives its number."""
        network, replay, place = self.network, self.replay, self.place(self.lessons)
        network.look_at(state)
        replay.movers[place] = state.player
        for word in range(replay.words):
            replay.marks[place * replay.words + word] = network.marks[word]
        for player in range(replay.outputs):
            replay.estimates[place * replay.outputs + player] = network.estimates[player]
        self.trusts[self.lessons] = self.trust
        self.lessons += 1
        return self.lessons - 1

    def set_target(self, lesson: int, player: int, found: float, expected: float) -> None:
        """Both are utilities."""
        network, outputs = self.network, self.replay.outputs
        at = self.place(lesson) * outputs + player
        self.replay.targets[at] = (found - network.centre) / network.spread
        self.expected[lesson * outputs + player] = (expected - network.centre) / network.spread

    def set_choices(self, lesson: int, node: int) -> None:
        """The target for the priors: `odds`, which has a weight for each of a node's children."""
        tree, replay, most = self.tree, self.replay, 1e-300
        at = self.place(lesson) * replay.move_codes
        for code in range(replay.move_codes):
            replay.choices[at + code] = 0
        for place in range(tree.count[node]):
            most = max(most, self.odds[place])
        for place in range(tree.count[node]):
            code = self.network.move_coder.code(tree.moves[tree.first[node] + place])
            if code != NO_CODE:
                share = (SUREST - 1) * self.odds[place] / most + 0.999 * fraction(self._roll())
                replay.choices[at + code] = 1 + int(share)

    def share_of_range(self, utility: float) -> float:
        return utility / (2 * self.network.spread)

    def close_lessons(self) -> None:
        targets, outputs = self.replay.targets, self.replay.outputs
        for lesson in range(self.lessons - 2, -1, -1):
            own, later = self.place(lesson) * outputs, self.place(lesson + 1) * outputs
            for player in range(outputs):
                surprise = targets[later + player] - self.expected[lesson * outputs + player]
                targets[own + player] += self.trusts[lesson] * surprise
        self.replay.count += self.lessons
        self.lessons = 0

    def place(self, lesson: int) -> int:
        return (self.replay.count + lesson) % self.replay.room

    def _is_over(self, state: Game) -> bool:
        """Nothing is proven here, so it does no harm if a rare ending's utilities do not cancel."""
        return self.rules.judge_all(state)
