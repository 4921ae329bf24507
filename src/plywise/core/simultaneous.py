"""Simultaneous moves as hidden information: the players choose in turn, each unseen by the rest.

Every search and tool works on such a `Sequenced` position, so that only this file joins moves.
"""

from contextlib import suppress
from functools import lru_cache
from typing import Any, ClassVar

from plywise.core.bits import Bits
from plywise.core.game import SIMULTANEOUS, Game
from plywise.core.inheritance import hooks_of

_CONSTANTS = (
    *("zero_sum", "utility_range", "estimate_range", "weights", "player_names"),
    *("network_file", "strategy_file"),
)


class Sequenced(Game):
    rules: ClassVar[type[Game]]
    is_open: ClassVar[bool]
    """Whether nothing is hidden but the moves that are being chosen."""

    position: Game
    chosen: list[Any] = []
    first: int = 0
    """Who chooses first. The others follow in the order of their seats."""

    def is_choice(self) -> bool:
        """Whether the mover is one of several who move at once."""
        return self.position.player == SIMULTANEOUS

    def reopen(self) -> None:
        """Take back what the others have chosen, and let the mover choose first."""
        if self.is_choice():
            self.chosen.clear()
            self.first = self.player

    def joined(self, last: Any) -> tuple[Any, ...]:
        """The game's own move, once the last player has chosen."""
        moves = [*self.chosen, last]
        return tuple(moves[(seat - self.first) % self.players] for seat in range(self.players))

    def __reduce__(self) -> tuple[Any, ...]:
        return sequenced, (self.position,), self.__dict__

    def __repr__(self) -> str:
        return repr(self.position) + f" after choosing {self.chosen}" * bool(self.chosen)


class _Hooks(Sequenced):
    """A game gets its own copies of these, where its rules have them too."""

    def moves(self) -> Any:
        return self.position.moves_of(self.player) if self.is_choice() else self.position.moves()

    def play(self, move: Any) -> None:
        if self.is_choice() and len(self.chosen) + 1 < self.players:
            self.chosen.append(move)
            self.player = (self.player + 1) % self.players
            return
        self.position.play(self.joined(move) if self.is_choice() else move)
        self.chosen.clear()
        self.first = 0
        self.player = 0 if self.is_choice() else self.position.player

    def outcome(self) -> Any:
        return self.position.outcome()

    def observe(self, player: int) -> object:
        turn = (player - self.first) % self.players
        seen = self.position if self.is_open else self.position.observe(player)
        return seen, self.chosen[turn : turn + 1]

    def redeal(self, player: int, dice: Bits) -> None:
        if not self.is_open:
            self.position.redeal(player, dice)
        if player == self.player:
            self.reopen()

    def chances(self) -> Any:
        return self.position.chances()

    def stuck(self) -> Any:
        return self.position.stuck()

    def cash_in(self) -> float:
        return self.position.cash_in()  # type: ignore[no-any-return]

    @classmethod
    def bucket(cls, view: Any) -> object:
        return cls.rules.bucket(view[0])

    def evaluate(self) -> Any:
        return self.position.evaluate()

    def features(self, *player: int) -> Any:
        return self.position.features(*player)

    def expected_utility(self, estimate: float) -> float:
        return self.position.expected_utility(estimate)

    def format_move(self, move: Any) -> str:
        return self.position.format_move(move)

    def display_move(self, move: Any) -> str:
        return self.position.display_move(move)

    def parse_move(self, text: str) -> Any:
        return self.position.parse_move(text)


def sequenced(state: Any, player: int | None = None) -> Any:
    """A position as searches take it, in which `player` chooses first. Most stay as they are."""
    if isinstance(state, Sequenced) and player is not None and state.is_choice():
        state = state.position
    if not isinstance(state, Game) or not hasattr(state, "moves_of"):
        return state
    turns: Any = object.__new__(sequenced_rules(type(state)))
    is_choice = state.player == SIMULTANEOUS
    turns.position, turns.chosen, turns.first = state.copy(), [], (player or 0) * is_choice
    turns.player = turns.first if is_choice else state.player
    return turns


def unsequenced(state: Game) -> Game:
    """The position as its author knows it."""
    return state.position if isinstance(state, Sequenced) else state


def sequenced_rules(game: type[Game]) -> type[Game]:
    if not hasattr(game, "moves_of"):
        return game
    hooks = hooks_of(game)
    constants = repr([getattr(game, name) for name in _CONSTANTS if name in hooks])
    return _class_for(game, hooks, constants)  # type: ignore[arg-type]


@lru_cache(maxsize=256)
def _class_for(game: type[Game], hooks: frozenset[str], _constants: str) -> type[Game]:
    is_open = "observe" not in hooks
    wanted = hooks | {"moves", "observe"} | ({"redeal"} if is_open else set())
    namespace = {name: hook for name, hook in vars(_Hooks).items() if name in wanted}
    namespace |= {name: getattr(game, name) for name in _CONSTANTS if name in hooks}
    namespace |= {"rules": game, "is_open": is_open, "players": game.players}
    namespace |= {"__module__": game.__module__, "_variant_of": vars(game).get("_variant_of")}
    with suppress(Exception):  # Not every game has a default start.
        start = namespace["position"] = game()
        namespace["player"] = 0 if start.player == SIMULTANEOUS else start.player
    return type(game.__name__, (Sequenced,), namespace)
