"""How much a run of `tune` or `learn` is asked to do, and the time that it has left."""

import math
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from plywise.core.errors import PlywiseError
from plywise.core.limits import amount, whole_number


@dataclass
class Effort:
    time: float | None = None
    games: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.time is not None and not 0 < amount("time", self.time, "seconds") < math.inf:
            raise PlywiseError(f"time must be above 0 seconds and finite, not {self.time}.")
        if self.games is not None:
            self.games = whole_number("games", self.games, least=1)
        if not hasattr(self.seed, "__index__"):
            raise PlywiseError(f"seed must be a whole number, not {self.seed!r}.")
        self.seed = int(self.seed)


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
