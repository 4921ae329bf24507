"""What a run of `tune` was asked to do, checked."""

import math
import shlex
from dataclasses import dataclass, fields
from numbers import Real

from plywise.core.errors import PlywiseError
from plywise.core.limits import Limits
from plywise.learning.budget import Effort

METHODS = ("results", "td")
DEFAULT_SECONDS = 15.0
DEFAULT_DEPTH = 3


@dataclass
class Settings(Effort):
    """The options that decide which weights are learned. `tune` says what each one does."""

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
        super().__post_init__()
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
