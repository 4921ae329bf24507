"""Expectiminimax, with alpha-beta where players move and Ballard's Star1 where chance does.

Every value is player 0's. A result at or below `alpha` is an upper bound, one at or above `beta` a
lower bound, and one between them the very float that a search without pruning would give.
"""

import math
from typing import Final, NamedTuple

from plywise.compiler import Array, bits_float, digest, float_bits, inline
from plywise.core.bits import Bits
from plywise.core.game import CHANCE
from plywise.core.keys import MIXER
from plywise.core.limits import MAX_MOVES
from plywise.runtime.rules import MOVE_STACK, side
from plywise.runtime.setup import Setup
from plywise.runtime.table import Memory, Table
from plywise.runtime.worker import Lines, Worker

# How far a result can be trusted.
GUESS: Final = 0
PROOF: Final = 1
"""It holds for the whole game."""
FINAL: Final = 2
"""It also holds at any greater depth, where an estimate might outbid the best utility."""

Value = tuple[float, int]
"""A number, and how far it can be trusted."""

_AT_LEAST: Final = 1
_AT_MOST: Final = 2
_EXACT: Final = _AT_LEAST | _AT_MOST
_SHALLOWEST_STORED: Final = 2
_ROUNDING: Final = 1e-9  # Windows are this much too wide, so that rounding never causes a cut.
_DRIFT: Final = 2e-3  # How far probabilities that sum to nearly 1 can carry a mean out of range.


class Entry(NamedTuple):
    """What the table holds of a position, besides its value."""

    bound: int
    """0 if there is no entry."""
    trust: int
    move: int

    def packed(self) -> int:
        return self.bound | self.trust << 2 | self.move << 4


def _unpacked(payload: int) -> Entry:
    return Entry(payload & _EXACT, payload >> 2 & 3, payload >> 4)


class Expectimax(Worker):
    entry_points = ("is_finished", "deepen")

    def __init__(self, setup: Setup, halt: Array[int], memory: Memory) -> None:
        super().__init__(setup, halt)
        self.table = Table(memory, halt, wide=True)
        self.lines = Lines(setup.move_shape)
        self.least, self.most, self.slack = -math.inf, math.inf, math.inf
        self.seed = 0
        self.rolls = 0
        """The chance nodes on the path. A line ends at the first."""
        self.root_key = 0
        self.returned = False
        """Whether some line has led back to the root."""
        self.faces_choice = False
        """Whether a player is to move somewhere on the horizon."""

        # The last finished iteration.
        self.depth = self.best = self.root_moves = 0
        self.score, self.trust, self.stride = 0.0, GUESS, 1

    def begin(self, seed: int, least: float, most: float) -> None:
        """Start on `states[0]`, given bounds on every utility and estimate."""
        size = max(abs(least), abs(most))
        self.least, self.most = least - _DRIFT * size, most + _DRIFT * size
        self.slack = _ROUNDING * size
        self.seed, self.returned = seed, False
        self.rolls = self.depth = self.best = self.root_moves = 0
        self.score, self.trust, self.stride = 0.0, GUESS, 1

    def is_finished(self) -> bool:
        return self.rules.judge_zero_sum(self.rules.states[0])

    def deepen(self, last: int, once: bool) -> None:
        """Search a live root ever deeper, until this depth, a proof or a stop.

        If chance is to move all along the horizon, one more ply would cost much and show no new
        choice, so the next search goes two deeper.
        """
        state = self.rules.states[0]
        self.root_key = digest(state).signed()
        while self.depth < last:
            depth, self.faces_choice = min(self.depth + self.stride, last), False
            if state.player == CHANCE:
                score, trust = self.value(0, depth, -math.inf, math.inf, 0)
            else:
                score, trust = self.root_value(depth)
            if self.stopped:
                break
            self.depth, self.score, self.trust = depth, score, trust
            self.stride = 2 if "chances" in self.rules.hooks and not self.faces_choice else 1
            self.lines.keep()
            if once or trust != GUESS:
                break

    def root_value(self, depth: int) -> Value:
        """The last best move goes first, so an earlier one must be told from it even in a tie."""
        rules, state = self.rules, self.rules.states[0]
        self.visit()
        sign, self.root_moves = side(state), rules.expand(state, 0)
        best, choice, best_trust, trust = -math.inf, -1, GUESS, FINAL
        for turn in range(self.root_moves):
            move = _in_turn(turn, self.best)
            wins_ties = choice < 0 or self.tie_rank(move) < self.tie_rank(choice)
            bar = best - _ROUNDING * abs(best) - 1e-300 if wins_ties else best
            value, sure = self.move_value(0, move, depth, bar, math.inf, self.root_moves)
            if self.stopped:
                return 0.0, GUESS
            trust = min(trust, sure)
            if value > best or (value == best and wins_ties):
                best, choice, best_trust = value, move, sure
                self.lines.extend(0, rules.moves[move])
        self.best = choice
        return sign * best, max(trust, self.trust_at_the_top(sign, best, best_trust))

    def tie_rank(self, move: int) -> int:
        if not self.seed:
            return move
        mixed = (Bits(self.seed) + move) * MIXER
        return ((mixed ^ mixed >> 32) * MIXER).signed()

    @inline
    def value(self, ply: int, depth: int, alpha: float, beta: float, top: int) -> Value:
        """The value of `states[ply]`, whose moves may be listed from `moves[top]` on."""
        rules, state = self.rules, self.rules.states[ply]
        if not self.rolls:
            self.lines.clear(ply)
        if not self.visit():
            return 0.0, GUESS
        if rules.judge_zero_sum(state):
            return rules.shares[0], FINAL
        if depth == 0:
            self.faces_choice |= state.player != CHANCE
            return rules.expectation(state), GUESS
        return self.inner_value(ply, depth, alpha, beta, top)

    def inner_value(self, ply: int, depth: int, alpha: float, beta: float, top: int) -> Value:
        """Each depth has its own entry in the table, since another depth's value would differ."""
        state, key, first = self.rules.states[ply], 0, 0
        if top > MOVE_STACK - MAX_MOVES:
            self.stopped = True
            return 0.0, GUESS
        if depth >= _SHALLOWEST_STORED:
            key = digest(state).signed()
            self.returned |= key == self.root_key and ply > 0
            payload, extra = self.table.find(_key_at(key, depth))
            usable = payload != 0
            if not usable and depth - self.stride >= _SHALLOWEST_STORED:
                payload, extra = self.table.find(_key_at(key, depth - self.stride))
                usable = _unpacked(payload).trust == FINAL
            entry, value = _unpacked(payload), bits_float(Bits(extra[0]))
            first, has_line = entry.move, not self.rolls and state.player != CHANCE
            if usable and _settles(entry.bound, value, alpha, beta, has_line):
                if entry.trust == FINAL:
                    self.table.store(_key_at(key, depth), depth, payload, extra)
                return value, entry.trust
        if "chances" in self.rules.hooks and state.player == CHANCE:
            self.rolls += 1
            value, trust = self.chance_value(ply, depth, alpha, beta, top)
            self.rolls -= 1
        else:
            value, trust, first = self.choice_value(ply, depth, alpha, beta, top, first)

        if depth >= _SHALLOWEST_STORED and not self.stopped:
            bound = _AT_MOST if value <= alpha else _AT_LEAST if value >= beta else _EXACT
            payload = Entry(bound, trust, first).packed()
            self.table.store(_key_at(key, depth), depth, payload, (float_bits(value).signed(), 0))
        return value, trust

    def choice_value(
        self, ply: int, depth: int, alpha: float, beta: float, top: int, first: int
    ) -> tuple[float, int, int]:
        """Alpha-beta from the mover's side, starting with move `first`. Also gives the best."""
        rules, state = self.rules, self.rules.states[ply]
        sign, end = side(state), rules.expand(state, top)
        floor, ceiling = (alpha, beta) if sign > 0 else (-beta, -alpha)
        first = first if first < end - top else 0
        best, choice, best_trust, trust = -math.inf, first, GUESS, FINAL
        for turn in range(end - top):
            move = top + _in_turn(turn, first)
            value, sure = self.move_value(ply, move, depth, max(floor, best), ceiling, end)
            if self.stopped:
                break
            trust = min(trust, sure)
            if value > best:
                best, choice, best_trust = value, move - top, sure
                if not self.rolls:
                    self.lines.extend(ply, rules.moves[move])
                if best >= ceiling:
                    return sign * best, sure, choice
        if best > floor:
            trust = max(trust, self.trust_at_the_top(sign, best, best_trust))
        return sign * best, trust, choice

    @inline
    def move_value(
        self, ply: int, move: int, depth: int, floor: float, ceiling: float, top: int
    ) -> Value:
        """The value of a move. It and the window are from the mover's side."""
        sign = side(self.rules.states[ply])
        alpha, beta = (floor, ceiling) if sign > 0 else (-ceiling, -floor)
        self.rules.make(ply, move, ply + 1)
        value, trust = self.value(ply + 1, depth - 1, alpha, beta, top)
        return sign * value, trust

    def trust_at_the_top(self, sign: int, best: float, trust: int) -> int:
        """A move that is sure of the greatest utility proves a position, whatever the others do."""
        greatest = self.rules.highest if sign > 0 else -self.rules.lowest
        return min(trust, PROOF) if best >= max(greatest, 0.0) else GUESS  # Endless play gives 0.

    def chance_value(self, ply: int, depth: int, alpha: float, beta: float, top: int) -> Value:
        """Star1: stop once the outcomes still to come cannot bring the mean into the window."""
        rules = self.rules
        end = rules.expand_chance(rules.states[ply], top)
        total, unseen, trust = 0.0, 0.0, FINAL
        for move in range(top, end):
            unseen += rules.odds[move]
        for move in range(top, end):
            odds, low, high = rules.odds[move], -math.inf, math.inf
            unseen -= odds
            if self.slack < math.inf:
                low = (alpha - self.slack - total - unseen * self.most) / odds
                high = (beta + self.slack - total - unseen * self.least) / odds
                if low >= self.most or high <= self.least:
                    return (alpha if low >= self.most else beta), trust
            rules.make(ply, move, ply + 1)
            value, sure = self.value(ply + 1, depth - 1, low, high, end)
            if self.stopped:
                break
            total, trust = total + odds * value, min(trust, sure)
            if value <= low:
                return min(alpha, total + unseen * self.most + self.slack), trust
            if value >= high:
                return max(beta, total + unseen * self.least - self.slack), trust
        return total, trust


def _in_turn(turn: int, first: int) -> int:
    """The moves in the game's order, but for one that is brought to the front."""
    return first if turn == 0 else turn - 1 if turn <= first else turn


def _key_at(key: int, depth: int) -> int:
    return (Bits(key) + MIXER * depth).signed()


def _settles(bound: int, value: float, alpha: float, beta: float, has_line: bool) -> bool:
    """Whether an entry answers a search. One that would cut the expected line short does not."""
    if value <= alpha:
        return bound & _AT_MOST != 0
    if value >= beta:
        return bound & _AT_LEAST != 0
    return bound == _EXACT and not has_line
