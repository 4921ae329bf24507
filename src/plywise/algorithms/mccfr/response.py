"""How much a strategy can be exploited: exactly, or at least. This can also be compiled."""

import math
from typing import Final

from plywise.algorithms.mccfr.follower import DEEPEST, Follower
from plywise.algorithms.mccfr.table import ABSENT, WIDTH_MASK
from plywise.algorithms.mcts.playouts import HERE, ROOT
from plywise.algorithms.mcts.selection import fraction
from plywise.compiler import Array, Slots, boundary, digest
from plywise.core.bits import Bits
from plywise.core.game import CHANCE, Game
from plywise.core.keys import MIXER, chained, scrambled
from plywise.core.limits import MAX_MOVES
from plywise.runtime.setup import Setup

_PARTICLES: Final = 128
_CHECKS: Final = 16  # playouts of each move from the true position
_TRUTH, _NEXT, _CHILD = 2, 3, 4  # Places in `rules.states`.
_LISTED: Final = MAX_MOVES + 1
"""Where a playout lists its moves, past those of the position that it starts from."""


class Responder(Follower):
    """An exact best response, by a player who forgets nothing.

    One walk adds each payoff to the player's last move before it. The best moves are then chosen
    from the last decisions back.
    """

    entry_points = ("respond",)

    def __init__(self, setup: Setup, halt: Array[int]) -> None:
        super().__init__(setup, halt)
        self.player, self.expected = 0, 0.0
        self.make_room(0)

    def make_room(self, numbers: int) -> None:
        """Not for compiled code."""
        self.keys: Array[Bits] = Array("bits", numbers // 2 + 1)
        self.places: Array[int] = Array("int32", len(self.keys))
        self.sums: Array[float] = Array("float64", numbers + 2)
        """For each decision, what each move brings, its parent's place, and then its width."""

    def respond(self, player: int) -> tuple[float, float]:
        """What the player gets at best, and by following the strategy."""
        sums, self.player, self.expected, self.top = self.sums, player, 0.0, 1
        self._walk(0, 0, 1.0, 1.0, 0)
        while self.top > 1:
            width, best = int(sums[self.top - 1]), -math.inf
            self.top -= width + 2
            for place in range(self.top, self.top + width):
                best = max(best, sums[place])
            sums[int(sums[self.top + width])] += best
        return sums[0], self.expected

    def _walk(self, ply: int, start: int, reach: float, own_reach: float, last: int) -> None:
        rules, state = self.rules, self.rules.states[ply]
        if rules.judge_all(state):
            self.sums[last] += reach * rules.shares[self.player]
            self.expected += reach * own_reach * rules.shares[self.player]
            return
        self.stopped |= ply == DEEPEST
        if self.stopped or not self.visit():
            return
        end, is_own = self.list_odds(state, start), state.player == self.player
        first = self._decision(rules.view_key(state), last, end - start) if is_own else ABSENT
        for move in range(start, end):
            odds = rules.odds[move]
            if is_own or odds:
                rules.make(ply, move, ply + 1)
            if is_own:
                self._walk(ply + 1, end, reach, own_reach * odds, first + self.ranks[move])
            elif odds:
                self._walk(ply + 1, end, reach * odds, own_reach, last)

    def _decision(self, view: Bits, parent: int, width: int) -> int:
        key = scrambled(chained(view, Bits(parent))) << 16 | width & WIDTH_MASK
        slot = int((key >> 32) * len(self.keys) >> 32)
        while self.keys[slot] and self.keys[slot] != key:
            slot = (slot + 1) % len(self.keys)
        if not self.keys[slot]:
            if self.top + width + 2 > len(self.sums):
                self.stopped = True
                return ABSENT
            self.keys[slot], self.places[slot] = key, self.top
            self.top += width + 2
            self.sums[self.top - 2], self.sums[self.top - 1] = float(parent), float(width)
        return self.places[slot]


class LocalResponder(Follower):
    """Local best response (Lisy and Bowling, 2017), which gives a lower bound.

    The player keeps *particles*: positions that fit all that they have seen, weighed by the others'
    strategy. They take the move that does best in playouts from those. Its gain is then measured
    afresh, from the true position. Over a game these gains add up to what the player wins by it.
    """

    entry_points = ("respond",)

    def __init__(self, setup: Setup, halt: Array[int]) -> None:
        super().__init__(setup, halt)
        self.particles: Slots[Game] = Slots(setup.position_shape, 2 * _PARTICLES)
        self.weights: Array[float] = Array("float64", _PARTICLES)
        self.scores: Array[float] = Array("float64", MAX_MOVES)
        self.player = self.alive = 0

    def respond(self, player: int) -> float:
        """The gain in one game."""
        rules, gain = self.rules, 0.0
        self.player, self.alive = player, _PARTICLES
        rules.states[_TRUTH] = rules.states[ROOT]
        for particle in range(_PARTICLES):
            self.particles[particle] = rules.states[ROOT]
        for _ in range(DEEPEST):
            truth = rules.states[_TRUTH]
            if rules.judge_all(truth) or not self.visit():
                break
            count, is_own = self.list_odds(truth, 0), truth.player == player
            move = self.draw(0, count, self._roll())
            if is_own and self.alive and count > 1:
                move = self._choose(count)
                gain += self._gain(move, count)
            rules.make(_TRUTH, move, _NEXT)
            rules.states[_TRUTH] = rules.states[_NEXT]
            self._follow(move if is_own else -1)
        return gain

    def _choose(self, count: int) -> int:
        best = 0
        for move in range(count):
            self.scores[move], luck = 0.0, self.dice
            for particle in range(self.alive):
                self.rules.states[_NEXT] = self.particles[particle]
                self.scores[move] += self._play_on(_NEXT, move, scrambled(luck + particle))
            best = move if self.scores[move] > self.scores[best] else best
        return best

    def _gain(self, chosen: int, count: int) -> float:
        total = 0.0
        for _ in range(0 if self.rules.odds[chosen] == 1 else _CHECKS):
            luck = self._roll()
            for move in range(count):
                if weight := (move == chosen) - self.rules.odds[move]:
                    total += weight * self._play_on(_TRUTH, move, luck)
        return total / _CHECKS

    def _play_on(self, slot: int, move: int, luck: Bits) -> float:
        """Equal `luck` deals equal cards, whatever the players do."""
        rules, deck = self.rules, ~luck
        rules.make(slot, move, HERE)
        for _ in range(DEEPEST):
            if rules.judge_all(rules.states[HERE]):
                return rules.shares[self.player]
            is_chance = rules.states[HERE].player == CHANCE
            deck, luck = deck + MIXER * is_chance, luck + MIXER
            end = self.list_odds(rules.states[HERE], _LISTED)
            rules.make(
                HERE, self.draw(_LISTED, end, scrambled(deck if is_chance else luck)), _CHILD
            )
            rules.states[HERE] = rules.states[_CHILD]
        return 0.0

    def _follow(self, own_move: int) -> None:
        """Move each particle on to a child that looks like the truth, and draw them anew."""
        rules, seen, total = self.rules, self._sight(self.rules.states[_TRUTH]), 0.0
        for particle in range(self.alive):
            rules.states[_NEXT], weight = self.particles[particle], 0.0
            first, end = own_move, own_move + 1
            if own_move < 0:
                first, end = _LISTED, self.list_odds(rules.states[_NEXT], _LISTED)
            for move in range(first, end):
                if odds := rules.odds[move] if own_move < 0 else 1.0:
                    rules.make(_NEXT, move, _CHILD)
                    child = rules.states[_CHILD]
                    if self._sight(child) == seen and not rules.judge_all(child):
                        weight += odds
                        if fraction(self._roll()) * weight < odds:
                            self.particles[_PARTICLES + particle] = child
            total = self.weights[particle] = total + weight
        source, offset = 0, fraction(self._roll())
        for particle in range(_PARTICLES if total else 0):
            while self.weights[source] <= (particle + offset) / _PARTICLES * total:
                source += 1
            self.particles[particle] = self.particles[_PARTICLES + source]
        self.alive = _PARTICLES if total else 0

    @boundary
    def _sight(self, state: Game) -> Bits:
        return digest(state.observe(self.player)) + state.player
