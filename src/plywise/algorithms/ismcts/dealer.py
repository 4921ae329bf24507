"""Dealing what a player cannot see, in a game with no `redeal`. This can also be compiled.

It looks for a play from the start that ends in the player's view. A play is extended greedily, and
mended by trading a move that the view asks for with one that is in the way.
"""

import math
from typing import Final

from plywise.algorithms.ismcts.likeness import MOST_MARKS, Likeness
from plywise.algorithms.ismcts.scripts import DRAFT, SPARE, Scripts
from plywise.algorithms.mcts.selection import fraction
from plywise.compiler import Array, boundary
from plywise.core.bits import Bits
from plywise.core.game import CHANCE, Game
from plywise.core.limits import MAX_MOVES, MAX_PLY
from plywise.runtime.setup import Setup

_CHILD, _BEST = SPARE, SPARE + 1  # Places in `rules.states`.
_FAR: Final = 1 << 30
_LESSONS: Final = 1500  # plies of random games
_MOST_TRIED: Final = 200  # moves in one position
_PATIENCE: Final = 24  # How many players' moves a greedy play may make without coming nearer.
_STALE: Final = 120  # How many repairs may bring no gain, before a retreat.
_RETREATS: Final = 8  # for each fresh start
_DISTURBANCES: Final = 40
_MOST_SUSPECTS: Final = 512
_MISSING_MOVE: Final = 1 << 10  # The cost of each, in a play that has to stand in for the view.


class Dealer(Scripts):
    """`rules.states[0]` is the game's start, and `rules.states[length]` what has been dealt."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, 2)
        self.likeness = Likeness()
        self.choices: Array[Bits] = Array("bits", MAX_MOVES)
        """The keys of the viewer's legal moves, which are no secret."""
        self.choice_count = 0
        self.cost, self.failures, self.is_strict = _FAR, 0, True
        self.needs: Array[Bits] = Array("bits", MOST_MARKS)
        """The moves that the view names and the script's end does not show, in the view's order."""
        self.run_starts: Array[int] = Array("int32", MOST_MARKS)
        self.suspects: Array[Bits] = Array("bits", _MOST_SUSPECTS)
        """The moves that may be in their way."""
        self.need_count = self.run_count = self.suspect_count = 0
        self.nearest_cost = _FAR
        # A script for each seat, since another's would hold that player's secrets. The last is
        # the nearest to the view of those that leave the viewer with only legal moves.
        self.saved: Array[Bits] = Array("bits", (setup.game.players + 1) * MAX_PLY)
        self.saved_lengths: Array[int] = Array("int32", setup.game.players + 1)

    def aim(self, state: Game) -> None:
        """Set out for what the mover observes of a position, from their last script if it helps."""
        if not self.likeness.has_learnt:
            self._learn()
        self._take_aim(state)
        self.nearest_cost, self.is_strict = _FAR, True
        self._start_over(self.viewer)

    def find(self, effort: int) -> bool:
        """Go on looking, for about so long. True once the script ends in the view."""
        limit = self.effort + effort
        while self.cost and self.effort < limit:
            if self.failures > _STALE and self.below(_RETREATS):
                self._retreat()
            elif self.failures > _STALE:
                # Random games may not show that a mark can vanish, so now and then none is trusted.
                self.is_strict = self.below(4) > 0
                self._start_over(self.viewer if self.below(2) else -1)
            else:
                self._repair()
        if not self.cost:
            self._save(self.viewer, 0, self.length)
        return not self.cost

    def find_another(self, effort: int) -> None:
        """A walk cannot reach every script, such as a longer one, so it is begun afresh."""
        self._save(self.viewer, 0, self.length)
        self._start_over(-1)
        if not self.find(effort):
            self._load(self.viewer)

    def settle_for_nearest(self) -> bool:
        if self.nearest_cost == _FAR:
            return False
        self._load(len(self.saved_lengths) - 1)
        self._take_aim(self.rules.states[self.length])
        return True

    def forget(self) -> None:
        for seat in range(len(self.saved_lengths)):
            self.saved_lengths[seat] = 0

    def _take_aim(self, state: Game) -> None:
        self.mover, self.viewer = state.player, max(state.player, 0)
        self.view = self.view_of(state)
        self.choice_count = 0 if state.player == CHANCE else self.rules.expand(state, 0)
        for place in range(self.choice_count):
            self.choices[place] = self.key_of(place)
        self._look(state)
        self.likeness.want()
        for ply in range(MAX_PLY):
            self.tries[ply] = self.successes[ply] = 0.0

    def _learn(self) -> None:
        """Which marks last. These games are the same whatever is being searched."""
        rules, likeness, dice, effort = self.rules, self.likeness, self.dice, self.effort
        self.dice, self.length = Bits(0), 0
        for game in range(_LESSONS):
            self.begin_draft(0)
            while self.drafted < MAX_PLY - 1:
                count = rules.expand_outcomes(rules.states[self.end()], 0)
                for place in range(count):
                    likeness.note_move(self.key_of(place))
                if not self.step(self.below(count), count):
                    break
            # The first game only shows what moves look like.
            for viewer in range(rules.states[0].players if game else 0):
                self.viewer = viewer
                self._look(rules.states[0])
                likeness.note_start()
                for ply in range(self.drafted):
                    likeness.want()
                    self._look(rules.states[DRAFT + ply + 1])
                    likeness.note_ply()
            if game and self.effort - effort > _LESSONS:
                break
        likeness.has_learnt, self.dice, self.effort = True, dice, effort

    def _start_over(self, seat: int) -> None:
        """From a seat's saved script, or with -1 from the start."""
        self.length = 0
        if seat >= 0:
            self._load(seat)
            cost = self._cost(self.length)
            if self.likeness.is_dead_end or cost > self._cost(0):
                self.length = 0
        self.cost, self.failures = _FAR, 0
        self.begin_draft(self.length)
        self._extend()

    def _retreat(self) -> None:
        """Give up some of the play, and disturb the rest, which may be at fault."""
        self.begin_draft(self.length - self.below(self.length // 4 + 1))
        self.accept()
        for _ in range(_DISTURBANCES if self.length else 0):
            if self.change(self.below(self.length)) and self.replay(self.length):
                self._cost(self.end())
                if not self.likeness.is_dead_end:
                    self.accept()
        self.cost, self.failures = _FAR, 0
        self.begin_draft(self.length)
        self._extend()

    def _repair(self) -> None:
        self.failures += 1
        way = self.below(20)
        if way < 15 and self.suspect_count:
            suspect = self.suspects[self.below(self.suspect_count)]
            other = self._need() if way < 9 and self.run_count else self._unseen_move()
            suspect = self._unseen_move() if way < 2 else suspect
            fork = 0
            while fork < self.length and self.keys[fork] != suspect and self.keys[fork] != other:
                fork += 1
            self.begin_draft(fork)
            self.swap(suspect, other, fork, MAX_PLY if self.below(4) else 1 + self.below(2))
            self.replay(self.length)
        elif way < 19 and self.length:
            self.change(self.below(self.length))
            self.replay(self.length)
        else:
            self.begin_draft(self.below(self.length + 1))
        self._extend()

    def _need(self) -> Bits:
        """Mostly the first of a run, since a history must be mended from its beginning."""
        need = self.run_starts[self.below(self.run_count)]
        while need + 1 < self.need_count and not self.below(4):
            need += 1
        return self.needs[need]

    def _unseen_move(self) -> Bits:
        """One that is legal somewhere in the script, and if possible is not made later."""
        key = Bits(0)
        for _ in range(3):
            ply = self.below(self.length + 1)
            key = self.key_of(self.below(self.rules.expand_outcomes(self.rules.states[ply], 0)))
            times = 0
            for other in range(self.length):
                times += self.keys[other] == key
            if times < 2:
                break
        return key

    def _extend(self) -> None:
        """Go on greedily from the draft's end. It becomes the script if it comes as near."""
        rules, likeness = self.rules, self.likeness
        cost = best = self._cost(self.end())
        if likeness.is_dead_end and self.is_strict:
            return
        rules.states[_BEST] = rules.states[self.end()]
        length, strayed = self.drafted, 0
        while best and strayed < _PATIENCE and self.drafted < MAX_PLY - 1:
            strayed += rules.states[self.end()].player != CHANCE
            count = rules.expand_outcomes(rules.states[self.end()], 0)
            self._consider(cost, count)
            at, was_best = self.end(), cost == best
            goes_on = self.step(self._greedy(count), count)
            cost = self._cost(at + 1) or int(not goes_on)
            is_stuck = not goes_on or (likeness.is_dead_end and self.is_strict)
            self.drafted -= goes_on and is_stuck
            # Where a play is stuck shows what to mend, though the moves before it gained nothing.
            if cost < best or (is_stuck and was_best):
                rules.states[_BEST] = rules.states[at + (cost <= best)]
                best, length, strayed = min(best, cost), self.drafted, 0
            if is_stuck:
                break
        if best <= self.cost:
            self.failures = self.failures if best == self.cost else 0
            self.cost, self.drafted = best, length
            self.accept()
            self._diagnose()

    def _greedy(self, count: int) -> int:
        """Among moves that look alike, such as deals to others, chance decides."""
        rules, at, first = self.rules, self.end(), self.below(count)
        best, best_score = 0, math.inf
        for tried in range(min(count, _MOST_TRIED) if count > 1 else 0):
            place = (first + tried) % count
            rules.make(at, place, _CHILD)
            score = self._cost(_CHILD) + min(self.likeness.spare / 64, 0.5)
            score += _FAR * (self.likeness.is_dead_end and self.is_strict)
            odds = rules.odds[place] if rules.states[at].player == CHANCE else 1.0
            wait = -math.log(1 - fraction(self.roll())) / odds
            score += wait / (wait + 1) / 256
            if score < best_score:
                best, best_score = place, score
        return best

    def _consider(self, cost: int, count: int) -> None:
        state = self.rules.states[self.end()]
        count *= state.player != CHANCE
        cost += _MISSING_MOVE * (self.choice_count - count)
        is_live = 0 < count <= self.choice_count or state.player == CHANCE
        is_nearer = cost < self.nearest_cost and state.player == self.mover and is_live
        if is_nearer and all(self._is_choice(self.key_of(place)) for place in range(count)):
            self.nearest_cost = cost
            self._save(len(self.saved_lengths) - 1, self.fork, self.drafted)

    def _diagnose(self) -> None:
        likeness = self.likeness
        wanted, seen = likeness.wanted, likeness.seen
        self._cost(_BEST)
        self.need_count = self.run_count = self.suspect_count = 0
        was_matched = True
        for mark in range(wanted.count):
            if likeness.names_a_move(wanted, mark):
                if not wanted.is_matched[mark]:
                    self.run_starts[self.run_count] = self.need_count
                    self.run_count += was_matched
                    self.needs[self.need_count] = wanted.items[mark]
                    self.need_count += 1
                was_matched = wanted.is_matched[mark] == 1
        count = self.rules.expand_outcomes(self.rules.states[self.length], 0)
        for place in range(count):
            self._suspect(self.key_of(place), 2)
        for mark in range(seen.count):
            if likeness.names_a_move(seen, mark) and not seen.is_matched[mark]:
                self._suspect(seen.items[mark], count if likeness.is_lasting(seen, mark) else 1)

    def _suspect(self, key: Bits, copies: int) -> None:
        for _ in range(min(copies, _MOST_SUSPECTS - self.suspect_count)):
            self.suspects[self.suspect_count] = key
            self.suspect_count += 1

    def _cost(self, slot: int) -> int:
        """Only the wanted view costs nothing."""
        self._look(self.rules.states[slot])
        self.effort += 1 + self.likeness.seen.count // 32
        return self.likeness.gap() or int(not self.fits(slot))

    @boundary
    def _look(self, state: Game) -> None:
        self.likeness.look(state.observe(self.viewer))

    def _is_choice(self, key: Bits) -> bool:
        return any(self.choices[place] == key for place in range(self.choice_count))

    def _save(self, seat: int, fork: int, length: int) -> None:
        """The script, or if `seat` is past the players, the draft that leaves it at `fork`."""
        offset = DRAFT if seat == len(self.saved_lengths) - 1 else 0
        for ply in range(length):
            self.saved[seat * MAX_PLY + ply] = self.keys[ply + offset * (ply >= fork)]
        self.saved_lengths[seat] = length

    def _load(self, seat: int) -> None:
        self.length = 0
        self.begin_draft(0)
        for ply in range(self.saved_lengths[seat]):
            self.keys[DRAFT + ply] = self.saved[seat * MAX_PLY + ply]
        self.replay(self.saved_lengths[seat])
        self.accept()
