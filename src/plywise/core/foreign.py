"""The seam through which other libraries' games reach a search."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.result import Result
from plywise.core.services import service


class Wrapper(Game):
    """A position that runs another library's code. Nobody expects it to compile."""


class Misjudged(PlywiseError):
    """A library's game has turned out not to be zero-sum, so its search must start again."""


class Bridge(ABC):
    """Translates one foreign game both ways. An engine keeps it, and with it its table."""

    needs_compiling = False

    @abstractmethod
    def position(self, subject: Any) -> Game | None:
        """The subject as a position that shares nothing with it. None if it is another game's."""

    @abstractmethod
    def their_position(self, state: Any) -> Any:
        """A new object of the library's own, for a caller's function to look at."""

    @abstractmethod
    def their_move(self, move: Any) -> Any:
        """One of our moves, as the library has it."""

    @abstractmethod
    def our_move(self, state: Any, move: Any) -> Any:
        """The library's move in this position. `IllegalMove` if it is none."""

    def for_playouts(self, state: Any) -> Game:
        """The position, without its estimate if that says nothing of the future."""
        return state  # type: ignore[no-any-return]

    def for_counting(self, state: Any) -> Game:
        """The position under rules that go on for as long as there is a move."""
        return state  # type: ignore[no-any-return]

    def afresh(self, state: Any) -> Game:
        """The position under the rules as they are now known to be, after `Misjudged`."""
        return state  # type: ignore[no-any-return]

    def confirmed(self, state: Any, result: Result, gives_up: Callable[[int], bool]) -> Result:
        """A result, once what its search assumed has been checked.

        `gives_up(ply)` is asked at each position that the check visits.
        """
        return result

    def forget(self) -> None:  # noqa: B027
        """Drop whatever is remembered of positions."""


Crossing = tuple[Bridge, Game]


def subject_of(first: object, rest: tuple[object, ...]) -> object:
    """A call's positional arguments as one subject. Only aima's game and state come as two."""
    if len(rest) > 1 or (rest and not hasattr(first, "actions")):
        raise PlywiseError(f"Options are given by name, as in time=1, and not as {rest[-1]!r:.80}.")
    return (first, *rest) if rest else first


def cross(
    subject: object, last: Bridge | None = None, *, may_compile: bool = False
) -> Crossing | None:
    """A bridge for the subject, which is `last` if that will do. None if it is not foreign."""
    if isinstance(subject, Game):
        return None
    if (
        last
        and (may_compile or not last.needs_compiling)
        and (state := last.position(subject)) is not None
    ):
        return last, state
    crossing: Crossing | None = service("adapt")(subject, may_compile)
    return crossing
