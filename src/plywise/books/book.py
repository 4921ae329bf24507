"""What every kind of book offers."""

from abc import ABC, abstractmethod
from random import Random
from typing import Any, NamedTuple

from plywise.core.game import CHANCE, Game
from plywise.core.playing import legal_moves
from plywise.notation.moves import format_move, respelt


class Example(NamedTuple):
    """A game in which a move was played."""

    players: list[str]
    """From player 0 on."""
    event: str
    year: int | None
    score: float | None
    """Player 0's."""


class BookMove(NamedTuple):
    """A move and its record, from its player's side. A Polyglot book has only weights."""

    move: str
    weight: int
    """Its share of the choices. A move of weight 0 is never chosen."""
    games: int = 0
    """Counts the games that have no result too."""
    wins: int = 0
    draws: int = 0
    losses: int = 0
    examples: tuple[Example, ...] = ()

    @property
    def score(self) -> float | None:
        """From 0 to 1, over the games that have a result."""
        finished = self.wins + self.draws + self.losses
        return (self.wins + self.draws / 2) / finished if finished else None


class Book(ABC):
    @abstractmethod
    def entries(self, state: Game) -> list[BookMove]:
        """What is stored for a position. Another position with the same key may have put it in."""

    def lookup(self, state: Game) -> list[tuple[Any, BookMove]]:
        """Each legal move that the book knows here, with its entry; the most played first."""
        entries = sorted(self.entries(state), key=lambda entry: (-entry.games, -entry.weight))
        legal = {format_move(state, move): move for move in legal_moves(state)} if entries else {}
        texts = (e.move if e.move in legal else respelt(state, e.move) for e in entries)
        return [(legal[text], entry) for text, entry in zip(texts, entries) if text in legal]

    def choose(self, state: Game, rng: Random | None = None) -> tuple[Any, float] | None:
        """A move, and how its player fared with it, from -1 to 1. None if the book has none.

        Moves are drawn by weight. Without `rng` the heaviest is taken.
        """
        known = [(move, entry) for move, entry in self.lookup(state) if entry.weight]
        if not known or state.player == CHANCE:
            return None
        weights = [entry.weight for _, entry in known]
        move, entry = rng.choices(known, weights)[0] if rng else known[weights.index(max(weights))]
        return move, 0.0 if entry.score is None else 2 * entry.score - 1
