"""The judgements that `pvs` makes of single moves: which first, how deep, and whether at all."""

from typing import Any, Final

from plywise.algorithms.move_order import FIRST, History, Queue, Replies
from plywise.algorithms.pvs.heuristics import (
    EXCHANGES,
    FUTILITY,
    HISTORY,
    QUIESCENCE,
    REDUCTIONS,
    SELECTIVE,
    Heuristics,
    late_move_reduction,
)
from plywise.algorithms.pvs.transpositions import NO_ESTIMATE
from plywise.algorithms.scores import LOSS, UNDECIDED, WIN, Score
from plywise.compiler import Array, inline
from plywise.core.limits import MAX_PLY
from plywise.runtime.rules import MOVE_STACK, side
from plywise.runtime.setup import Setup
from plywise.runtime.worker import Worker

_SACRIFICE_DEPTH: Final = 4  # Deeper, a sacrifice has time to pay.
_LOSING: Final = -1.0  # the merit of a noisy move that loses its exchange: after all quiet ones


class Selector(Worker):
    """A move is named by its place in `rules.moves`, and its position by its ply."""

    def __init__(self, setup: Setup, halt: Array[int]) -> None:
        super().__init__(setup, halt)
        self.heuristics = Heuristics(setup.game, setup.hooks)
        selective = self.heuristics.offered & SELECTIVE
        self.queue = Queue(thorough=bool(selective))
        self.history: Any = Replies() if selective else History()
        self.standings: Array[float] = Array("float64", MAX_PLY + 2)
        """The estimate of each position on the path, for its mover."""
        self.noisy: Array[int] = Array("int8", MOVE_STACK)
        self.horizon = 0
        """The depth of the iteration in hand."""

    def forget(self) -> None:
        self.history.clear()

    def improves(self, ply: int) -> bool:
        """Whether the mover stands better than a move ago. If not, a good move is less likely."""
        return ply < 2 or self.standings[ply] > self.standings[ply - 2]

    def is_too_late(self, ply: int, move: int, depth: int, tried: int) -> bool:
        late = self.heuristics.is_too_late(tried, depth, self.improves(ply))
        return late and not self.is_noisy(move)

    def is_futile(self, ply: int, move: int, depth: int, tried: int, alpha: Score) -> bool:
        """Whether a move gains too little or loses too much, and forces nothing."""
        rules, state, heuristics = self.rules, self.rules.states[ply], self.heuristics
        futile = False
        if not self.is_noisy(move):
            reduced = depth - 1 - late_move_reduction(depth, tried, 0.0)
            futile = heuristics.is_far_behind(alpha[1] - self.standings[ply], reduced)
        if not futile and heuristics.use(EXCHANGES) and depth <= _SACRIFICE_DEPTH:
            futile = heuristics.is_too_costly(rules.gain(state, rules.moves[move]), depth)
        if futile:
            rules.make(ply, move, ply + 1)
        return futile and not rules.must_respond(rules.states[ply + 1])

    def wins_too_little(self, ply: int, move: int, alpha: Score) -> bool:
        """Whether a move past the horizon loses its exchange, or wins less than is needed."""
        rules, state, heuristics = self.rules, self.rules.states[ply], self.heuristics
        if not heuristics.use(EXCHANGES):
            return False
        gain, standing = rules.gain(state, rules.moves[move]), self.standings[ply]
        if standing == NO_ESTIMATE:
            return gain < 0 or not self.is_noisy(move)
        short = alpha[0] == UNDECIDED and heuristics.is_far_behind(alpha[1] - standing - gain, 1)
        return gain < 0 or (heuristics.use(FUTILITY) and short)

    def loses_exchange(self, ply: int, move: int) -> bool:
        rules = self.rules
        return (
            self.heuristics.use(EXCHANGES) and rules.gain(rules.states[ply], rules.moves[move]) < 0
        )

    @inline
    def may_reduce(self, alpha: Score, beta: Score) -> bool:
        """Not in the last look for a quicker win, which comes at twice the known one's depth."""
        plies = -alpha[2] if alpha[0] == WIN else beta[2] if beta[0] == LOSS else MAX_PLY
        return self.heuristics.use(REDUCTIONS) and 2 * plies > self.horizon + 2

    def reduction_for(self, ply: int, move: int, depth: int, tried: int, merits: int) -> int:
        """A noisy move is reduced only if it loses. A good record counts as up to two `merits`."""
        promise = merits - 0.5 * (not self.improves(ply))
        if self.is_noisy(move):
            if depth < 3 or not self.loses_exchange(ply, move):
                return 0
            promise += 1.0
        elif self.heuristics.use(HISTORY):
            promise += 3 * self.history.record(self.history_index(ply, move), ply)
        return late_move_reduction(depth, tried, promise)

    @inline
    def prioritise(self, ply: int, move: int) -> float:
        """The game's priority for a move. It is asked once, and also tells whether it is noisy."""
        state = self.rules.states[ply]
        priority = self.rules.priority(state, self.rules.moves[move])
        if "noisy_moves" in self.rules.hooks:
            self.noisy[move] = priority >= 1
        return priority

    @inline
    def is_noisy(self, move: int) -> bool:
        return self.heuristics.offered & QUIESCENCE != 0 and self.noisy[move] != 0

    def rank(self, ply: int, start: int, end: int, first: int) -> None:
        """Queue the moves: the one that was best before, then by priority."""
        for move in range(start, end):
            merit = self.prioritise(ply, move)
            if self.is_noisy(move) and self.loses_exchange(ply, move):
                merit = _LOSING
            self.queue.put(move, move, FIRST if move - start == first else merit)

    def rank_by_history(self, ply: int, place: int, end: int) -> None:
        """Break ties among the queued moves from `place` on."""
        if not self.heuristics.use(HISTORY):
            return
        if self.heuristics.offered & SELECTIVE:
            for other in range(place, end):
                self.history.prefetch(self.history_index(ply, self.queue.items[other]), ply)
        for other in range(place, end):
            index = self.history_index(ply, self.queue.items[other])
            self.queue.merits[other] += self.history.merit(index, ply)

    def learn(self, ply: int, start: int, tried: int, cutter: int, depth: int) -> None:
        """Credit a quiet move that made a cut, at the expense of those tried before it."""
        if not self.is_noisy(cutter):
            for place in range(start, tried):
                move = self.queue.items[place]
                if not self.is_noisy(move):
                    self.history.penalise(self.history_index(ply, move), ply, depth)
            self.history.reward(self.history_index(ply, cutter), ply, depth)

    @inline
    def history_index(self, ply: int, move: int) -> int:
        return int(self.history.index(side(self.rules.states[ply]), self.rules.moves[move]))
