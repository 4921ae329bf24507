"""The engine: principal variation search, deepened one ply at a time.

Scores are for the player to move, and count plies from the root.
"""

import math
from typing import Final

from plywise.compiler import Array, bits_float, digest, float_bits
from plywise.core.bits import Bits
from plywise.search.ordering import FIRST, History, Queue
from plywise.search.rules import Setup, side
from plywise.search.scores import (
    DRAW,
    HIGHEST,
    LOSS,
    LOWEST,
    UNDECIDED,
    WIN,
    Score,
    delayed,
    estimated,
    finished,
    negated,
    stepped,
)
from plywise.search.table import Memory, Table
from plywise.search.worker import Lines, Worker

NO_MOVE: Final = 0xFFFF

# What a stored score says of the true one. An exact score is both.
_AT_LEAST: Final = 1
_AT_MOST: Final = 2

_ASPIRATION_DEPTH: Final = 5
_SHARING_DEPTH: Final = 4  # Smaller subtrees are over before another thread could notice.


class Pvs(Worker):
    """After `begin` and `deepen`, the attributes hold the deepest finished result."""

    entry_points = ("deepen", "rate")

    def __init__(self, setup: Setup, halt: Array[int], memory: Memory) -> None:
        super().__init__(setup, halt)
        self.table = Table(memory, halt, wide=True)
        self.queue = Queue()
        self.history = History()
        self.lines = Lines(setup.move_shape)
        self.guessed = False
        """Whether the score just returned rests on an estimate."""
        self.begin(exact=False, seed=0)

    def begin(self, exact: bool, seed: int) -> None:
        """Start on the position in `states[0]`. A seed other than 0 breaks ties at random."""
        self.exact = exact
        self.seed = seed
        self.nodes = 0
        self.root_moves = 0
        self.depth = 0
        self.best = NO_MOVE
        self.tier, self.value, self.haste = DRAW
        self.swing = 0.0
        self.proven = False

    def follow(self, leader: "Pvs") -> None:
        """Take up the leading thread's result, so as to help with its next iteration."""
        self.depth, self.best, self.swing = leader.depth, leader.best, leader.swing
        self.tier, self.value, self.haste = leader.tier, leader.value, leader.haste
        self.proven = False

    def deepen(self, last: int) -> None:
        """Search ever deeper, until depth `last`, a proof or a stop."""
        self.stopped = False
        if self.root_moves == 0:
            self._open_root()
        while self.depth < last and not self.proven:
            score, best = self._aspire(self.depth + 1)
            if self.stopped:
                break
            self.depth += 1
            self.best = best
            self.swing = (self.swing + abs(score[1] - self.value)) / 2
            self.tier, self.value, self.haste = score
            self.proven = not self.guessed or self.is_unbeatable(score)
            self.lines.keep()

    def rate(self, move: int, depth: int) -> Score:
        """One root move's exact score, with its line kept. `deepen` must have opened the root."""
        score = self._try(0, move, self.root_moves, depth, LOWEST, HIGHEST, True, True)
        self.lines.extend(0, self.rules.moves[move])
        self.lines.keep()
        return score

    def _open_root(self) -> None:
        """Have an answer ready before any search: the first move, and the estimate."""
        rules, root = self.rules, self.rules.states[0]
        self.lines.clear(0)
        self.lines.clear(1)
        over, utility = rules.judge(root)
        if over:
            self.tier, self.value, self.haste = finished(side(root) * utility, 0)
            self.proven = True
        else:
            self.root_moves = rules.expand(root, 0)
            self.lines.extend(0, rules.moves[0])
            if self.depth == 0:
                self.value = side(root) * rules.estimate(root)
        self.lines.keep()

    def is_unbeatable(self, score: Score) -> bool:
        """Whether this is the greatest win or loss there is, with no quicker one out of sight."""
        utility = side(self.rules.states[0]) * score[1]
        extreme = self.rules.highest if utility > 0 else self.rules.lowest
        return score[0] != UNDECIDED and utility == extreme and abs(score[2]) <= self.depth

    def _aspire(self, depth: int) -> tuple[Score, int]:
        """Search near the last value first. Its recent swings give the window's scale."""
        alpha, beta = LOWEST, HIGHEST
        if depth >= _ASPIRATION_DEPTH and self.tier == UNDECIDED and 0 < self.swing < math.inf:
            alpha = stepped(estimated(self.value - 2 * self.swing), -1)
            beta = stepped(estimated(self.value + 2 * self.swing), 1)
        first = self.best
        while True:
            score, best = self._search_root(depth, alpha, beta, first)
            if self.stopped or alpha < score < beta:
                return score, best
            if score <= alpha:
                alpha = LOWEST
            else:
                beta, first = HIGHEST, best

    def _search_root(self, depth: int, alpha: Score, beta: Score, first: int) -> tuple[Score, int]:
        """Like `_search`, but it also gives the move, and of equal moves the earliest."""
        best_score, best, guessed = LOWEST, NO_MOVE, False
        if not self.visit():
            return best_score, best
        end = self.root_moves
        self._rank(0, 0, end, first)
        for place in range(end):
            move = self.queue.take(0, place, end)
            # A move that would win a tie gets a window one step wider. Otherwise a result equal
            # to the best would be only a bound, and could hide a worse move.
            to_beat = best_score
            if place > 0 and self._precedes(move, best):
                to_beat = stepped(best_score, -1)
            score = self._try(0, move, end, depth, max(alpha, to_beat), beta, place == 0, True)
            if self.stopped:
                break
            guessed |= self.guessed
            if score > to_beat:
                best_score, best = score, move
                self.lines.extend(0, self.rules.moves[move])
                if score >= beta:
                    break
        self.guessed = guessed
        return best_score, best

    def _precedes(self, move: int, other: int) -> bool:
        if self.seed:
            return digest((self.seed, move)) < digest((self.seed, other))
        return move < other

    def _search(
        self, ply: int, start: int, depth: int, alpha: Score, beta: Score, principal: bool
    ) -> Score:
        """The score of `states[ply]`, whose moves may use the stack from `start` on.

        A result at or below `alpha` is an upper bound, one at or above `beta` a lower bound, and
        one between them exact. Only a `principal` node has room between them, and a line.
        """
        rules, state = self.rules, self.rules.states[ply]
        self.guessed = False
        if principal:
            self.lines.clear(ply)
        if not self.visit():
            return DRAW

        # 1. Start fetching the table's entry, and meanwhile see whether the game is over.
        key = 0
        if depth > 0:
            key = rules.key(state)
            self.table.prefetch(key)
        mover = side(state)
        over, utility = rules.judge(state)
        if over:
            return finished(mover * utility, ply)

        # 2. Even the greatest win or loss on the next ply may be too late to matter.
        if alpha[0] == WIN:
            most = rules.highest if mover > 0 else -rules.lowest
            if most > 0 and finished(most, ply + 1) <= alpha:
                return finished(most, ply + 1)
        if beta[0] == LOSS:
            least = rules.lowest if mover > 0 else -rules.highest
            if least < 0 and finished(least, ply + 1) >= beta:
                return finished(least, ply + 1)

        # 3. At the horizon, estimate.
        if depth == 0:
            self.guessed = True
            return estimated(mover * rules.estimate(state))

        # 4. Use what the table knows. A principal node searches on, to have its whole line.
        bound, known, first, guessed = self._recall(key, ply, depth)
        if not principal and (
            (bound & _AT_LEAST and known >= beta) or (bound & _AT_MOST and known <= alpha)
        ):
            self.guessed = guessed
            return known

        # 5. Try the moves, best first. Skipping any would change minimax's value at this depth.
        end = rules.expand(state, start) if self.exact else rules.expand_for_proof(state, start)
        self._rank(ply, start, end, first)
        sharing = self.table.threads > 1 and depth >= _SHARING_DEPTH
        best_score, bound, guessed = LOWEST, _AT_MOST, False
        place, last = start, end
        while place < last:
            move = self.queue.take(start, place, end)
            place += 1
            # Put off, once, a move that another thread is on. All threads need the first.
            claim = key ^ (move - start + 1)
            if sharing and start + 1 < place <= end and self.table.is_claimed(claim):
                self.queue.put(last, move, 0.0)
                last += 1
                continue
            if sharing:
                self.table.claim(claim)
            score = self._try(ply, move, last, depth, alpha, beta, place == start + 1, principal)
            if sharing:
                self.table.release(claim)
            if self.stopped:
                return DRAW
            guessed |= self.guessed
            best_score = max(best_score, score)
            if score >= beta:
                # A cut rests on this move alone, however the earlier ones were scored.
                first, bound, guessed = move - start, _AT_LEAST, self.guessed
                self._learn(ply, start, min(place - 1, end), move, depth)
                break
            if score > alpha:
                alpha, first, bound = score, move - start, _AT_LEAST | _AT_MOST
                self.lines.extend(ply, rules.moves[move])

        # 6. Remember the result.
        self._remember(key, ply, depth, bound, best_score, first, guessed)
        self.guessed = guessed
        return best_score

    def _try(
        self,
        ply: int,
        move: int,
        top: int,
        depth: int,
        alpha: Score,
        beta: Score,
        is_first: bool,
        principal: bool,
    ) -> Score:
        """A move's score. All but the first are expected to fail, which a null window shows."""
        self.rules.make(ply, move, ply + 1)
        # The window turns round only if the turn passes: a player may move twice running.
        passes = side(self.rules.states[ply + 1]) != side(self.rules.states[ply])
        in_full = principal and is_first
        while True:
            ceiling = beta if in_full else stepped(alpha, 1)
            low, high = (negated(ceiling), negated(alpha)) if passes else (alpha, ceiling)
            score = self._search(ply + 1, top, depth - 1, low, high, in_full)
            if passes:
                score = negated(score)
            if in_full or self.stopped or not alpha < score < beta:
                return score
            in_full = True

    def _rank(self, ply: int, start: int, end: int, first: int) -> None:
        """Queue the moves: the one that was best before, then by priority, then by history.

        `first` is a place in the list and not a move, so a colliding entry cannot be illegal.
        """
        rules, state = self.rules, self.rules.states[ply]
        for move in range(start, end):
            merit = self.history.merit(self.history.index(side(state), rules.moves[move]), ply)
            if hasattr(state, "move_priority"):
                merit += rules.priority(state, rules.moves[move])
            self.queue.put(move, move, FIRST if move - start == first else merit)

    def _learn(self, ply: int, start: int, tried: int, cutter: int, depth: int) -> None:
        """Credit the move that made a cut, at the expense of those that were tried before it."""
        history, moves, mover = self.history, self.rules.moves, side(self.rules.states[ply])
        for place in range(start, tried):
            history.penalise(history.index(mover, moves[self.queue.items[place]]), depth)
        history.reward(history.index(mover, moves[cutter]), ply, depth)

    def _remember(
        self, key: int, ply: int, depth: int, bound: int, score: Score, move: int, guessed: bool
    ) -> None:
        """Store a score with its distance counted from this node, which any path can use."""
        tier, value, haste = delayed(score, -ply)
        payload = bound | guessed << 2 | (tier + 1) << 3 | depth << 5 | move << 16
        self.table.store(key, depth, payload | abs(haste) << 32, float_bits(value).signed())

    def _recall(self, key: int, ply: int, depth: int) -> tuple[int, Score, int, bool]:
        """What `_remember` stored: bound, score, move and whether it was guessed.

        The bound is 0 if the score does not hold at this depth.
        """
        payload, value = self.table.find(key)
        if not payload:
            return 0, DRAW, NO_MOVE, False
        guessed, tier, searched = bool(payload & 4), (payload >> 3 & 3) - 1, payload >> 5 & 0x7FF
        if self.exact:  # A deeper search knows more, and so differs from minimax at this depth.
            holds = searched == depth or (searched < depth and not guessed)
        else:
            holds = searched >= depth or not guessed
        score = delayed((tier, bits_float(Bits(value)), 0), ply + (payload >> 32))
        return payload & 3 if holds else 0, score, payload >> 16 & NO_MOVE, guessed
