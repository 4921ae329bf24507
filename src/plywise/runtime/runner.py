"""Running an algorithm on a game: compiled where that is possible, and otherwise interpreted."""

import random
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import Any, TypeVar

from plywise.compiler import Fault, Misfit, NotCompilable, Program, compile_methods, digest
from plywise.core.bits import Bits
from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.foreign import Wrapper
from plywise.core.game import CHANCE, Game
from plywise.core.limits import MAX_PLY
from plywise.core.playing import movers
from plywise.runtime import faults
from plywise.runtime.broad_rules import BroadRules
from plywise.runtime.clock import Clock
from plywise.runtime.profile import Layouts
from plywise.runtime.purity import check_fields
from plywise.runtime.rules import NotZeroSum, Setup
from plywise.runtime.traits import Traits
from plywise.runtime.worker import Worker

T = TypeVar("T")
W = TypeVar("W", bound=Worker)

_REDEALS = 200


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
        self._calibrated_for: object = None
        self._workers: dict[type[Worker], list[Any]] = {}
        self._programs: dict[type[Worker], Program] = {}

    @property
    def compiled(self) -> bool:
        return self.setup.position_shape is not None

    @property
    def traits(self) -> Traits:
        traits = self.setup.profile.traits
        return traits._replace(zero_sum=False) if self.is_general_sum else traits

    def run(self, state: Game, job: Callable[[], T]) -> T:
        """Do a job, starting it again whenever the game outgrows its compiled form."""
        # Whether the position fits shows when it is stored, so it need not be tested first.
        admitted, self.is_general_sum = self.compiled, False
        if purity := self.setup.profile.purity:
            purity.examine_root(state)
        try:
            while True:
                try:
                    if not admitted:
                        self.admit(state)
                    return job() if self.compiled else self._interpret(state, job)
                except Misfit:
                    if not admitted:
                        raise
                except NotZeroSum:
                    if self.is_general_sum:
                        raise
                    self.is_general_sum = True
                except Fault as fault:
                    with self.clock.paused():
                        self._recover(fault)
                except NotCompilable as refusal:
                    self._fall_back(refusal)
                admitted = False
        except Exception as error:
            if report := faults.rules_error(error, self.setup.evaluate):
                raise report from error
            raise

    def workers(self, kind: type[W], count: int, build: Callable[[], W]) -> list[W]:
        """So many workers of one kind, kept from job to job."""
        crew = self._workers.setdefault(kind, [])
        if len(crew) < count:
            with self.clock.paused():
                crew += [build() for _ in range(count - len(crew))]
                if self.compiled:
                    self._compile(crew[0])
        return crew[:count]

    def forget(self) -> None:
        for crew in self._workers.values():
            for worker in crew:
                worker.forget()

    def reweigh(self, coefficients: tuple[float, ...]) -> None:
        """Give every worker new weights, which are data to compiled code."""
        self._calibrated_for = None
        self._update(coefficients=coefficients)

    def calibrate(self, start: Game) -> None:
        """Have estimates read as expected utilities, going by games from `start`."""
        from plywise.runtime.calibration import calibrated

        if self._calibrated_for != start:
            with self.clock.paused():
                self._update(scale=calibrated(self.setup, start))
            self._calibrated_for = start.copy()

    def _update(self, **changes: Any) -> None:
        self.setup = replace(self.setup, **changes)
        for crew in self._workers.values():
            for worker in crew:
                worker.rules.reweigh(self.setup)

    def call(self, worker: Worker, method: str, *arguments: float) -> Any:
        if self.compiled:
            return self._programs[type(worker)].call(worker, method, *arguments)
        return getattr(worker, method)(*arguments)

    def call_together(self, crew: Sequence[W], method: str, *arguments: float) -> dict[W, Any]:
        """Race one call on a thread for each worker, until any ends. Gives each one's answer."""
        with self.assisted(crew[1:], method, *arguments, race=True) as answers:
            answers[crew[0]] = self.call(crew[0], method, *arguments)
        return answers

    @contextmanager
    def assisted(
        self, helpers: Sequence[W], method: str, *arguments: float, race: bool = False
    ) -> Iterator[dict[W, Any]]:
        """Keep each helper at one call, on a thread of its own, for as long as the block lasts.

        Their answers are there once it has ended. In a `race`, the first to answer halts everyone.
        """
        answers: dict[W, Any] = {}
        failures: list[Exception] = []

        def assist(helper: W) -> None:
            try:
                answers[helper] = self.call(helper, method, *arguments)
            except Exception as failure:
                failures.append(failure)
            if race or failures:
                self.clock.halt[0] = 1

        threads = [threading.Thread(target=assist, args=(helper,)) for helper in helpers]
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

    def interpreted_rules(self) -> BroadRules:
        return BroadRules(replace(self.setup, position_shape=None, move_shape=None))

    def first_impression(self, state: Game) -> tuple[list[Any], float]:
        """An answer without search: a line of one legal move, and the value for player 0."""
        rules, state = self.interpreted_rules(), state.copy()
        over, utility = rules.judge(state)
        if over:
            return [], utility
        rules.expand(state, 0)
        return [rules.moves[0]], rules.estimate(state)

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

    def _compile(self, worker: Worker) -> None:
        kind, setup = type(worker), self.setup
        # Callables are told apart by their code, so that a fresh lambda is not a fresh attempt.
        given = setup.evaluate, setup.cutoff, setup.opponent
        hooks = [getattr(hook, "__code__", type(hook)) for hook in given]
        attempt = (kind, setup.position_shape, setup.coefficients is None, *hooks)
        declined = setup.profile.declined
        if attempt in declined:
            raise NotCompilable("it was declined before")
        try:
            self._programs[kind] = compile_methods(worker, *kind.entry_points)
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
                children, moves = self._exercise(fault.subject)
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

    def _exercise(self, state: Game) -> tuple[list[Game], list[Any]]:
        """Call every hook on a position. Returns its children and the moves to them."""
        rules = self.interpreted_rules()
        rules.states[0] = state
        zero_sum = self.traits.zero_sum
        if not self._scored:
            over = rules.is_over(state)
        elif zero_sum and hasattr(state, "chances"):
            over = rules.judge_zero_sum(state)
        else:
            over = rules.judge(state)[0] if zero_sum else rules.judge_all(state)
        if over:
            return [], []
        if hasattr(state, "observe") and self._scored:
            with running_rules(state):
                state.observe(max(state.player, 0))
        children, moves = [], []
        if "redeal" in rules.hooks and self._scored:
            dice = random.Random(0)
            for _ in range(_REDEALS):
                children.append(state.copy())
                children[-1].redeal(max(state.player, 0), Bits(dice.getrandbits(64)))
        for index in range((rules.expand_outcomes if self._scored else rules.expand)(state, 0)):
            rules.make(0, index, 1)
            check_fields(rules.states[1])
            children.append(rules.states[1])
            moves.append(rules.moves[index])
        if self._scored:
            rules.estimate(state) if zero_sum else rules.estimate_all(state)
            if zero_sum and hasattr(state, "chances"):
                rules.expectation(state)
            rules.key(state)
        if self._scored and state.player != CHANCE:
            rules.weigh_moves(state, 0, len(moves))
            rules.value_bounds(state)
            for index in range(rules.expand_for_proof(state, 0)):
                rules.priority(state, rules.moves[index])
                if "move_gain" in rules.hooks:
                    rules.gain(state, rules.moves[index])
            if "playout_move" in rules.hooks:
                for roll in range(_REDEALS):
                    rules.plies_to_check = 0
                    rules.suggest(state, digest(roll), 0)
            rules.repeats(state)
            rules.plies_to_draw(state)
            if not rules.must_respond(state):
                moves += [rules.moves[index] for index in range(rules.expand_noisy(state, 0))]
                if "pass_turn" in rules.hooks and rules.make_pass(0, 1):
                    children.append(rules.states[1])
        return children, moves

    def _fall_back(self, cause: NotCompilable | Fault) -> None:
        self._may_compile = False
        self._use(None)
        if self.setup.profile.is_first("interpreter"):
            faults.warn_interpreted(self.setup.game, cause.reason, cause.location)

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
