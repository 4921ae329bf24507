"""Null-window search to the end of the game: is a position worth at least so much, or not?

With no estimates to rank, a grade is one integer: `SPAN` times the utility, moved towards zero by
the plies from the root to the end. Grades are for the player to move.
"""

import math
from typing import Any, Final

from plywise.algorithms.move_order import FIRST, Killers
from plywise.algorithms.proof.scouting import Scout
from plywise.compiler import Array, Slots, inline
from plywise.core.game import Game
from plywise.core.limits import MAX_PLY
from plywise.evaluators.linear import Linear
from plywise.runtime.rules import SURE, side
from plywise.runtime.setup import Setup
from plywise.runtime.table import Memory, Table

SPAN: Final = 4096
MAX_UTILITY: Final = 2000
INFINITE: Final = (MAX_UTILITY + 2) * SPAN

SOME_TIME: Final = 2048
"""The distance of a result whose length is unknown: further than any that is known."""

_TOO_FAR: Final = 1024  # Known and unknown distances alike have this bit clear, until they overrun.
_WAS_WIN: Final = _TOO_FAR
_GRADE_BITS: Final = 24
_GRADES: Final = (1 << _GRADE_BITS) - 1
_NO_MOVE: Final = 255
_SHARING_WORK: Final = 64  # nodes. Smaller subtrees are over before another thread could notice.
_TINY_WORK: Final = 20  # nodes. Smaller subtrees cost less to search again than to look up.
_OFTEN: Final = 7  # A game transposes often if the table settles a node for every so many stored.
_BENEFIT_OF_DOUBT: Final = 1000  # nodes
_SCOUTING_WORK: Final = 256  # nodes. Each eightfold beyond this earns another ply of scouting.
_SCOUTING_SHARE: Final = 12  # At most one node in so many.
_HOPELESS: Final = 12.0  # Moves that seem this far short of the target need no finer ranking.
_REPLY_COST: Final = 1.5  # The utility worth giving up to leave one reply fewer to refute.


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


def _net(floor: int, secured: int) -> int:
    """A lower bound as the table has it, less the utility that was already secured."""
    if floor <= -INFINITE or abs(rest := utility_of(floor) - secured) > MAX_UTILITY:
        return 0
    return rest * SPAN + INFINITE + plies_of(floor) + _WAS_WIN * (floor > 0)


def _gross(net: int, secured: int) -> int:
    """The reverse. A win's plies are a most and a loss's a least, so neither serves the other."""
    utility, plies = (net - INFINITE) // SPAN + secured, net % SPAN
    if net == 0 or utility < -MAX_UTILITY:
        return -INFINITE
    if utility > 0:
        return grade(min(utility, MAX_UTILITY), plies - _WAS_WIN if plies & _WAS_WIN else SOME_TIME)
    return grade(utility, 0 if plies & _WAS_WIN else plies)


class Prover(Scout):
    """A node's children are all made before any is searched, unless its subtree is tiny.

    That shows each child's outcome, bounds and table entry, any of which may settle the node, and
    the entries are fetched from memory side by side.
    """

    entry_points = ("root_bounds", "prove_root", "scout_root", "trace")
    estimates = False
    scouts: Final[bool]
    """Whether estimates are likely to predict utilities: `tune` makes them so for margins."""

    def __init__(self, setup: Setup, halt: Array[int], memory: Memory) -> None:
        super().__init__(setup, halt)
        lowest, highest = setup.utility_range
        has_margins = 2 < highest - lowest < math.inf or "cash_in" in setup.hooks
        self.scouts = isinstance(setup.evaluator, Linear) and has_margins
        self.table = Table(memory, halt, wide=False)
        self.history = Killers()
        self.keys: Array[int] = Array("int64", self.room)
        self.secured: Array[int] = Array("int64", self.room)
        """What each node's mover has cashed in. Positions that differ only so share an entry."""
        self.spare: Slots[Game] = Slots(setup.position_shape, 1)
        self.line: Slots[Any] = Slots(setup.move_shape, MAX_PLY)
        self.work: Array[int] = Array("int64", MAX_PLY + 1)
        """For each ply, a running mean of the nodes that a position there has taken, times 16."""
        self.searched = self.recalled = 0
        """How many nodes went into the table, and how many the table settled."""
        self.chosen = 0
        """The place in `moves` of the move that made the last cut."""
        self.deepest = 0
        self.unsuited = False
        """Set on meeting what grades cannot express: a very long line, or an awkward utility."""

    def begin(self, state: Game) -> None:
        """Take up a new root. Not for compiled code."""
        self.rules.states[0] = state
        self.nodes = self.scouted = self.searched = self.recalled = self.deepest = 0
        self.unsuited = False
        self.work.clear()

    def forget(self) -> None:
        self.history.clear()

    def root_bounds(self) -> tuple[int, int]:
        """What is known of `states[0]` before any search."""
        return self._bounds(self.rules.states[0], side(self.rules.states[0]), 0)

    def prove_root(self, ply: int, target: int) -> int:
        """`_prove` for `states[0]`, which is live. On success `moves[chosen]` attains it."""
        self.stopped = False
        self._identify(0)
        return self._prove(0, ply, 1, target)

    def trace(self, low: int, high: int) -> tuple[int, bool]:
        """Play out a root whose grade is known to lie from `low` to `high`, filling `line`.

        Returns the length of the line, and whether it reached the end of the game.
        """
        rules, ply = self.rules, 0
        while not rules.judge(rules.states[0])[0]:
            if ply and low == 0 and rules.has_distances() and rules.look_up(rules.states[0])[0]:
                return ply, False  # A drawn ending may go on for ever.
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
        rules, state = self.rules, self.rules.states[node]
        mover, began = side(state), self._effort()

        # 1. An elder sibling's search may have settled this node. The root must name its move.
        floor, ceiling, first = self._recall(node, ply)
        if node > 0 and (floor >= target or ceiling < target):
            self.recalled += 1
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
            self._identify(child)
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
                low, high, _ = self._recall(child, ply + 1)
                if side(rules.states[child]) != mover:
                    low = -high
                if low >= target:
                    self.recalled += 1
                    self.chosen = child
                    return low
            if self.scouts and self.work[ply] > 16 * _SCOUTING_WORK:
                self._rank_by_scouting(node, ply, start, queued, end, target)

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
                floor, ceiling, _ = self._recall(node, ply)  # Another thread may have finished.
                if node > 0 and (floor >= target or ceiling < target):
                    return floor if floor >= target else ceiling
                self.table.claim(self.keys[child])
            score = self._ask(child, mover, ply + 1, max(end, last), target)
            if sharing:
                self.table.release(self.keys[child])
            if self.stopped:
                return self._abandon(ply, began)
            best = max(best, score)
            if score >= target:
                self.chosen, first = child, min(child - start, _NO_MOVE)
            if "move_priority" not in self.rules.hooks:
                self._learn(mover, child, ply, score >= target, self._effort() - began)

        # 5. Remember the new bound beside the old one.
        if plies_of(delayed(best, -ply)) & _TOO_FAR:
            return self._give_up()
        self._note_work(ply, began)
        self.searched += 1
        if best >= target:
            floor = best
        else:
            ceiling = best
        self._remember(node, ply, floor, ceiling, first, self._effort() - began)
        return best

    def _finish(self, node: int, ply: int, start: int, target: int) -> int:
        """`_prove` without the table, and making each child only when its turn comes."""
        rules, state, began = self.rules, self.rules.states[node], self._effort()
        mover, end = side(state), rules.expand_for_proof(state, start)
        if ply == MAX_PLY or end > self.room:
            return self._give_up()
        self.deepest = max(self.deepest, ply + 1)
        if end > start + 1:
            for child in range(start, end):
                self.queue.put(child, child, self._priority(state, child, ply))
        best, place = -INFINITE, start
        while place < end and best < target:
            if not self.visit():
                return 0
            child = self.queue.take(start, place, end) if end > start + 1 else place
            place += 1
            rules.make(node, child, child)
            low, high = self._bounds(rules.states[child], mover, ply + 1)
            if low < target <= high and not self.stopped:
                if not self._is_tiny(ply + 1):
                    self._identify(child)
                low = high = self._ask(child, mover, ply + 1, end, target)
            if self.stopped:
                return self._abandon(ply, began)
            best = max(best, low if low >= target else high)
        self._note_work(ply, began)
        return best

    @inline
    def _ask(self, node: int, viewer: int, ply: int, start: int, target: int) -> int:
        """`_prove` or `_finish`, whichever suits, for one side."""
        turned = side(self.rules.states[node]) != viewer
        target = 1 - target if turned else target
        if self._is_tiny(ply):
            score = self._finish(node, ply, start, target)
        else:
            score = self._prove(node, ply, start, target)
        return -score if turned else score

    def _is_tiny(self, ply: int) -> bool:
        """A wrong guess mends itself: the work that it causes brings the table back."""
        return not self._transposes() and 0 < self.work[ply] < 16 * _TINY_WORK

    def _transposes(self) -> bool:
        """Whether the table pays even in tiny subtrees. One steady order of moves then serves
        better than scouting, because it leads back to known positions."""
        return self.recalled * _OFTEN + _BENEFIT_OF_DOUBT > self.searched

    def _effort(self) -> int:
        """Scouting is left out, or it would seem to call for ever more scouting."""
        return self.nodes - self.scouted

    def _note_work(self, ply: int, began: int) -> None:
        mean, nodes = self.work[ply], self._effort() - began
        self.work[ply] = mean + nodes - (mean >> 4) if mean else 16 * nodes

    def _abandon(self, ply: int, began: int) -> int:
        """An unfinished subtree still shows how large those at its ply can be."""
        self.work[ply] = max(self.work[ply], 16 * (self._effort() - began))
        return 0

    def _bounds(self, state: Game, viewer: int, ply: int) -> tuple[int, int]:
        """The least and most that a position is worth to one side, without any search."""
        over, utility = self.rules.judge(state)
        if over:
            if abs(utility) > MAX_UTILITY or utility != int(utility):
                return self._give_up(), 0
            low = high = grade(int(utility), ply)
        elif (known := self.rules.look_up(state))[0] == SURE:
            _, utility, plies = known
            if abs(utility) > MAX_UTILITY or utility != int(utility):
                return self._give_up(), 0
            low = high = grade(int(utility), ply + plies)
            if not self.rules.has_distances() or ply + plies > MAX_PLY:
                low = self._floor(state, int(utility), 0, ply)
                high = -self._floor(state, -int(utility), 1, ply)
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
        if "plies_to_win" in self.rules.hooks and state.players == 2:
            if least < 0:
                soonest = max(0, min(self.rules.plies_to_win(state, 1 - player)[0], MAX_PLY))
            elif least > 0:
                latest = self.rules.plies_to_win(state, player)[1]
                latest = latest if 0 <= latest <= MAX_PLY else SOME_TIME
        return grade(min(least, MAX_UTILITY), ply + (latest if least > 0 else soonest))

    def _priority(self, state: Game, move: int, ply: int) -> float:
        """A move's merit, so far as it can be told without making the move."""
        if "move_priority" in self.rules.hooks:
            return self.rules.priority(state, self.rules.moves[move])
        return self.history.merit(self.history.index(side(state), self.rules.moves[move]), ply)

    def _merit(self, node: int, child: int, ply: int) -> float:
        rules, state = self.rules, self.rules.states[node]
        merit = self._priority(state, child, ply)
        if "move_priority" not in self.rules.hooks:
            # History only breaks ties in the estimate, whatever scale that has.
            estimate = side(state) * rules.estimate(rules.states[child])
            merit = estimate + merit * 1e-9 * (abs(estimate) + 1e-9)
        return merit

    def _rank_by_scouting(
        self, node: int, ply: int, start: int, queued: int, free: int, target: int
    ) -> None:
        """Prefer the children that look best a few plies on, and are cheap to prove."""
        if self._transposes() or self.scouted * _SCOUTING_SHARE > self.nodes:
            return
        rules, mover = self.rules, side(self.rules.states[node])
        depth = (self.work[ply] // (32 * _SCOUTING_WORK)).bit_length() // 3
        for place in range(start, queued):
            child = self.queue.items[place]
            if self.queue.merits[place] != FIRST:
                merit = self.scout(child, mover, free, depth, target / SPAN - _HOPELESS, math.inf)
                if side(rules.states[child]) != mover:
                    replies = rules.expand_for_proof(rules.states[child], free) - free
                    merit -= _REPLY_COST * replies
                self.queue.put(place, child, merit)

    def _learn(self, mover: int, move: int, ply: int, cut: bool, work: int) -> None:
        index = self.history.index(mover, self.rules.moves[move])
        if cut:
            self.history.reward(index, ply, work.bit_length())
        else:
            self.history.penalise(index, ply, work.bit_length())

    def _give_up(self) -> int:
        self.stopped = self.unsuited = True
        return 0

    @inline
    def _identify(self, node: int) -> None:
        rules = self.rules
        if "cash_in" not in self.rules.hooks:
            self.keys[node] = rules.key(rules.states[node])
            return
        self.spare[0] = rules.states[node]
        secured = rules.cash_in(self.spare[0])
        if abs(secured) > MAX_UTILITY or secured != int(secured):
            secured = self._give_up()
        self.secured[node] = side(rules.states[node]) * int(secured)
        self.keys[node] = rules.key(self.spare[0])

    def _remember(
        self, node: int, ply: int, floor: int, ceiling: int, move: int, work: int
    ) -> None:
        """Store bounds with their distances counted from this node, which any path can use."""
        if "cash_in" in self.rules.hooks:
            low = _net(delayed(floor, -ply), self.secured[node])
            high = _net(-delayed(ceiling, -ply), -self.secured[node])
        else:
            low = max(delayed(floor, -ply), -INFINITE) + INFINITE
            high = INFINITE - min(delayed(ceiling, -ply), INFINITE)
        payload = low | high << _GRADE_BITS | (_NO_MOVE - move) << 2 * _GRADE_BITS
        self.table.store(self.keys[node], work.bit_length(), payload)

    def _recall(self, node: int, ply: int) -> tuple[int, int, int]:
        """What `_remember` stored. A missing entry, being zero, reads as no bounds and no move."""
        payload, _ = self.table.find(self.keys[node])
        low, high = payload & _GRADES, payload >> _GRADE_BITS & _GRADES
        if "cash_in" in self.rules.hooks:
            floor, ceiling = _gross(low, self.secured[node]), -_gross(high, -self.secured[node])
        else:
            floor, ceiling = low - INFINITE, INFINITE - high
        return delayed(floor, ply), delayed(ceiling, ply), _NO_MOVE - (payload >> 2 * _GRADE_BITS)
