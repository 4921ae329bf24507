"""The facade: `Engine`, and the one-off `search` and `solve`."""

import os
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Self, Unpack

from plywise.algorithms.job import Job
from plywise.core.errors import PlywiseError
from plywise.core.foreign import Bridge, Wrapper, cross, subject_of
from plywise.core.game import Game
from plywise.core.limits import Limits
from plywise.core.result import Result, placed
from plywise.engine import bridging
from plywise.engine.books import Shelf
from plywise.engine.options import Keywords, Options
from plywise.engine.plan import run_search, run_solve
from plywise.engine.setups import SetupMaker
from plywise.reflection.reach import Reach
from plywise.reflection.snapshot import Snapshot
from plywise.runtime import faults
from plywise.runtime.clock import Clock
from plywise.runtime.rules import Rules, Setup
from plywise.runtime.runner import Runner, check_position
from plywise.runtime.table import Memory
from plywise.runtime.utility_range import UtilityRange, presumes_zero_sum, utility_range

_ONE_SECOND = Limits(time=1.0)


class Engine:
    """A searcher that keeps its compiled code and its table from move to move.

    A position is a `Game`, an easyAI game, an OpenSpiel state, a python-chess board, or an
    aima-python game followed by its state. Moves are those of the position's own library.

    Args:
        time, depth, nodes: Limits, in seconds, plies and positions. With none, one second.
        algorithm: "auto", which goes by the kind of game, or "pvs", "minimax", "alphabeta",
            "expectimax", "maxn", "paranoid", "mcts", "ismcts" or "cfr".
        exact: Make `pvs` give the value and move of minimax at the same depth.
        threads: How many threads `pvs` and `solve` use.
        seed: Break ties between best moves at random, and not by the game's own order.
        memory: The most that the table may take, in megabytes.
        progress: Called with a `Result` after each iteration.
        compiled: False runs the search in the interpreter.
        cutoff: `cutoff(state, ply)` says where the textbook algorithms stop and estimate.
        evaluate: `evaluate(state)` replaces the game's estimate. It takes player 0's side.
            The name of one of the game's methods will do: "material" in chess.
        weights: Replaces the game's `weights`: a dict, or the path of a file of them.
        level: From 1 to 10, for an opponent that can be beaten. `seed` makes it repeatable.
        clock: The seconds left for the game, or `(left, increment, moves to go)`.
        ponder: `time` and `clock` start to count only at `ponder_hit`.
        lines: How many best moves to find. The others are the result's `alternatives`.
        among: The only moves to consider.
        exploration: How widely `mcts` looks: UCB1's constant, for utilities from 0 to 1.
        playout: The plies that `mcts` plays out before it estimates: 0 for none, `inf` for all.
        opponent: Search for the best expected result against "random", against one who moves at
            random with this probability, or against a function that gives their move or odds.
        safe: With `opponent`, choose only among the moves that are best under perfect play.
        without: The names of heuristics to switch off, such as "quiescence".
        book: An opening book, or its path. A move from it is played without search.
        strategy: The path of a strategy for `cfr` to play, as `save_strategy` writes it.
    """

    def __init__(self, **options: Unpack[Keywords]) -> None:
        self._keywords = options
        self._options = Options.of(options)
        self._clock = Clock()
        self._busy = threading.Lock()
        self._runner: Runner | None = None
        self._runner_is_for: object = None
        self._memory: Memory | None = None
        self._utilities = UtilityRange()
        self._callbacks: Snapshot | None = None
        self._jobs = 0
        self._setups = SetupMaker(self._options.weights)
        self._books = Shelf()
        self._kept: dict[str, Any] = {}
        self._estimator: tuple[Setup, Rules] | None = None
        self._bridge: Bridge | None = None

    def __call__(self, state: Any, *rest: Any) -> Any:
        """The move to play."""
        return self.search(state, *rest).move

    def search(self, state: Any, *rest: Any, **overrides: Unpack[Keywords]) -> Result:
        """Search a position. Options given here hold for this call only."""
        state, options, bridge = self._admit(state, rest, self._with(overrides))
        if bridge:
            state = bridging.as_searched(bridge, state, options)
        if options.book is not None and (known := self._books.consult(state, options)):
            result = placed(known, state)
            return bridging.their_result(bridge, state, result) if bridge else result
        limited = options.limits or options.cutoff or options.level
        run = partial(bridging.run_across, bridge, self._run) if bridge else self._run
        return run(run_search, state, options, options.limits if limited else _ONE_SECOND)

    def solve(
        self, state: Any, *rest: Any, fastest: bool = False, **overrides: Unpack[Keywords]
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
        run = partial(bridging.run_across, bridge, self._run) if bridge else self._run
        return run(partial(run_solve, fastest=fastest), state, options, options.limits)

    def estimate(self, state: Any, *rest: Any, **overrides: Unpack[Keywords]) -> float:
        """The estimate for player 0 that a search would use at its horizon. Nothing is compiled."""
        state, options, _ = self._admit(state, rest, self._with(overrides))
        check_position(state)
        setup = self._setups.make(type(state), options)
        if self._estimator is None or self._estimator[0] is not setup:
            self._estimator = setup, Rules(setup, positions=0)
        try:
            return self._estimator[1].estimate(state.copy())
        except Exception as error:
            if report := faults.rules_error(error, setup.evaluate):
                raise report from error
            raise

    def save_strategy(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the strategy that `cfr` last used, for the option `strategy` to read.

        Without `force`, it replaces only a saved strategy for the same rules that is no better.
        """
        with self._busy:
            solution = self._kept.get("solution")
            if solution is None or not solution.has_strategy():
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
            self._forget()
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

    def _with(self, overrides: Keywords) -> Options:
        return Options.of({**self._keywords, **overrides}) if overrides else self._options

    def _admit(
        self, state: Any, rest: tuple[Any, ...], options: Options
    ) -> tuple[Game, Options, Bridge | None]:
        """A position and options in our own terms, and the way back if they were a library's."""
        if (crossing := cross(subject_of(state, rest), self._bridge)) is None:
            return state, options, None
        self._bridge, state = crossing
        return state, bridging.our_options(self._bridge, state, options), self._bridge

    def _forget(self) -> None:
        self._jobs = 0
        if self._memory is not None:
            self._memory.hold(None)
        if self._runner is not None:
            self._runner.forget()

    def _run(
        self, driver: Callable[[Job], Result], state: Game, options: Options, limits: Limits
    ) -> Result:
        check_position(state)
        if not self._busy.acquire(blocking=False):
            raise PlywiseError("This Engine is already searching. Give each thread its own.")
        try:
            self._clock.start(limits.time, options.ponder)
            runner, memory = self._equip(state, options)
            if options.level:  # What earlier searches saw would make it stronger, and erratic.
                self._forget()
            self._jobs += 1

            def job() -> Result:
                return driver(
                    Job(state, options, limits, runner, memory, self._jobs, 0, self._kept)
                )

            result = placed(runner.run(state, job), state)
            if self._callbacks is not None and not runner.compiled:
                self._watch_callbacks(state, runner.setup)  # What they note is no change to them.
            return result
        finally:
            self._clock.finish()
            self._busy.release()

    def _equip(self, state: Game, options: Options) -> tuple[Runner, Memory]:
        """The last search's runner and table, if they suit this one."""
        game = type(state)
        setup = self._setups.make(game, options)
        estimate = setup.evaluate, setup.coefficients is None, setup.table_sizes
        callbacks = setup.cutoff, setup.opponent
        purpose = setup.profile, estimate, callbacks, options.compiled, options.memory
        suits = purpose == self._runner_is_for and self._utilities.holds_from(state)
        suits = suits and (self._callbacks is None or self._callbacks.is_current())
        if self._runner is None or self._memory is None or not suits:
            if self._runner is not None and self._runner.setup.profile is not setup.profile:
                self._kept.clear()
            self._runner = self._memory = None  # Free the old table before making the new.
            with self._clock.paused():
                self._utilities = utility_range(state)
                setup = replace(setup, utility_range=self._utilities.extremes)
                self._runner = Runner(setup, self._clock, compiled=options.compiled)
                self._runner.presumes_zero_sum = presumes_zero_sum(setup.profile, state)
                self._memory = Memory(options.memory)
                self._watch_callbacks(state, setup)
            self._runner_is_for = purpose
        elif setup.coefficients and (setup.coefficients,) != (self._runner.setup.coefficients,):
            # Inside tuples, identity is tried first, which spares comparing thousands of weights.
            self._runner.reweigh(setup.coefficients)
            self._forget()
        return self._runner, self._memory

    def _watch_callbacks(self, state: Game, setup: Setup) -> None:
        functions = [f for f in (setup.evaluate, setup.cutoff, setup.opponent) if f is not None]
        is_ours = functions and not isinstance(state, Wrapper)
        self._callbacks = Snapshot(Reach(setup.game, (), *functions)) if is_ours else None


def search(state: Any, *rest: Any, **options: Unpack[Keywords]) -> Result:
    """Find the best move, in one second unless a limit is given. See `Engine` for the options."""
    return Engine(**options).search(state, *rest)


def solve(state: Any, *rest: Any, fastest: bool = False, **options: Unpack[Keywords]) -> Result:
    """Find the exact value and a best move. See `Engine.solve`."""
    return Engine(**options).solve(state, *rest, fastest=fastest)
