"""Where play began. A player may reason from the start only if it holds no secret."""

import random
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from itertools import islice
from typing import Any, Final, NamedTuple

from plywise.algorithms.hidden.views import View, redealt, view_of
from plywise.algorithms.job import Job
from plywise.core.bits import Bits
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import CHANCE, Game
from plywise.core.playing import after, branches, utilities_of
from plywise.core.simultaneous import Sequenced
from plywise.core.values import duplicate, freeze
from plywise.runtime.profile import GameProfile, profile_of
from plywise.runtime.survey import survey

_UNSEEN_DEALS: Final = 2000
_REDEALS: Final = 8
_NUDGES: Final = 40  # for each field
_GAMES: Final = 60
_LONGEST_GAME: Final = 200


class _Public(NamedTuple):
    start: Game | None
    """The game's own, unless it holds a secret."""


def start_for(job: Job) -> Game | None:
    """Where play began, which all players know. None if only `redeal` can tell what is hidden.

    That is the game's own start, unless the job's position is another one: chance is to move,
    nobody has seen anything yet, and no unseen deal leads there.
    """
    state, profile = job.state, job.profile
    if isinstance(state, Sequenced) and state.is_open and job.options.strategy is None:
        return state
    if (public := profile.facts.get(_Public)) is None:
        with job.clock.paused():
            public = profile.facts.put(_Public(_public_start(profile)))
    if (start := public.start) is None:
        return state if profile.start is None and may_be_start(profile, state) else None
    if state == start or state.player != CHANCE or _sights(state) != _sights(start):
        return start
    unseen = [start]
    for position in unseen:
        if position == state or len(unseen) > _UNSEEN_DEALS:
            return start
        if utilities_of(position) is None:
            children = (after(position, move) for move in branches(position)[0])
            unseen += (child for child in children if _sights(child) == _sights(start))
    return state if may_be_start(profile, state) else start


def may_be_start(profile: GameProfile, state: Game) -> bool:
    """Whether nobody is deciding in a position, and all may be taken to know it."""
    if isinstance(state, Sequenced):
        return state.is_open or may_be_start(profile_of(state.rules), state.position)
    return state.player == CHANCE and _secret(profile, state) is None


def no_start(job: Job) -> PlywiseError:
    """For a position that no play from a start that all know can have led to."""
    state, profile = job.state, job.profile
    game = type(state).__name__
    if profile.start is not None and profile.facts.get(_Public) == _Public(None):
        cause = (
            f"{game}() already holds something that a player cannot see, and cfr would take it as "
            "known to all. Deal it with chances(), or use ismcts."
        )
    else:
        cause = (
            f"No play from {game}() leads to a position that looks like this one, so there is no "
            f"telling what may be hidden. To start elsewhere, use {game}.variant(field=value). To "
            "search any position, give the game a redeal(player, dice) method and use ismcts."
        )
    return PlywiseError(f"{cause}\nPosition: {Game.__repr__(state):.2000}")


def _public_start(profile: GameProfile) -> Game | None:
    if (start := profile.start) is None:
        return None
    if isinstance(start, Sequenced):
        return start if start.is_open or _public_start(profile_of(start.rules)) else None
    game = type(start)
    if any(game() != start for _ in range(_REDEALS)):
        problem = "differs from call to call"
    elif secret := _secret(profile, start):
        problem = f"starts with a secret in `{secret}`, which a search would take as known to all"
    else:
        return start
    if "redeal" in profile.hooks:
        return None
    raise RulesError(
        f"{game.__name__}() {problem}. Deal with chances(), or define redeal(player, dice). "
        "If all players do know it, show it in observe() or make it a constant."
    )


def _secret(profile: GameProfile, start: Game) -> str | None:
    """A field that some player cannot see, and that play goes by."""
    if "redeal" in profile.hooks:
        dice = random.Random(0)
        players = [*range(start.players)] * _REDEALS
        twins = {redealt(start, player, Bits(dice.getrandbits(64))) for player in players}
    else:
        twins = set(_look_alikes(profile, start))
    for twin in twins - {start}:
        if _play_differs(start, twin):
            return next(n for n in start._fields if freeze(vars(start)[n]) != freeze(vars(twin)[n]))
    return None


def _look_alikes(profile: GameProfile, start: Game) -> Iterator[Game]:
    """The start with one item changed, where that item seems to have been dealt to somebody.

    A field that play fills in only holds a placeholder. So the field must be one that play never
    changes, that an option sets, or that holds unequal hands in a game with no chance to deal them.
    """
    game, played = type(start), survey(start).positions
    has_deals = "chances" in profile.hooks
    _, options = vars(game).get("_variant_of") or (game, {})
    for name in start._fields[:-1]:
        value = vars(start)[name]
        is_fixed = all(freeze(vars(position)[name]) == freeze(value) for position in played)
        is_hands = isinstance(value, list | tuple) and len(value) == start.players
        is_hands = is_hands and len(set(map(freeze, value))) > 1 and not has_deals
        if not (is_fixed or is_hands or name in options):
            continue
        for nudged in islice(_nudged(value), _NUDGES):
            twin = start.copy()
            setattr(twin, name, duplicate(nudged))
            with suppress(Exception):  # The rules need not cope with a position that cannot occur.
                blind = sum(one == other for one, other in zip(_sights(start), _sights(twin)))
                if 0 < blind < start.players or (blind and is_fixed and not has_deals):
                    yield twin


def _nudged(value: Any) -> Iterator[Any]:
    """Values that differ from this one in a single item."""
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, Enum):
        yield from (member for member in type(value) if member is not value)
    elif isinstance(value, int | float):
        yield from (value + 1, value - 1)
    elif isinstance(value, str) and value:
        yield chr(ord(value[0]) + 1) + value[1:]
    elif type(value) in (list, tuple):
        for index, item in enumerate(value):
            for other in _nudged(item):
                yield type(value)([*value[:index], other, *value[index + 1 :]])
    elif type(value) in (set, frozenset) and value:
        yield type(value)(sorted(value, key=repr)[1:])
    elif type(value) is dict:
        for key, item in value.items():
            yield from (value | {key: other} for other in _nudged(item))


def _play_differs(start: Game, twin: Game) -> bool:
    """Whether the same moves, played from both, ever lead to other choices or another result."""
    dice = random.Random(0)
    with suppress(Exception):
        for _ in range(_GAMES):
            one, other = start.copy(), twin.copy()
            for _ in range(_LONGEST_GAME):
                if (utilities := utilities_of(one)) != utilities_of(other):
                    return True
                if utilities is not None:
                    break
                moves, others = branches(one)[0], branches(other)[0]
                if set(map(freeze, moves)) != set(map(freeze, others)):
                    return True
                move = dice.choice(moves)
                one.play(move)
                other.play(move)
                if _sights(one) != _sights(other) and _sights(start) == _sights(twin):
                    return True
    return False


def _sights(state: Game) -> list[View]:
    return [view_of(state, viewer) for viewer in range(state.players)]
