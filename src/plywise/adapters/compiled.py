"""The bridge to a library's game whose own code compiles, as part of a `Game`."""

from collections import deque
from contextlib import suppress
from typing import Any, NamedTuple

from plywise.adapters.library import Library, Native
from plywise.adapters.objects import is_plain
from plywise.adapters.own_code import crossing, same_move
from plywise.adapters.surroundings import Surroundings
from plywise.compiler import Array, compile_methods
from plywise.core.blame import running_rules
from plywise.core.foreign import Bridge, Crossing
from plywise.core.game import Game
from plywise.core.playing import legal_moves
from plywise.core.values import shared_parts
from plywise.evaluators.choice import own_evaluator
from plywise.runtime.profile import GameProfile, profile_of
from plywise.runtime.setup import Setup
from plywise.runtime.worker import Worker

_MOST_KNOWN = 16


class _Known(NamedTuple):
    """Engines share a game's classes, and with them all that has been found out about it."""

    form: object
    surroundings: Surroundings
    classes: tuple[type[Native], type[Native]] | None
    """With the game's estimate, and for playouts. None if it does not compile."""


_known: deque[_Known] = deque(maxlen=_MOST_KNOWN)


def fastest_crossing(library: Library, subject: object, may_compile: bool) -> Crossing:
    if may_compile and library.native_form():
        bridge = Compiled(library)
        if (state := bridge.position(subject)) is not None:
            return bridge, state
    return crossing(library, subject)


class Compiled(Bridge):
    """Its moves are the library's own."""

    needs_compiling = True

    def __init__(self, library: Library) -> None:
        self._library = library

    def position(self, subject: Any) -> Game | None:
        library = self._library
        with running_rules():
            if (adopted := library.adopt(subject)) is None:
                return None
        form, surroundings = library.native_form(), library.surroundings_of(adopted)
        adopted = library.pared(adopted)
        if _has_aliases(adopted):
            return None
        alike = (k for k in _known if k.form == form and surroundings.is_same_as(k.surroundings))
        if (known := next(alike, None)) is None:
            _known.appendleft(known := _Known(form, surroundings, _classes(library, adopted)))
        self._classes = known.classes
        return self._classes and self._classes[0].at(adopted, library.mover(adopted))

    def their_position(self, state: Native) -> Any:
        return self._library.shown(state.subject)

    def their_move(self, move: Any) -> Any:
        return move

    def our_move(self, state: Native, move: Any) -> Any:
        legal = legal_moves(state)
        return legal[same_move(legal, move)]

    def for_playouts(self, state: Native) -> Game:
        assert self._classes is not None
        return self._classes[1].at(state.subject, state.player)


def _classes(library: Library, subject: Any) -> tuple[type[Native], type[Native]] | None:
    with suppress(Exception):  # The library's own code will report any mistake.
        form: Any = library.native_form()
        base, constants = form
        constants["tables"] = library.tables()
        blind: Any = type(library.name, (base,), constants)
        game = blind
        if library.has_estimate:
            game = type(library.name, (base,), constants | {"evaluate": base.score})
        start = game.at(subject, library.mover(subject))
        if _is_fit_to_compile(profile_of(game), start):
            return game, game if library.has_estimate and _foresees(profile_of(game)) else blind
    return None


def _has_aliases(subject: Any) -> bool:
    """A flat layout would part them."""
    return shared_parts({"subject": subject}) is not None


def _is_fit_to_compile(profile: GameProfile, state: Game) -> bool:
    """Whether its hooks compile, run on some random games, and only look at a position."""
    found: Any = profile.survey_from(state)
    if any(_has_aliases(position.subject) for position in found.positions):
        return False
    layouts = profile.layouts_for(state)
    if not layouts or not all(is_plain(m) and not getattr(m, "ndim", 0) for m in found.moves):
        return False
    evaluator, (positions, moves) = own_evaluator(profile.game), layouts
    setup = Setup(profile, evaluator, position_shape=positions, move_shape=moves)
    worker = Worker(setup, Array("int64", 1, shared=True), positions=2)
    program = compile_methods(worker, "rehearse")
    for position in found.positions:
        worker.rules.states[0] = position
        for move in -1, 0:
            program.call(worker, "rehearse", move)
        if worker.rules.states[0] != position:
            return False
    return True


def _foresees(profile: GameProfile) -> bool:
    """Many a score is the same until the end, or tells only whose turn it is."""
    live = [state for state in profile.sample_positions() if state.outcome() is None]
    scores = {(state.player, state.evaluate()) for state in live}
    return len(scores) > len({player for player, _ in scores})
