"""Running an algorithm on a game: compiled where that is possible, and otherwise interpreted."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from plywise.compiler import (
    MISFIT,
    OVERFLOW,
    SET_ORDER,
    Fault,
    Misfit,
    NotCompilable,
    Program,
    compile_together,
)
from plywise.core.blame import running_rules
from plywise.core.contract import NotZeroSum
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.foreign import Wrapper
from plywise.core.game import Game
from plywise.core.limits import MAX_PLY
from plywise.core.playing import legal_moves, movers
from plywise.runtime import faults, rehearsal
from plywise.runtime.clock import Clock, Untimed
from plywise.runtime.profile import Layouts
from plywise.runtime.purity import check_fields
from plywise.runtime.recovery import replay
from plywise.runtime.rules import Rules
from plywise.runtime.setup import Setup
from plywise.runtime.traits import Traits
from plywise.runtime.worker import Worker

if TYPE_CHECKING:
    from concurrent.futures import Future

P = ParamSpec("P")
T = TypeVar("T")
W = TypeVar("W", bound=Worker)


def check_position(state: object) -> None:
    if isinstance(state, type) and issubclass(state, Game):
        raise PlywiseError(f"Pass a position, not the class: {state.__name__}().")
    if not isinstance(state, Game):
        raise PlywiseError(f"Expected a position of a Game, not {state!r}.")
    check_fields(state)
    if state.player not in (seats := movers(type(state))):
        with running_rules(state):
            if state.outcome() is None:
                raise RulesError(f"player must be one of {seats} in {state!r}.")


class Runner:
    """Builds workers for one game, calls them, and recovers when a compiled guard trips."""

    def __init__(self, setup: Setup, clock: Clock, *, compiled: bool, scored: bool = True) -> None:
        """`scored` says that the algorithm reads utilities and estimates."""
        self.setup = setup
        self.clock = clock
        self._may_compile = compiled and not issubclass(setup.game, Wrapper)
        self._scored = scored
        self.is_general_sum = False
        """Set once the job in hand has met utilities that do not cancel."""
        self.presumes_zero_sum = False
        """Whether utilities that do not cancel may lie on a line that a search skips."""
        self.calibrated_for: Game | None = None
        self._workers: dict[type[Worker], list[Any]] = {}
        self._programs: dict[type[Worker], Program] = {}
        self._extras: dict[type[Worker], tuple[Any, ...]] = {}
        self._is_gathering = self._has_served = False
        self._successor: Future[Runner] | None = None
        """A runner with wider layouts, which another thread is compiling."""

    @property
    def compiled(self) -> bool:
        return self.setup.position_shape is not None

    @property
    def traits(self) -> Traits:
        traits = self.setup.profile.traits
        return traits._replace(zero_sum=False) if self.is_general_sum else traits

    def run(self, state: Game, job: Callable[[], T]) -> T:
        """Do a job, starting it again whenever the game outgrows its compiled form."""
        if self._successor and (self._successor.done() or not self._must_keep_time()):
            self._take_over(self._successor)
        # Whether the position fits shows when it is stored, so it need not be tested first.
        admitted, self.is_general_sum = self.compiled or bool(self._successor), False
        if purity := self.setup.profile.purity:
            purity.examine_root(state)
        with faults.reported(self.setup.evaluate):
            while True:
                try:
                    if not admitted:
                        self.admit(state)
                    answer = job() if self.compiled else self._interpret(state, job)
                    self._has_served = True
                    return answer
                except Misfit:
                    if not admitted:
                        raise
                    if self._must_keep_time():
                        self._widen_meanwhile(lambda successor: successor.admit(state))
                except NotZeroSum:
                    if self.is_general_sum:
                        raise
                    self.is_general_sum = True
                except Fault as fault:
                    if fault.reason in (MISFIT, OVERFLOW) and self._must_keep_time():
                        self._widen_meanwhile(partial(Runner._recover, fault=fault))
                    else:
                        with self.clock.paused():
                            self._recover(fault)
                except NotCompilable as refusal:
                    self._fall_back(refusal)
                admitted = bool(self._successor)

    def workers(self, kind: type[W], count: int, *extras: Any) -> list[W]:
        """So many workers of one kind, kept from job to job. `extras` go to a new one."""
        crew = self._workers.setdefault(kind, [])
        if len(crew) < count:
            with self.clock.paused():
                crew += [
                    kind(self.setup, self.clock.halt, *extras) for _ in range(count - len(crew))
                ]
                self._extras[kind] = extras
                if not self._is_gathering:
                    self._compile()
        return crew[:count]

    @contextmanager
    def gathering(self) -> Iterator[None]:
        """The workers that are made inside are compiled together, and so the rules only once."""
        self._is_gathering = True
        try:
            yield
        finally:
            self._is_gathering = False
        with self.clock.paused():
            self._compile()

    @property
    def has_workers(self) -> bool:
        return bool(self._workers)

    def forget(self) -> None:
        for crew in self._workers.values():
            for worker in crew:
                worker.forget()

    def calibrate(self, start: Game) -> None:
        """Have estimates read as expected utilities, going by games from `start`."""
        from plywise.runtime.calibration import calibrate

        if self.calibrated_for != start:
            with self.clock.paused():
                calibrate(self.interpreted_rules(), start, self.traits)
            self.calibrated_for = start.copy()

    def call(self, method: Callable[P, T], *arguments: P.args, **_: P.kwargs) -> T:
        """Run one of a worker's `entry_points`, compiled if the game is."""
        if not self.compiled:
            return method(*arguments, **_)
        worker = method.__self__  # type: ignore[attr-defined]
        return self._programs[type(worker)].call(worker, method.__name__, *arguments)  # type: ignore[no-any-return, arg-type]

    def race(self, methods: Sequence[Callable[..., T]], *arguments: float) -> list[T | None]:
        """Run each worker's method on a thread of its own, until any of them ends."""
        with self.assisted(methods[1:], *arguments, race=True) as answers:
            first = self.call(methods[0], *arguments)
        return [first, *answers]

    @contextmanager
    def assisted(
        self, methods: Sequence[Callable[..., T]], *arguments: float, race: bool = False
    ) -> Iterator[list[T | None]]:
        """Keep each helper at one call, on a thread of its own, for as long as the block lasts.

        Their answers are there once it has ended. In a `race`, the first to answer halts everyone.
        """
        answers: list[T | None] = [None] * len(methods)
        failures: list[Exception] = []

        def assist(index: int) -> None:
            try:
                answers[index] = self.call(methods[index], *arguments)
            except Exception as failure:
                failures.append(failure)
            if race or failures:
                self.clock.halt[0] = 1

        threads = [threading.Thread(target=assist, args=(index,)) for index in range(len(methods))]
        try:
            for thread in threads:
                thread.start()
            yield answers
        finally:
            if threads:
                self.clock.halt[0] = 1
                for thread in threads:
                    if thread.is_alive():
                        thread.join()
                self.clock.resume()
        if failures:
            raise failures[0]

    def interpreted_rules(self) -> Rules:
        return Rules(replace(self.setup, position_shape=None, move_shape=None))

    def listed_moves(self, state: Game) -> list[Any]:
        """The legal moves, in the order that the workers have them in."""
        for kind, program in self._programs.items():
            if program.set_loops:
                worker = self._workers[kind][0]
                worker.rules.states[0] = state
                count, _ = self.call(worker.rehearse, 0)
                return [worker.rules.moves[place] for place in range(count)]
        return legal_moves(state.copy())

    def admit(self, state: Game) -> None:
        """Make sure that the layouts in use hold this position."""
        shape = self.setup.position_shape
        if shape is not None and shape.fits(state):
            return
        with self.clock.paused():
            if self._may_compile:
                self._use(self.setup.profile.layouts_for(state))
            else:
                self.setup.profile.survey_from(state)

    def _compile(self) -> None:
        setup = self.setup
        new = [crew[0] for kind, crew in self._workers.items() if kind not in self._programs]
        if not (new and self.compiled):
            return
        # Callables are told apart by their code, so that a fresh lambda is not a fresh attempt.
        given = setup.evaluate, setup.cutoff, setup.opponent
        hooks = [getattr(hook, "__code__", type(hook)) for hook in given]
        attempt = (*map(type, new), setup.position_shape, type(setup.evaluator), *hooks)
        declined = setup.profile.declined
        if attempt in declined:
            raise NotCompilable("it was declined before")
        try:
            programs = compile_together([(w, w.entry_points) for w in new], "rehearse")
            for worker, program in zip(new, programs):
                self._programs[type(worker)] = program
                if program.set_loops and not rehearsal.passes(setup, worker, program):
                    raise NotCompilable(SET_ORDER, program.set_loops[-1])
        except NotCompilable:
            declined.add(attempt)
            raise

    def _interpret(self, state: Game, job: Callable[[], T]) -> T:
        purity = self.setup.profile.purity
        with purity.watching(state) if purity else nullcontext(), _deep_recursion:
            return job()

    def _recover(self, fault: Fault) -> None:
        """Find out in the interpreter what a guard meant: a mistake, or just too tight a fit."""
        if fault.endless:
            raise faults.endless_error(fault.location, fault.subject) from None
        position_shape, move_shape = self.setup.position_shape, self.setup.move_shape
        if isinstance(fault.subject, Game) and position_shape and move_shape:
            shapes = position_shape, move_shape
            try:
                children, moves = replay(
                    self.interpreted_rules(), fault.subject, self.traits, self._scored
                )
            except NotZeroSum:
                if self.is_general_sum:
                    raise
                self.is_general_sum = True
                return None
            try:
                wider = self.setup.profile.widen(shapes, children, moves, fault)
            except NotCompilable as refusal:
                return self._fall_back(NotCompilable(refusal.reason, fault.location))
            if wider != shapes:
                return self._use(wider)
        self._fall_back(fault)

    def _must_keep_time(self) -> bool:
        """A first job may compile, off the clock. In a later one, that would be a freeze."""
        return self._has_served and self.clock.is_binding()

    def _widen_meanwhile(self, widen: Callable[["Runner"], None]) -> None:
        """Go on in the interpreter, while another thread compiles."""
        from concurrent.futures import ThreadPoolExecutor

        successor = Runner(self.setup, Untimed(self.clock), compiled=True, scored=self._scored)
        wanted = {kind: self._extras[kind] for kind in self._workers}

        def build() -> Runner:
            try:
                widen(successor)
                with successor.gathering():
                    for kind, extras in wanted.items():
                        successor.workers(kind, 1, *extras)
            except NotCompilable as refusal:
                successor._fall_back(refusal)
            return successor

        self._use(None)
        builder = ThreadPoolExecutor(1)
        self._successor = builder.submit(build)
        builder.shutdown(wait=False)

    def _take_over(self, pending: "Future[Runner]") -> None:
        self._successor = None
        with self.clock.paused(), faults.reported(self.setup.evaluate):
            successor = pending.result()
        self.setup, self._may_compile = successor.setup, successor._may_compile
        self._workers, self._programs = successor._workers, successor._programs

    def _fall_back(self, cause: NotCompilable | Fault) -> None:
        self._may_compile = False
        self._use(None)
        if self.setup.profile.is_first("interpreter"):
            faults.warn_interpreted(self.setup.game, cause)

    def _use(self, shapes: Layouts | None) -> None:
        position_shape, move_shape = shapes or (None, None)
        self.setup = replace(self.setup, position_shape=position_shape, move_shape=move_shape)
        self._workers.clear()
        self._programs.clear()


class _DeepRecursion:
    """Raises Python's recursion limit for as long as any interpreted search is running."""

    _FRAMES = 5 * MAX_PLY

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._searches = 0

    def __enter__(self) -> None:
        with self._lock:
            self._searches += 1
            if self._searches == 1:
                self._usual = sys.getrecursionlimit()
                sys.setrecursionlimit(self._usual + self._FRAMES)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._searches -= 1
            if self._searches == 0:
                sys.setrecursionlimit(self._usual)


_deep_recursion = _DeepRecursion()
