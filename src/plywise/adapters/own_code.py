"""The bridge to a library that runs its own rules."""

import weakref
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from plywise.adapters.library import Library, Node
from plywise.adapters.objects import spelled
from plywise.adapters.positions import Chancy, Estimated, Position, Redealt, Secretive
from plywise.core.blame import running_rules
from plywise.core.errors import IllegalMove
from plywise.core.foreign import Bridge, Crossing
from plywise.core.game import Game
from plywise.core.result import Result

_CONSTANTS = ("players", "player_names", "zero_sum", "utility_range")


def crossing(library: Library, subject: object) -> Crossing:
    bridge = OwnCode(library)
    state = bridge.position(subject)
    assert state is not None
    return bridge, state


class OwnCode(Bridge):
    def __init__(self, library: Library) -> None:
        self._library = library
        self._classes: dict[tuple[bool, bool], type[Position]] = {}
        # Nodes and their library refer to each other, and should not wait for the collector.
        weakref.finalize(self, library.forget)

    def position(self, subject: Any) -> Game | None:
        library = self._library
        with running_rules():
            if (adopted := library.adopt(subject)) is None:
                return None
        earlier, now = library.surroundings, library.surroundings_of(adopted)
        if earlier is not None and not now.is_same_as(earlier):
            return None
        library.surroundings, library.plays = now, 0
        return self._at(library.node(adopted), library.has_estimate)

    def their_position(self, state: Position) -> Any:
        return state.node.ask(self._library.shown)

    def their_move(self, move: int) -> Any:
        return self._library.move(move)

    def our_move(self, state: Position, move: Any) -> int:
        codes = state.node.codes()
        return codes[same_move([self._library.move(code) for code in codes], move)]

    def for_playouts(self, state: Position) -> Game:
        return self._at(state.node, self._library.foresees(state.node))

    def for_counting(self, state: Position) -> Game:
        self._library.count_only()
        return self.afresh(state)

    def afresh(self, state: Position) -> Game:
        self._library.forget()
        return self._at(self._library.node(state.node.subject), isinstance(state, Estimated))

    def confirmed(self, state: Position, result: Result, gives_up: Callable[[int], bool]) -> Result:
        library = self._library
        low, high = library.utility_range
        # A player who is sure of the most that there is cannot gain from a general sum.
        is_guess = library.guesses_zero_sum and not abs(result.value) == high == -low
        if result.proven and is_guess and not _visit_all(state.node, gives_up):
            result = replace(result, proven=False, plies=None)
        if library.surroundings is not None:
            library.surroundings.check(library.name, quickly=False)
        return result

    def forget(self) -> None:
        self._library.forget()

    def _at(self, node: Node, estimated: bool) -> Position:
        """A position of a class for this game alone, since engines tell games apart by class."""
        library = self._library
        if (kind := (estimated, library.zero_sum)) not in self._classes:
            has = {Chancy: library.has_chance, Secretive: library.has_secrets, Estimated: estimated}
            hooks = [hook for hook in has if has[hook]] + [Redealt] * library.has_redeal
            constants = {name: getattr(library, name) for name in _CONSTANTS}
            if library.has_secrets:  # What may be hidden is worked out from the start.
                start = library.node(library.start())
                constants |= {"node": start, "player": start.player}
            self._classes[kind] = type(library.name, (*hooks, Position), constants)
        return self._classes[kind].at(node)


def _visit_all(root: Node, gives_up: Callable[[int], bool]) -> bool:
    """Ask for every outcome, the pruned ones too, and say whether there was time to."""
    seen, waiting = {root.key()}, [(root, 0)]
    while waiting:
        node, ply = waiting.pop()
        if gives_up(ply):
            return False
        for child in map(node.after, node.codes() if node.outcome() is None else ()):
            if child.key() not in seen:
                seen.add(child.key())
                waiting.append((child, ply + 1))
    return True


def same_move(legal: list[Any], move: Any) -> int:
    """Its place among the legal ones."""
    for place, candidate in enumerate(legal):
        if _is_same(candidate, move):
            return place
    raise IllegalMove(f"{move!r} is illegal. The legal moves are {legal}.")


def _is_same(move: Any, other: Any) -> bool:
    """`==` may give an array, or may be identity, which a copied move does not keep."""
    try:
        if move == other:
            return True
    except ValueError:
        return bool(getattr(move, "tolist", lambda: move)() == list(other))
    return spelled(move, {}) == spelled(other, {})
