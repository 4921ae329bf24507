"""Counting recorded games into a library."""

import re
from dataclasses import dataclass, field
from typing import Any

from plywise.books import BookMove, Example, Library
from plywise.books.library import book_key, weight_of
from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE, Game
from plywise.formats.records import GameRecord
from plywise.formats.replay import is_null, move_named, start_of
from plywise.notation.moves import format_move

EXAMPLES_A_MOVE = 3

_Priority = tuple[int, bool]


@dataclass(slots=True)
class _Edge:
    """A move out of a position. It knows where it leads, so the rules run once for each."""

    move: Any
    player: int
    target: str
    games: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    examples: list[tuple[_Priority, Example]] = field(default_factory=list)

    def count(self, score: float | None, priority: _Priority, example: Example) -> None:
        self.games += 1
        self.wins += score == 1
        self.draws += score == 0.5
        self.losses += score == 0
        if any(example.players):
            self.examples.append((priority, example))
            self.examples.sort(key=lambda pair: pair[0], reverse=True)
            del self.examples[EXAMPLES_A_MOVE:]

    def entry(self, text: str) -> BookMove:
        weight = weight_of(self.games, self.wins, self.losses)
        examples = tuple(example for _, example in self.examples)
        return BookMove(text, weight, self.games, self.wins, self.draws, self.losses, examples)


class BookBuilder:
    """Takes the first `plies` of each game."""

    def __init__(self, game: type[Game], plies: int) -> None:
        if hasattr(game, "observe"):
            raise PlywiseError(
                f"{game.__name__} has hidden information, which a book would reveal."
            )
        self._game, self._plies = game, plies
        self._positions: dict[str, dict[str, _Edge]] = {}
        self.games = 0

    def add(self, record: GameRecord) -> None:
        """Count a game. If one of its moves is illegal, none is counted."""
        path = self._path(record)
        start = start_of(record, self._game)
        example, priority = _example(record, start), _priority(record)
        self.games += 1
        # A game that repeats a position counts there once.
        for edge in {id(edge): edge for edge in path if edge.player != CHANCE}.values():
            score = record.score
            if score is not None and edge.player != 0:
                score = 1 - score if self._game.players == 2 else None
            edge.count(score, priority, example)

    def library(self, least_games: int = 1) -> Library:
        """The moves that were played in at least so many games."""
        library = Library(self._game, self.games)
        for key, edges in self._positions.items():
            kept = [edge.entry(text) for text, edge in edges.items() if edge.games >= least_games]
            if kept:
                library.positions[key] = kept
        return library

    def _path(self, record: GameRecord) -> list[_Edge]:
        state = start_of(record, self._game)
        key, played = book_key(state), 0
        path: list[_Edge] = []
        for number, ply in enumerate(record.moves[: self._plies], start=1):
            if is_null(ply, state):
                break
            edges = self._positions.setdefault(key, {})
            edge = edges.get(ply.move)
            if edge is None:
                with running_rules(state):
                    for known in path[played:]:
                        state.play(known.move)
                    move, player = move_named(state, ply.move, number), state.player
                    text = format_move(state, move)
                    state.play(move)
                edge, played = edges.setdefault(text, _Edge(move, player, book_key(state))), number
            path.append(edge)
            key = edge.target
        return path


def _example(record: GameRecord, start: Game) -> Example:
    """PGN and PDN tag the players by their sides' names, and a match record by number."""

    def tag(name: str) -> str:
        return record.tags.get(name, "").strip("? ")

    sides = dict(enumerate(getattr(start, "player_names", ())))
    players = [tag(f"Player{seat}") or tag(str(sides.get(seat))) for seat in range(start.players)]
    year = re.search(r"\b(1[4-9]|20)\d\d\b", f"{tag('Date')} {tag('Event')}")
    return Example(players, tag("Event"), int(year[0]) if year else None, record.score)


def _priority(record: GameRecord) -> _Priority:
    """Games between the highest rated players come first, and then those that were won."""
    ratings = (record.tags.get(name, "") for name in ("WhiteElo", "BlackElo"))
    total = sum(int(rating) for rating in ratings if re.fullmatch(r"\d{1,4}", rating))
    return total, record.score in (0, 1)
