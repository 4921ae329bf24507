"""The engine's tree search: principal variation search, with the heuristics a game opts into.

Scores are for the player to move, and count plies from the root. Heuristics change estimates only.
A move is skipped only once another has avoided a loss, and no pass proves anything, so every win
and every loss that is returned is real.
"""

from typing import Final

from plywise.algorithms.move_order import PASS
from plywise.algorithms.pvs.heuristics import EXTENSIONS, FUTILITY, NULL_MOVE, QUIESCENCE, SELECTIVE
from plywise.algorithms.pvs.selection import Selector
from plywise.algorithms.pvs.transpositions import (
    AT_LEAST,
    AT_MOST,
    EXACTLY,
    NO_ESTIMATE,
    NO_MOVE,
    Entry,
    Transpositions,
)
from plywise.algorithms.scores import (
    DRAW,
    LOSS,
    LOWEST,
    UNDECIDED,
    WIN,
    Score,
    estimated,
    finished,
    negated,
    stepped,
)
from plywise.compiler import Array, inline
from plywise.core.limits import MAX_PLY
from plywise.runtime.rules import SURE, UNKNOWN, side
from plywise.runtime.setup import Setup
from plywise.runtime.table import Memory
from plywise.runtime.worker import Lines

_SHARING_DEPTH: Final = 4  # Smaller subtrees are over before another thread could notice.
_LONGEST_EXCHANGE: Final = 32  # plies past the horizon, for games whose noise never ends
_UNEXPLORED_DEPTH: Final = 4


class Pvs(Selector):
    def __init__(self, setup: Setup, halt: Array[int], memory: Memory) -> None:
        super().__init__(setup, halt)
        self.table = Transpositions(memory, halt)
        self.lines = Lines(setup.move_shape)
        self.tally: Array[int] = Array("int64", 1, shared=True)
        """A recent value of `nodes`, which another thread can read while this one searches."""
        self.exact = False
        self.guessed = False
        """Whether the score just returned rests on an estimate, or on the path."""

    def search(
        self, ply: int, start: int, depth: int, alpha: Score, beta: Score, principal: bool
    ) -> Score:
        """The score of `states[ply]`, whose moves may use the stack from `start` on.

        A result at or below `alpha` is an upper bound, one at or above `beta` a lower bound, and
        one between them exact. Only a `principal` node has room between them, and a line.
        """
        rules, state, heuristics = self.rules, self.rules.states[ply], self.heuristics
        self.guessed = False
        if principal:
            self.lines.clear(ply)
        if not self.visit():
            return DRAW

        # 1. Start fetching the table's entry, and meanwhile see whether the game is over.
        key, goes_on = 0, depth > 0 or (heuristics.use(QUIESCENCE) and depth > -_LONGEST_EXCHANGE)
        if goes_on:
            key = rules.whole_key(state) if self.exact else rules.key(state)
            self.table.prefetch(key)
        mover = side(state)
        over, utility = rules.judge(state)
        if over:
            self.guessed = utility == 0 and rules.plies_to_draw(state) == 0
            return finished(mover * utility, ply)

        # 2. A database may know the value. If not, whoever could repeat a position once can do so
        # again, so that is as good as a draw.
        certainty, utility, plies = rules.look_up(state)
        if certainty == SURE:
            return finished(mover * utility, ply + plies)
        if certainty == UNKNOWN and not self.exact and rules.repeats(state):
            self.guessed = True
            return DRAW

        # 3. Even the greatest win or loss on the next ply may be too late to matter.
        if alpha[0] == WIN:
            most = rules.highest if mover > 0 else -rules.lowest
            if most > 0 and finished(most, ply + 1) <= alpha:
                return finished(most, ply + 1)
        if beta[0] == LOSS:
            least = rules.lowest if mover > 0 else -rules.highest
            if least < 0 and finished(least, ply + 1) >= beta:
                return finished(least, ply + 1)

        # 4. At the horizon, estimate.
        if not goes_on or ply == MAX_PLY:
            self.guessed = True
            return estimated(mover * rules.estimate(state))

        # Most quiescence nodes end on their estimate, which is ready before the table's entry is.
        standing = NO_ESTIMATE
        if heuristics.use(QUIESCENCE) and depth <= 0 and not rules.must_respond(state):
            standing = mover * rules.estimate(state)
            if estimated(standing) >= beta:
                self.guessed = True
                return estimated(standing)

        # 5. Use what the table knows. A principal node searches on, to have its whole line.
        known = self.table.recall(key, ply, max(depth, 0), self.exact, rules.plies_to_draw(state))
        if not principal and known.settles(alpha, beta):
            self.guessed = known.guessed
            return known.score

        # 6. See how things stand, which means nothing to a player who must respond to a threat.
        if heuristics.use(SELECTIVE):
            standing = max(standing, known.standing)
            if standing == NO_ESTIMATE and not rules.must_respond(state):
                standing = mover * rules.estimate(state)
            self.standings[ply] = standing
            if depth <= 0:
                return self._quiesce(ply, start, depth, alpha, beta, key, known.move)

            # 7. A player who is well ahead need not show which move keeps the lead.
            if not principal and standing != NO_ESTIMATE and beta[0] == UNDECIDED:
                score = self._rest_on_lead(ply, start, depth, beta)
                if score >= beta or self.stopped:
                    self.guessed = True
                    return score

            # 8. A position that no shallower search had a move for is unlikely to matter.
            if (
                depth >= _UNEXPLORED_DEPTH
                and known.move == NO_MOVE
                and self.may_reduce(alpha, beta)
            ):
                depth -= 1

        return self._search_moves(ply, start, depth, alpha, beta, principal, key, known.move)

    @inline
    def _search_moves(
        self,
        ply: int,
        start: int,
        depth: int,
        alpha: Score,
        beta: Score,
        principal: bool,
        key: int,
        first: int,
    ) -> Score:
        """Try the moves, best first, and remember the result. `first` was the best before."""
        rules, state = self.rules, self.rules.states[ply]
        # Skipping any would change minimax's value at this depth.
        end = rules.expand(state, start) if self.exact else rules.expand_for_proof(state, start)
        self.rank(ply, start, end, first)
        # History is dear to look up, and in most cuts a noisy move gets there first.
        history_waits = "noisy_moves" in self.rules.hooks
        if not history_waits:
            self.rank_by_history(ply, start, end)
        sharing = self.table.threads > 1 and depth >= _SHARING_DEPTH
        may_skip = self.heuristics.use(FUTILITY) and self.standings[ply] != NO_ESTIMATE
        best_score, bound, guessed = LOWEST, AT_MOST, False
        place, last = start, end
        while place < last:
            move = self.queue.take(start, place, end)
            if history_waits and self.queue.merits[place] < 1:
                history_waits = False
                self.rank_by_history(ply, place, end)
                continue
            tried = (place if place < end else int(self.queue.merits[place])) - start
            place += 1
            if may_skip and best_score[0] > LOSS and alpha[0] == UNDECIDED:
                if self.is_too_late(ply, move, depth, tried):
                    guessed, place = True, max(place, end)
                    continue
                if self.is_futile(ply, move, depth, tried, alpha):
                    guessed = True
                    continue
            # Put off, once, a move that another thread is on. All threads need the first.
            claim = key ^ (move - start + 1)
            if sharing and start + 1 < place <= end and self.table.is_claimed(claim):
                self.queue.put(last, move, float(place - 1))
                last += 1
                continue
            if sharing:
                self.table.claim(claim)
            score = self.try_move(ply, move, last, depth, alpha, beta, tried, principal)
            if sharing:
                self.table.release(claim)
                self.tally[0] = self.nodes
            if self.stopped:
                return DRAW
            guessed |= self.guessed
            best_score = max(best_score, score)
            if score >= beta:
                # A cut rests on this move alone, however the earlier ones were scored.
                first, bound, guessed = move - start, AT_LEAST, self.guessed
                self.learn(ply, start, start + tried, move, depth)
                break
            if score > alpha:
                alpha, first, bound = score, move - start, EXACTLY
                self.lines.extend(ply, rules.moves[move])

        entry = Entry(bound, best_score, guessed, first, self.standings[ply])
        self.table.remember(key, ply, depth, entry)
        self.guessed = guessed
        return best_score

    def _quiesce(
        self, ply: int, start: int, depth: int, alpha: Score, beta: Score, key: int, first: int
    ) -> Score:
        """Past the horizon a player may take the estimate, or try for more with a noisy move.

        One who must respond has no such choice, and tries every move.
        """
        rules, state, standing = self.rules, self.rules.states[ply], self.standings[ply]
        principal, forced = stepped(alpha, 1) < beta, standing == NO_ESTIMATE
        best_score, bound, guessed = LOWEST, AT_MOST, not forced
        if forced:
            end = rules.expand(state, start)
        else:
            best_score = estimated(standing)
            if best_score > alpha:
                alpha, bound = best_score, AT_LEAST if best_score >= beta else EXACTLY
            end = start if best_score >= beta else rules.expand_noisy(state, start)
        for move in range(start, end):
            self.queue.put(move, move, self.prioritise(ply, move))
        for place in range(start, end):
            move = self.queue.take(start, place, end)
            if best_score[0] > LOSS and self.wins_too_little(ply, move, alpha):
                guessed = True
                continue
            rules.make(ply, move, ply + 1)
            score = self._descend(ply, end, depth - 1, alpha, beta, principal)
            if self.stopped:
                return DRAW
            guessed |= self.guessed
            best_score = max(best_score, score)
            if score >= beta:
                bound, guessed = AT_LEAST, self.guessed
                break
            if score > alpha:
                alpha, bound = score, EXACTLY
                self.lines.extend(ply, rules.moves[move])
        if first == NO_MOVE:  # An entry with a move is from a real search, and worth more.
            self.table.remember(key, ply, 0, Entry(bound, best_score, guessed, NO_MOVE, standing))
        self.guessed = guessed
        return best_score

    def try_move(
        self,
        ply: int,
        move: int,
        top: int,
        depth: int,
        alpha: Score,
        beta: Score,
        tried: int,
        principal: bool,
    ) -> Score:
        """A move's score. All but the first are expected to fail, which a null window shows."""
        rules, heuristics, reduction = self.rules, self.heuristics, 0
        rules.make(ply, move, ply + 1)
        if heuristics.use(SELECTIVE):
            self.history.follow(ply, self.history_index(ply, move))
            forcing = rules.must_respond(rules.states[ply + 1])
            never_reduced = 2 if principal else 1
            if tried >= never_reduced and not forcing and self.may_reduce(alpha, beta):
                merits = int(principal) + int(ply == 0)
                reduction = self.reduction_for(ply, move, depth, tried, merits)
            if heuristics.use(EXTENSIONS) and forcing and ply < 2 * self.horizon:
                depth += 0 if self.loses_exchange(ply, move) else 1
        in_full = principal and tried == 0
        while True:
            ceiling = beta if in_full else stepped(alpha, 1)
            score = self._descend(ply, top, depth - 1 - reduction, alpha, ceiling, in_full)
            if in_full or self.stopped or score <= alpha or (score >= beta and not reduction):
                return score
            in_full, reduction = not reduction, 0

    @inline
    def _descend(
        self, ply: int, top: int, depth: int, alpha: Score, beta: Score, principal: bool
    ) -> Score:
        """The score of `states[ply + 1]` for the mover at `ply`, who may be moving again."""
        passes = side(self.rules.states[ply + 1]) != side(self.rules.states[ply])
        low, high = (negated(beta), negated(alpha)) if passes else (alpha, beta)
        score = self.search(ply + 1, top, depth, low, high, principal)
        return negated(score) if passes else score

    def _rest_on_lead(self, ply: int, start: int, depth: int, beta: Score) -> Score:
        """A score that reaches `beta` if the estimate, or the search after a pass, is enough."""
        heuristics, standing = self.heuristics, self.standings[ply]
        lead = standing - beta[1]
        if heuristics.use(FUTILITY) and heuristics.is_far_ahead(lead, depth, self.improves(ply)):
            return estimated(standing)
        if (
            heuristics.use(NULL_MOVE)
            and lead >= 0
            and depth > 1
            and self.history.trail[ply + 1] != PASS
            and self.rules.make_pass(ply, ply + 1)
        ):
            self.history.follow(ply, PASS)
            # Ending in quiescence hides some mating threats, but the gain in play comes of it.
            left = max(0, depth - 1 - heuristics.null_move_reduction(lead, depth))
            score = self._descend(ply, start, left, stepped(beta, -1), beta, False)
            return stepped(estimated(beta[1]), max(beta[2], 0)) if score[0] == WIN else score
        return LOWEST
