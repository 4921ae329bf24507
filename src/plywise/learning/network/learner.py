"""Self-play, in which every position that the search expands becomes a lesson. This is compiled."""

import math
from typing import Final, cast

from plywise.algorithms.best_first import BestFirst
from plywise.algorithms.mcts.playouts import HERE, ROOT
from plywise.algorithms.mcts.selection import fraction
from plywise.compiler import Array, boundary
from plywise.core.bits import Bits
from plywise.core.game import CHANCE, Game
from plywise.core.limits import MAX_PLY
from plywise.evaluators.network.evaluator import NetworkEvaluator
from plywise.learning.network.training import Replay, Trainer
from plywise.runtime.setup import Setup

START: Final = HERE + 2
"""The place in `rules.states` that games start from."""

_TREE_MEGABYTES: Final = 96
_LONGEST_GAME: Final = 2000
_DESCENTS: Final = 2  # a move
_LONGEST_DESCENT: Final = 60
_EXPLORATION: Final = 0.2
# The greatest share of random moves in a game. Dice give variety by themselves.
_WHIM, _WHIM_WITH_CHANCE = 0.4, 0.03
_LAMBDA: Final = 0.9
_MOST_LESSONS: Final = 1 << 16  # from one tree
_RANDOM_OPENING: Final = 4  # plies, in a trial game


class Learner(BestFirst):
    """Without chance it is Cohen-Solal's Descent. With chance it is TD(lambda)."""

    entry_points = ("play", "train", "trial")

    def __init__(self, setup: Setup, halt: Array[int], replay: Replay, trainer: Trainer) -> None:
        super().__init__(setup, halt, _TREE_MEGABYTES)
        self.network = cast(NetworkEvaluator, self.rules.evaluator)
        """It keeps its state in `Array`s, so it can be reached twice."""
        self.rival = NetworkEvaluator(
            setup.game, self.network.design, bytes(4 * self.network.design.size), self.network.base
        )
        self.replay, self.trainer = replay, trainer
        self.zero_sum = self.network.outputs == 1
        self.lessons = self.plies = 0
        self.lesson_nodes: Array[int] = Array("int32", _MOST_LESSONS + MAX_PLY)
        self.surprises: Array[float] = Array("float64", _LONGEST_GAME * setup.game.players)
        """By how much the search changed the value of each position played."""
        self.exploration = self.root_exploration = _EXPLORATION
        self.most_whim = _WHIM_WITH_CHANCE if "chances" in setup.hooks else _WHIM
        self.whim = 0.0
        """The share of this game's moves that are random."""

    def play(self, seed: Bits) -> int:
        """One game from `states[START]`, whose positions go into the replay. Gives its plies."""
        self.dice = self.salt = seed
        self.lessons = self.plies = 0
        self.whim = self.most_whim * fraction(self._roll())
        self.network.layers.reset()
        self.rules.states[ROOT] = self.rules.states[START]
        self.tree.plant()
        if "chances" in self.rules.hooks:
            self._play_by_differences()
        else:
            self._play_by_descents()
        return self.plies

    def _play_by_descents(self) -> None:
        """Each descent heads for the end of the game. A lesson's target is its minimax value."""
        tree = self.tree
        for _ in range(_LONGEST_GAME):
            for _ in range(_DESCENTS):
                if tree.is_full() or self.lessons >= _MOST_LESSONS:
                    self._set_targets()
                    tree.plant()
                if not tree.proof[tree.root] or not tree.count[tree.root]:
                    self.descend(_LONGEST_DESCENT)
            if self._move_to(self._choose(tree.root)) or self.halt[0]:
                break
        self._set_targets()

    def _set_targets(self) -> None:
        for lesson in range(self.lessons):
            for player in range(self.replay.outputs):
                value = self.tree.mean(self.lesson_nodes[lesson], player)
                self._set_target(lesson, player, value)
        self.replay.count += self.lessons
        self.lessons = 0

    def _play_by_differences(self) -> None:
        """A target is what one ply shows, corrected by the surprises that follow.

        Each surprise is measured from the position that came up, so the luck of the dice cancels.
        """
        tree, outputs = self.tree, self.replay.outputs
        for ply in range(_LONGEST_GAME):
            self.descend(1)
            for player in range(outputs):
                self._set_target(ply, player, tree.mean(tree.root, player))
                self.surprises[ply * outputs + player] += tree.mean(tree.root, player)
            child = self._choose(tree.root)
            if self._move_to(child) or self.halt[0] or ply + 1 == _LONGEST_GAME:
                break
            for player in range(outputs):
                self.surprises[(ply + 1) * outputs + player] = -tree.mean(child, player)
            tree.plant()
        for player in range(outputs):
            later = 0.0
            for ply in range(self.lessons - 1, -1, -1):
                self.replay.targets[self._place(ply) * outputs + player] += (
                    later / self.network.spread
                )
                later = _LAMBDA * (later + self.surprises[ply * outputs + player])
        self.replay.count += self.lessons

    def _choose(self, node: int) -> int:
        """By the odds, or else the best move, but now and then any."""
        tree, left = self.tree, fraction(self._roll())
        if tree.mover[node] == CHANCE:
            return tree.outcome_at(node, left)
        if left < self.whim:
            return tree.first[node] + int(left / self.whim * tree.count[node])
        return self.best_child(node)

    def _move_to(self, child: int) -> bool:
        """Play on. Gives whether the game is over."""
        rules = self.rules
        rules.moves[0] = self.tree.moves[child]
        rules.make(ROOT, 0, HERE)
        rules.states[ROOT] = rules.states[HERE]
        self.tree.root, self.plies = child, self.plies + 1
        return self.tree.proof[child] == 1

    def _expand(self, node: int) -> bool:
        self._note_lesson(self.rules.states[HERE], self._place(self.lessons))
        self.lesson_nodes[self.lessons] = node
        self.lessons += 1
        ends = super()._expand(node)
        self.replay.estimated += self.tree.count[node]
        return ends

    @boundary
    def _note_lesson(self, state: Game, place: int) -> None:
        network, replay = self.network, self.replay
        replay.heads[place] = network.look_at(state)
        for word in range(replay.words):
            replay.marks[place * replay.words + word] = network.marks[word]
        for player in range(replay.outputs):
            replay.estimates[place * replay.outputs + player] = network.estimates[player]

    def _is_over(self, state: Game) -> bool:
        """Nothing is proven here, so it does no harm if a rare ending's utilities do not cancel."""
        return self.rules.judge_all(state)

    def _place(self, lesson: int) -> int:
        return (self.replay.count + lesson) % self.replay.room

    def _set_target(self, lesson: int, player: int, utility: float) -> None:
        target = (utility - self.network.centre) / self.network.spread
        self.replay.targets[self._place(lesson) * self.replay.outputs + player] = target

    def train(self, batches: int, size: int, window: int, rate: float) -> float:
        """Learn from samples of the latest `window` lessons. Gives their mean squared error."""
        replay, loss = self.replay, 0.0
        window = min(window, replay.count, replay.room)
        upcoming = self._draw(window)
        for _ in range(batches):
            for _ in range(size):
                sample, upcoming = upcoming, self._draw(window)
                loss += self.trainer.study(
                    replay, sample, int(self._roll() >> 40) % self.trainer.views
                )
            self.trainer.step(rate)
        return loss / max(1, batches * size)

    def _draw(self, window: int) -> int:
        replay = self.replay
        sample = (replay.count - 1 - int(fraction(self._roll()) * window)) % replay.room
        replay.marks.prefetch(sample * replay.words)
        replay.heads.prefetch(sample)
        replay.targets.prefetch(sample * replay.outputs)
        replay.estimates.prefetch(sample * replay.outputs)
        return sample

    def trial(self, seed: Bits, seat: int) -> None:
        """A game against `rival`, at one ply of search. Its utilities are left in `shares`."""
        rules, state = self.rules, self.rules.states[HERE]
        self.dice = seed
        self.network.layers.reset()
        self.rival.layers.reset()
        rules.states[HERE] = rules.states[START]
        for ply in range(_LONGEST_GAME):
            if rules.judge_all(state):
                return
            is_random = state.player == CHANCE or ply < _RANDOM_OPENING
            move = self._pick(state) if is_random else self._greedy(state.player == seat)
            rules.make(HERE, move, ROOT)
            rules.states[HERE] = rules.states[ROOT]
        for player in range(state.players):
            rules.shares[player] = 0.0

    def _greedy(self, is_own: bool) -> int:
        rules, player = self.rules, self.rules.states[HERE].player
        best, best_value = 0, -math.inf
        for move in range(rules.expand(rules.states[HERE], 0)):
            rules.make(HERE, move, ROOT)
            if not rules.judge_all(rules.states[ROOT]):
                self._judge(rules.states[ROOT], is_own)
            self.nodes += 1
            if rules.shares[player] > best_value:
                best, best_value = move, rules.shares[player]
        return best

    @boundary
    def _judge(self, state: Game, is_own: bool) -> None:
        if is_own:
            self.network.values(state, self.rules.shares)
        else:
            self.rival.values(state, self.rules.shares)
