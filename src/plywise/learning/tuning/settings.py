"""What a run of `tune` was asked to do, checked, and the time that it has to do it."""

import math
import os
import shlex
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from numbers import Real

from plywise.core.errors import PlywiseError
from plywise.core.limits import Limits, amount, whole_number

METHODS = ("results", "td")
DEFAULT_SECONDS = 15.0
DEFAULT_DEPTH = 3


@dataclass
class Settings:
    """The options that decide which weights are learned. `tune` says what each one does."""

    time: float | None = None
    games: int | None = None
    seed: int = 0
    method: str | None = None
    depth: int | None = None
    nodes: int | None = None
    zero: bool = False
    data: str | None = None
    for_mover: bool = False
    ridge: float = 10.0

    def __post_init__(self) -> None:
        if self.method not in (None, *METHODS):
            raise PlywiseError(f"There is no method {self.method!r}. Choose results or td.")
        if self.time is not None and not 0 < amount("time", self.time, "seconds") < math.inf:
            raise PlywiseError(f"time must be above 0 seconds and finite, not {self.time}.")
        if self.games is not None:
            self.games = whole_number("games", self.games, least=1)
        if not hasattr(self.seed, "__index__"):
            raise PlywiseError(f"seed must be a whole number, not {self.seed!r}.")
        self.seed = int(self.seed)
        limits = Limits(depth=self.depth, nodes=self.nodes)
        self.depth, self.nodes = limits.depth, limits.nodes
        if not isinstance(self.ridge, Real) or not 0 < self.ridge < math.inf:
            raise PlywiseError(f"ridge must be a number above 0, not {self.ridge!r}.")
        if self.data is not None and self.games is not None:
            raise PlywiseError("games counts games of self-play, so leave it out with data.")
        if self.data is None and self.for_mover:
            raise PlywiseError("for_mover describes a file of results, so it needs data.")
        if self.time is None and self.games is None and self.data is None:
            self.time = DEFAULT_SECONDS

    def limits(self) -> dict[str, int | None]:
        """Those of each search, as an engine's options."""
        return {"depth": self.depth or (None if self.nodes else DEFAULT_DEPTH), "nodes": self.nodes}

    def effort(self) -> str:
        """The same in words: `depth 4`, `2,000 nodes`, or both."""
        depth, nodes = self.limits().values()
        parts = [f"depth {depth}" if depth else "", f"{nodes:,} nodes" if nodes else ""]
        return " and ".join(filter(None, parts))

    def command(self, spec: str, weights: str | None) -> str:
        """The command line that repeats this run."""
        words = ["plywise", "tune", spec, *(["--weights", weights] if weights else [])]
        for option in fields(self):
            value = getattr(self, option.name)
            if value != option.default or option.name == "seed":
                words.append("--" + option.name.replace("_", "-"))
                words += [] if value is True else [str(value).removesuffix(".0")]
        return shlex.join(words)


class Budget:
    """Deadlines, as values of `time.time()` so that they mean the same in a worker."""

    def __init__(self, seconds: float | None) -> None:
        self._began = time.time()
        self._end = math.inf if seconds is None else self._began + seconds

    def ensure(self, seconds: float) -> None:
        """Run late rather than do nothing, where loading libraries has used up the time."""
        self._end = max(self._end, time.time() + seconds)

    def left(self) -> float:
        return self._end - time.time()

    def elapsed(self) -> float:
        return time.time() - self._began

    def deadline(self, share: float) -> float:
        """When this share of the time that is left will have gone."""
        return time.time() + share * self.left()

    @contextmanager
    def paused(self) -> Iterator[None]:
        began = time.time()
        yield
        pause = time.time() - began
        self._began += pause
        self._end += pause


def path_text(name: str, path: object) -> str | None:
    if path is not None and not isinstance(path, str | os.PathLike):
        raise PlywiseError(f"{name} must be a file's name, not {path!r}.")
    return None if path is None else str(os.fspath(path))
