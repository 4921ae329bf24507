"""When a search must end."""

import math
import sys
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Final

from plywise.core.errors import PlywiseError

MAX_PLY: Final = 1000
"""No search looks further ahead than this."""

MAX_MOVES: Final = 65_535
"""The most moves that one position may have."""


@dataclass(frozen=True, slots=True)
class Limits:
    """A search ends at whichever limit comes first. None is no limit."""

    time: float | None = None
    depth: int | None = None
    nodes: int | None = None

    def __post_init__(self) -> None:
        if self.time is not None:
            object.__setattr__(self, "time", amount("time", self.time, "seconds"))
        if self.depth is not None:
            object.__setattr__(self, "depth", whole_number("depth", self.depth, least=1))
        if self.nodes is not None:
            object.__setattr__(self, "nodes", whole_number("nodes", self.nodes, least=1))

    def __bool__(self) -> bool:
        return not (self.time is None and self.depth is None and self.nodes is None)


def amount(name: str, value: object, unit: str) -> float:
    """An option that must be a number from zero up."""
    if isinstance(value, Integral) and abs(int(value)) > sys.float_info.max:
        raise PlywiseError(f"{name} is too large a number of {unit}.")
    if isinstance(value, bool) or not isinstance(value, Real) or not float(value) >= 0:
        raise PlywiseError(f"{name} must be a number of {unit}, 0 or more, not {value!r}.")
    return float(value)


def whole_number(name: str, value: object, *, least: int, most: float = math.inf) -> int:
    """An option that must be a whole number in a range. `1e6` counts as one."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    allowed = f"{least} or more" if most == math.inf else f"from {least} to {most}"
    raise PlywiseError(f"{name} must be a whole number, {allowed}, not {value!r}.")
