"""The bridge to a library that runs its own rules."""

import weakref
from typing import Any

from plywise.adapters.library import Library, Node
from plywise.adapters.objects import spelled
from plywise.adapters.positions import Chancy, Estimated, Position, Secretive
from plywise.core.blame import running_rules
from plywise.core.errors import IllegalMove
from plywise.core.foreign import Bridge, Crossing
from plywise.core.game import Game

_CONSTANTS = ("players", "player_names", "zero_sum", "utility_range")


def crossing(library: Library, subject: object) -> Crossing:
    bridge = OwnCode(library)
    state = bridge.position(subject)
    assert state is not None
    return bridge, state


class OwnCode(Bridge):
    def __init__(self, library: Library) -> None:
        self._library = library
        self._classes: dict[bool, type[Position]] = {}
        # Nodes and their library refer to each other, and should not wait for the collector.
        weakref.finalize(self, library.forget)

    def position(self, subject: Any) -> Game | None:
        library = self._library
        with running_rules():
            if (adopted := library.adopt(subject)) is None:
                return None
        return self._at(library.node(adopted), library.has_estimate)

    def their_position(self, state: Position) -> Any:
        return state.node.ask(self._library.shown)

    def their_move(self, move: int) -> Any:
        return self._library.move(move)

    def our_move(self, state: Position, move: Any) -> int:
        legal = {code: self._library.move(code) for code in state.node.codes()}
        for code, candidate in legal.items():
            if _is_same(candidate, move):
                return code
        raise IllegalMove(f"{move!r} is illegal. The legal moves are {list(legal.values())}.")

    def for_playouts(self, state: Position) -> Game:
        return self._at(state.node, False) if self._library.estimate_is_reward else state

    def forget(self) -> None:
        self._library.forget()

    def _at(self, node: Node, estimated: bool) -> Position:
        """A position of a class for this game alone, since engines tell games apart by class."""
        if estimated not in self._classes:
            library = self._library
            has = {Chancy: library.has_chance, Secretive: library.has_secrets, Estimated: estimated}
            hooks = [hook for hook in has if has[hook]]
            constants = {name: getattr(library, name) for name in _CONSTANTS}
            if library.has_secrets:  # What may be hidden is worked out from the start.
                start = library.node(library.start())
                constants |= {"node": start, "player": start.player}
            self._classes[estimated] = type(library.name, (*hooks, Position), constants)
        return self._classes[estimated].at(node)


def _is_same(move: Any, other: Any) -> bool:
    """`==` may give an array, or may be identity, which a copied move does not keep."""
    try:
        if move == other:
            return True
    except ValueError:
        return bool(getattr(move, "tolist", lambda: move)() == list(other))
    return spelled(move, {}) == spelled(other, {})
