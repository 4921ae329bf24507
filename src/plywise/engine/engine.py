"""The facade: `Engine`, and the one-off `search` and `solve`."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from typing import Any, Self, TypeVar

from plywise.algorithms.job import Job
from plywise.core.errors import PlywiseError
from plywise.core.foreign import Bridge, cross, subject_of
from plywise.core.game import CHANCE, Game
from plywise.core.limits import Limits
from plywise.core.result import Result, placed
from plywise.core.simultaneous import Sequenced, sequenced
from plywise.engine import bridging
from plywise.engine.books import Shelf
from plywise.engine.equipment import Equipment
from plywise.engine.execution import prepare_search, run_search, run_solve
from plywise.engine.options import OPTIONS, Options
from plywise.engine.setups import SetupMaker
from plywise.evaluators.methods import NONE
from plywise.runtime import faults
from plywise.runtime.clock import Clock
from plywise.runtime.control import Control
from plywise.runtime.kept import Kept
from plywise.runtime.rules import Rules
from plywise.runtime.runner import check_position

T = TypeVar("T")

_ONE_SECOND = Limits(time=1.0)


class Engine:
    """A searcher that keeps its compiled code and its table from move to move.

    A position is a `Game`, an easyAI game, an OpenSpiel state, a python-chess board, or an
    aima-python game followed by its state. Moves are those of the position's own library.
    With no limit, a search takes one second. The options are:
    """

    __doc__ = f"{__doc__}" + "".join(f"\n    {name}: {o.help}" for name, o in OPTIONS.items())

    def __init__(self, **options: Any) -> None:
        self._keywords = options
        self._options = Options.of(options)
        self._clock = Clock()
        self._busy = threading.Lock()
        self._setups = SetupMaker(self._options.weights, self._clock)
        self._estimates = SetupMaker(self._options.weights)
        self._equipment: Equipment | None = None
        self._reweighings = 0
        self._kept = Kept()
        self._last_algorithm = ""
        self._books = Shelf()
        self._bridge: Bridge | None = None

    def __call__(self, state: Any, *rest: Any) -> Any:
        """The move to play."""
        return self.search(state, *rest).move

    def search(
        self, state: Any, *rest: Any, _control: Control | None = None, **overrides: Any
    ) -> Result:
        """Search a position. Options given here hold for this call only."""
        state, options, bridge = self._admit(state, rest, self._with(overrides))
        if bridge:
            state = bridging.as_searched(bridge, state, options)
        if options.book is not None and (known := self._books.consult(state, options)):
            result = placed(known, state)
            return bridging.their_result(bridge, state, result) if bridge else result
        limits = (
            options.limits if options.limits or options.cutoff or options.level else _ONE_SECOND
        )
        return self._answer(run_search, state, options, limits, bridge, _control)

    def solve(
        self,
        state: Any,
        *rest: Any,
        fastest: bool = False,
        _control: Control | None = None,
        **overrides: Any,
    ) -> Result:
        """The exact value and a best move; with `fastest`, also the length of perfect play.

        There is no default limit. If a limit or `stop` ends it early, `proven` is False.
        """
        options = self._with(overrides)
        if options.level:
            options = replace(options, level=None)
        if options.lines > 1 or options.among:
            raise PlywiseError("solve gives one best move of all. lines and among are for search.")
        state, options, bridge = self._admit(state, rest, options)

        def run(job: Job) -> Result:
            job.fastest, job.is_solving = fastest, True
            return run_solve(job)

        return self._answer(run, state, options, options.limits, bridge, _control, to_play=False)

    def prepare(self, state: Any, *rest: Any, **overrides: Any) -> None:
        """Do all compiling and set-up now, so that later searches keep their time."""
        state, options, bridge = self._admit(state, rest, self._with(overrides))
        if bridge:
            state = bridging.as_searched(bridge, state, options)
        if options.book is not None:
            self._books.consult(state, options)
        self._run(prepare_search, state, options, Limits(depth=options.depth), counts=False)

    def estimate(self, state: Any, *rest: Any, **overrides: Any) -> float:
        """The estimate for player 0 that a search would use at its horizon. Nothing is compiled."""
        state, options, _ = self._admit(state, rest, self._with(overrides))
        check_position(state)
        setup = self._estimates.make(type(state), options)
        with faults.reported(setup.evaluate):
            return Rules(setup, positions=0).estimate(state.copy())

    def save_strategy(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the strategy that `cfr` or `mccfr` last used, for the option `strategy` to read.

        Without `force`, it replaces only a saved strategy for the same rules that is no better.
        """
        from plywise.algorithms.cfr.solution import Solution
        from plywise.algorithms.mccfr.blueprint import Blueprint

        with self._busy:
            listed = self._kept.get(Solution)
            is_listed = listed and listed.has_strategy() and self._last_algorithm != "mccfr"
            if not (solution := listed if is_listed else self._kept.get(Blueprint)):
                raise PlywiseError(
                    "There is no strategy to save. First solve a game with hidden information."
                )
            solution.save(path, force)

    def stop(self) -> None:
        """Make the search in progress return its result now. Any thread may call this."""
        self._clock.stop()

    def ponder_hit(self) -> None:
        """Start the clock of a search that is pondering. Any thread may call this."""
        self._clock.end_pondering()

    def clear(self) -> None:
        """Forget what earlier searches found, as before a new game. A strategy is kept."""
        with self._busy:
            if self._equipment is not None:
                self._equipment.forget()
            if self._bridge is not None:
                self._bridge.forget()

    def __deepcopy__(self, memo: object) -> Self:
        """An engine is no part of a position, though easyAI copies its players at every node."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has the same options, and starts with an empty table."""
        return partial(Engine, **self._keywords), ()

    def __repr__(self) -> str:
        return f"Engine({', '.join(f'{name}={v!r}' for name, v in self._keywords.items())})"

    def _with(self, overrides: dict[str, Any]) -> Options:
        """The engine's files are not read again: an edit cannot change a game in progress."""
        if not overrides:
            return self._options
        files = {"network": self._options.network, "endgames": self._options.endgames}
        return Options.of({**self._keywords, **files, **overrides})

    def _admit(
        self, state: Any, rest: tuple[Any, ...], options: Options
    ) -> tuple[Game, Options, Bridge | None]:
        """A position and options in our own terms, and the way back if they were a library's."""
        has_callback = options.evaluate not in (None, NONE) or options.cutoff or options.opponent
        may_compile = options.compiled and not has_callback
        if not (crossing := cross(subject_of(state, rest), self._bridge, may_compile=may_compile)):
            return _for_player(state, options.player), options, None
        self._bridge, state = crossing
        return state, bridging.our_options(self._bridge, state, options), self._bridge

    def _answer(
        self,
        task: Callable[[Job], Result],
        state: Game,
        options: Options,
        limits: Limits,
        bridge: Bridge | None,
        control: Control | None,
        to_play: bool = True,
    ) -> Result:
        run = partial(self._run, control=control, to_play=to_play)
        if bridge:
            result = bridging.run_across(bridge, run, task, state, options, limits)
        else:
            result = placed(run(task, state, options, limits), state)
        self._last_algorithm = result.algorithm
        return result

    def _run(
        self,
        task: Callable[[Job], T],
        state: Game,
        options: Options,
        limits: Limits,
        control: Control | None = None,
        counts: bool = True,
        to_play: bool = True,
    ) -> T:
        """A job that `counts` ages the table, and so changes the random numbers of the next."""
        check_position(state)
        if not self._busy.acquire(blocking=False):
            raise PlywiseError("This Engine is already searching. Give each thread its own.")
        try:
            self._clock.start(limits.time, options.ponder)
            equipment = self._equip(state, options, to_play)
            runner, memory = equipment.runner, equipment.memory
            if options.level:  # What earlier searches saw would make it stronger, and erratic.
                equipment.forget()
            age = equipment.jobs = equipment.jobs + int(counts)
            with self._obeying(control) if control else nullcontext():
                answer = runner.run(
                    state,
                    lambda: task(Job(state, options, limits, runner, memory, age, self._kept)),
                )
            if not runner.compiled:
                equipment.watch_callbacks()  # They may keep count of their calls.
            return answer
        finally:
            self._clock.finish()
            self._busy.release()

    @contextmanager
    def _obeying(self, control: Control) -> Iterator[None]:
        with control.ponder_hit.heard_by(self.ponder_hit), control.stop.heard_by(self.stop):
            yield

    def _equip(self, state: Game, options: Options, to_play: bool) -> Equipment:
        setup, equipment = self._setups.make(type(state), options, to_play=to_play), self._equipment
        if equipment is None or not equipment.suits(setup, state, options):
            if equipment is not None and equipment.runner.setup.profile is not setup.profile:
                self._kept = Kept()
            equipment = self._equipment = None  # Free the old table before making the new.
            with self._clock.paused():
                equipment = self._equipment = Equipment(setup, state, options, self._clock)
        elif self._reweighings != self._setups.reweighings:
            equipment.forget()
            equipment.runner.calibrated_for = None
        self._reweighings = self._setups.reweighings
        return equipment


def _for_player(state: Any, player: int | None) -> Any:
    """What others have chosen at the same time is left out, so that no search can see it."""
    if player is None:
        return sequenced(state, state.player if isinstance(state, Sequenced) else None)
    check_position(state)
    if player >= state.players:
        raise PlywiseError(f"player must be from 0 to {state.players - 1}, not {player}.")
    state = sequenced(state, player)
    if state.player not in (player, CHANCE) and state.outcome() is None:
        raise PlywiseError(f"player is {player}, but here only player {state.player} moves.")
    return state


def search(state: Any, *rest: Any, **options: Any) -> Result:
    """Find the best move, in one second unless a limit is given. See `Engine` for the options."""
    return Engine(**options).search(state, *rest)


def solve(state: Any, *rest: Any, fastest: bool = False, **options: Any) -> Result:
    """Find the exact value and a best move. See `Engine.solve`."""
    return Engine(**options).solve(state, *rest, fastest=fastest)
