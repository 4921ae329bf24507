"""One request to an engine, and the `Search` that carries it out."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

from plywise.core.errors import IllegalMove
from plywise.core.game import CHANCE, Game
from plywise.core.limits import MAX_PLY, Limits
from plywise.core.result import Result
from plywise.runtime.clock import Clock
from plywise.runtime.kept import Kept
from plywise.runtime.profile import GameProfile
from plywise.runtime.rules import side
from plywise.runtime.runner import Runner
from plywise.runtime.table import Memory
from plywise.runtime.traits import Traits
from plywise.runtime.worker import NO_NODE_LIMIT, Worker

if TYPE_CHECKING:
    from plywise.engine.options import Options


W = TypeVar("W", bound=Worker)


@dataclass(slots=True)
class Job:
    state: Game
    options: "Options"
    limits: Limits
    runner: Runner
    memory: Memory
    age: int
    """How many jobs the table has served before this one."""
    kept: Kept
    fastest: bool = False
    """Whether a solver must also find the length of perfect play."""
    is_solving: bool = False
    spent: int = 0
    """Nodes used so far, by all the stages of this job."""

    @property
    def traits(self) -> Traits:
        return self.runner.traits

    @property
    def clock(self) -> Clock:
        return self.runner.clock

    @property
    def profile(self) -> GameProfile:
        return self.runner.setup.profile

    def worker(self, kind: type[W], *extras: Any) -> W:
        return self.runner.workers(kind, 1, *extras)[0]

    def crew(self, kind: type[W], *extras: Any) -> list[W]:
        """A worker for each thread."""
        return self.runner.workers(kind, self.threads(), *extras)

    def last_depth(self) -> int:
        return min(self.limits.depth or MAX_PLY, MAX_PLY)

    def tie_seed(self) -> int:
        """What breaks ties between best moves at random. 0 leaves them to the game's order."""
        seed = None if self.options.exact else self.options.seed
        return 0 if seed is None else random.Random(int(seed)).randrange(1, 1 << 62)

    def excluded_places(self) -> list[int]:
        """The places of the root's moves that `among` leaves out."""
        among = self.options.among
        if among is None or not (legal := self.runner.listed_moves(self.state)):
            return []
        for move in among:
            if move not in legal:
                raise IllegalMove(f"{move!r}, given in among, is illegal in {self.state!r}.")
        return [place for place, move in enumerate(legal) if move not in among]

    def nodes_left(self) -> int:
        return min(self.limits.nodes or NO_NODE_LIMIT, NO_NODE_LIMIT) - self.spent

    def is_over(self) -> bool:
        return self.nodes_left() <= 0 or self.clock.is_over()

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
            seconds=self.clock.elapsed(),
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

    def at_a_glance(self, algorithm: str, *, averages: bool = True) -> Result:
        """An answer without search: the game's end, or else its first move and its estimates."""
        rules, state = self.runner.interpreted_rules(), self.state.copy()
        if averages:
            if not (over := rules.judge_all(state)):
                rules.estimate_all(state)
            values = list(rules.shares.items)
        else:
            over, utility = rules.judge(state)
            value = utility if over else rules.estimate(state)
            values = [value, -value][: state.players]
        line = [] if over or not rules.expand_outcomes(state, 0) else [rules.moves[0]]
        return self.result_for_all(algorithm, values, line, depth=0, proven=over)

    def with_effort(self, result: Result) -> Result:
        """An earlier result, with all the nodes and the time that have been spent since."""
        return replace(result, nodes=self.spent, seconds=self.clock.elapsed())

    def report(self, result: Result) -> None:
        if self.options.progress is not None:
            self.options.progress(unproven(result) if self.runner.presumes_zero_sum else result)


class Search(ABC):
    """One algorithm at work on one job. Making it builds and compiles its workers."""

    def __init__(self, job: Job) -> None:
        self.job = job

    def prepare(self) -> None:  # noqa: B027
        """Do now whatever else the first search would do off the clock."""

    @abstractmethod
    def run(self) -> Result:
        """Search until a limit or a final answer, adding to `job.spent`."""


def unproven(result: Result) -> Result:
    alternatives = tuple(map(unproven, result.alternatives))
    return replace(result, proven=False, plies=None, alternatives=alternatives)


def _tidy(value: float) -> float:
    """Whole values as ints, so that a draw never prints as -0.0."""
    return int(value) if abs(value) < 2**53 and value == int(value) else value
