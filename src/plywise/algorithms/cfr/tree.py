"""A whole game, listed once in the interpreter as flat columns of numbers.

A *view* is what the mover observes, and a strategy gives a probability to each of its *choices*.
An *information set* is a view together with all that the mover saw and did at earlier turns, so
it has perfect recall whatever `observe` leaves out. Each of its moves ends a *sequence*.
"""

import random
from array import array
from typing import Any, Final, NamedTuple

from plywise.algorithms.hidden.views import View, check_same_moves, check_steady, moves_of, view_of
from plywise.core.game import CHANCE, Game
from plywise.core.limits import MAX_PLY
from plywise.core.playing import after, branches, utilities_of
from plywise.core.values import duplicate, freeze

NONE: Final = -1

_BEAM: Final = 100


class Decision(NamedTuple):
    """A view. Those at chance nodes have no moves, and are listed only for their values."""

    number: int
    first_choice: int
    moves: list[Any]
    example: Game


class InformationSet(NamedTuple):
    player: int
    parent: int
    """The sequence that leads to it. The first few are the empty ones, one a player."""
    first_sequence: int
    first_choice: int
    width: int


class Tree:
    """Parents come before their children, among the nodes and among the information sets."""

    def __init__(self, start: Game) -> None:
        self.start = start.copy()
        self.players = start.players
        self.depth = 0
        self.decisions: dict[View, Decision] = {}
        self.choices = 0
        self.information_sets: dict[tuple[int, int], InformationSet] = {}
        self.sequences = self.players
        self.forgetful: Game | None = None
        """A position whose view can follow more than one past of its mover's, if there is one."""
        self.deals: set[int] = set()
        """The hashes of the chance nodes."""

        self.parents, self.arrivals, self.views = array("i"), array("i"), array("i")
        """For each node, its parent, the choice that leads to it, and its view; or `NONE`."""
        self.odds, self.utilities = array("d"), array("d")
        """For each node, the probability that chance gives it, and a utility a player."""
        self.payoffs: dict[tuple[int, ...], list[float]] = {}
        """For a sequence a player, the utilities that they end in, weighted by chance."""
        self.outcomes: set[tuple[float, ...]] = set()

        self._undecided = (0.0,) * self.players
        self._pending = [(start.copy(), None, NONE, NONE, 1.0, 1.0, tuple(range(self.players)), 0)]

    def __len__(self) -> int:
        return len(self.parents)

    def is_whole(self) -> bool:
        return not self._pending

    def grow(self, size: int) -> None:
        """List positions until there are so many, or no more, or a line is too long."""
        pending: list[Any] = self._pending
        while pending and len(self.parents) < size and self.depth <= MAX_PLY:
            state, move, parent, choice, odds, luck, past, depth = pending.pop()
            if parent != NONE:
                state = after(state, move)
            node, utilities = len(self.parents), utilities_of(state)
            if utilities is not None:
                view = NONE
                self._settle(past, luck, tuple(utilities))
            elif state.player == CHANCE:
                view = self._decision(state, []).number
                self.deals.add(hash(state))
                pending += [
                    (state, move, node, NONE, share, luck * share, past, depth + 1)
                    for move, share in zip(*branches(state))
                ][::-1]
            else:
                decision, mover = self._decision(state, moves_of(state)), state.player
                view, first = decision.number, self._first_sequence(decision, mover, past[mover])
                for index in reversed(range(len(decision.moves))):
                    move, taken = decision.moves[index], decision.first_choice + index
                    longer = (*past[:mover], first + index, *past[mover + 1 :])
                    pending.append((state, move, node, taken, 1.0, luck, longer, depth + 1))
            self.parents.append(parent)
            self.arrivals.append(choice)
            self.views.append(view)
            self.odds.append(odds)
            self.utilities.extend(utilities or self._undecided)
            if depth > self.depth:
                self.depth = depth

    def is_competitive(self) -> bool:
        """Whether regret minimisation must converge: one player, or two with a constant sum."""
        sums = [sum(outcome) for outcome in self.outcomes]
        constant = max(sums) - min(sums) <= 1e-9 * self.stake()
        return self.players == 1 or (self.players == 2 and constant)

    def stake(self) -> float:
        """Half the gap between a player's best and worst utilities."""
        return float(max(max(column) - min(column) for column in zip(*self.outcomes))) / 2

    def _settle(self, past: tuple[int, ...], luck: float, utilities: tuple[float, ...]) -> None:
        self.outcomes.add(utilities)
        totals = self.payoffs.setdefault(past, [0.0] * self.players)
        for player, utility in enumerate(utilities):
            totals[player] += luck * utility

    def _decision(self, state: Game, moves: list[Any]) -> Decision:
        if (decision := self.decisions.get(view := view_of(state))) is not None:
            check_same_moves(state, moves, decision.example, decision.moves)
            return decision
        distinct = list({freeze(move): move for move in moves}.values())
        example = state.copy()
        check_steady(example, view)
        decision = Decision(len(self.decisions), self.choices, duplicate(distinct), example)
        self.decisions[view] = decision
        self.choices += len(distinct)
        return decision

    def _first_sequence(self, decision: Decision, mover: int, past: int) -> int:
        if (found := self.information_sets.get((decision.number, past))) is None:
            if self.forgetful is None and self.sequences - self.players > decision.first_choice:
                self.forgetful = decision.example
            width = len(decision.moves)
            found = InformationSet(mover, past, self.sequences, decision.first_choice, width)
            self.information_sets[decision.number, past] = found
            self.sequences += width
        return found.first_sequence


def estimate_size(start: Game, enough: float) -> float:
    """About how many positions a game's tree has, counting no further than `enough`.

    A sample of each ply stands for all of it, so this takes a moment however large the game is.
    """
    dice = random.Random(0)
    beam, weight, total = [start], 1.0, 1.0
    for _ in range(MAX_PLY):
        live = (state for state in beam if utilities_of(state) is None)
        steps = [(state, move) for state in live for move in branches(state)[0]]
        total += weight * len(steps)
        if not steps or total > enough:
            break
        beam = [after(*step) for step in dice.sample(steps, min(len(steps), _BEAM))]
        weight *= len(steps) / len(beam)
    return total
