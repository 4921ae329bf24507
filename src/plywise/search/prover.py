"""Null-window search to the end of the game: is a position worth at least so much, or not?

With no estimates to rank, a grade is one integer: `SPAN` times the utility, moved towards zero by
the plies from the root to the end. Grades are for the player to move.
"""

from typing import Any, Final

from plywise.compiler import Array, Slots, inline
from plywise.core.game import Game
from plywise.search.ordering import FIRST, History, Queue
from plywise.search.rules import MOVE_STACK, Setup, side
from plywise.search.scores import MAX_PLY
from plywise.search.table import Memory, Table
from plywise.search.worker import Worker

SPAN: Final = 4096
MAX_UTILITY: Final = 2000
INFINITE: Final = (MAX_UTILITY + 2) * SPAN

SOME_TIME: Final = 2048
"""The distance of a result whose length is unknown: further than any that is known."""

_TOO_FAR: Final = 1024  # Known and unknown distances alike have this bit clear, until they overrun.
_GRADE_BITS: Final = 24
_GRADES: Final = (1 << _GRADE_BITS) - 1
_NO_MOVE: Final = 255
_STACK_BYTES: Final = 32 << 20
_SHARING_WORK: Final = 64  # nodes. Smaller subtrees are over before another thread could notice.


def grade(utility: int, plies: int) -> int:
    return delayed(utility * SPAN, plies)


def delayed(score: int, plies: int) -> int:
    """The same result, that many plies later."""
    return score - (plies if score > 0 else -plies if score < 0 else 0)


def least_grade(utility: int) -> int:
    """A target that every game with this utility or more reaches, however long it lasts."""
    return (utility - 1) * SPAN + 1 if utility > 0 else utility * SPAN


def utility_of(score: int) -> int:
    return (abs(score) + SPAN - 1) // SPAN * (1 if score > 0 else -1)


def plies_of(score: int) -> int:
    return -abs(score) % SPAN


class Prover(Worker):
    """Positions lie on one stack: a node's children are all made before any is searched.

    That shows each child's outcome, bounds and table entry, any of which may settle the node, and
    the entries are fetched from memory side by side.
    """

    entry_points = ("root_bounds", "prove_root", "trace")

    def __init__(self, setup: Setup, halt: Array[int], memory: Memory) -> None:
        size = setup.position_shape.size if setup.position_shape else 1024
        self.room = min(_STACK_BYTES // max(size, 1), MOVE_STACK // 2)
        super().__init__(setup, halt, self.room)
        self.table = Table(memory, halt, wide=False)
        self.queue = Queue()
        self.history = History()
        self.keys: Array[int] = Array("int64", self.room)
        self.line: Slots[Any] = Slots(setup.move_shape, MAX_PLY)
        self.work: Array[int] = Array("int64", MAX_PLY + 1)
        """For each ply, a running mean of the nodes that a position there has taken, times 16."""
        self.chosen = 0
        """The place in `moves` of the move that made the last cut."""
        self.deepest = 0
        self.unsuited = False
        """Set on meeting what grades cannot express: a very long line, or an awkward utility."""

    def root_bounds(self) -> tuple[int, int]:
        """What is known of `states[0]` before any search."""
        return self._bounds(self.rules.states[0], side(self.rules.states[0]), 0)

    def prove_root(self, ply: int, target: int) -> int:
        """`_prove` for `states[0]`, which is live. On success `moves[chosen]` attains it."""
        self.stopped = False
        self.keys[0] = self.rules.key(self.rules.states[0])
        return self._prove(0, ply, 1, target)

    def trace(self, low: int, high: int) -> tuple[int, bool]:
        """Play out a root whose grade is known to lie from `low` to `high`, filling `line`.

        Returns the length of the line, and whether it reached the end of the game.
        """
        rules, ply = self.rules, 0
        while not rules.judge(rules.states[0])[0]:
            # Holding each move to the best grade shown so far stops a winner from going in circles.
            attained = self.prove_root(ply, low)
            if self.stopped or attained < low:
                return ply, False
            self.line[ply] = rules.moves[self.chosen]
            passes = side(rules.states[self.chosen]) != side(rules.states[0])
            low, high = (-high, -attained) if passes else (attained, high)
            rules.states[0] = rules.states[self.chosen]
            ply += 1
        return ply, True

    def _prove(self, node: int, ply: int, start: int, target: int) -> int:
        """A lower bound on the node's grade that reaches `target`, or an upper bound below it."""
        rules, state, key = self.rules, self.rules.states[node], self.keys[node]
        mover, began = side(state), self.nodes

        # 1. An elder sibling's search may have settled this node. The root must name its move.
        floor, ceiling, first = self._recall(key, ply)
        if node > 0 and (floor >= target or ceiling < target):
            return floor if floor >= target else ceiling
        end = rules.expand_for_proof(state, start)
        if ply == MAX_PLY or 2 * end - start > self.room:
            return self._give_up()
        self.deepest = max(self.deepest, ply + 1)

        # 2. Make the children, and queue those that the game's own bounds leave open.
        best, queued = -INFINITE, start
        for child in range(start, end):
            if not self.visit():
                return 0
            rules.make(node, child, child)
            low, high = self._bounds(rules.states[child], mover, ply + 1)
            if self.stopped or low >= target:
                self.chosen = child
                return low
            if high < target:
                best = max(best, high)
                continue
            self.keys[child] = rules.key(rules.states[child])
            self.table.prefetch(self.keys[child])
            self.queue.put(queued, child, FIRST)
            queued += 1

        # 3. Rank them while their entries arrive. One that is good enough saves searching any.
        if queued > start + 1:
            for place in range(start, queued):
                child = self.queue.items[place]
                if child - start != first:
                    self.queue.put(place, child, self._merit(node, child, ply))
            for place in range(start, queued):
                child = self.queue.items[place]
                low, high, _ = self._recall(self.keys[child], ply + 1)
                if side(rules.states[child]) != mover:
                    low = -high
                if low >= target:
                    self.chosen = child
                    return low

        # 4. Search them, best first. Put off, once, a child that another thread is on.
        sharing = self.table.threads > 1 and self.work[ply] > 16 * _SHARING_WORK
        place, last = start, queued
        while place < last and best < target:
            child = self.queue.take(start, place, queued)
            place += 1
            if sharing and start + 1 < place <= queued and self.table.is_claimed(self.keys[child]):
                self.queue.put(last, child, 0.0)
                last += 1
                continue
            if sharing:
                floor, ceiling, _ = self._recall(key, ply)  # Another thread may have finished.
                if node > 0 and (floor >= target or ceiling < target):
                    return floor if floor >= target else ceiling
                self.table.claim(self.keys[child])
            if side(rules.states[child]) == mover:
                score = self._prove(child, ply + 1, max(end, last), target)
            else:
                score = -self._prove(child, ply + 1, max(end, last), 1 - target)
            if sharing:
                self.table.release(self.keys[child])
            if self.stopped:
                return 0
            best = max(best, score)
            if score >= target:
                self.chosen, first = child, min(child - start, _NO_MOVE)
            if not hasattr(state, "move_priority"):
                self._learn(mover, child, ply, score >= target, self.nodes - began)

        # 5. Remember the new bound beside the old one.
        if plies_of(delayed(best, -ply)) & _TOO_FAR:
            return self._give_up()
        if self.table.threads > 1:
            self.work[ply] += self.nodes - began - (self.work[ply] >> 4)
        if best >= target:
            floor = best
        else:
            ceiling = best
        self._remember(key, ply, floor, ceiling, first, self.nodes - began)
        return best

    def _bounds(self, state: Game, viewer: int, ply: int) -> tuple[int, int]:
        """The least and most that a position is worth to one side, without any search."""
        over, utility = self.rules.judge(state)
        if over:
            if abs(utility) > MAX_UTILITY or utility != int(utility):
                return self._give_up(), 0
            low = high = grade(int(utility), ply)
        else:
            least, most = self.rules.value_bounds(state)
            low, high = self._floor(state, least, 0, ply), -self._floor(state, -most, 1, ply)
        return (low, high) if viewer > 0 else (-high, -low)

    @inline
    def _floor(self, state: Game, least: int, player: int, ply: int) -> int:
        """The worst grade for a player who is sure of at least this utility in a live position."""
        if least < -MAX_UTILITY:
            return -INFINITE
        soonest, latest = 1, SOME_TIME
        if hasattr(state, "plies_to_win") and state.players == 2:
            if least < 0:
                soonest = max(0, min(self.rules.plies_to_win(state, 1 - player)[0], MAX_PLY))
            elif least > 0:
                latest = self.rules.plies_to_win(state, player)[1]
                latest = latest if 0 <= latest <= MAX_PLY else SOME_TIME
        return grade(min(least, MAX_UTILITY), ply + (latest if least > 0 else soonest))

    def _merit(self, node: int, child: int, ply: int) -> float:
        rules, state = self.rules, self.rules.states[node]
        if hasattr(state, "move_priority"):
            merit = rules.priority(state, rules.moves[child])
        else:
            merit = self.history.merit(self.history.index(side(state), rules.moves[child]), ply)
            # History only breaks ties in the estimate, whatever scale that has.
            estimate = side(state) * rules.estimate(rules.states[child])
            merit = estimate + merit * 1e-9 * (abs(estimate) + 1e-9)
        return merit

    def _learn(self, mover: int, move: int, ply: int, cut: bool, work: int) -> None:
        index = self.history.index(mover, self.rules.moves[move])
        if cut:
            self.history.reward(index, ply, work.bit_length())
        else:
            self.history.penalise(index, work.bit_length())

    def _give_up(self) -> int:
        self.stopped = self.unsuited = True
        return 0

    def _remember(self, key: int, ply: int, floor: int, ceiling: int, move: int, work: int) -> None:
        """Store bounds with their distances counted from this node, which any path can use."""
        low = max(delayed(floor, -ply), -INFINITE) + INFINITE
        high = INFINITE - min(delayed(ceiling, -ply), INFINITE)
        payload = low | high << _GRADE_BITS | (_NO_MOVE - move) << 2 * _GRADE_BITS
        self.table.store(key, work.bit_length(), payload)

    def _recall(self, key: int, ply: int) -> tuple[int, int, int]:
        """What `_remember` stored. A missing entry, being zero, reads as no bounds and no move."""
        payload, _ = self.table.find(key)
        floor = delayed((payload & _GRADES) - INFINITE, ply)
        ceiling = delayed(INFINITE - (payload >> _GRADE_BITS & _GRADES), ply)
        return floor, ceiling, _NO_MOVE - (payload >> 2 * _GRADE_BITS)
