"""A library's rules in the form of a `Game`, for a search to run in the interpreter."""

from typing import Any, Self

from plywise.adapters.library import Node
from plywise.core.errors import RulesError
from plywise.core.foreign import Wrapper
from plywise.core.game import CHANCE
from plywise.core.hooks import Utility


class Position(Wrapper):
    """A `Node` never changes, so copies share it. The classes below add the optional hooks."""

    node: Node

    @classmethod
    def at(cls, node: Node) -> Self:
        state = object.__new__(cls)
        state.node, state.player = node, node.player
        return state

    def moves(self) -> list[int]:
        if not (codes := self.node.codes()):
            raise RulesError(
                f"{type(self).__name__} lists no move, yet says that the game goes on. "
                f"Give it a move that passes, or end the game.\nPosition: {self.node!r}"
            )
        return codes

    def play(self, move: int) -> None:
        self.node = self.node.after(move)
        self.player = self.node.player

    def outcome(self) -> Utility | None:
        return self.node.outcome()

    def table_key(self) -> int:
        return self.node.key()

    def format_move(self, move: int) -> str:
        library = self.node.library
        return str(self.node.ask(library.spell, library.move(move)))

    def copy(self) -> Self:
        return self.at(self.node)

    def __str__(self) -> str:
        return str(self.node.ask(self.node.library.describe))


class Chancy(Position):
    def chances(self) -> list[tuple[int, float]]:
        return self.node.odds()


class Secretive(Position):
    def observe(self, player: int) -> object:
        return self.node.ask(self.node.library.observe, player)


class Redealt(Position):
    def redeal(self, player: int, dice: int) -> None:
        if self.player != CHANCE:
            self.node = self.node.library.node(
                self.node.ask(self.node.library.redeal, player, dice)
            )


class Estimated(Position):
    def evaluate(self) -> Any:
        self.node.outcome()  # Some games leave a note there for their scoring to read.
        return self.node.estimate()
