"""aima-python's games, in the style of its modules or of its notebooks.

Players are numbered in the order in which they first move, so the one who starts is player 0.
"""

import contextlib
import random
from collections.abc import Iterable
from typing import Any, Final, NamedTuple

from plywise.adapters.library import Library, Node
from plywise.adapters.objects import Memo, attributes_of, copied, fill, is_record, name_of, shell
from plywise.adapters.own_code import crossing
from plywise.adapters.source import class_members, ignores_last_argument
from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.foreign import Crossing
from plywise.core.game import CHANCE, Utility

_PLAYOUTS: Final = 4
_PLAYOUT_PLIES: Final = 16


class Turn(NamedTuple):
    state: Any
    is_unrolled: bool = False
    """In a stochastic game, chance comes before every move."""


def adapt(given: Any) -> Crossing:
    game, state = _split(given)
    if hasattr(game, "allow_bear_off"):
        raise PlywiseError(
            f"{type(game).__name__} keeps allow_bear_off on the game and not in the state, so "
            "looking ahead would change its rules. Move that into the state."
        )
    with running_rules():
        library = Aima(game, state)
    return crossing(library, given)


class Aima(Library):
    """A subject is a `Turn`. The rules are a copy of the caller's game, which they may change."""

    def __init__(self, game: Any, state: Any) -> None:
        super().__init__()
        self.name = type(game).__name__
        self.has_chance = all(hasattr(game, name) for name in ("chances", "outcome", "probability"))
        self.utility_range = getattr(game, "utility_range", self.utility_range)
        self._kind, self._rules_name = type(game), _rules_name(game)
        self._game = game = _copy(game)
        # States that the game looks up by identity, as the nodes of a tree may be.
        tables = (class_members(game) | attributes_of(game)).values()
        keys = (key for table in tables if isinstance(table, dict) for key in table)
        self._constants = {id(key) for key in keys if is_record(key) and key != _copy(key)}
        test = _most_derived(game, "terminal_test", "is_terminal")
        self._is_over = test or (lambda state: not game.actions(state))
        self._to_move = getattr(game, "to_move", None) or (lambda state: state.to_move)
        self._labels: list[Any] = []
        start = getattr(game, "initial", None)
        starts = [state] if start is None else [start, state]
        ended = [self._meet_players(self._turn(s), n) for s in starts for n in range(_PLAYOUTS)]
        # An opponent who has not moved yet may still come.
        self.players = max(len(self._labels), 1 if all(ended) else 2)
        self.player_names = tuple(map(str, self._labels))
        self._scores_one_side = self.players == 2 and ignores_last_argument(game.utility)

    def adopt(self, given: Any) -> Turn | None:
        game = given[0] if type(given) is tuple and len(given) == 2 else given
        if type(game) is not self._kind or _rules_name(game) != self._rules_name:
            return None
        turn = self._turn(self._copy(_split(given)[1]))
        # Only a caller who has rolled names a state, unless the state itself says otherwise.
        return turn._replace(is_unrolled=self.has_chance) if game is given else turn

    def key(self, turn: Turn) -> int:
        state = turn.state
        return (
            name_of((Turn, id(state)) if id(state) in self._constants else state, self._game)
            ^ turn.is_unrolled
        )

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
        if self._scores_one_side or len(self._labels) < self.players:
            return float(self._game.utility(state, self._labels[0]))
        return tuple([float(self._game.utility(state, label)) for label in self._labels])

    def shown(self, turn: Turn) -> Any:
        return self._copy(turn.state)

    def _copy(self, state: Any) -> Any:
        return state if id(state) in self._constants else _copy(state)

    def _turn(self, state: Any) -> Turn:
        return Turn(state, self.has_chance and getattr(state, "chance", True) is None)

    def _meet_players(self, turn: Turn, seed: int) -> bool:
        """Note who moves in one playout, and say whether it came to the end."""
        dice = random.Random(seed)
        if not self._labels:
            self._labels.append(self._to_move(turn.state))
        with contextlib.suppress(Exception):  # The search will report it, if it gets there.
            for _ in range(_PLAYOUT_PLIES * (1 + self.has_chance)):
                if self._is_over(turn.state):
                    return True
                if (label := self._to_move(turn.state)) not in self._labels:
                    self._labels.append(label)
                moves = self._game.chances if turn.is_unrolled else self._game.actions
                turn = self.after(turn, dice.choice(list(moves(self._copy(turn.state)))), 0)
        return False


def _split(given: Any) -> tuple[Any, Any]:
    if type(given) is tuple:
        return given
    if getattr(given, "initial", None) is None:
        raise PlywiseError(
            f"{type(given).__name__} has no initial state, so pass a state after it."
        )
    return given, given.initial


def _rules_name(game: Any) -> int:
    return name_of([game, class_members(game)])


def _most_derived(game: Any, *names: str) -> Any:
    """Of several names for one method, the one that the game itself has filled in."""
    for base in type(game).__mro__:
        for name in names:
            if name in vars(base):
                return getattr(game, name)
    return None


def _copy(value: Any) -> Any:
    """aima's methods should change nothing, so objects within are shared: they may be constants."""
    memo: Memo = {}
    twin = copied(value, memo, deep=False)
    if twin is value and is_record(value) and (held := attributes_of(value)):
        fill(twin := shell(value, memo), held, memo, deep=False)
    return twin
