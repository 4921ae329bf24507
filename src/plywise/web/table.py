"""One game in progress. A table never changes, so a request that fails leaves nothing half done."""

import random
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from plywise.core.errors import IllegalMove, PlywiseError
from plywise.core.game import CHANCE, Game
from plywise.core.playing import after, utilities_of
from plywise.core.simultaneous import sequenced
from plywise.matches.openings import random_move
from plywise.notation.moves import display_move, format_move, parse_move
from plywise.pictures.secrecy import choices_for, display_move_for, still_secret
from plywise.web.bounds import Refusal
from plywise.web.catalogue import Catalogue
from plywise.web.guards import log, message_of

MOST_PLIES = 10_000

_dice = random.SystemRandom()  # A seeded generator's next card follows from its earlier ones.


class Turn(NamedTuple):
    before: Game
    move: Any
    text: str
    """As `format_move` has it."""
    shown: str
    """As people read it."""
    is_secret: bool
    """Whether the person may not know it. The end of the game may change that."""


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
    state: Game
    turns: tuple[Turn, ...] = ()

    @classmethod
    def set_up(
        cls, catalogue: Catalogue, game: str, position: str, people: list[Any] | None
    ) -> Self:
        """A table at its first position. By default a person takes the first turn."""
        state = sequenced(catalogue.position(game, position))
        seats = _seats(state, [max(state.player, 0)] if people is None else people)
        return cls(
            game, catalogue.rules(game), catalogue.estimate(game), position.strip(), seats, state
        )

    @property
    def start(self) -> Game:
        return self.turns[0].before if self.turns else self.state

    @property
    def is_hidden(self) -> bool:
        return hasattr(self.state, "observe")

    @property
    def is_over(self) -> bool:
        return utilities_of(self.state) is not None

    @property
    def awaits_person(self) -> bool:
        return self.state.player in self.people and not self.is_over

    def after_chance(self) -> Self:
        """The table once chance has made any moves that are due."""
        table = self
        while table.state.player == CHANCE and not table.is_over:
            table = table._after(random_move(table.state, _dice))
        return table

    def played(self, text: str) -> Self:
        """The table after the move that some text names, and chance's answer."""
        try:
            move = parse_move(self.state, text)
        except IllegalMove as error:
            # A game's own reason for refusing a move may rest on a hidden card.
            reason = f"{text!r} is not a legal move." if self.is_hidden else str(error)
            raise Refusal(reason, 400) from None
        return self._after(move).after_chance()

    def undo_point(self) -> int | None:
        """How many turns an undo keeps: those before a person's last, if a person plays."""
        if self.is_hidden and self.is_over:  # Cards may have been shown.
            return None
        movers = self.people or range(self.state.players)
        plies = reversed(range(len(self.turns)))
        return next((ply for ply in plies if self.turns[ply].before.player in movers), None)

    def undone(self) -> Self:
        ply = self.undo_point()
        if ply is None:
            raise Refusal("There is no move to take back.", 400)
        return replace(self, state=self.turns[ply].before, turns=self.turns[:ply])

    def seated(self, people: list[Any]) -> Self:
        """With people in other seats. Where that would show a hand, the game starts again."""
        seats = _seats(self.state, people)
        if self.is_hidden and seats != self.people:
            return replace(self, people=seats, state=self.start, turns=()).after_chance()
        return replace(self, people=seats)

    def under_new_rules(self, catalogue: Catalogue) -> "Table":
        """This game in its file's present rules, for as far as they allow its moves."""
        try:
            table = Table.set_up(catalogue, self.game, self.position, sorted(self.people))
        except PlywiseError:
            table = Table.set_up(catalogue, self.game, "", None)
        with table.hiding_errors():
            # The old rules may have shown a card that the new ones hide, so such a game is redealt.
            replayed = () if table.is_hidden else self.turns
            with suppress(IllegalMove):
                for turn in replayed:
                    table = table._after(parse_move(table.state, turn.text))
            return table.after_chance()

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

    def _after(self, move: Any) -> Self:
        if len(self.turns) >= MOST_PLIES:
            raise Refusal(f"A game here may last {MOST_PLIES:,} plies. Start a new one.", 400)
        state = self.state
        secret = self.is_hidden and display_move_for(state, move, min(self.people)) is None
        turn = Turn(state, move, format_move(state, move), display_move(state, move), secret)
        turns = [*self.turns, turn]
        for seat, text in choices_for(state, move, self.people):
            ply = seat - state.players
            turns[ply] = turns[ply]._replace(is_secret=text is None)
        table = replace(self, state=after(state, move), turns=tuple(turns))
        return table._disclosed() if table.is_hidden and table.is_over else table

    def _disclosed(self) -> Self:
        moves = [turn.move for turn in self.turns]
        unseen = {ply for ply, turn in enumerate(self.turns) if turn.is_secret}
        secret = still_secret(self.start, moves, unseen, min(self.people))
        turns = (turn._replace(is_secret=ply in secret) for ply, turn in enumerate(self.turns))
        return replace(self, turns=tuple(turns))


def _seats(state: Game, people: list[Any]) -> frozenset[int]:
    if not all(type(seat) is int and 0 <= seat < state.players for seat in people):
        raise Refusal(f"A side is a player's number, from 0 to {state.players - 1}.", 400)
    if hasattr(state, "observe") and len(set(people)) != 1:
        raise Refusal("In a game with hidden information you play exactly one side.", 400)
    return frozenset(people)
