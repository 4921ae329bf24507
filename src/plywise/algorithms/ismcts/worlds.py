"""The positions that a player must reckon with: those that fit what they observe."""

import math
import random
from collections import defaultdict
from itertools import cycle
from time import perf_counter
from typing import Any, Final, NamedTuple

from plywise.algorithms.cfr.tree import estimate_size
from plywise.algorithms.hidden.starts import may_be_start, no_start, start_for
from plywise.algorithms.hidden.views import (
    View,
    check_same_moves,
    check_steady,
    moves_of,
    redealt,
    view_of,
)
from plywise.algorithms.ismcts.replay import Replayer
from plywise.algorithms.job import Job
from plywise.core.bits import Bits
from plywise.core.errors import RulesError
from plywise.core.game import CHANCE, Game
from plywise.core.limits import MAX_PLY
from plywise.core.playing import after, branches, utilities_of
from plywise.runtime.faults import warn_caller

Worlds = dict[Game, float]
"""Positions and their weights."""

MOST_WORLDS: Final = 1000

_LISTED_POSITIONS: Final = 20_000  # A game this small is listed whole.
_FREE_EFFORT: Final = 10_000  # In moves played. So much of the first fit is off the clock.
_FINDING_EFFORT: Final = 200_000
_VARYING_EFFORT: Final = 20_000
_WALKS: Final = 8  # Each starts from a fit of its own, as one may not reach all the others.
_SHARE_OF_TIME: Final = 0.4
_MOST_OF_TIME: Final = 0.75  # A first fit matters more than the search that follows.


class _Trail(NamedTuple):
    """What a player worked out at their last turn. A few more moves usually fit the next."""

    view: View
    leads: list[list[Any]]
    """The plays that fitted the view before this one."""
    scripts: list[list[Any]]


class _Trails(NamedTuple):
    start: Game
    by_seat: dict[int, _Trail]


class _Listing(NamedTuple):
    start: Game
    worlds: dict[View, Worlds] | None


def worlds_for(job: Job, dice: random.Random) -> Worlds:
    """Chance weighs them, and players are taken to have moved at random. There may be none."""
    state = job.state.copy()
    check_steady(state, view := view_of(job.state))
    moves = moves_of(state)
    if "redeal" in job.profile.hooks:
        worlds = {_redealt(state, view, dice): 1.0}
    elif (start := start_for(job)) is None:
        raise no_start(job)
    elif state.player == CHANCE and state == start:
        worlds = {state: 1.0}
    elif (listing := _listing(job, start)) is None:
        worlds = _replayed(job, start, view, moves, dice)
    elif view in listing:
        worlds = listing[view]
    elif may_be_start(job.profile, state):
        worlds = {state: 1.0}
    else:
        raise no_start(job)
    if len(worlds) > MOST_WORLDS:
        worlds = _counted(dice.choices(list(worlds), list(worlds.values()), k=MOST_WORLDS))
    if state.player != CHANCE:
        for world in worlds:
            check_same_moves(world, moves_of(world), state, moves)
    return worlds


def _redealt(state: Game, view: View, dice: random.Random) -> Game:
    """One redeal, checked to keep the view and to owe nothing to what was really hidden."""
    viewer, roll = max(state.player, 0), Bits(dice.getrandbits(64))
    world = redealt(state, viewer, roll)
    for _ in range(4):
        other = redealt(state, viewer, Bits(dice.getrandbits(64)))
        if view_of(other) != view:
            problem = f"must leave player and observe({viewer}) as they were"
        elif redealt(other, viewer, roll) != world:
            problem = "must not depend on what was hidden. Sort the unseen cards before it shuffles"
        else:
            continue
        raise RulesError(
            f"redeal({viewer}, dice) {problem}.\nPosition: {Game.__repr__(state):.2000}\n"
            f"Redealt: {Game.__repr__(other):.2000}"
        )
    return world


def _listing(job: Job, start: Game) -> dict[View, Worlds] | None:
    """Every live position of a small game, by its view. The engine keeps it."""
    if (listing := job.kept.get(_Listing)) is None or listing.start != start:
        with job.clock.paused():
            is_small = estimate_size(start, _LISTED_POSITIONS) <= _LISTED_POSITIONS
            listing = job.kept.put(_Listing(start.copy(), _list(start) if is_small else None))
    return listing.worlds


def _list(start: Game) -> dict[View, Worlds] | None:
    listing: dict[View, Worlds] = {}
    pending = [(start, 1.0, 0)]
    for _ in range(2 * _LISTED_POSITIONS):
        if not pending:
            return listing
        state, weight, depth = pending.pop()
        if depth > MAX_PLY:
            break
        if utilities_of(state) is None:
            worlds = listing.setdefault(view_of(state), defaultdict(float))
            worlds[state] += weight
            for move, share in zip(*branches(state)):
                pending.append((after(state, move), weight * share, depth + 1))
    return None


def _replayed(job: Job, start: Game, view: View, moves: list[Any], dice: random.Random) -> Worlds:
    """Worlds that fit exactly, or if none is found within the limits, that come nearest."""
    replayer, clock = Replayer(start, view, moves, dice), job.clock
    trail = _trail(job, start, view)
    leads = cycle(trail.leads or [[]])
    with clock.paused():
        script = replayer.find(
            lambda: replayer.effort > _FREE_EFFORT or clock.was_stopped(), next(leads)
        )
    began = perf_counter()

    def is_spent(effort: float, share: float = _SHARE_OF_TIME) -> bool:
        is_late = perf_counter() > began + (clock.deadline - began) * share
        return replayer.effort > effort or is_late or clock.is_over()

    if script is None:
        script = replayer.find(lambda: is_spent(_FINDING_EFFORT, _MOST_OF_TIME), next(leads))
    if script is None and replayer.nearest.cost < math.inf:
        script = replayer.nearest.script
    if replayer.nearest.cost and not clock.was_stopped() and job.profile.is_first("misfit"):
        _warn_of_misfit(type(start))

    found: list[Game] = []
    replayer.effort = 0
    trail.scripts.clear()
    while script is not None:
        trail.scripts.append(script)
        allowed = replayer.effort + _VARYING_EFFORT / _WALKS
        for world in replayer.walk(script):
            found.append(world)
            if is_spent(allowed):
                break
        script = replayer.find(lambda: is_spent(_VARYING_EFFORT), next(leads))
    return _counted(found)


def _trail(job: Job, start: Game, view: View) -> _Trail:
    """Each seat has a trail of its own, since another's would hold that player's secrets.

    A search with no time limit repeats exactly, so it goes by no earlier one.
    """
    kept = job.kept.get(_Trails)
    if kept is None or kept.start != start or job.age == 1 or job.limits.time is None:
        kept = job.kept.put(_Trails(start.copy(), {}))
    trails = kept.by_seat
    seat = max(view[0], 0)
    if (last := trails.get(seat)) is None or last.view != view:
        trails[seat] = _Trail(view, (last.scripts or last.leads) if last else [], [])
    return trails[seat]


def _warn_of_misfit(game: type[Game]) -> None:
    warn_caller(
        f"Within its limits ismcts found no play from {game.__name__}() that fits what the "
        "player observes, so it goes by the nearest and plays less well. Give it more time, or "
        f"give {game.__name__} a redeal(player, dice) method, which replaces all that the "
        "player cannot see."
    )


def _counted(found: list[Game]) -> Worlds:
    worlds: Worlds = defaultdict(float)
    for world in found:
        worlds[world] += 1
    return worlds
