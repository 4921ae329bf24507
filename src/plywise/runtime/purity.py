"""Refusing rules whose answers rest on more than a position's fields.

A search copies positions and visits them in any order. That gives what plain play gives unless the
rules draw random numbers, keep state elsewhere, or hold one object in two fields. Each of those may
be harmless, as a memo or a counter is, so a game that shows a sign of one is put on trial.
"""

import copy
import random
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from plywise.compiler import Location, NotCompilable, cache, digest, shape_of
from plywise.compiler.fingerprint import fingerprint
from plywise.core.errors import RulesError
from plywise.core.game import Game
from plywise.core.hooks import SEARCH_HOOKS, Part, hooks_defining
from plywise.core.playing import branches
from plywise.core.values import freeze, shared_parts
from plywise.reflection.mentions import instructions, line_naming, random_names
from plywise.reflection.reach import Reach, home_of
from plywise.reflection.snapshot import Snapshot
from plywise.runtime import faults
from plywise.runtime.survey import Survey, survey
from plywise.system.patience import Overdue, Patience

_RULES = hooks_defining(Part.RULES | Part.OBSERVATION)
_TRIAL_PLIES = 1000
_LONGEST_GAME = 200
_RETRIES = 20


class Purity:
    """Watches all that a game's hooks can reach outside a position."""

    def __init__(self, game: type[Game]) -> None:
        self._game = game
        self._reach = Reach(game, {*SEARCH_HOOKS, "players"} - {"weights"})
        self._rules = Reach(game, _RULES)
        self._harmless: set[str] = set()
        """The variables that play changes, but that change no answer: memos and counters."""
        self._snapshot = Snapshot(self._reach)
        self._has_tried_sharing = False

    def is_current(self) -> bool:
        """False once the rules, or the data that they read, are no longer what they were."""
        return self._snapshot.is_current()

    def survey(self, start: Game) -> Survey:
        """Random games from a position. If they show a sign of impurity, a trial follows."""
        changed: set[str] = set()
        found = survey(start, after_each_ply=lambda: changed.update(self._snapshot.changes()))
        self._refuse_class_containers()
        for position in found.positions:
            check_fields(position)
        shares = any(shared_parts(vars(position)) for position in found.positions)
        if changed or shares or _random_line(self._rules):
            self._ignore(changed | self._try(start))
        elif self._rebinds(found.positions[-1]):
            self._try_once(found.positions)
        return found

    def _try_once(self, positions: list[Game]) -> None:
        """Most games give a field a new list somewhere, so a clean trial of one is remembered."""

        def is_clean() -> bool:
            self._ignore(changed := self._try(positions[0]))
            return not changed

        try:
            shape = shape_of(positions[-1:], maker=self._game)
            key = fingerprint(shape, digest(positions[0]), self._rules.functions, "tried")
        except NotCompilable:
            is_clean()
        else:
            cache.has_passed(key, is_clean)

    def examine_root(self, state: Game) -> None:
        """A position that a user put together may share what no play from the start does."""
        if not self._has_tried_sharing and shared_parts(vars(state)):
            self._ignore(self._try(state))
            self._has_tried_sharing = True

    @contextmanager
    def watching(self, root: Game) -> Iterator[None]:
        """For an interpreted search, which may reach a line that no trial did."""
        dice = random.getstate()
        try:
            yield
        finally:
            self._refuse_class_containers()
        if random.getstate() != dice:
            changers = Reach(self._game, ("play", "outcome", "stuck"))
            if location := _random_line(changers):
                raise _random_error(location, root)
        if changed := set(self._snapshot.changes()):
            if changed & self._rules.names:
                for name in sorted((changed & self._rules.names) - self._try(root)):
                    raise self._stray_error(name, root)
            self._ignore(changed)

    def _ignore(self, names: set[str]) -> None:
        self._harmless |= names
        self._snapshot = Snapshot(self._reach, self._harmless)

    def _rebinds(self, state: Game) -> bool:
        """Whether the rules put a new object in a field, as they do to share one."""
        mutable = {
            name for name, value in vars(state).items() if shared_parts({"a": value, "b": value})
        }
        return any(
            step.opname == "STORE_ATTR" and step.argval in mutable
            for function in self._rules.functions
            if not mutable.isdisjoint(function.__code__.co_names)
            and not home_of(function).startswith("plywise.")
            for step, _ in instructions(function.__code__)
        )

    def _refuse_class_containers(self) -> None:
        """A container in the class is a field that lacks its annotation."""
        for name, variable in self._snapshot.changes().items():
            is_same = getattr(variable.owner, variable.name, None) is variable.value
            if variable.owner in self._game.__mro__ and is_same:
                self._snapshot.restore()
                raise self._stray_error(name, None, variable.value)

    def _try(self, start: Game) -> set[str]:
        """Play games as plain Python does, and then ask about each position as a search does.

        Gives the variables that play changed, to no effect. It leaves them as it found them.
        """
        dice, before = random.Random(0), Snapshot(self._rules)
        plies, changed = 0, set[str]()
        with Patience() as patience, suppress(Overdue):
            while plies < _TRIAL_PLIES:
                patience.renew()
                turns, strays = [], set[str]()
                for turn in _plain_game(start, dice):
                    turns.append(turn)
                    strays.update(before.changes())
                for turn in turns:
                    if _ask_afresh(turn, before) != turn.answers:
                        raise self._diagnosis(turn, before, sorted(strays))
                plies, changed = plies + len(turns) + 1, changed | strays
        return changed

    def _diagnosis(self, turn: "_Turn", before: Snapshot, strays: list[str]) -> RulesError:
        varies = len({_ask_afresh(turn, before) for _ in range(_RETRIES)}) > 1
        if not varies and turn.shared:
            first, second = turn.shared
            holders = f"`{first}` and `{second}` hold" if first != second else f"`{first}` holds"
            problem = (
                f"{holders} one object twice, and a search would copy it into two. Keep it in one "
                "place and refer to it by an index, or store a copy."
            )
            return faults.report(problem, _line_naming(self._rules, second), turn.position)
        if not varies and strays:
            return self._stray_error(strays[0], turn.position)
        return _random_error(_random_line(self._rules), turn.position)

    def _stray_error(self, name: str, state: Game | None, value: object = 0) -> RulesError:
        location = _line_naming(self._rules, name) or _line_naming(self._reach, name)
        return faults.report(_undeclared(self._game, name, value), location, state)


class _Turn(NamedTuple):
    position: Game
    shared: tuple[str, str] | None
    move: list[Any]
    """The move that was played, or nothing at the end."""
    answers: object


def _plain_game(start: Game, dice: random.Random) -> Iterator[_Turn]:
    """One random game on one object, which is never copied."""
    state = object.__new__(type(start))
    vars(state).update(copy.deepcopy(vars(start)))
    with suppress(Exception):  # Any mistake is the search's to report.
        for _ in range(_LONGEST_GAME):
            position, shared = state.copy(), shared_parts(vars(state))
            moves = branches(state)[0] if state.outcome() is None else []
            move = [dice.choice(moves)] if moves else []
            yield _Turn(position, shared, move, _answers(state, move))
            if not move:
                return


def _ask_afresh(turn: _Turn, before: Snapshot) -> object:
    before.restore()
    try:
        return _answers(turn.position.copy(), turn.move)
    except Exception as error:
        return type(error)
    finally:
        before.restore()


def _answers(state: Game, move: list[Any]) -> object:
    """All that the rules say of a position. The move is played on it."""
    outcome = state.outcome()
    moves = frozenset(map(freeze, branches(state)[0])) if outcome is None else None
    if moves == frozenset() and hasattr(state, "stuck"):
        outcome = state.stuck()
    if move:
        state.play(move[0])
    return repr(outcome), moves, digest(state)


def check_fields(state: Game) -> None:
    """Refuse attributes besides the fields, which tables and compiled code would ignore."""
    if len(vars(state)) > len(state._fields):
        name = next(name for name in vars(state) if name not in state._fields)
        raise RulesError(_undeclared(type(state), name, getattr(state, name)))


def _undeclared(game: type[Game], name: str, value: object) -> str:
    memo = " If it only saves work, use functools.cache instead." if isinstance(value, dict) else ""
    return (
        f"{game.__name__} keeps state in {name!r}, which is not a field, so positions would share "
        f"or lose it. Annotate it in the class: `{name}: {type(value).__name__} = ...`.{memo}"
    )


def _random_error(location: Location | None, state: Game) -> RulesError:
    problem = (
        "the rules give different answers for one position. For dice or cards, set player to "
        "CHANCE and define chances(). Keep any other state in a field."
    )
    return faults.report(problem, location, state)


def _random_line(reach: Reach) -> Location | None:
    """Where some code names a source of randomness, or the time."""
    return _line_naming(reach, *random_names(reach))


def _line_naming(reach: Reach, *names: str) -> Location | None:
    line = line_naming(reach, names, preferring="play") if names else None
    return Location(*line) if line else None
