"""The best moves within a component, by strategy iteration.

Moves are chosen, their values are found exactly, and a player who can then gain changes theirs.
Plain value iteration would not do: it may crawl, and where a player can wait it may settle on a
value that no strategy attains. In a zero-sum game player 1 always replies in full before player 0
changes anything, which is sure to end. With other utilities the players may chase each other.
"""

from typing import Final

from plywise.algorithms.expectation.chain import Chain
from plywise.compiler import Array, noinline
from plywise.core.bits import Bits
from plywise.core.keys import MIXER

_NOBODY: Final = -2
_FINEST: Final = 2e-14  # Values this close, in proportion, differ only by rounding.
_COARSEST: Final = 1e-9
_OPENING_SWEEPS: Final = 2
_SPARE_ROUNDS: Final = 200


class Strategies(Chain):
    def __init__(self, players: int, zero_sum: bool, budget: int, halt: Array[int]) -> None:
        super().__init__(players, zero_sum, budget, halt)
        self.tolerance = _FINEST
        self.unit = 0.0
        """The size of the utilities met, up to 1. A value near 0 may be a difference of such."""

    @noinline
    def solve_component(self, base: int) -> bool:
        """Solve and remove the members from `base` up. False if no choice of moves is stable."""
        self.base, self.tolerance, stable = base, _FINEST, True
        if self.top - base > 1 or self._loops(base):
            stable = self._find_stable_choices()
        else:
            if self.movers[base] >= 0:
                self.choose(base, self._first_best(base))
            self.back_up(base)
        for place in range(base, self.top):
            self.retire(place)
        self.top = base
        return stable

    def _loops(self, place: int) -> bool:
        return any(self.targets[edge] == self.members[place] for edge in self.edges(place))

    @noinline
    def _find_stable_choices(self) -> bool:
        for place in range(self.base, self.top):
            self.reset(self.members[place])
        for _ in range(_OPENING_SWEEPS):
            for place in range(self.base, self.top):
                if self.movers[place] >= 0:
                    self._switch(place)
                self.back_up(place)
        if self.zero_sum:
            stable = self._settle()
            for player in range(self.players):
                self._break_ties(player, 1 - player)
            return stable
        # Here a tie matters to the others, so the rule for ties may itself keep play unsettled.
        return self._revise_until_stable(True) or self._settle()

    @noinline
    def _settle(self) -> bool:
        """Rounding can make equal moves take turns to seem better, so allow more and more of it."""
        while not self._revise_until_stable(False):
            self.tolerance *= 30
            if self.tolerance > _COARSEST or self.halt[0]:
                self.evaluate_choices()
                return False
        return True

    @noinline
    def _revise_until_stable(self, with_ties: bool) -> bool:
        """False if the choices come round again, which Brent's method notices, or never rest."""
        landmark = Bits(0)
        for turn in range(1, _SPARE_ROUNDS + 4 * (self.top - self.base)):
            self.evaluate_choices()
            if self.halt[0]:
                break
            if not self._revise(with_ties):
                return True
            signature = self._signature()
            if signature == landmark:
                break
            if turn & turn - 1 == 0:
                landmark = signature
        return False

    def _revise(self, with_ties: bool) -> bool:
        """Let one player change their moves, if any wants to."""
        for player in range(self.players - 1, -1, -1):
            rival = 1 if self.zero_sum and player == 0 else _NOBODY
            if self._improve(player, rival) or self._stall(player, rival):
                return True
        if with_ties:
            before = self._signature()
            for player in range(self.players):
                self._break_ties(player, _NOBODY)
                if self._signature() != before:
                    return True
        return False

    @noinline
    def _improve(self, player: int, rival: int) -> bool:
        """Switch to better moves. Values are updated on the way, so one gain reveals the next."""
        improved = False
        for place in range(self.base, self.top):
            if self.movers[place] == player:
                improved |= self._switch(place)
            elif improved and self.movers[place] == rival:
                self._switch(place)
            if improved:
                self.back_up(place)
        return improved

    @noinline
    def _stall(self, player: int, rival: int) -> bool:
        """Where a losing player can keep the game going for ever, do so.

        No single move shows that gain, since all positions of the cycle have the same value.
        """
        self._mark_by_sign(player, -1.0)
        self._unmark_escapes(player, rival)
        stalls = False
        for place in range(self.base, self.top):
            if self.marked[place] and self.movers[place] == player:
                edge = self._best_edge(place, True)
                stalls |= edge != self.chosen(place)
                self.choose(place, edge)
        return stalls

    @noinline
    def _break_ties(self, player: int, rival: int) -> None:
        """Choose the first best move, except where a player who is ahead would go in circles."""
        for place in range(self.base, self.top):
            if self.movers[place] == player:
                self.choose(place, self._first_best(place))
        self._mark_by_sign(player, 1.0)
        self._unmark_escapes(rival, _NOBODY)
        self._unmark_escapes(rival, player)

    @noinline
    def _mark_by_sign(self, player: int, sign: float) -> None:
        for place in range(self.base, self.top):
            self.marked[place] = int(
                self._exceeds(sign * self.worth(self.members[place], player), 0.0)
            )

    @noinline
    def _unmark_escapes(self, keeper: int, leaver: int) -> None:
        """Leave marked the members among which `keeper` can hold play, whatever `leaver` does.

        These two may use any of their best moves, and `leaver` chooses those that get out.
        """
        sweep, changed = 0, True
        while changed and not self.halt[0]:
            changed = False
            for step in range(self.top - self.base):
                place = self.swept(step, sweep)
                if self.marked[place] and self._escapes(place, keeper, leaver):
                    self.marked[place], changed = 0, True
            sweep += 1

    def _escapes(self, place: int, keeper: int, leaver: int) -> bool:
        if self.movers[place] == keeper:
            return self._best_edge(place, True) < 0
        if self.movers[place] == leaver and (edge := self._best_edge(place, False)) >= 0:
            self.choose(place, edge)
        return not self.stays_marked(place)

    def _switch(self, place: int) -> bool:
        """Change a member's move only for one that is really better."""
        if not self._exceeds(self._best_worth(place), self._edge_worth(place, self.chosen(place))):
            return False
        self.choose(place, self._first_best(place))
        return True

    @noinline
    def _first_best(self, place: int) -> int:
        best, edge = self._best_worth(place), self.firsts[place]
        while self._exceeds(best, self._edge_worth(place, edge)):
            edge += 1
        return edge

    def _best_edge(self, place: int, marked: bool) -> int:
        """The first best move that leads to a marked member, or that does not; else -1."""
        best = self._best_worth(place)
        for edge in self.edges(place):
            is_best = not self._exceeds(best, self._edge_worth(place, edge))
            if is_best and self.is_marked(edge) == marked:
                return edge
        return -1

    def _best_worth(self, place: int) -> float:
        return max(self._edge_worth(place, edge) for edge in self.edges(place))

    def _edge_worth(self, place: int, edge: int) -> float:
        return self.worth(self.targets[edge], self.movers[place])

    def _exceeds(self, value: float, other: float) -> bool:
        return value - other > self.tolerance * max(abs(value), self.unit)

    @noinline
    def _signature(self) -> Bits:
        mixed = MIXER
        for place in range(self.base, self.top):
            mixed = (mixed ^ mixed >> 32 ^ self.choices[self.members[place]]) * MIXER
        return mixed
