"""A played game as its file has it, whatever the game and the format."""

from dataclasses import dataclass, field
from typing import NamedTuple

NULL_MOVE = "0000"
"""In chess, a turn that the record leaves out."""


@dataclass(slots=True)
class Ply:
    """A move, and what was written about it."""

    move: str
    """As the game's `format_move` writes it, so `g1f3` in chess."""
    comments: list[str] = field(default_factory=list)
    nags: list[int] = field(default_factory=list)
    """PGN's numbered marks: 1 is `!`, 2 is `?`, and so on."""
    variations: list[list["Ply"]] = field(default_factory=list)
    """Lines that might have been played in place of this move."""
    preface: list[str] = field(default_factory=list)
    """Comments that come before the move, at the head of a variation."""


@dataclass(slots=True)
class GameRecord:
    """One game. A writer derives the tags for `start` and `score`, so `tags` may leave them out."""

    tags: dict[str, str] = field(default_factory=dict)
    start: str | None = None
    """The text of the first position, if it is not the usual one."""
    moves: list[Ply] = field(default_factory=list)
    score: float | None = None
    """Player 0's result: 1, 0.5 or 0. None if it is not known."""
    comments: list[str] = field(default_factory=list)
    """Comments that come before the first move."""
    number: int = 0
    """Its place in the file that it was read from, counting from 1."""
    repeated_tags: list[tuple[str, str]] = field(default_factory=list)
    """Tags that a later one of the same name overrides."""


class BadGame(NamedTuple):
    """A game that cannot be replayed. Readers yield it, and go on to the next."""

    number: int
    problem: str
    """For the user: the file, the game, the move and the cause."""
    text: str
    """The game as it was written, so that a writer can pass it on."""


def bad_game(record: GameRecord, place: str, cause: Exception, text: str) -> BadGame:
    """A game that was read as far as `record`, named by its `place` in the file and its players."""
    players = [name for tag, name in record.tags.items() if tag in ("White", "Black")]
    names = f" ({' - '.join(players)})" if players else ""
    return BadGame(record.number, f"{place}: game {record.number}{names}: {cause}", text)


class Remark(NamedTuple):
    """Text between games, such as a title."""

    text: str


Entry = GameRecord | BadGame | Remark
"""What a reader yields."""
