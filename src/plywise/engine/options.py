"""An engine's options, checked."""

import math
import os
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, Self, TypedDict

from plywise.algorithms.pvs.heuristics import EVERYTHING, ORDERING, heuristics_named
from plywise.algorithms.time_manager import GameClock
from plywise.core.errors import PlywiseError
from plywise.core.limits import Limits, amount, whole_number
from plywise.core.result import Result
from plywise.evaluators.weights import Weights
from plywise.runtime.table import DEFAULT_MEMORY

if TYPE_CHECKING:
    from plywise.books import Book

TEXTBOOK = ("minimax", "alphabeta")
ALGORITHMS = ("auto", "pvs", *TEXTBOOK, "expectimax", "maxn", "paranoid", "mcts", "ismcts", "cfr")
MAX_THREADS = 256
MAX_LEVEL = 10

_THREADED_PEERS = {
    **dict.fromkeys(TEXTBOOK, "pvs"),
    **dict.fromkeys(("expectimax", "maxn", "paranoid"), "mcts"),
    "cfr": "ismcts",
}


class Keywords(TypedDict, total=False):
    """The options as keyword arguments. `Engine` says what each one does."""

    time: float | None
    depth: int | None
    nodes: int | None
    algorithm: str
    exact: bool
    threads: int
    seed: int | None
    memory: float
    progress: Callable[[Result], object] | None
    compiled: bool
    cutoff: Callable[[Any, int], bool] | None
    evaluate: Callable[[Any], Any] | str | None
    weights: Weights | str | os.PathLike[str] | None
    level: int | None
    without: str | Collection[str] | None
    lines: int
    among: Collection[Any] | None
    clock: float | Sequence[float | None] | None
    ponder: bool
    exploration: float | None
    playout: float | None
    opponent: str | float | Callable[[Any], Any] | None
    safe: bool
    book: "Book | str | os.PathLike[str] | None"
    strategy: str | os.PathLike[str] | None


@dataclass
class Options:
    time: float | None = None
    depth: int | None = None
    nodes: int | None = None
    algorithm: str = "auto"
    exact: bool = False
    threads: int = 1
    seed: int | None = None
    memory: float = DEFAULT_MEMORY
    progress: Callable[[Result], object] | None = None
    compiled: bool = True
    cutoff: Callable[[Any, int], bool] | None = None
    evaluate: Callable[[Any], Any] | str | None = None
    weights: Weights | str | os.PathLike[str] | None = None
    level: int | None = None
    without: str | Collection[str] = ()
    lines: int = 1
    among: Collection[Any] | None = None
    clock: float | Sequence[float | None] | None = None
    ponder: bool = False
    exploration: float | None = None
    playout: float | None = None
    opponent: str | float | Callable[[Any], Any] | None = None
    safe: bool = False
    book: "Book | str | os.PathLike[str] | None" = None
    strategy: str | os.PathLike[str] | None = None
    limits: Limits = field(init=False)
    game_clock: GameClock | None = field(init=False, default=None)
    heuristics: int = field(init=False)

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> Self:
        """The options that these keywords give. None stands for any option's default."""
        for name in keywords:
            if name not in Keywords.__annotations__:
                known = ", ".join(option.name for option in fields(cls) if option.init)
                raise PlywiseError(f"There is no option {name!r}. The options are: {known}.")
        return cls(**{name: value for name, value in keywords.items() if value is not None})

    def __post_init__(self) -> None:
        self.limits = Limits(self.time, self.depth, self.nodes)
        if self.clock is not None:
            self.game_clock = GameClock.of(self.clock)
            most = math.inf if self.limits.time is None else self.limits.time
            self.limits = replace(self.limits, time=min(most, self.game_clock.most()))
        self.heuristics = ORDERING if self.exact else EVERYTHING
        if self.without:
            self.heuristics &= ~heuristics_named(self.without)
        self.lines = whole_number("lines", self.lines, least=1)
        if self.among is not None and (
            isinstance(self.among, str) or not isinstance(self.among, Collection) or not self.among
        ):
            raise PlywiseError(f"among must be a list of one or more moves, not {self.among!r}.")
        self.threads = whole_number("threads", self.threads, least=1, most=MAX_THREADS)
        if not 0 < amount("memory", self.memory, "megabytes") < math.inf:
            raise PlywiseError(f"memory must be above 0 megabytes and finite, not {self.memory}.")
        if self.seed is not None and not hasattr(self.seed, "__index__"):
            raise PlywiseError(f"seed must be a whole number, not {self.seed!r}.")
        for name in ("progress", "cutoff", "evaluate"):
            hook = getattr(self, name)
            if not (hook is None or callable(hook) or (name, type(hook)) == ("evaluate", str)):
                raise PlywiseError(f"{name} must be a function, not {hook!r}.")
        if self.weights is not None and self.evaluate is not None:
            raise PlywiseError("Give weights or evaluate, not both.")
        if self.algorithm not in ALGORITHMS:
            raise PlywiseError(
                f"There is no algorithm {self.algorithm!r}. Choose from: {', '.join(ALGORITHMS)}."
            )
        if self.strategy is not None:
            if not isinstance(self.strategy, str | os.PathLike):
                raise PlywiseError(f"strategy must be a file's path, not {self.strategy!r}.")
            if self.algorithm not in ("auto", "cfr") or self.level is not None:
                raise PlywiseError("A strategy is played by cfr, at full strength.")
            self.algorithm = "cfr"
        if self.algorithm == "auto" and self.cutoff is not None:
            self.algorithm = "alphabeta"
        self._check_sampling()
        self._check_opponent()
        if self.cutoff is not None and self.algorithm not in TEXTBOOK:
            raise PlywiseError(f"{self.algorithm} takes no cutoff. Use alphabeta, or give a depth.")
        if self.threads > 1 and (peer := _THREADED_PEERS.get(self.algorithm)):
            raise PlywiseError(f"{self.algorithm} runs on one thread. Use {peer} for more.")
        selects = self.algorithm in ("auto", "pvs", "mcts") and self.opponent is None
        if (self.lines > 1 or self.among) and (not selects or self.level):
            raise PlywiseError("lines and among are for pvs and mcts, at full strength.")
        if self.level is not None:
            self.level = whole_number("level", self.level, least=1, most=MAX_LEVEL)
            if self.algorithm in TEXTBOOK or self.exact:
                rival = "exact" if self.exact else self.algorithm
                raise PlywiseError(f"{rival} makes no mistakes on purpose, so it takes no level.")

    def _check_opponent(self) -> None:
        """A model that is not a function becomes the chance of a random move."""
        given = self.opponent
        if given is None:
            if self.safe:
                raise PlywiseError("safe needs an opponent to set traps for: opponent=random.")
            return
        if not callable(given):
            self.opponent = math.nan
            if isinstance(given, str) and given.strip().lower() == "random":
                self.opponent = 1.0
            elif not isinstance(given, bool):
                with suppress(TypeError, ValueError):
                    self.opponent = float(given)
            if not 0 <= self.opponent <= 1:
                raise PlywiseError(
                    "opponent is random, the chance of a random move (from 0 to 1), "
                    f"or in Python a function, not {given!r}."
                )
        if self.algorithm not in ("auto", "pvs", "expectimax", "maxn"):
            raise PlywiseError(f"{self.algorithm} takes no opponent. Leave the algorithm at auto.")
        if self.exact or self.threads > 1:
            raise PlywiseError("A search against an opponent takes neither exact nor threads.")

    def _check_sampling(self) -> None:
        """`exploration` and `playout` belong to the searches that sample."""
        if self.exploration is None and self.playout is None:
            return
        if math.isinf(amount("exploration", self.exploration or 0, "utility ranges")):
            raise PlywiseError("exploration must be finite.")
        if self.playout not in (None, math.inf):
            self.playout = whole_number("playout", self.playout, least=0)
        if self.algorithm not in ("auto", "mcts", "ismcts") or self.opponent is not None:
            raise PlywiseError("exploration and playout are options of mcts and ismcts.")

    def asks_for_sampling(self) -> bool:
        return self.exploration is not None or self.playout is not None
