"""An engine's options. Keywords, flags, players' text and refusals all come from this table."""

# ruff: noqa: RUF009 (`Option.default` makes a dataclass field)
import math
import os
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Any, Self

from plywise.algorithms.catalogue import ALGORITHMS
from plywise.algorithms.pvs.heuristics import EVERYTHING, ORDERING, heuristics_named
from plywise.algorithms.time_manager import GameClock
from plywise.core.errors import PlywiseError
from plywise.core.limits import Limits, amount, whole_number
from plywise.core.result import Result
from plywise.evaluators.weights import Weights
from plywise.runtime.table import DEFAULT_MEMORY

MAX_THREADS = 256
MAX_LEVEL = 10
ALGORITHM_NAMES = ("auto", *ALGORITHMS)


@dataclass(frozen=True)
class Option:
    help: str
    typed_as: type | None = None
    """What it is in a flag or in a player's text. None if only Python can give it."""
    metavar: str | None = None
    check: Callable[[str, Any], Any] | None = None
    """Takes its name and a value. Gives the value to use, or raises a `PlywiseError`."""
    excludes: tuple[str, ...] = ()
    needs: str | None = None

    def default(self, value: Any = None) -> Any:
        return field(default=value, metadata={"option": self})


def _requiring(wanted: str, test: Callable[[Any], object]) -> Callable[[str, Any], Any]:
    def check(name: str, value: Any) -> Any:
        if not test(value):
            raise PlywiseError(f"{name} must be {wanted}, not {value!r}.")
        return value

    return check


def _algorithm(_: str, name: str) -> str:
    if name not in ALGORITHM_NAMES:
        choices = ", ".join(ALGORITHM_NAMES)
        raise PlywiseError(f"There is no algorithm {name!r}. Choose from: {choices}.")
    return name


def _opponent(_: str, given: Any) -> Any:
    """A model that is not a function becomes the chance of a random move."""
    if callable(given):
        return given
    if isinstance(given, str) and given.strip().lower() == "random":
        return 1.0
    with suppress(TypeError, ValueError):
        if not isinstance(given, bool) and 0 <= float(given) <= 1:
            return float(given)
    raise PlywiseError(
        "opponent is random, the chance of a random move (from 0 to 1), "
        f"or in Python a function, not {given!r}."
    )


def _network(name: str, given: Any) -> Any:
    from plywise.evaluators.network.file import read_network
    from plywise.evaluators.network.model import Network

    return given if isinstance(given, Network) else read_network(_path(name, given))


def _endgames(name: str, given: Any) -> Any:
    from plywise.runtime.endgames.file import Database, read_database

    return given if isinstance(given, Database) else read_database(_path(name, given))


def _playout(name: str, plies: Any) -> float:
    return math.inf if plies == math.inf else whole_number(name, plies, least=0)


_count = partial(whole_number, least=1)
_function = _requiring("a function", callable)
_function_or_name = _requiring("a function", lambda given: callable(given) or type(given) is str)
_integer = _requiring("a whole number", lambda given: hasattr(given, "__index__"))
_path = _requiring("a file's path", lambda given: isinstance(given, str | os.PathLike))
_moves = _requiring(
    "a list of one or more moves",
    lambda given: isinstance(given, Collection) and not isinstance(given, str) and len(given),
)
_megabytes = _requiring(
    "above 0 megabytes and finite",
    lambda given: 0 < amount("memory", given, "megabytes") < math.inf,
)
_finite = _requiring("finite", lambda given: amount("exploration", given, "ranges") < math.inf)


@dataclass
class Options:
    time: float | None = Option("Stop after this long.", float, "SECONDS").default()
    depth: int | None = Option("Stop at this depth.", int, "PLIES").default()
    nodes: int | None = Option("Stop after this many positions.", int, "N").default()
    clock: Any = Option("The seconds left for the game, or (left, increment, moves).").default()
    ponder: bool = Option("Count time only from `ponder_hit` on.").default(False)
    level: int | None = Option(
        "Play at this strength; 1 is weakest.",
        int,
        "1-10",
        partial(_count, most=MAX_LEVEL),
        excludes=("exact", "strategy"),
    ).default()
    algorithm: str = Option(
        f"One of: {', '.join(ALGORITHM_NAMES)}.", str, "NAME", _algorithm
    ).default("auto")
    exact: bool = Option("Give minimax's value and move.", bool).default(False)
    threads: int = Option(
        "Search on this many threads.", int, "N", partial(_count, most=MAX_THREADS)
    ).default(1)
    memory: float = Option("The size of the table or the tree.", float, "MB", _megabytes).default(
        DEFAULT_MEMORY
    )
    seed: int | None = Option("Seed every random choice.", int, "N", _integer).default()
    compiled: bool = Option("False runs the search in the interpreter.", bool).default(True)
    progress: Callable[[Result], object] | None = Option(
        "Called with a `Result` after each iteration.", check=_function
    ).default()
    evaluate: Callable[[Any], Any] | str | None = Option(
        "Estimate with this method of the game.", str, "METHOD", _function_or_name
    ).default()
    weights: Weights | str | os.PathLike[str] | None = Option(
        "Estimate with these weights.", str, "FILE", excludes=("evaluate",)
    ).default()
    network: Any = Option(
        "Estimate with this network, saved by learn.",
        str,
        "FILE",
        _network,
        excludes=("evaluate", "weights"),
    ).default()
    lines: int = Option(
        "Find this many best moves.", int, "N", _count, excludes=("level", "opponent")
    ).default(1)
    among: Collection[Any] | None = Option(
        "The only moves to consider.", check=_moves, excludes=("level", "opponent")
    ).default()
    without: str | Collection[str] | None = Option(
        "Switch heuristics off: quiescence, ...", str, "NAMES"
    ).default()
    cutoff: Callable[[Any, int], bool] | None = Option(
        "`cutoff(state, ply)` says where to stop and estimate.", check=_function
    ).default()
    exploration: float | None = Option("How widely sampling looks.", float, "C", _finite).default()
    playout: float | None = Option(
        "How far sampling plays before it estimates.", float, "PLIES", _playout
    ).default()
    opponent: Any = Option(
        "Expect mistakes: random, or the chance of a random move.",
        str,
        "MODEL",
        _opponent,
        excludes=("exact", "threads", "exploration", "playout"),
    ).default()
    safe: bool = Option(
        "With an opponent, set only traps that risk nothing.", bool, needs="opponent"
    ).default(False)
    endgames: Any = Option(
        "Look positions up in this database, saved by endgames.",
        str,
        "FILE",
        _endgames,
        excludes=("exact", "opponent"),
    ).default()
    book: Any = Option("Play from this opening book.", str, "FILE").default()
    strategy: str | os.PathLike[str] | None = Option(
        "Play this strategy, saved by solve --out.", str, "FILE", _path
    ).default()

    checkpoint: str | os.PathLike[str] | None = Option(
        "Keep the work of mccfr in this file, and go on from it.",
        check=_path,
        excludes=("strategy",),
    ).default()
    player: int | None = Option(
        "Whose move is wanted, where all move at once.", int, "N", partial(whole_number, least=0)
    ).default()

    named: frozenset[str] = frozenset()
    """The options that the caller set, even if to their defaults."""

    # Worked out from the above.
    given: set[str] = field(init=False)
    """The names of the options that differ from their defaults."""
    limits: Limits = field(init=False)
    game_clock: GameClock | None = field(init=False)
    heuristics: int = field(init=False)

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> Self:
        """The options that these keywords give. None stands for any option's default."""
        for name in keywords.keys() - OPTIONS.keys():
            known = ", ".join(OPTIONS)
            raise PlywiseError(f"There is no option {name!r}. The options are: {known}.")
        named = {name: value for name, value in keywords.items() if value is not None}
        return cls(**named, named=frozenset(named))

    def __post_init__(self) -> None:
        self.given = set()
        for name, default in _DEFAULTS.items():
            if (value := getattr(self, name)) is not default:
                if check := OPTIONS[name].check:
                    setattr(self, name, value := check(name, value))
                if default is None or value != default:
                    self.given.add(name)
        self.limits = Limits(self.time, self.depth, self.nodes)
        self.game_clock = None if self.clock is None else GameClock.of(self.clock)
        if self.game_clock:
            most = math.inf if self.limits.time is None else self.limits.time
            self.limits = replace(self.limits, time=min(most, self.game_clock.most()))
        self.heuristics = ORDERING if self.exact else EVERYTHING
        if self.without:
            self.heuristics &= ~heuristics_named(self.without)
        else:
            self.given.discard("without")
        self._check_together()

    def _check_together(self) -> None:
        for name in sorted(self.given):
            option = OPTIONS[name]
            for other in self.given.intersection(option.excludes):
                raise PlywiseError(f"Give {name} or {other}, not both.")
            if option.needs and option.needs not in self.given:
                raise PlywiseError(f"{name} needs the option {option.needs}.")
        if self.algorithm == "auto" and self.cutoff:
            self.algorithm = "alphabeta"
        if self.strategy and self.algorithm in ("auto", "cfr", "mccfr"):
            from plywise.algorithms.mccfr.file import read_compact

            is_compact = os.path.isfile(self.strategy) and read_compact(self.strategy, whole=False)
            self.algorithm = "mccfr" if is_compact else "cfr"
        if self.algorithm != "auto":
            self.check_taken_by(self.algorithm)

    def check_taken_by(self, algorithm: str, *excused: str) -> None:
        for name in sorted(self.refused_by(algorithm).difference(excused)):
            takers = [other for other in ALGORITHMS if name not in _REFUSED[other]]
            raise PlywiseError(f"{algorithm} takes no {name}, which is for {either(takers)}.")

    def refused_by(self, algorithm: str) -> set[str]:
        return self.given & _REFUSED[algorithm]


def either(names: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


OPTIONS: dict[str, Option] = {f.name: f.metadata["option"] for f in fields(Options) if f.metadata}
_DEFAULTS = {f.name: f.default for f in fields(Options) if f.metadata}
_TAKEN = {name: set(algorithm.takes.split()) for name, algorithm in ALGORITHMS.items()}
_REFUSED = {name: set().union(*_TAKEN.values()) - taken for name, taken in _TAKEN.items()}
