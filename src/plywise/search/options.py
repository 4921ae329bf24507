"""An engine's options, checked."""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self, TypedDict

from plywise.core.errors import PlywiseError
from plywise.core.limits import Limits, amount, whole_number
from plywise.core.result import Result
from plywise.core.weights import Weights

TEXTBOOK = ("minimax", "alphabeta")
ALGORITHMS = ("auto", "pvs", *TEXTBOOK)
DEFAULT_MEMORY = 128
MAX_THREADS = 256
MAX_LEVEL = 10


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
    evaluate: Callable[[Any], Any] | None
    weights: Weights | str | os.PathLike[str] | None
    level: int | None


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
    evaluate: Callable[[Any], Any] | None = None
    weights: Weights | str | os.PathLike[str] | None = None
    level: int | None = None
    limits: Limits = field(init=False)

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
        self.threads = whole_number("threads", self.threads, least=1, most=MAX_THREADS)
        if not 0 < amount("memory", self.memory, "megabytes") < math.inf:
            raise PlywiseError(f"memory must be above 0 megabytes and finite, not {self.memory}.")
        if self.seed is not None and not hasattr(self.seed, "__index__"):
            raise PlywiseError(f"seed must be a whole number, not {self.seed!r}.")
        for name in ("progress", "cutoff", "evaluate"):
            if getattr(self, name) is not None and not callable(getattr(self, name)):
                raise PlywiseError(f"{name} must be a function, not {getattr(self, name)!r}.")
        if self.weights is not None and self.evaluate is not None:
            raise PlywiseError("Give weights or evaluate, not both.")
        if self.algorithm not in ALGORITHMS:
            raise PlywiseError(
                f"There is no algorithm {self.algorithm!r}. Choose from: {', '.join(ALGORITHMS)}."
            )
        if self.algorithm == "auto":
            self.algorithm = "pvs" if self.cutoff is None else "alphabeta"
        if self.cutoff is not None and self.algorithm not in TEXTBOOK:
            raise PlywiseError(f"{self.algorithm} takes no cutoff. Use alphabeta, or give a depth.")
        if self.threads > 1 and self.algorithm in TEXTBOOK:
            raise PlywiseError(f"{self.algorithm} runs on one thread. Use pvs for more.")
        if self.level is not None:
            self.level = whole_number("level", self.level, least=1, most=MAX_LEVEL)
            if self.algorithm in TEXTBOOK or self.exact:
                rival = "exact" if self.exact else self.algorithm
                raise PlywiseError(f"{rival} makes no mistakes on purpose, so it takes no level.")
