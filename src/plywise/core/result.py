"""What a search found."""

from dataclasses import dataclass
from typing import Any

from plywise.core.game import Game
from plywise.core.services import service


class _Placed:
    """Room for the position searched. As a field it would be compared, printed and pickled."""

    __slots__ = ("_position",)


@dataclass(frozen=True, slots=True)
class Result(_Placed):
    """The answer of `search`, `solve` or an `Engine`."""

    move: Any
    """The best move found. None only if the game is over."""
    value: float
    """For the player to move: the utility if `proven`, else the estimate."""
    values: tuple[float, ...]
    """The same for each player."""
    proven: bool
    """Whether `value` is the utility under perfect play, and `move` attains it."""
    plies: int | None
    """How long perfect play lasts, where that is known. Heuristics may miss a quicker win."""
    line: list[Any]
    """The expected play, starting with `move`. In a solved one-player game, the whole plan."""
    depth: int
    """The depth of the deepest finished search, in plies."""
    nodes: int
    """Positions visited, by all threads together."""
    seconds: float
    """Time spent searching. Compiling is not counted."""
    algorithm: str
    compiled: bool
    """False if the search ran in the interpreter."""
    alternatives: tuple["Result", ...] = ()
    """With `lines`, the same for the second best move, the third best, and so on."""
    exploitability: float | None = None
    """What a player gains by an exact best response to the strategy, averaged over the players."""
    probabilities: tuple[tuple[Any, float], ...] = ()
    """Where the best play is a mix: each legal move and its share. `move` is drawn so."""
    exploitability_lower_bound: float | None = None
    """From `mccfr`, where `exploitability` cannot be had: what a local best response gains."""

    visits: int | None = None
    """From `mcts`: the simulations that began with `move`."""

    def _repr_html_(self) -> str:
        return str(service("result_html")(self, getattr(self, "_position", None)))


def placed(result: Result, state: Game) -> Result:
    """The same result, able to show a notebook its board, and its moves in the game's notation."""
    object.__setattr__(result, "_position", state.copy())
    return result
