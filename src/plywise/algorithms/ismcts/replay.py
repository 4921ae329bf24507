"""Finding plays from the start that end in a given view, in a game too large to list.

A play is built greedily, by the moves that bring the player's view nearest to the wanted one, and
mended by changing a move at a time. Once one fits, a Metropolis walk among the plays that fit
varies the moves that the player did not see. Only the view guides any of it.
"""

import math
import random
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, Final, NamedTuple

from plywise.algorithms.hidden.views import View, view_of
from plywise.algorithms.ismcts.likeness import LACK, Gap, Likeness, words
from plywise.core.blame import running_rules
from plywise.core.game import CHANCE, Game
from plywise.core.limits import MAX_PLY
from plywise.core.playing import after, branches, utilities_of
from plywise.core.values import freeze

_COMPARISON: Final = 4  # The effort of comparing two views, where that of a move is 1.
_MOST_TRIED: Final = 200  # moves in one position
_PATIENCE: Final = 3  # How many plies a greedy play may stray before it is given up.
_STALE: Final = 80  # How many changes may fail in a row before a fresh start.
_MOST_REMEMBERED: Final = 2000  # comparisons
_LURE: Final = 50  # How much likelier a move is to be tried if it names what is amiss.
_PLACE: Final = 5  # The same, if it names the index of what is lacking.


class Fit(NamedTuple):
    """A play, and how far from the wanted view it ends."""

    script: list[Any]
    cost: float


class Replayer:
    def __init__(self, start: Game, view: View, moves: list[Any], dice: random.Random) -> None:
        """`moves` are the viewer's legal moves, which are no secret; none if chance is to move."""
        self.effort = 0
        self.nearest = Fit([], math.inf)
        """The best play so far of those that leave the viewer with just those moves."""
        self._start = start
        self._view = view
        self._viewer = max(view[0], 0)
        self._moves = set(map(freeze, moves))
        self._likeness = Likeness(view, view_of(start, self._viewer))
        self._compared: dict[View, Gap] = {}
        self._claimed: set[Hashable] = set()
        """What chance should deal where the viewer sees it, and so not where they do not."""
        self._dice = dice

    def find(self, gives_up: Callable[[], bool], lead: Sequence[Any] = ()) -> list[Any] | None:
        """The moves of a play that ends in the view. One that fitted an earlier view may `lead`."""
        if self._gap(self._replay(lead)[0]).cost > self._gap(self._start).cost:
            lead = ()
        while not gives_up():
            (script, gap), failures = self._extend(list(lead), self._replay(lead)[0]), 0
            while gap.cost and failures < _STALE and not gives_up():
                changed, its_gap = self._extend(*self._mend(script, gap))
                failures = 0 if its_gap.cost < gap.cost else failures + 1
                if its_gap.cost <= gap.cost:
                    script, gap = changed, its_gap
            if not gap.cost:
                return script
            lead = lead if self._dice.random() < 0.5 else ()
        return None

    def walk(self, script: list[Any]) -> Iterator[Game]:
        """Endless positions that look like the script's end, each as often as play leads to it."""
        view = view_of(self._replay(script)[0], self._viewer)
        world, odds = self._follow(script, view)
        assert world is not None
        unseen = self._unseen_plies(script)
        while True:
            yield world
            changed = script
            for _ in range(self._dice.choice((1, 1, 2)) if script else 0):
                among = unseen if unseen and self._dice.random() < 0.9 else range(len(script))
                changed = self._vary(changed, self._dice.choice(among))
            other, its_odds = self._follow(changed, view)
            ratio = 1.0
            for new, old in zip(its_odds, odds):
                ratio *= new / old
            if other is not None and self._dice.random() < ratio:
                script, world, odds = changed, other, its_odds

    # Finding one play

    def _extend(self, script: list[Any], state: Game) -> tuple[list[Any], Gap]:
        """Go on greedily from a script's end. Gives the play that came nearest, and how near."""
        best = gap = self._gap(state)
        length, strayed = len(script), 0
        self._consider(script, state, gap)
        while best.cost and strayed < _PATIENCE and len(script) < MAX_PLY:
            if utilities_of(state) is not None:
                break
            move, state, gap = self._greedy_step(state, gap)
            script.append(move)
            self._consider(script, state, gap)
            if gap.cost < best.cost:
                best, length, strayed = gap, len(script), 0
            elif state.player != CHANCE and gap.cost > best.cost + LACK + 1:
                strayed += 1  # Neither a deal nor a change of mover is straying.
        return script[:length], best

    def _consider(self, script: list[Any], state: Game, gap: Gap) -> None:
        if (
            gap.cost < self.nearest.cost
            and state.player == self._view[0]
            and utilities_of(state) is None
            and (state.player == CHANCE or set(map(freeze, state.moves())) == self._moves)
        ):
            self.nearest = Fit(script.copy(), gap.cost)

    def _greedy_step(self, state: Game, gap: Gap) -> tuple[Any, Game, Gap]:
        """Among moves that look alike, such as deals to others, those that the view names lead."""
        moves, odds = branches(state)
        weights = [share * lure for share, lure in zip(odds, self._lures(moves, gap))]
        order = sorted(range(len(moves)), key=lambda n: self._dice.expovariate(weights[n]))
        steps = []
        for index in order[:_MOST_TRIED]:
            child = after(state, moves[index])
            steps.append((moves[index], child, self._gap(child)))
        costs = [step[2].cost for step in steps]
        best = [step for step, cost in zip(steps, costs) if cost == min(costs)]
        if state.player == CHANCE and len(best) == len(steps):
            return min(steps, key=lambda step: freeze(step[0]) in self._claimed)
        if state.player == CHANCE and min(costs) < gap.cost - 2 * LACK:
            self._claimed.update(freeze(move) for move, *_ in best)
        return best[0]

    def _mend(self, script: list[Any], gap: Gap) -> tuple[list[Any], Game]:
        """Change a move, keep what is still legal after it, and choose the rest greedily."""
        ply = self._dice.choices(range(len(script) + 1), [*self._lures(script, gap, 3), 1])[0]
        state, mended = self._replay(script[:ply])[0], script[:ply]
        if utilities_of(state) is not None:
            return [], self._start.copy()
        moves = branches(state)[0]
        changed = self._dice.choices(moves, self._lures(moves, gap))[0]
        script = self._with([*script, None], ply, changed)[: max(len(script), ply + 1)]
        # What follows may have been chosen only to suit the move that is now changed.
        kept = self._dice.choice([len(script), self._dice.randint(ply + 1, len(script))])
        for move in script[ply:kept]:
            if utilities_of(state) is not None:
                break
            self.effort += 1
            if move in branches(state)[0]:
                _play_in_place(state, move)
            else:
                move, state, _ = self._greedy_step(state, self._gap(state))
            mended.append(move)
        return mended, state

    def _lures(self, moves: list[Any], gap: Gap, strength: float = _LURE) -> list[float]:
        """A weight for each move, which is high if it names something that is amiss."""
        return [
            (1 if gap.words.isdisjoint(named) else strength)
            * (1 if gap.places.isdisjoint(named) else _PLACE)
            for named in map(words, map(freeze, moves))
        ]

    def _gap(self, state: Game) -> Gap:
        """Only a live position with the wanted view costs nothing."""
        self.effort += 1
        view = view_of(state, self._viewer)
        if view == self._view:
            return Gap(0 if utilities_of(state) is None else 1)
        if view not in self._compared:
            self.effort += _COMPARISON
            if len(self._compared) > _MOST_REMEMBERED:
                self._compared.clear()
            self._compared[view] = self._likeness.gap(view)
        return self._compared[view]

    # Varying a play that fits

    def _vary(self, script: list[Any], ply: int) -> list[Any]:
        state, odds = self._replay(script[:ply])
        if len(odds) < ply or utilities_of(state) is not None:
            return script
        return self._with(script, ply, self._dice.choice(branches(state)[0]))

    def _with(self, script: list[Any], ply: int, move: Any) -> list[Any]:
        """Put a move at a ply. Often it also trades places with the old one, as two cards would."""
        rest, reach = script[ply + 1 :], self._dice.choice((0, 1, MAX_PLY))
        for later, other in enumerate(rest):
            if reach and other in (move, script[ply]):
                rest[later], reach = script[ply] if other == move else move, reach - 1
        return [*script[:ply], move, *rest]

    def _unseen_plies(self, script: list[Any]) -> list[int]:
        state, plies = self._start, []
        for ply, move in enumerate(script):
            others = [other for other in branches(state)[0] if other != move]
            others = self._dice.sample(others, min(len(others), 4))
            views = [view_of(after(state, other), self._viewer) for other in others]
            is_own, state = state.player == self._viewer != CHANCE, after(state, move)
            if not is_own and view_of(state, self._viewer) in views:
                plies.append(ply)
        return plies

    def _follow(self, script: list[Any], view: View) -> tuple[Game | None, list[float]]:
        """Where a script leads if it is legal and fits, and the probability of each move."""
        state, odds = self._replay(script)
        fits = len(odds) == len(script) and view_of(state, self._viewer) == view
        return state if fits and utilities_of(state) is None else None, odds

    def _replay(self, script: Sequence[Any]) -> tuple[Game, list[float]]:
        """Play a script for as long as it is legal."""
        state, odds = self._start.copy(), []
        self.effort += 1
        for move in script:
            if utilities_of(state) is not None:
                break
            moves, shares = branches(state)
            if move not in moves:
                break
            odds.append(shares[moves.index(move)])
            _play_in_place(state, move)
            self.effort += 1
        return state, odds


def _play_in_place(state: Game, move: Any) -> None:
    with running_rules(state):
        state.play(move)
