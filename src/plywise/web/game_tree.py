"""A game's moves, with their variations. A node is the index of the turn that led to it."""

from collections.abc import Iterator
from copy import copy
from typing import Any, NamedTuple, Self

from plywise.core.game import CHANCE, Game
from plywise.core.playing import after
from plywise.formats.replay import played_on
from plywise.notation.moves import format_move
from plywise.pictures.move_labels import label_move
from plywise.pictures.secrecy import choices_for, display_move_for, still_secret
from plywise.web.bounds import Refusal

ROOT = -1
MOST_PLIES = 10_000


class Turn(NamedTuple):
    parent: int
    player: int
    move: Any
    reached: Game
    text: str
    """As `format_move` has it."""
    shown: str
    """As people read it."""
    people: frozenset[int]
    """The seats that people had when it was played."""
    is_secret: bool = False
    """Whether the person may not know it. The end of the game may change that."""
    comments: tuple[str, ...] = ()
    nags: tuple[int, ...] = ()


class GameTree:
    """It only grows. Change a `copy` of one that a table has."""

    def __init__(self, start: Game) -> None:
        self.start = start
        self.turns: list[Turn] = []
        self._children: dict[int, tuple[int, ...]] = {}

    def copy(self) -> Self:
        twin = copy(self)
        twin.turns, twin._children = self.turns[:], self._children.copy()
        return twin

    def state(self, node: int) -> Game:
        return self.start if node == ROOT else self.turns[node].reached

    def children(self, node: int) -> tuple[int, ...]:
        """The oldest first."""
        return self._children.get(node, ())

    def path(self, node: int) -> list[int]:
        """The nodes from the first move to this one."""
        nodes = []
        while node != ROOT:
            nodes.append(node)
            node = self.turns[node].parent
        return nodes[::-1]

    def sequel(self, node: int) -> Iterator[int]:
        """The line that goes on from a node."""
        while children := self.children(node):
            yield (node := children[0])

    def is_dealing(self, node: int) -> bool:
        """Whether chance moves here. Nobody's view rests on such a node."""
        state = self.state(node)
        return state.player == CHANCE and state.outcome() is None

    def add(self, parent: int, move: Any, people: frozenset[int], **notes: Any) -> int:
        """The node that a move leads to, which may be there already."""
        before = played_on(self.state(parent))  # A record may go on past a draw.
        text = format_move(before, move)
        for child in self.children(parent):
            if self.turns[child].text == text:
                self.turns[child] = self.turns[child]._replace(people=people)
                return child
        if len(self.turns) >= MOST_PLIES:
            raise Refusal(f"A game here may have {MOST_PLIES:,} plies, with its variations.", 400)
        is_hidden = hasattr(before, "observe")
        is_secret = is_hidden and display_move_for(before, move, min(people)) is None
        reached, shown = after(before, move), label_move(before, move)
        node = len(self.turns)
        self.turns.append(
            Turn(parent, before.player, move, reached, text, shown, people, is_secret, **notes)
        )
        self._children[parent] = (*self.children(parent), node)
        for seat, choice in choices_for(before, move, people):
            self._set_secret(self.path(node)[seat - before.players], choice is None)
        if is_hidden and reached.outcome() is not None:
            self._disclose(self.path(node), min(people))
        return node

    def _disclose(self, line: list[int], viewer: int) -> None:
        unseen = {ply for ply, node in enumerate(line) if self.turns[node].is_secret}
        moves = [self.turns[node].move for node in line]
        for ply in unseen - still_secret(self.start, moves, unseen, viewer):
            self._set_secret(line[ply], False)

    def _set_secret(self, node: int, is_secret: bool) -> None:
        self.turns[node] = self.turns[node]._replace(is_secret=is_secret)
