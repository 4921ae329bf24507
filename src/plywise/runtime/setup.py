"""What a search is specialised for."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from plywise.compiler import Shape
from plywise.core.game import Game
from plywise.evaluators.evaluator import Evaluator
from plywise.runtime.endgames.tables import Tables
from plywise.runtime.profile import GameProfile


@dataclass(frozen=True)
class Setup:
    profile: GameProfile
    evaluator: Evaluator
    cutoff: Callable[[Any, int], bool] | None = None
    opponent: Callable[[Any], Any] | None = None
    endgames: Tables | None = None
    utility_range: tuple[float, float] = (-math.inf, math.inf)
    position_shape: Shape | None = None
    move_shape: Shape | None = None
    """Both shapes are None in the interpreter."""

    @property
    def game(self) -> type[Game]:
        return self.profile.game

    @property
    def hooks(self) -> frozenset[str]:
        return self.profile.hooks

    @property
    def evaluate(self) -> Callable[[Any], Any] | None:
        """The caller's own estimate, if they gave one."""
        return getattr(self.evaluator, "function", None)
