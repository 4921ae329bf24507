"""The engine's own textbook searches, run on a tree and watched from subclasses."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from plywise.algorithms.scores import HIGHEST, LOWEST, Score, finished
from plywise.algorithms.textbook.maxn import MaxN
from plywise.algorithms.textbook.minimax import AlphaBeta, Minimax
from plywise.algorithms.textbook.tuples import Tuples
from plywise.compiler import Array
from plywise.core.game import Game
from plywise.evaluators.choice import evaluator_for
from plywise.explanations.diagram import Bound, Value
from plywise.explanations.subjects import Subject
from plywise.explanations.tree import Tree, exact
from plywise.runtime.profile import profile_of
from plywise.runtime.setup import Setup

Window = tuple[Score, Score]

GAME_WINDOW: Window = LOWEST, HIGHEST
NUMBER_WINDOW: Window = finished(-math.inf, 0), finished(math.inf, 0)
"""On paper alpha and beta start as the same infinities that a leaf may hold, so one cuts."""


class TreeGame(Game):
    """A tree whose players are all stated, as a game. A move is the index of a child."""

    node: Tree

    def moves(self) -> range:
        return range(len(self.node.children))

    def chances(self) -> Iterator[tuple[int, float]]:
        return enumerate(child.probability or 0 for child in self.node.children)

    def play(self, move: int) -> None:
        self.node = self.node.children[move]
        self.player = self.node.player or 0

    def outcome(self) -> Value | None:
        return None if self.node.estimated else self.node.value

    def evaluate(self) -> Value:
        return self.node.value or 0


@dataclass(slots=True)
class Visit:
    """One call of the search. Its children are the first so many of the tree's."""

    tree: Tree
    window: Window | None
    value: Any = None
    """What the call returned: a `Score`, or where values are averaged one number a player."""
    bound: Bound = "exact"
    improved: bool = False
    """Whether its parent took it as the best so far."""
    children: list["Visit"] = field(default_factory=list)
    size: int = 1

    def best(self) -> int | None:
        """The child that was chosen. There is none at a leaf or a chance node."""
        return max((i for i, child in enumerate(self.children) if child.improved), default=None)


@dataclass(slots=True)
class Trace:
    """Collects the visits as the search makes them."""

    check: Callable[[], None]
    path: list[Visit] = field(default_factory=list)
    leaves: list[Tree] = field(default_factory=list)
    root: Visit = field(init=False)

    def enter(self, state: Any, window: Window | None = None) -> None:
        self.check()
        visit = Visit(state.node, window)
        if self.path:
            self.path[-1].children.append(visit)
        else:
            self.root = visit
        self.path.append(visit)

    def choose(self) -> None:
        self.path[-1].children[-1].improved = True

    def leave(self, value: Any) -> None:
        visit = self.path.pop()
        visit.value = value
        if self.path:
            self.path[-1].size += visit.size
        if not visit.children:
            self.leaves.append(visit.tree)
        elif visit.window:
            visit.bound = _bound(visit)

    def line(self) -> list[int]:
        """The chosen children from the root on, as far as a leaf or a chance node."""
        line, visit = [], self.root
        while (best := visit.best()) is not None:
            line.append(best)
            visit = visit.children[best]
        return line


def trace(subject: Subject, window: Window | None, check: Callable[[], None]) -> Trace:
    """Alpha-beta if there is a window. Max-n in a zero-sum game is expectiminimax."""
    tree, game = subject.tree, TreeGame.variant(players=subject.traits.players)
    kind = _MaxN if subject.averaged else _AlphaBeta if window else _Minimax
    worker = kind(Setup(profile_of(game), evaluator_for(game)), Array("int64", 1))
    worker.trace = Trace(check)
    if isinstance(worker, _AlphaBeta) and window:
        worker.window = window
    if isinstance(worker, _MaxN) and subject.state is None:
        worker.values = _ExactTuples(game.players)
    worker.rules.states[0] = game(node=tree, player=tree.player)
    worker.decide(tree.height)
    return worker.trace


class _Minimax(Minimax):
    trace: Trace

    def value(self, ply: int) -> Score:
        self.trace.enter(self.rules.states[ply])
        value = super().value(ply)
        self.trace.leave(value)
        return value

    def choose(self, ply: int, action: int) -> None:
        self.trace.choose()


class _AlphaBeta(AlphaBeta):
    trace: Trace
    window: Window

    def root_value(self) -> Score:
        return self.value(0, *self.window)

    def value(self, ply: int, alpha: Score, beta: Score) -> Score:
        self.trace.enter(self.rules.states[ply], (alpha, beta))
        value = super().value(ply, alpha, beta)
        self.trace.leave(value)
        return value

    def choose(self, ply: int, action: int) -> None:
        self.trace.choose()


class _MaxN(MaxN):
    trace: Trace

    def value(self, ply: int) -> None:
        self.trace.enter(self.rules.states[ply])
        super().value(ply)
        players = range(self.values.players)
        self.trace.leave(tuple(self.values.share(ply, player) for player in players))

    def choose(self, ply: int, action: int) -> None:
        super().choose(ply, action)
        self.trace.choose()


class _ExactTuples(Tuples):
    """A typed tree is averaged in fractions, as on paper, so that rounding breaks no tie."""

    def __init__(self, players: int) -> None:
        super().__init__(players)
        self._fractions: dict[tuple[int, int], Any] = {}

    def share(self, ply: int, player: int) -> Any:
        return self._fractions[ply, player]

    def put(self, ply: int, player: int, share: float) -> None:
        self._fractions[ply, player] = exact(share)

    def add(self, ply: int, child: int, weight: float) -> None:
        super().add(ply, child, exact(weight))


def _bound(visit: Visit) -> Bound:
    """What the leaves read so far prove. A value outside the window is still exact if they do."""
    is_max = visit.tree.player == 0
    better: Bound = "lower" if is_max else "upper"
    worse: Bound = "upper" if is_max else "lower"
    unbeatable = visit.value[0] != 0 and visit.value[1] == (math.inf if is_max else -math.inf)
    is_cut = len(visit.children) < len(visit.tree.children)
    if (is_cut or any(child.bound == better for child in visit.children)) and not unbeatable:
        return better
    if any(child.value == visit.value and child.bound != worse for child in visit.children):
        return "exact"
    return worse
