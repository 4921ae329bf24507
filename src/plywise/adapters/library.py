"""A game's rules as another library has them, and a memory of what they have answered.

Their code is the slow part of a search. So each position is a `Node` that never changes and asks
each question once, however often deepening, a transposition or the next move comes back to it.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from typing import Any, ClassVar, Final, Self

from plywise.adapters.objects import copied, is_plain, spelled
from plywise.adapters.surroundings import Surroundings
from plywise.core.blame import describe_exception
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import CHANCE, Game
from plywise.core.hooks import Utility

_MOST_NODES: Final = 40_000
_MOVES_A_NODE: Final = 32  # So many listed moves take the room of one node.
_LONGEST_DESCRIPTION: Final = 2000
_FIRST_PLAYS: Final = 8
_REPLAYS: Final = 32  # Of a search's first move. The second gets half as many, and so on.
_REPLAY_EVERY: Final = 4
_UNKNOWN: Final[Any] = object()
_OWN_NAMES: Final = frozenset({int, str, tuple})


class Native(Game):
    """A library's game in a form that can compile. `score` becomes its `evaluate`."""

    subject: Any
    tables: ClassVar[tuple[Any, ...]]
    """What all copies of the subject share."""

    @classmethod
    def at(cls, subject: Any, player: int) -> Self:
        state = object.__new__(cls)
        state.subject, state.player = subject, player
        return state

    def copy(self) -> Self:
        return self.at(copied(self.subject, {id(t): t for t in self.tables}), self.player)

    def score(self) -> Any:
        raise NotImplementedError


class Library(ABC):
    """One game of one library. A `subject` is a position in whatever form suits the library.

    The constants below are those of a `Game`, and every score is from player 0's side.
    """

    name: str
    players = 2
    player_names: tuple[str, ...] = ()
    zero_sum = True
    guesses_zero_sum = False
    """Whether the utilities are only taken to cancel, until a position shows otherwise."""
    utility_range = -math.inf, math.inf
    has_chance = has_secrets = has_redeal = has_estimate = False
    transposes: ClassVar[bool] = True
    """Whether positions are worth remembering by their keys."""

    def __init__(self) -> None:
        self.known: dict[int, Node] = {}
        self.load = 0.0
        """The room that their lists of moves take, in nodes."""
        self.listed: list[Any] = []
        """Each move that has been seen. A search knows a move by its place here."""
        self._places: dict[Hashable, int] = {}
        self.surroundings: Surroundings | None = None
        self.plays = 0
        """The moves that this search has asked the library to make."""

    @abstractmethod
    def adopt(self, given: Any) -> Any:
        """A private copy of what the caller gave, or None if it is not this game's."""

    @abstractmethod
    def surroundings_of(self, subject: Any) -> Surroundings: ...

    @abstractmethod
    def key(self, subject: Any) -> int:
        """A number that only positions with the same future share."""

    @abstractmethod
    def mover(self, subject: Any) -> int: ...

    @abstractmethod
    def moves(self, subject: Any) -> Iterable[Any]:
        """Asked only while the game goes on."""

    @abstractmethod
    def after(self, subject: Any, move: Any, place: int) -> Any:
        """A new subject. `place` is where `moves` or `chances` listed the move."""

    @abstractmethod
    def outcome(self, node: Node) -> Utility | None: ...

    @abstractmethod
    def shown(self, subject: Any) -> Any:
        """A copy, as the library's users know it."""

    def estimate(self, subject: Any) -> Utility:
        raise NotImplementedError

    def native_form(self) -> tuple[type[Native], dict[str, Hashable]] | None:
        """A base class and its constants, if the library's games may compile."""
        return None

    def tables(self) -> tuple[Any, ...]:
        return ()

    def pared(self, subject: Any) -> Any:
        """A private subject, less all that the rules do not use."""
        return subject

    def foresees(self, node: Node) -> bool:
        """Whether the estimate says anything of the future, so that it can replace playouts."""
        return self.has_estimate

    def count_only(self) -> None:  # noqa: B027
        """Moves are to be counted, so nothing matters of a game's end but that it has no move."""

    def chances(self, subject: Any) -> Iterable[tuple[Any, float]]:
        raise NotImplementedError

    def observe(self, subject: Any, player: int) -> object:
        raise NotImplementedError

    def redeal(self, subject: Any, player: int, dice: int) -> Any:
        """A new subject, which looks the same to the player."""
        raise NotImplementedError

    def start(self) -> Any:
        """Where a game with secrets begins."""
        raise NotImplementedError

    def describe(self, subject: Any) -> str:
        return str(self.shown(subject))

    def spell(self, subject: Any, move: Any) -> str:
        return str(move)

    def node(self, subject: Any) -> Node:
        node = Node(self, subject)
        if not self.transposes:
            return node
        if len(self.known) + self.load >= _MOST_NODES:
            self.forget()
        return self.known.setdefault(node.key(), node)

    def forget(self) -> None:
        self.known.clear()
        self.load = 0.0

    def code(self, move: Any, place: int) -> int:
        """A small number for a move, which unlike the move is sure to hash, compare and copy."""
        name: Hashable = move
        try:
            if type(move) in _OWN_NAMES:
                return self._places[name]
        except (KeyError, TypeError):
            pass
        if not is_plain(move):  # Two pieces may look alike, and yet be two.
            name = _UNKNOWN, spelled(move, {}), place
        elif type(move) not in _OWN_NAMES or not _is_hashable(move):
            name = _UNKNOWN, spelled(move, {})
        if name not in self._places:
            self._places[name] = len(self.listed)
            self.listed.append(copied(move, {}, deep=False))
        return self._places[name]

    def move(self, code: int) -> Any:
        return copied(self.listed[code], {}, deep=False)


class Node:
    """One position. Every call into the library is made here, and its exceptions are explained."""

    __slots__ = (
        *("_children", "_codes", "_estimate", "_key", "_moves", "_odds", "_outcome"),
        *("library", "player", "subject"),
    )

    def __init__(self, library: Library, subject: Any) -> None:
        self.library, self.subject = library, subject
        self._key: int | None = None
        self._codes: list[int] | None = None
        self._outcome: Utility | None = _UNKNOWN
        self._estimate: Utility = _UNKNOWN
        self.player: int = self.ask(library.mover)

    def ask(self, question: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return question(self.subject, *arguments)
        except PlywiseError:
            raise
        except Exception as error:
            raise self._failure(error) from error

    def key(self) -> int:
        if self._key is None:
            self._key = self.ask(self.library.key)
        return self._key

    def outcome(self) -> Utility | None:
        if self._outcome is _UNKNOWN:
            self._outcome = self.ask(lambda _: self.library.outcome(self))
        return self._outcome

    def estimate(self) -> Utility:
        if self._estimate is _UNKNOWN:
            self._estimate = self.ask(self.library.estimate)
        return self._estimate

    def codes(self) -> list[int]:
        """The moves, or the outcomes of chance."""
        if self._codes is None:
            self._codes = self.ask(self._list)
        return self._codes

    def odds(self) -> list[tuple[int, float]]:
        return list(zip(self.codes(), self._odds))

    def after(self, code: int) -> Node:
        """Children are remembered by key, so that emptying `known` frees them."""
        library, place = self.library, self.codes().index(code)
        if (child := library.known.get(self._children.get(place, -1))) is None:
            child = library.node(self._play(place))
            self._inspect(place, child)
            if library.transposes:
                self._children[place] = child.key()
        return child

    def _inspect(self, place: int, child: Node) -> None:
        """Refuse rules that rest on more than the position. Later moves are only sampled."""
        library = self.library
        library.plays += 1
        if (surroundings := library.surroundings) is None:
            return
        if library.plays <= _FIRST_PLAYS or library.plays.bit_count() == 1:
            surroundings.check(library.name, quickly=True)
        if surroundings.may_draw():
            is_sampled = library.plays % _REPLAY_EVERY == 0
            for _ in range(max(_REPLAYS // library.plays, 1 if is_sampled else 0)):
                if Node(library, self._play(place))._facts() != child._facts():
                    raise RulesError(
                        f"{library.name} draws random numbers, so a search would take one draw "
                        "for certain. Write it as a plywise.Game, which lists the odds in "
                        f"chances().{surroundings.line_of_draw()}\nPosition: {self!r}"
                    )

    def _facts(self) -> object:
        """All that a proof rests on. Shuffled moves and a noisy estimate do no harm."""
        key, outcome = self.key(), self.outcome()
        moves = self._moves if outcome is None and self.codes() else []
        return key, outcome, {spelled(move, {}) for move in moves}

    def _play(self, place: int) -> Any:
        try:
            return self.library.after(self.subject, self._moves[place], place)
        except PlywiseError:
            raise
        except Exception as error:
            raise self._failure(error, f"\nMove: {self._moves[place]!r}") from error

    def getstate(self) -> int:
        """All that `core.values.freeze` looks at, so that positions compare and hash by key."""
        return self.key()

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        try:
            return " ".join(self.library.describe(self.subject).split())[:_LONGEST_DESCRIPTION]
        except Exception:  # It is wanted for the report of some other mistake.
            return f"<a position of {self.library.name}>"

    def _list(self, subject: Any) -> list[int]:
        library = self.library
        self._children: dict[int, int] = {}
        if self.player == CHANCE:
            pairs = list(library.chances(subject))
            self._moves, self._odds = [move for move, _ in pairs], [share for _, share in pairs]
        else:
            self._moves = list(library.moves(subject))
        library.load += len(self._moves) / _MOVES_A_NODE
        return [library.code(move, place) for place, move in enumerate(self._moves)]

    def _failure(self, error: Exception, move: str = "") -> RulesError:
        return RulesError(f"{describe_exception(error)}\nPosition: {self!r}{move}")


def _is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True
