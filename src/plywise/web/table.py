"""One game in progress. A table never changes, so a request that fails leaves nothing half done."""

import random
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from plywise.core.errors import IllegalMove
from plywise.core.game import Game
from plywise.core.playing import utilities_of
from plywise.core.simultaneous import sequenced
from plywise.matches.openings import random_move
from plywise.notation.moves import parse_move
from plywise.web.bounds import Refusal
from plywise.web.catalogue import Catalogue
from plywise.web.game_tree import MOST_PLIES, ROOT, GameTree
from plywise.web.guards import log, message_of

MOST_EARLIER_GAMES = 20

_dice = random.SystemRandom()  # A seeded generator's next card follows from its earlier ones.


@dataclass(frozen=True)
class Table:
    game: str
    """Its name in the catalogue."""
    rules: type[Game]
    """The catalogue's class when this was set up, by which an edit to its file is noticed."""
    estimate: dict[str, Any]
    position: str
    """The text of the first position, or nothing for the game's own start."""
    people: frozenset[int]
    tree: GameTree
    node: int = ROOT
    """The position on the board."""
    tip: int = ROOT
    """The end of the main line. Moves that were taken back lie beyond it."""
    resigner: int | None = None
    is_turned: bool = False
    tags: Mapping[str, str] = field(default_factory=dict)
    """Those of the file that it came from."""
    serial: str = field(default_factory=lambda: secrets.token_hex(6))
    """Tables that share it number their nodes alike."""
    unedited: tuple["Table", ...] = ()
    """This game before edits to its rules, where it had moves that they do not allow."""
    earlier: tuple["Table", ...] = ()
    """The tab's other games, the latest first."""
    winnings: Mapping[str, tuple[int, float]] = field(default_factory=dict)
    """For each game with hidden cards: the hands that the person has finished, and their sum."""

    @classmethod
    def set_up(
        cls, catalogue: Catalogue, game: str, position: str, people: list[Any] | None
    ) -> Self:
        """A table at its first position. By default a person takes the first turn."""
        state = sequenced(catalogue.position(game, position))
        seats = _seats(state, [max(state.player, 0)] if people is None else people)
        rules, estimate = catalogue.rules(game), catalogue.estimate(game)
        return cls(game, rules, estimate, position.strip(), seats, GameTree(state))

    @property
    def state(self) -> Game:
        return self.tree.state(self.node)

    @cached_property
    def main_line(self) -> list[int]:
        return self.tree.path(self.tip)

    @property
    def is_hidden(self) -> bool:
        return hasattr(self.state, "observe")

    @property
    def is_over(self) -> bool:
        """Whether the position on the board is a game's end."""
        return self._has_ended(self.node)

    @property
    def is_finished(self) -> bool:
        return self._has_ended(self.tip)

    @property
    def is_playable(self) -> bool:
        """With hidden cards, a variation would be a way to look at them."""
        return not self.is_over and (self.node == self.tip or not self.is_hidden)

    @property
    def awaits_person(self) -> bool:
        return self.state.player in self.people and self.is_playable

    # Playing

    def after_chance(self) -> Self:
        """The table once chance has made any moves that are due."""
        return self._grown(self.tree.copy(), self.node)

    def played(self, *texts: str) -> Self:
        """The table after the moves that some texts name, and chance's answer."""
        tree, node = self.tree.copy(), self.node
        for text in texts:
            try:
                move = parse_move(tree.state(node), text)
            except IllegalMove as error:
                # A game's own reason for refusing a move may rest on a hidden card.
                reason = f"{text!r} is not a legal move." if self.is_hidden else str(error)
                raise Refusal(reason, 400) from None
            node = tree.add(node, move, self.people)
        return self._grown(tree, node)

    def undo_point(self) -> int | None:
        """The node before a person's last move, if a person plays."""
        if self.resigner is not None and self.node == self.tip:
            return self.node
        if self.is_hidden and (self.is_finished or self.node != self.tip):
            return None  # Cards may have been shown.
        movers = self.people or range(self.state.players)
        turns = (self.tree.turns[node] for node in reversed(self.tree.path(self.node)))
        return next((turn.parent for turn in turns if turn.player in movers), None)

    def undone(self) -> Self:
        if (node := self.undo_point()) is None:
            raise Refusal("There is no move to take back.", 400)
        if self.node != self.tip:
            return replace(self, node=node)
        return replace(self, node=node, tip=node, resigner=None)

    @property
    def may_resign(self) -> bool:
        return self.state.players > 1 and bool(self.people) and not self.is_finished

    def resigned(self) -> Self:
        """Of several people, the one whose turn it is."""
        if not self.may_resign:
            raise Refusal("There is nobody to resign.", 400)
        mover = self.tree.state(self.tip).player
        resigner = mover if mover in self.people else min(self.people)
        return replace(self, node=self.tip, resigner=resigner)

    def seated(self, people: list[Any]) -> Self:
        """With people in other seats. Where that would show a hand, another game starts."""
        seats = _seats(self.state, people)
        if not self.is_hidden or seats == self.people:
            return replace(self, people=seats)
        tree = GameTree(self.tree.start)
        fresh = type(self)(self.game, self.rules, self.estimate, self.position, seats, tree)
        return fresh.after_chance().following(self)

    # Stepping

    def line_through(self, node: int) -> list[int]:
        """The nodes at which the board can rest, on the line that a node is part of."""
        if node == ROOT or node in self.main_line:
            line = [ROOT, *self.main_line, *self.taken_back()]
        else:
            line = [ROOT, *self.tree.path(node), *self.tree.sequel(node)]
        return [each for each in line if not self.tree.is_dealing(each)]

    def taken_back(self) -> list[int]:
        """The line that was last undone."""
        children = self.tree.children(self.tip)
        return [children[-1], *self.tree.sequel(children[-1])] if children else []

    def branches(self) -> list[tuple[int, list[int]]]:
        """The main line and then each variation, with the node that it is an alternative to."""
        tree, lines = self.tree, [(ROOT, self.main_line)]
        for place, (_, line) in enumerate(lines):
            for node in line[bool(place) :]:
                others = (each for each in tree.children(tree.turns[node].parent) if each != node)
                lines += [(node, [other, *tree.sequel(other)]) for other in others]
        return lines

    def shown_at(self, node: int) -> Self:
        """With another position on the board. Stepping past the tip redoes what was taken back."""
        if not ROOT <= node < len(self.tree.turns):
            raise Refusal("The game has no such move.", 400)
        while self.tree.is_dealing(node):
            children = self.tree.children(node)
            node = next((child for child in children if child in self.main_line), children[0])
        return self._moved_to(self.tree, node)

    def promoted(self) -> Self:
        """With the variation on the board as the main line."""
        if self.is_hidden:
            raise Refusal("A game with hidden information has one line.", 400)
        return replace(self, tip=self.line_through(self.node)[-1], resigner=None)

    # Earlier games

    def following(self, previous: "Table | None") -> Self:
        """This table in a tab that had another, which is kept if anything was done at it."""
        if previous is None:
            return self
        games = [game for game in previous.earlier if game.serial != self.serial]
        has_moves = any(turn.player >= 0 for turn in previous.tree.turns)
        if has_moves or previous.position or previous.unedited:
            games.insert(0, replace(previous, earlier=()))
        del games[MOST_EARLIER_GAMES:]
        while sum(len(game.tree.turns) for game in games) > 2 * MOST_PLIES:
            games.pop()
        return replace(self, earlier=tuple(games), winnings=previous.winnings)

    def reopened(self, serial: str) -> "Table":
        for game in self.earlier:
            if game.serial == serial:
                return game.following(self)
        raise Refusal("That game is no longer kept.", 404)

    @contextmanager
    def hiding_errors(self) -> Iterator[None]:
        """An error names the position, so with hidden cards it goes only to the terminal."""
        try:
            yield
        except Exception as error:
            if isinstance(error, Refusal) or not self.is_hidden:
                raise
            log.error("%s", message_of(error))
            raise Refusal(
                "The rules failed. The details could show hidden cards, "
                "so they are in the server's terminal.",
                400,
            ) from None

    def _has_ended(self, node: int) -> bool:
        has_resigned = self.resigner is not None and node == self.tip
        return has_resigned or utilities_of(self.tree.state(node)) is not None

    def _grown(self, tree: GameTree, node: int) -> Self:
        while tree.is_dealing(node):
            node = tree.add(node, random_move(tree.state(node), _dice), self.people)
        table = self._moved_to(tree, node)
        if not self.is_hidden or (scores := utilities_of(table.state)) is None:
            return table
        hands, total = self.winnings.get(self.game, (0, 0))
        record = hands + 1, total + scores[min(self.people)]
        return replace(table, winnings={**self.winnings, self.game: record})

    def _moved_to(self, tree: GameTree, node: int) -> Self:
        goes_on = self.resigner is None and self.tip in (ROOT, *tree.path(node))
        return replace(self, tree=tree, node=node, tip=node if goes_on else self.tip)


def _seats(state: Game, people: list[Any]) -> frozenset[int]:
    if not all(type(seat) is int and 0 <= seat < state.players for seat in people):
        raise Refusal(f"A side is a player's number, from 0 to {state.players - 1}.", 400)
    if hasattr(state, "observe") and len(set(people)) != 1:
        raise Refusal("In a game with hidden information you play exactly one side.", 400)
    return frozenset(people)
