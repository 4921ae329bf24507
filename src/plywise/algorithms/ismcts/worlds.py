"""The positions that a player must reckon with: those that fit what they observe."""

import random
from collections import defaultdict
from typing import Final, NamedTuple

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
from plywise.algorithms.job import Job
from plywise.core.bits import Bits
from plywise.core.errors import RulesError
from plywise.core.foreign import Wrapper
from plywise.core.game import CHANCE, Game
from plywise.core.keys import scrambled
from plywise.core.limits import MAX_PLY
from plywise.core.playing import after, branches, utilities_of

Worlds = dict[Game, float]
"""Positions and their weights."""

MOST_WORLDS: Final = 1000

_FIRST_CHECKS: Final = 4
_LISTED_POSITIONS: Final = 20_000  # A game this small is listed whole.


class _Listing(NamedTuple):
    start: Game
    worlds: dict[View, Worlds] | None


def needs_dealer(job: Job) -> bool:
    """Whether the game has no `redeal`, and is too large to list."""
    if "redeal" in job.profile.hooks or (start := start_for(job)) is None:
        return False
    return not (job.state.player == CHANCE and job.state == start) and _listing(job, start) is None


def worlds_for(job: Job, dice: random.Random) -> Worlds:
    """Weighed as if the players had moved at random. For a `Dealer` there is only the start."""
    state = job.state.copy()
    check_steady(state, view := view_of(job.state))
    moves = moves_of(state)
    if "redeal" in job.profile.hooks:
        worlds = {_redealt(job, state, view, dice): 1.0}
    elif (start := start_for(job)) is None:
        raise no_start(job)
    elif state.player == CHANCE and state == start:
        worlds = {state: 1.0}
    elif (listing := _listing(job, start)) is None:
        return {start: 1.0}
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


def _redealt(job: Job, state: Game, view: View, dice: random.Random) -> Game:
    """One redeal, checked to keep the view and to owe nothing to what was really hidden."""
    viewer, roll = max(state.player, 0), Bits(dice.getrandbits(64))
    world = redealt(state, viewer, roll)
    # Python is slow to deal, so in a long game one check a move has to do.
    for check in range(_FIRST_CHECKS if job.age <= 1 else 1):
        other = redealt(state, viewer, scrambled(roll + check + 1))
        if view_of(other) != view:
            problem = f"must leave player and observe({viewer}) as they were"
        elif not isinstance(state, Wrapper) and redealt(other, viewer, roll) != world:
            problem = "must not depend on what was hidden. Sort the unseen cards before it shuffles"
        else:
            continue
        raise RulesError(
            f"redeal({viewer}, dice) {problem}.\nPosition: {Game.__repr__(state):.2000}\n"
            f"Redealt: {Game.__repr__(other):.2000}"
        )
    return world


def _listing(job: Job, start: Game) -> dict[View, Worlds] | None:
    """Every live position of a small game, by its view."""
    if (listing := job.profile.facts.get(_Listing)) is None or listing.start != start:
        with job.clock.paused():
            is_small = estimate_size(start, _LISTED_POSITIONS) <= _LISTED_POSITIONS
            listing = job.profile.facts.put(
                _Listing(start.copy(), _list(start) if is_small else None)
            )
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


def _counted(found: list[Game]) -> Worlds:
    worlds: Worlds = defaultdict(float)
    for world in found:
        worlds[world] += 1
    return worlds
