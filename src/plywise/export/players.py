"""The searches of an exported engine, each behind one call. All of this is compiled.

These stand in for the drivers in `algorithms`, which need Python for their threads and clocks.
"""

import math
from typing import Any, Final, NamedTuple

from plywise.algorithms.expectimax.driver import range_of_leaves
from plywise.algorithms.expectimax.search import FINAL, GUESS, Expectimax
from plywise.algorithms.levels import LEVELS, heuristics_for, seeming_best
from plywise.algorithms.mcts.results import family, is_proven, ranked
from plywise.algorithms.mcts.selection import fraction
from plywise.algorithms.mcts.simulator import Simulator
from plywise.algorithms.pvs.driver import losing_moves
from plywise.algorithms.pvs.root import Root
from plywise.algorithms.sampling import SIMULATIONS_A_PLY
from plywise.algorithms.textbook.minimax import Textbook
from plywise.algorithms.textbook.tuples import TupleSearch
from plywise.core.bits import Bits
from plywise.core.keys import MIXER, scrambled
from plywise.core.limits import MAX_PLY
from plywise.engine.stages import NODE_SHARE, SCREENING_SHARE, TIME_SHARE
from plywise.export.desk import Desk
from plywise.runtime.rules import side
from plywise.runtime.worker import NO_NODE_LIMIT

_LEVELS: Final = tuple(LEVELS.values())


class Request(NamedTuple):
    depth: int
    nodes: int
    level: int
    dice: Bits
    is_fresh: bool
    """Whether what earlier searches found is to be forgotten."""


class Player:
    samples: Final[bool]
    misjudges: Final[bool]

    def __init__(self, desk: Desk, *, samples: bool = False, misjudges: bool = False) -> None:
        self.desk, self.samples, self.misjudges = desk, samples, misjudges
        self.age = 0

    def search(
        self, depth: float, nodes: float, seconds: float, level: float, seed: float, fresh: float
    ) -> None:
        """Of the desk's position, in which a player is to move. A limit may be infinite."""
        plies, most = int(min(depth, MAX_PLY)), int(min(nodes, NO_NODE_LIMIT))
        if level and not self.misjudges:
            most = min(most, _LEVELS[int(level) - 1].budget(self.samples))
        if level and not self.samples:
            plies = min(plies, _LEVELS[int(level) - 1].depth)
        if self.samples and most == NO_NODE_LIMIT and seconds == math.inf:
            most = SIMULATIONS_A_PLY * plies
        self.desk.open(seconds)
        self.think(Request(plies, most, int(level), scrambled(Bits(int(seed)) + MIXER), fresh > 0))

    def think(self, request: Request) -> None:
        """Leave the answer on the desk."""
        raise NotImplementedError

    def _take_up(self, worker: Any, request: Request) -> None:
        """For a worker with a transposition table."""
        self.age = 1 if request.is_fresh else self.age + 1
        if request.is_fresh:
            worker.table.clear()
            worker.forget()
        worker.table.begin(self.age, 1, True)
        worker.start_on(self.desk.positions[0], request.nodes)


class PvsPlayer(Player):
    def __init__(self, desk: Desk, worker: Root, *, misjudges: bool = False) -> None:
        super().__init__(desk, misjudges=misjudges)
        self.worker = worker

    def think(self, request: Request) -> None:
        worker, ties = self.worker, 0
        self._take_up(worker, request)
        if self.misjudges and request.level:
            level = _LEVELS[request.level - 1]
            if level.noise:
                return self._misjudge(request)
            worker.node_limit, ties = min(request.nodes, level.nodes), int(request.dice >> 2 | 1)
        worker.begin(False, ties)
        worker.deepen(request.depth)
        self._answer(worker.lines.moves[0], worker.value, worker.proven)

    def _misjudge(self, request: Request) -> None:
        worker, level = self.worker, _LEVELS[request.level - 1]
        worker.begin(True, 0, heuristics_for(request.depth))
        worker.deepen(0)
        places = range(worker.root_moves)
        errors = [level.noise * _normal(request.dice + MIXER * place) for place in places]
        best, value, proven = 0, worker.value, False
        while worker.depth < request.depth and not proven:
            worker.node_limit = level.nodes_to_rate(worker.depth + 1, request.nodes)
            scores = [worker.rate(place, worker.depth + 1) for place in places]
            if worker.stopped:
                break
            worker.depth += 1
            best = seeming_best(scores, errors)
            value, proven = scores[best][1], worker.is_unbeatable(scores[best])
        self._answer(worker.rules.moves[best], value, proven)

    def _answer(self, move: Any, value: float, proven: bool) -> None:
        self.desk.answer(move, self.worker.depth, self.worker.nodes, proven)
        self.desk.give_first(side(self.desk.positions[0]) * value)


class TextbookPlayer(Player):
    def __init__(self, desk: Desk, worker: Textbook) -> None:
        super().__init__(desk)
        self.worker = worker

    def think(self, request: Request) -> None:
        """One pass if only its depth is limited, and otherwise ever deeper ones."""
        desk, worker = self.desk, self.worker
        worker.start_on(desk.positions[0], request.nodes)
        is_limited = request.nodes < NO_NODE_LIMIT or desk.deadline.seconds() < math.inf
        for depth in range(1 if is_limited else request.depth, request.depth + 1):
            _, value, _ = worker.decide(depth)
            if worker.stopped:
                break
            desk.answer(worker.lines.moves[0], depth, 0, not worker.guessed)
            desk.give_first(value)
            if not worker.guessed:
                break
        desk.count(worker.nodes)


class ExpectimaxPlayer(Player):
    def __init__(self, desk: Desk, worker: Expectimax) -> None:
        super().__init__(desk)
        self.worker = worker
        self.least, self.most = map(float, range_of_leaves(worker.rules))

    def think(self, request: Request) -> None:
        desk, worker, has_proof = self.desk, self.worker, False
        self._take_up(worker, request)
        worker.begin(0, self.least, self.most)
        while worker.depth < request.depth and worker.trust != FINAL:
            before = worker.score
            worker.deepen(request.depth, False)
            if worker.depth:
                # Where play can come round again, the first of two wins might be put off for ever.
                keeps = has_proof and worker.returned and worker.score == before
                has_proof = worker.trust != GUESS
                desk.answer(
                    desk.move[0] if keeps else worker.lines.moves[0], worker.depth, 0, has_proof
                )
                desk.give_first(worker.score)
            if worker.stopped or (has_proof and (request.depth == MAX_PLY or request.level)):
                break
        desk.count(worker.nodes)


class TuplePlayer(Player):
    """Max-n, or paranoid search."""

    zero_sum: Final[bool]
    is_spiteful: Final[bool]

    def __init__(self, desk: Desk, worker: TupleSearch, zero_sum: bool, is_spiteful: bool) -> None:
        super().__init__(desk)
        self.worker, self.zero_sum, self.is_spiteful = worker, zero_sum, is_spiteful

    def think(self, request: Request) -> None:
        desk, worker = self.desk, self.worker
        worker.begin(desk.positions[0], request.nodes, self.zero_sum)
        for depth in range(1, request.depth + 1):
            worker.decide(depth)
            if worker.stopped:
                break
            if request.depth == MAX_PLY:
                worker.incumbent = worker.choice
            proven = not worker.guessed and (self.zero_sum or not self.is_spiteful)
            desk.answer(worker.rules.moves[worker.choice], depth, 0, proven)
            desk.give(worker.values.at_root())
            if not worker.guessed:
                break
        desk.count(worker.nodes)


class TreePlayer(Player):
    """`mcts` or `bestfirst`. With a `scout`, an exact search goes first, as in `engine.stages`."""

    def __init__(self, desk: Desk, worker: Simulator, scout: Player | None = None) -> None:
        super().__init__(desk, samples=True)
        self.worker, self.scout = worker, scout

    def think(self, request: Request) -> None:
        desk, worker, state = self.desk, self.worker, self.desk.positions[0]
        if request.is_fresh:
            worker.forget()
        worker.depth_limit = request.depth
        worker.set_root(state, range(0), proves_every_move=False)
        if self.scout is not None and self._look_ahead(self.scout, request):
            return
        worker.begin(request.dice)
        left = request.nodes - desk.nodes()
        while (
            worker.nodes < left and not worker.tree.proof[worker.tree.root] and not worker.halt[0]
        ):
            worker.simulate(left - worker.nodes)
        moves = ranked(family(worker.tree, worker.tree.root), state.player, worker)
        proven = is_proven(moves, state.player, worker)
        desk.answer(worker.tree.moves[moves[0].node], max(1, worker.deepest), worker.nodes, proven)
        desk.give(moves[0].means)

    def _look_ahead(self, scout: Any, request: Request) -> bool:
        """Whether that has settled it. If not, moves that lose by force are barred."""
        desk, seconds = self.desk, self.desk.deadline.seconds()
        is_duel = isinstance(scout, PvsPlayer) and len(desk.values) == 2
        share = 1 - SCREENING_SHARE if is_duel else 1.0
        nodes = math.ceil(request.nodes * NODE_SHARE * share)
        desk.deadline.allow(seconds * TIME_SHARE * share)
        scout.think(Request(MAX_PLY, nodes, 0, request.dice, request.is_fresh))
        if desk.is_proven():
            return True
        if isinstance(scout, PvsPlayer) and is_duel:
            root = scout.worker
            if root.value:  # The game is decided, and what is left is to find the margin.
                desk.deadline.allow(seconds)
                scout.think(Request(MAX_PLY, request.nodes - desk.nodes(), 0, request.dice, False))
                return True
            desk.deadline.allow(seconds * TIME_SHARE)
            root.start_on(desk.positions[0], math.ceil(nodes * SCREENING_SHARE))
            for place in losing_moves(root, root.depth, lambda move, depth: root.rate(move, depth)):
                self.worker.barred[place] = 1
            desk.count(root.nodes)
        desk.deadline.allow(seconds)
        return False


def _normal(dice: Bits) -> float:
    """By Box and Muller's method."""
    one, other = fraction(scrambled(dice)), fraction(scrambled(~dice))
    return math.sqrt(-2 * math.log(1 - one)) * math.cos(math.tau * other)
