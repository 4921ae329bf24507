"""The root of `pvs`: deepening one ply at a time, and knowing when the answer is final."""

import math
from typing import Final

from plywise.algorithms.pvs.heuristics import EVERYTHING, PRUNING, SELECTIVE
from plywise.algorithms.pvs.search import Pvs
from plywise.algorithms.pvs.transpositions import NO_ESTIMATE, NO_MOVE
from plywise.algorithms.scores import (
    DRAW,
    HIGHEST,
    LOWEST,
    UNDECIDED,
    Score,
    estimated,
    finished,
    stepped,
)
from plywise.compiler import Array, digest
from plywise.core.game import Game
from plywise.core.limits import MAX_MOVES, MAX_PLY
from plywise.runtime.rules import SURE, UNKNOWN, side
from plywise.runtime.setup import Setup
from plywise.runtime.table import Memory

_ASPIRATION_DEPTH: Final = 5
_WIDENINGS: Final = 3


class Root(Pvs):
    """After `begin` and `deepen`, the attributes hold the best result so far."""

    entry_points = ("deepen", "rate", "runner_up", "look_up_root", "finish_line")

    def __init__(self, setup: Setup, halt: Array[int], memory: Memory) -> None:
        super().__init__(setup, halt, memory)
        self.barred: Array[int] = Array("int8", MAX_MOVES)
        """Which of the root's moves are not to be searched."""
        self.root_moves = 0
        self.begin(exact=False, seed=0)

    def begin(self, exact: bool, seed: int, heuristics: int = EVERYTHING) -> None:
        """Start on the position in `states[0]`. A seed other than 0 breaks ties at random."""
        self.exact = exact
        self.seed = seed
        self.heuristics.allowed = heuristics
        self.nodes = self.tally[0] = 0
        self.root_moves = 0
        self.depth = 0
        self.best = NO_MOVE
        self.tier, self.value, self.haste = DRAW
        self.swing = 0.0
        self.proven = False
        self.settled = False
        """Whether it is also sure that no quicker win, or slower loss, is out of sight."""

    def deepen(self, last: int) -> None:
        """Search ever deeper, until depth `last`, a final answer or a stop."""
        self.stopped = False
        if self.root_moves == 0:
            self._open_root()
        while self.depth < last and not self.settled:
            score, best = self._aspire(self.depth + 1)
            if self.stopped:
                break
            self.depth += 1
            self.swing = (self.swing + abs(score[1] - self.value)) / 2
            self._adopt(score, best, complete=not self.guessed)

    def rate(self, move: int, depth: int) -> Score:
        """One root move's exact score, with its line kept. `deepen` must have opened the root."""
        self.horizon = depth
        score = self.try_move(0, move, self.root_moves, depth, LOWEST, HIGHEST, 0, True)
        self.lines.extend(0, self.rules.moves[move])
        self.lines.keep()
        return score

    def runner_up(self) -> tuple[int, float, int, int]:
        """The score and place of the best move that is not barred. Its line is left at ply 0."""
        score, best = self._search_root(self.depth, LOWEST, HIGHEST, NO_MOVE)
        return score[0], score[1], score[2], best

    def look_up_root(self) -> bool:
        """Whether the endgame database has the root."""
        state = self.rules.states[0]
        return not self.rules.judge(state)[0] and self.rules.look_up(state)[0] != UNKNOWN

    def finish_line(self) -> None:
        """Carry the line that is kept on to the end, if the database is sure of a win there."""
        rules, lines = self.rules, self.lines
        if rules.endgames is None:
            return
        rules.states[1] = rules.states[0]
        for ply in range(MAX_PLY):
            if ply == lines.lengths[0]:
                if (move := self._best_in_endgames(rules.states[1])) == NO_MOVE:
                    return
                lines.moves[ply], lines.lengths[0] = rules.moves[move], ply + 1
            rules.moves[MAX_MOVES] = lines.moves[ply]
            rules.make(1, MAX_MOVES, 2)
            rules.states[1] = rules.states[2]

    def _best_in_endgames(self, state: Game) -> int:
        """The move's place on the stack, above those of the root."""
        rules, best, best_score = self.rules, NO_MOVE, LOWEST
        if rules.judge(state)[0]:
            return NO_MOVE
        certainty, utility, _ = rules.look_up(state)
        if certainty != SURE or utility == 0:
            return NO_MOVE
        for move in range(MAX_MOVES + 1, rules.expand(state, MAX_MOVES + 1)):
            rules.make(1, move, 2)
            if (score := self._known_score(rules.states[2], side(state))) > best_score:
                best, best_score = move, score
        return best

    def score(self) -> Score:
        return self.tier, self.value, self.haste

    def is_proof(self, score: Score) -> bool:
        """Whether this is the greatest win or loss there is."""
        utility = side(self.rules.states[0]) * score[1]
        extreme = self.rules.highest if utility > 0 else self.rules.lowest
        return score[0] != UNDECIDED and utility == extreme

    def is_unbeatable(self, score: Score) -> bool:
        """Whether no quicker one is out of sight either. Pruning sees about half as far."""
        needed = abs(score[2]) * (2 if self.heuristics.use(PRUNING) else 1)
        return self.is_proof(score) and needed <= self.depth

    def _adopt(self, score: Score, best: int, complete: bool) -> None:
        """Take a new result, unless pruning made it overlook a win or a loss that is proven."""
        held = self.score()
        if not self.proven or (score >= held if self.tier > UNDECIDED else score <= held):
            held, self.best = score, best
            self.tier, self.value, self.haste = score
            self.lines.keep()
        self.settled = complete or self.is_unbeatable(held) or self._is_perfect(held)
        self.proven = self.settled or (self.heuristics.use(SELECTIVE) and self.is_proof(held))

    def _is_perfect(self, score: Score) -> bool:
        """Whether the database is sure of the root, and that the best move keeps its value."""
        rules, root = self.rules, self.rules.states[0]
        certainty, utility, plies = rules.look_up(root)
        if certainty != SURE or score != finished(side(root) * utility, plies):
            return False
        rules.make(0, self.best, 1)
        return utility != 0 or self._known_score(rules.states[1], side(root)) == DRAW

    def _known_score(self, state: Game, viewer: int) -> Score:
        """That of a position which is over, or in the database."""
        over, utility = self.rules.judge(state)
        plies = 0
        if not over:
            _, utility, plies = self.rules.look_up(state)
        return finished(viewer * utility, plies)

    def _open_root(self) -> None:
        """Have an answer ready before any search: the first move, and the estimate."""
        rules, root = self.rules, self.rules.states[0]
        self.lines.clear(0)
        self.lines.clear(1)
        over, utility = rules.judge(root)
        if over:
            self.tier, self.value, self.haste = finished(side(root) * utility, 0)
            self.proven = self.settled = True
        else:
            self.root_moves, first = rules.expand(root, 0), 0
            while self.barred[first]:
                first += 1
            self.lines.extend(0, rules.moves[first])
            standing = side(root) * rules.estimate(root)
            self.standings[0] = NO_ESTIMATE if rules.must_respond(root) else standing
            if self.depth == 0:
                self.value = standing
        self.lines.keep()

    def _aspire(self, depth: int) -> tuple[Score, int]:
        """Search near the last value first. Its recent swings give the window's scale."""
        alpha, beta, width = LOWEST, HIGHEST, 2 * self.swing + self.heuristics.margin / 16
        if depth >= _ASPIRATION_DEPTH and self.tier == UNDECIDED and 0 < width < math.inf:
            alpha = stepped(estimated(self.value - width), -1)
            beta = stepped(estimated(self.value + width), 1)
        # Pruning by margins needs a narrow window. Without it, a second miss is the greater cost.
        first, widenings = self.best, _WIDENINGS if self.heuristics.use(PRUNING) else 0
        while True:
            score, best = self._search_root(depth, alpha, beta, first)
            is_news = score > alpha and best != self.best and (self.stopped or score >= beta)
            if self.heuristics.use(SELECTIVE) and is_news:
                self._adopt(score, best, complete=False)  # A better move is worth having at once.
            if self.stopped or alpha < score < beta:
                return score, best
            width, widenings = 2 * width, widenings - 1
            narrow = widenings >= 0 and score[0] == UNDECIDED
            if score <= alpha:
                alpha = stepped(estimated(score[1] - width), -1) if narrow else LOWEST
            else:
                beta, first = stepped(estimated(score[1] + width), 1) if narrow else HIGHEST, best

    def _search_root(self, depth: int, alpha: Score, beta: Score, first: int) -> tuple[Score, int]:
        """Like `search`, but it also gives the move, and of equal moves the earliest."""
        best_score, best, guessed, tried = LOWEST, NO_MOVE, False, 0
        if not self.visit():
            return best_score, best
        self.horizon, end = depth, self.root_moves
        self.rank(0, 0, end, first)
        self.rank_by_history(0, 0, end)
        for place in range(end):
            move = self.queue.take(0, place, end)
            if self.barred[move]:
                continue
            # A move that would win a tie gets a window one step wider. Otherwise a result equal
            # to the best would be only a bound, and could hide a worse move.
            to_beat = best_score
            if tried > 0 and self._precedes(move, best):
                to_beat = stepped(best_score, -1)
            self.lines.clear(1)
            score = self.try_move(0, move, end, depth, max(alpha, to_beat), beta, tried, True)
            if self.stopped:
                break
            guessed, tried = guessed | self.guessed, tried + 1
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
