"""What an engine keeps from search to search, for as long as it suits the game and the options."""

from dataclasses import replace

from plywise.core.foreign import Wrapper
from plywise.core.game import Game
from plywise.engine.options import Options
from plywise.reflection.reach import Reach
from plywise.reflection.snapshot import Snapshot
from plywise.runtime.clock import Clock
from plywise.runtime.runner import Runner
from plywise.runtime.setup import Setup
from plywise.runtime.table import Memory
from plywise.runtime.utility_range import presumes_zero_sum, utility_range


class Equipment:
    """A runner with its compiled code, and a table."""

    def __init__(self, setup: Setup, state: Game, options: Options, clock: Clock) -> None:
        self._setup, self._settings = setup, (options.compiled, options.memory)
        self._utilities = utility_range(state)
        bounded = replace(setup, utility_range=self._utilities.extremes)
        self.runner = Runner(bounded, clock, compiled=options.compiled)
        self.runner.presumes_zero_sum = presumes_zero_sum(setup.profile, state)
        self.memory = Memory(options.memory)
        self.jobs = 0
        """How many the table has served."""
        self.watch_callbacks()

    def suits(self, setup: Setup, state: Game, options: Options) -> bool:
        return (
            setup is self._setup
            and (options.compiled, options.memory) == self._settings
            and self._utilities.holds_from(state)
            and (self._callbacks is None or self._callbacks.is_current())
        )

    def forget(self) -> None:
        self.jobs = 0
        self.memory.hold(None)
        self.runner.forget()

    def watch_callbacks(self) -> None:
        """Note what the caller's own functions read now, so as to see when it changes."""
        setup = self._setup
        functions = list(filter(None, (setup.evaluate, setup.cutoff, setup.opponent)))
        is_watched = functions and not issubclass(setup.game, Wrapper)
        self._callbacks = Snapshot(Reach(setup.game, (), *functions)) if is_watched else None
