"""The positions that a player must reckon with: those that fit what they observe."""

import random
from collections import defaultdict
from time import perf_counter
from typing import Final

from plywise.core.bits import Bits
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import CHANCE, Game
from plywise.search.hidden.answers import unreachable
from plywise.search.hidden.replay import Replayer
from plywise.search.hidden.rules import (
    Referee,
    View,
    after,
    check_same_moves,
    check_steady,
    redealt,
    start_for,
    view_of,
)
from plywise.search.hidden.tree import estimate_size
from plywise.search.job import Job
from plywise.search.scores import MAX_PLY

Worlds = dict[Game, float]
"""Positions and their weights."""

MOST_WORLDS: Final = 1000

_LISTED_POSITIONS: Final = 20_000  # A game this small is listed whole.
_FINDING_EFFORT: Final = 200_000  # In moves played. The search for a first fit gives up here.
_VARYING_EFFORT: Final = 20_000
_WALKS: Final = 8  # Each starts from a fit of its own, as one may not reach all the others.
_SHARE_OF_TIME: Final = 0.4


def worlds_for(job: Job, dice: random.Random) -> Worlds:
    """Chance weighs them, and players are taken to have moved at random. Empty if stopped."""
    state, referee = job.state.copy(), Referee(type(job.state))
    check_steady(state, view := view_of(job.state))
    if hasattr(state, "redeal"):
        worlds = {_redealt(state, view, dice): 1.0}
    elif (start := start_for(state, referee)) is None:
        raise unreachable(state)
    elif state.player == CHANCE and state == start:
        worlds = {state: 1.0}
    elif (listing := _listing(job, start, referee)) is None:
        worlds = _replayed(job, Replayer(start, view, dice))
    elif view in listing:
        worlds = listing[view]
    elif state.player == CHANCE:  # Nobody is deciding, so it may be taken as known.
        worlds = {state: 1.0}
    else:
        raise unreachable(state)
    if len(worlds) > MOST_WORLDS:
        worlds = _counted(dice.choices(list(worlds), list(worlds.values()), k=MOST_WORLDS))
    if state.player != CHANCE:
        moves = referee.moves(state)
        for world in worlds:
            check_same_moves(world, referee.moves(world), state, moves)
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


def _listing(job: Job, start: Game, referee: Referee) -> dict[View, Worlds] | None:
    """Every live position of a small game, by its view. The engine keeps it."""
    if job.kept.get("listed") != start:
        with job.runner.clock.paused():
            is_small = estimate_size(start, _LISTED_POSITIONS) <= _LISTED_POSITIONS
            job.kept["listing"] = _list(start, referee) if is_small else None
        job.kept["listed"] = start.copy()
    listing: dict[View, Worlds] | None = job.kept["listing"]
    return listing


def _list(start: Game, referee: Referee) -> dict[View, Worlds] | None:
    listing: dict[View, Worlds] = {}
    pending = [(start, 1.0, 0)]
    for _ in range(2 * _LISTED_POSITIONS):
        if not pending:
            return listing
        state, weight, depth = pending.pop()
        if depth > MAX_PLY:
            break
        if referee.utilities(state) is None:
            worlds = listing.setdefault(view_of(state), defaultdict(float))
            worlds[state] += weight
            for move, share in zip(*referee.branches(state)):
                pending.append((after(state, move), weight * share, depth + 1))
    return None


def _replayed(job: Job, replayer: Replayer) -> Worlds:
    """The first fit is sought off the clock, as no search can start without one."""
    clock = job.runner.clock

    def is_stopped() -> bool:
        return clock.is_over() and perf_counter() < clock.deadline

    with clock.paused():
        script = replayer.find(lambda: replayer.effort > _FINDING_EFFORT or is_stopped())
    if script is None and replayer.effort > _FINDING_EFFORT:
        game = type(job.state).__name__
        raise PlywiseError(
            f"ismcts found no play from {game}() that fits what the player observes. Give {game} "
            "a redeal(player, dice) method, which replaces all that the player cannot see.\n"
            f"Position: {Game.__repr__(job.state):.2000}"
        )
    now, replayer.effort = perf_counter(), 0
    time_up = now + (clock.deadline - now) * _SHARE_OF_TIME

    def is_spent(effort: float = _VARYING_EFFORT) -> bool:
        return replayer.effort > effort or perf_counter() > time_up or clock.is_over()

    found: list[Game] = []
    while script is not None:
        allowed = replayer.effort + _VARYING_EFFORT / _WALKS
        for world in replayer.walk(script):
            found.append(world)
            if is_spent(allowed):
                break
        script = replayer.find(is_spent)
    return _counted(found)


def _counted(found: list[Game]) -> Worlds:
    worlds: Worlds = defaultdict(float)
    for world in found:
        worlds[world] += 1
    return worlds
