"""One request to an engine, and the making of its result."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from plywise.core.game import CHANCE, Game
from plywise.core.limits import Limits
from plywise.core.result import Result
from plywise.runtime.rules import side
from plywise.runtime.runner import Runner
from plywise.runtime.table import Memory
from plywise.runtime.traits import Traits
from plywise.runtime.worker import NO_NODE_LIMIT

if TYPE_CHECKING:
    from plywise.engine.options import Options


@dataclass(slots=True)
class Job:
    state: Game
    options: "Options"
    limits: Limits
    runner: Runner
    memory: Memory
    age: int
    """How many jobs the table has served before this one."""
    spent: int = 0
    """Nodes used by the stages of this job that have ended."""
    kept: dict[str, Any] = field(default_factory=dict)
    """What the engine has learnt that holds for every game it plays, such as a strategy."""

    @property
    def traits(self) -> Traits:
        return self.runner.traits

    def nodes_left(self) -> int:
        return min(self.limits.nodes or NO_NODE_LIMIT, NO_NODE_LIMIT) - self.spent

    def is_over(self) -> bool:
        return self.nodes_left() <= 0 or self.runner.clock.is_over()

    def threads(self) -> int:
        """Interpreted threads would only take turns, and a level must be repeatable."""
        return self.options.threads if self.runner.compiled and not self.options.level else 1

    def result(
        self,
        algorithm: str,
        value: float,
        line: list[Any],
        *,
        depth: int,
        proven: bool,
        plies: int | None = None,
    ) -> Result:
        """`value` is for the player to move."""
        first = _tidy(side(self.state) * value)
        values = (first, _tidy(-first))[: self.state.players]
        return Result(
            move=line[0] if line else None,
            value=_tidy(value) if len(values) > 1 else first,
            values=values,
            proven=proven,
            plies=plies if line else 0,
            line=line,
            depth=depth,
            nodes=self.spent,
            seconds=self.runner.clock.elapsed(),
            algorithm=algorithm,
            compiled=self.runner.compiled,
        )

    def result_for_all(
        self,
        algorithm: str,
        values: Sequence[float],
        line: list[Any],
        *,
        depth: int,
        proven: bool,
        plies: int | None = None,
    ) -> Result:
        """A result from one value a player. Where chance is to move, there is no move to choose."""
        tidy, player = tuple(map(_tidy, values)), self.state.player
        result = self.result(algorithm, 0, line, depth=depth, proven=proven, plies=plies)
        if player == CHANCE and self.state.outcome() is None:
            result = replace(result, move=None, line=[], plies=plies)
        return replace(result, value=tidy[player if 0 < player < len(tidy) else 0], values=tidy)

    def report(self, result: Result) -> None:
        if self.options.progress is not None:
            self.options.progress(unproven(result) if self.runner.presumes_zero_sum else result)


def unproven(result: Result) -> Result:
    alternatives = tuple(map(unproven, result.alternatives))
    return replace(result, proven=False, plies=None, alternatives=alternatives)


def _tidy(value: float) -> float:
    """Whole values as ints, so that a draw never prints as -0.0."""
    return int(value) if abs(value) < 2**53 and value == int(value) else value
