"""aima-python's games, in the style of its modules or of its notebooks.

Players are numbered in the order in which they first move, so the one who starts is player 0.
"""

import contextlib
import random
from collections.abc import Hashable, Iterable
from typing import Any, ClassVar, Final, NamedTuple

from plywise.adapters.compiled import fastest_crossing
from plywise.adapters.library import Library, Native, Node
from plywise.adapters.objects import Memo, attributes_of, copied, fill, is_record, name_of, shell
from plywise.adapters.source import cancels, class_members, ignores_last_argument, promise
from plywise.adapters.surroundings import Surroundings
from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.foreign import Crossing, Misjudged
from plywise.core.game import CHANCE
from plywise.core.hooks import Utility

_HOOKS: Final = (
    *("to_move", "actions", "result", "terminal_test", "is_terminal", "utility"),
    *("chances", "outcome", "probability", "utility_range", "zero_sum"),
)
_PLAYOUTS: Final = 4
_PLAYOUT_PLIES: Final = 16


class Turn(NamedTuple):
    state: Any
    is_unrolled: bool = False
    """In a stochastic game, chance comes before every move."""


class _Playout(NamedTuple):
    turns: list[Turn]
    labels: list[Any]
    """Who moved at each turn."""
    end: Turn | None = None


def adapt(given: Any, may_compile: bool) -> Crossing:
    game, state = _split(given)
    if hasattr(game, "allow_bear_off"):
        raise PlywiseError(
            f"{type(game).__name__} keeps allow_bear_off on the game and not in the state, so "
            "looking ahead would change its rules. Move that into the state."
        )
    with running_rules():
        library = Aima(game, state)
    return fastest_crossing(library, given, may_compile)


class NativeAima(Native):
    """For two players, and no chance."""

    held: ClassVar["_Rules"]
    labels: ClassVar[tuple[Any, Any]]
    scores_one_side: ClassVar[bool]

    def moves(self) -> Any:
        return self.held.game.actions(self.subject.state)

    def play(self, move: Any) -> None:
        state = self.held.game.result(self.subject.state, move)
        self.subject = Turn(state)
        self.player = 0 if self.held.is_over(state) else self.labels.index(self.held.to_move(state))

    def outcome(self) -> Utility | None:
        return self.utility() if self.held.is_over(self.subject.state) else None

    def score(self) -> Any:
        try:
            utility = self.utility()
        except Exception:  # It need only work in a finished game.
            return 0.0
        return (utility[0] - utility[1]) / 2 if isinstance(utility, tuple) else utility

    def utility(self) -> Any:
        game, state = self.held.game, self.subject.state
        first = float(game.utility(state, self.labels[0]))
        return (
            first if self.scores_one_side else (first, float(game.utility(state, self.labels[1])))
        )


class _Rules:
    """A game, which equals another with the same contents."""

    def __init__(self, game: Any, name: int, is_over: Any, to_move: Any) -> None:
        self.game, self._name, self.is_over, self.to_move = game, name, is_over, to_move

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, _Rules) and type(other.game) is type(self.game)
        return is_alike and hash(other) == hash(self)

    def __hash__(self) -> int:
        return self._name


class Aima(Library):
    """A subject is a `Turn`. The rules are a copy of the caller's game, which they may change."""

    has_estimate = True

    def __init__(self, given: Any, state: Any) -> None:
        super().__init__()
        self._game = game = _copy(given, is_game=True)
        self.name = type(game).__name__
        self.has_chance = all(hasattr(game, name) for name in ("chances", "outcome", "probability"))
        self.utility_range = promise(game, "utility_range") or self.utility_range
        # States that the game looks up by identity, as the nodes of a tree may be.
        tables = (class_members(game) | attributes_of(game)).values()
        keys = (key for table in tables if isinstance(table, dict) for key in table)
        self._constants = {id(key) for key in keys if is_record(key) and key != _copy(key)}
        test = _most_derived(game, "terminal_test", "is_terminal")
        self._is_over = test or (lambda state: not game.actions(state))
        self._to_move = getattr(game, "to_move", None) or (lambda state: state.to_move)
        playouts = self._playouts(state)
        self._labels = _movers(playouts)
        # `initial` says who is player 0, unless it is a mere leftover beside the state.
        with contextlib.suppress(Exception):
            opening = self._playouts(game.initial)
            if not self._labels or any(label in self._labels for label in _movers(opening)):
                playouts = opening + playouts
        self._labels = _movers(playouts) or [self._to_move(state)]
        # An opponent who has not moved yet may still come.
        self.players = max(len(self._labels), 1 if all(p.end for p in playouts) else 2)
        self.player_names = tuple(map(str, self._labels))
        self._scores_one_side = self.players == 2 and ignores_last_argument(game.utility)
        self._is_foreseeing = False
        if (declared := promise(game, "zero_sum")) is not None:
            self.zero_sum = declared
        elif self.players == 2 and not self._scores_one_side:
            self.guesses_zero_sum = not cancels(game.utility, self._labels)
            with contextlib.suppress(Misjudged):  # That only corrects the guess.
                for turns, _, end in playouts:
                    for turn in filter(None, [*turns, end]):
                        self.estimate(turn)
        self._rules_name = name_of(given)

    def adopt(self, given: Any) -> Turn | None:
        game = given[0] if type(given) is tuple and len(given) == 2 else given
        if type(game) is not type(self._game) or name_of(game) != self._rules_name:
            return None
        turn = self._turn(self._copy(_split(given)[1]))
        # Only a caller who has rolled names a state, unless the state itself says otherwise.
        return turn._replace(is_unrolled=self.has_chance) if game is given else turn

    def surroundings_of(self, turn: Turn) -> Surroundings:
        game = self._game
        return Surroundings(game, turn.state, _HOOKS, attributes_of(game))

    def key(self, turn: Turn) -> int:
        state = turn.state
        named = (Turn, id(state)) if id(state) in self._constants else state
        return name_of(named, self._game) ^ turn.is_unrolled

    def mover(self, turn: Turn) -> int:
        if turn.is_unrolled and not self._is_over(turn.state):
            return CHANCE
        try:
            label = self._to_move(turn.state)
            if label in self._labels:
                return self._labels.index(label)
        except Exception:  # A finished game need not say whose turn it is.
            if not self._is_over(turn.state):
                raise
        if self._is_over(turn.state):
            return 0
        if len(self._labels) == self.players:
            raise RulesError(
                f"{self.name} gives the move to {label!r}, who did not appear in its first "
                f"{_PLAYOUT_PLIES} plies beside {', '.join(map(repr, self._labels))}."
            )
        self._labels.append(label)
        return len(self._labels) - 1

    def moves(self, turn: Turn) -> Iterable[Any]:
        return self._game.actions(turn.state)  # type: ignore[no-any-return]

    def chances(self, turn: Turn) -> list[tuple[Any, float]]:
        return [(roll, self._game.probability(roll)) for roll in self._game.chances(turn.state)]

    def after(self, turn: Turn, move: Any, place: int) -> Turn:
        if turn.is_unrolled:
            return Turn(self._game.outcome(self._copy(turn.state), move))
        return Turn(self._game.result(self._copy(turn.state), move), self.has_chance)

    def outcome(self, node: Node) -> Utility | None:
        state = node.subject.state
        if not self._is_over(state):
            return None
        utility = self._utility(state)
        if isinstance(utility, tuple) and self.guesses_zero_sum and utility[0] != -utility[1]:
            self._misjudged(utility)
        return utility

    def estimate(self, turn: Turn) -> Utility:
        """`utility()`, as in aima's search with a cutoff."""
        utility = self._live_utility(turn)
        if not isinstance(utility, tuple) or self.players != 2 or not self.zero_sum:
            return utility
        first, second = utility
        is_idle = first == second and not self._is_over(turn.state)  # Nobody has won yet.
        if self.guesses_zero_sum and first != -second and not is_idle:
            self._misjudged(utility)
        return float(first - second) / 2

    def foresees(self, node: Node) -> bool:
        """Many a `utility()` is the same until the end, or tells only whose turn it is."""
        if not self._is_foreseeing:
            playouts = self._playouts(node.subject.state)
            live = [step for playout in playouts for step in zip(playout.turns, playout.labels)]
            scores = {(repr(label), self._live_utility(turn)) for turn, label in live}
            self._is_foreseeing = len(scores) > len({label for label, _ in scores})
        return self._is_foreseeing

    def native_form(self) -> tuple[type[Native], dict[str, Any]] | None:
        if self.has_chance or self._constants or len(self._labels) != 2 or not self.zero_sum:
            return None
        constants = {
            "held": _Rules(self._game, self._rules_name, self._is_over, self._to_move),
            "labels": tuple(self._labels),
            "scores_one_side": self._scores_one_side,
            "player_names": self.player_names,
            "utility_range": self.utility_range,
        }
        promises = {} if self.guesses_zero_sum else {"zero_sum": True}
        return (
            (NativeAima, constants | promises)
            if all(isinstance(label, Hashable) for label in self._labels)
            else None
        )

    def count_only(self) -> None:
        self.guesses_zero_sum = False

    def shown(self, turn: Turn) -> Any:
        return self._copy(turn.state)

    def _copy(self, state: Any) -> Any:
        return state if id(state) in self._constants else _copy(state)

    def _turn(self, state: Any) -> Turn:
        return Turn(state, self.has_chance and getattr(state, "chance", True) is None)

    def _utility(self, state: Any) -> Utility:
        if self._scores_one_side or len(self._labels) < self.players:
            return float(self._game.utility(state, self._labels[0]))
        return tuple([float(self._game.utility(state, label)) for label in self._labels])

    def _live_utility(self, turn: Turn) -> Utility:
        try:
            return self._utility(turn.state)
        except Exception:  # It need only work in a finished game.
            return (0.0,) * self.players

    def _misjudged(self, utility: Utility) -> None:
        self.zero_sum = self.guesses_zero_sum = False
        raise Misjudged(
            f"{self.name}.utility() gives {utility}, which does not cancel. "
            "Give the game the attribute zero_sum = False."
        )

    def _playouts(self, state: Any) -> list[_Playout]:
        return [self._playout(self._turn(state), seed) for seed in range(_PLAYOUTS)]

    def _playout(self, turn: Turn, seed: int) -> _Playout:
        dice, playout = random.Random(seed), _Playout([], [])
        with contextlib.suppress(Exception):  # The search will report it, if it gets there.
            for _ in range(_PLAYOUT_PLIES * (1 + self.has_chance)):
                if self._is_over(turn.state):
                    return playout._replace(end=turn)
                label = self._to_move(turn.state)
                moves = self._game.chances if turn.is_unrolled else self._game.actions
                child = self.after(turn, dice.choice(list(moves(self._copy(turn.state)))), 0)
                playout.turns.append(turn)
                playout.labels.append(label)
                turn = child
        return playout


def _movers(playouts: list[_Playout]) -> list[Any]:
    """The players, in the order in which they first move."""
    labels = [label for playout in playouts for label in playout.labels]
    return [label for place, label in enumerate(labels) if label not in labels[:place]]


def _split(given: Any) -> tuple[Any, Any]:
    if type(given) is tuple:
        return given
    if getattr(given, "initial", None) is None:
        raise PlywiseError(
            f"{type(given).__name__} has no initial state, so pass a state after it."
        )
    return given, given.initial


def _most_derived(game: Any, *names: str) -> Any:
    """Of several names for one method, the one that the game itself has filled in."""
    for base in type(game).__mro__:
        for name in names:
            if name in vars(base):
                return getattr(game, name)
    return None


def _copy(value: Any, *, is_game: bool = False) -> Any:
    """aima's methods should change nothing, so objects within are shared: they may be constants."""
    memo: Memo = {}
    twin = copied(value, memo, deep=False)
    if twin is value and is_record(value) and (is_game or attributes_of(value)):
        fill(twin := shell(value, memo), attributes_of(value), memo, deep=False)
    return twin
