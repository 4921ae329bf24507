"""How a library's game is best searched against the clock, as a few random moves show.

Its code allows hundreds of positions a move where ours allows millions, so what is not looked at
matters more than usual. None of this touches a search that is limited by depth or nodes.
"""

import math
import random
from collections.abc import Sequence
from itertools import chain
from statistics import median
from time import perf_counter
from typing import Any, ClassVar, Final, NamedTuple

from plywise.adapters.library import Node
from plywise.adapters.positions import Estimated, Position
from plywise.core.errors import RulesError

_MOST_PLIES: Final = 40
_FEWEST_PLIES: Final = 6
_SHARE_OF_TIME: Final = 0.25

# The playouts that a move must afford, or else looking a few plies ahead is the better use of it.
_PLAYOUTS_IF_SUDDEN: Final = 2000
_PLAYOUTS_IF_LONG: Final = 50
_DEAR: Final = 3.0  # A test for the end that costs so many moves is not worth it at the horizon.

# In units of what one move usually does to the game's own estimate.
_EDGE: Final = 1.0
_CORNER: Final = 4.0
_MOBILITY: Final = 2.0

Rows = Sequence[Sequence[Any]]


class Blind(Position):
    """Sees wins and losses only. Of moves that seem equal it plays one from the middle of the list:
    most games list a board from side to side, and the centre leaves the most to hope for."""

    reduce_late_moves = True

    def moves(self) -> list[int]:
        codes = super().moves()
        middle = (len(codes) - 1) / 2
        return [codes[n] for n in sorted(range(len(codes)), key=lambda n: abs(n - middle))]

    def evaluate(self) -> Any:
        return 0


class Glancing(Position):
    """Estimates at the horizon without asking whether the game is over, as easyAI's search does."""

    _skips_last_test = True
    reduce_late_moves = True

    def evaluate(self) -> Any:
        return self.node.estimate()


class Fickle(Position):
    """Where pieces change sides, having them says little. So the game's estimate also gets what
    lasts: pieces on the rim, which fewer lines attack, and the choice that each player last had."""

    _swing: ClassVar[float]

    def evaluate(self) -> Any:
        node = self.node
        first, second = node.choices or (1, 1)
        rim = _rim(node.library.cells(node.subject) or [[0]])
        return super().evaluate() + self._swing * (rim + _MOBILITY * math.log(first / second))  # type: ignore[operator]


class Habits(NamedTuple):
    scores: bool
    """Whether the estimate tells live positions apart. Many say only who has won."""
    sampling_seconds: float = 0.0
    """The least time for a move in which playouts are worth making."""
    may_glance: bool = False
    """Whether the test for the end is dear, and the estimate does not depend on it."""
    swing: float = 0.0
    """Where pieces change sides, how far one move usually shifts the estimate. Otherwise 0."""

    def styles(self, seconds: float) -> tuple[type[Position], ...]:
        """The hooks to search with. Without `evaluate`, `auto` chooses playouts."""
        if not self.scores:
            return () if seconds > self.sampling_seconds else (Blind,)
        return *[Fickle] * bool(self.swing), Glancing if self.may_glance else Estimated


def study(root: Node, seconds: float) -> Habits:
    """`root` is a live position in a zero-sum game of two, without chance."""
    library, dice = root.library, random.Random(0)
    deadline = perf_counter() + _SHARE_OF_TIME * seconds
    node, steps = root, list[_Step]()
    scores = library.has_estimate and bool(root.estimate())
    try:
        while len(steps) < _FEWEST_PLIES or (
            len(steps) < _MOST_PLIES and not scores and perf_counter() < deadline
        ):
            steps.append(step := _step(node, dice))
            node, scores = root if step.is_over else step.child, scores or bool(step.swing)
    except (RulesError, ValueError):  # The search will report it, if it gets there.
        return Habits(library.has_estimate)
    ends = sum(step.is_over for step in steps)
    plies = _PLAYOUTS_IF_LONG * 2 * _MOST_PLIES
    if ends:  # A win may then lie within sight.
        plies = _PLAYOUTS_IF_SUDDEN * len(steps) // ends
    # Where turning pieces lowers the mover's estimate, pieces that last are no blessing.
    swings = [step.swing for step in steps if step.swing and step.turns_a_piece]
    return Habits(
        scores,
        plies * median(step.seconds for step in steps),
        all(step.stands_alone for step in steps) and median(s.test_cost for s in steps) > _DEAR,
        max(median(swings), 0.0) if swings else 0.0,
    )


def safer_move(state: Blind, move: int) -> int:
    """If a move has been seen to lose at once, another: first of all the one that would win."""
    children, mover = state.node.seen(), state.player

    def refutations(code: int) -> list[int]:
        child = children.get(code)
        replies = child.seen() if child and child.player != mover else {}
        return [reply for reply, node in replies.items() if _is_lost(node, mover)]

    if not (threats := refutations(move)):
        return move
    others = sorted(state.moves(), key=lambda code: code not in threats)
    open_moves = (code for code in others if code in children and not refutations(code))
    return next((code for code in open_moves if not _is_lost(children[code], mover)), move)


def _is_lost(node: Node, player: int) -> bool:
    outcome = node.outcome()
    first = outcome[0] if isinstance(outcome, Sequence) else outcome or 0
    return first > 0 if player else first < 0


class _Step(NamedTuple):
    child: Node
    is_over: bool
    seconds: float
    test_cost: float
    swing: float
    """What the move added to its player's estimate."""
    stands_alone: bool
    turns_a_piece: bool


def _step(node: Node, dice: random.Random) -> _Step:
    """One random move, to a fresh node, since a remembered answer would take no time."""
    library, began = node.library, perf_counter()
    place = dice.randrange(len(node.codes()))
    listed = perf_counter()
    child = Node(library, node.play(place))
    child.key()
    try:
        glance = child.ask(library.estimate) if library.has_estimate else 0
    except RulesError:
        glance = None
    moved = perf_counter()
    is_over = child.outcome() is not None
    tested = perf_counter()
    swing, stands_alone = 0.0, True
    if library.has_estimate and not is_over:
        estimate: Any = child.estimate()
        swing = (estimate - node.estimate()) * (-1 if node.player else 1)
        stands_alone = estimate == glance
    before, after = (chain(*library.cells(at.subject) or ()) for at in (node, child))
    changes = list(zip(before, after))
    # A capture also puts one side's piece where the other's stood, but leaves an empty cell.
    turns = ((1, 2) in changes or (2, 1) in changes) and not any(a and not b for a, b in changes)
    cost = (tested - moved) / (moved - listed + 1e-9)
    return _Step(child, is_over, tested - began, cost, swing, stands_alone, turns)


def _rim(rows: Rows) -> float:
    """Player 0's lead in pieces on the edges and in the corners."""
    edges = [*rows[0][1:-1], *rows[-1][1:-1], *(row[n] for row in rows[1:-1] for n in (0, -1))]
    corners = [row[n] for row in (rows[0], rows[-1]) for n in (0, -1)]
    return _EDGE * (edges.count(1) - edges.count(2)) + _CORNER * (
        corners.count(1) - corners.count(2)
    )
