"""The matches that follow training: which search suits the network, and whether it is better."""

from dataclasses import replace
from typing import Any, Final

from plywise.core.game import Game
from plywise.core.inheritance import own_estimate
from plywise.engine.engine import Engine
from plywise.engine.plan import usual_search
from plywise.evaluators.network.model import Design, Network
from plywise.learning.budget import Budget, Effort
from plywise.learning.network.rounds import Course
from plywise.learning.validation import Validation, validate
from plywise.parallel import Pool
from plywise.runtime.profile import traits_of

_USUAL_SHARE, _MOST_SHARE = 0.1, 0.3  # of the time
_LONGEST: Final = 90.0  # seconds, unless the games are so long that this allows too few
_SECONDS_TO_END: Final = 1.0  # For the plot, and for the workers to stop.
_GAMES_WANTED: Final = 160
_MOST_GAMES: Final = 400
_UNTIMED_GAMES: Final = 40
_GAMES_TO_CHOOSE: Final = 20
_SHORTEST_MOVE, _LONGEST_MOVE = 0.001, 0.05
_MOVE_OVERHEAD: Final = 0.0007


def searches_for(game: type[Game], design: Design) -> list[str]:
    """Two to choose between, the likelier first."""
    traits = traits_of(game)
    if traits.hidden:
        return ["ismcts"] * 2
    if design.moves and not own_estimate(game):
        return ["mcts", "bestfirst"]
    searches = ["bestfirst", usual_search(traits)]
    return searches[::-1] if traits.chance or own_estimate(game) else searches


class Exam:
    def __init__(self, pool: Pool, course: Course, effort: Effort, budget: Budget) -> None:
        self._pool, self._course, self._effort, self._budget = pool, course, effort, budget
        self.move_seconds = _SHORTEST_MOVE

    def begins_at(self) -> float:
        """The `time.time()` at which training must end. Longer games need longer matches."""
        total = self._effort.time or 0.0
        needed = self._moves_wanted() * (_SHORTEST_MOVE + _MOVE_OVERHEAD)
        reserve = max(min(_USUAL_SHARE * total, _LONGEST), needed) + _SECONDS_TO_END
        return self._budget.deadline(1) - min(reserve, _MOST_SHARE * total)

    def hold(self, old: Network | None) -> tuple[Network, Validation]:
        """The network with its best search, and its match against `old` or the default engine."""
        searches = searches_for(type(self._pool.state), self._course.network.design)
        new, other = (replace(self._course.network, search=name) for name in searches)
        with self._budget.paused():
            list(self._pool.run(_prepare, [(new, other, old)] * self._pool.size))
        seconds = self._effort.time and max(self._budget.left() - _SECONDS_TO_END, 0.5)
        budget = Budget(seconds)
        affordable = (seconds or 0) / self._moves_wanted() - _MOVE_OVERHEAD
        self.move_seconds = round(min(max(affordable, _SHORTEST_MOVE), _LONGEST_MOVE), 3)

        games = _GAMES_WANTED * (affordable + _MOVE_OVERHEAD) / (_SHORTEST_MOVE + _MOVE_OVERHEAD)
        if new != other and (seconds is None or games >= 2 * _GAMES_TO_CHOOSE):
            trial = self._match(other, new, budget.deadline(0.55))
            is_ahead = (trial.lead or 0) > 0 if trial.measure == "utility" else trial.score > 0.5
            new = other if is_ahead else new
        found = self._match(new, old, budget.deadline(1))
        return new, replace(found, opponent="old network" if old else "default engine")

    def _moves_wanted(self) -> float:
        """By each worker."""
        return _GAMES_WANTED * self._course.game_length / self._pool.size

    def _match(self, new: Network, old: Network | None, deadline: float) -> Validation:
        sides: list[dict[str, Any]] = [
            {"network": n, "time": self.move_seconds} for n in (new, old)
        ]
        games = _MOST_GAMES if self._effort.time else _UNTIMED_GAMES
        return validate(self._pool, *sides, games=games, seed=self._effort.seed, deadline=deadline)


def _prepare(start: Game, networks: tuple[Network | None, ...]) -> None:
    """On a worker, whose layouts self-play may have widened."""
    for network in networks:
        Engine(network=network).prepare(start)
