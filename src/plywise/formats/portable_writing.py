"""A game as the text that PGN and PDN share."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from plywise.formats.records import GameRecord, Ply

Board = TypeVar("Board")
RESULTS = {1.0: "1-0", 0.5: "1/2-1/2", 0.0: "0-1", None: "*"}

_WIDTH = 79


def format_game(
    record: GameRecord,
    tags: dict[str, str],
    board: Board,
    first_ply: int,
    spell: Callable[[Board, str], tuple[str, Board]],
) -> str:
    """The tags and moves, ending in a blank line.

    `first_ply` is 0 for the first player's first move. `spell` gives a move as the format writes
    it and the board after it, and leaves its own board as it is.
    """

    def words_of(line: list[Ply], board: Board, ply: int) -> Iterator[str]:
        interrupted = True
        for move in line:
            yield from map(_comment, move.preface)
            text, after = spell(board, move.move)
            if ply % 2 == 0 or interrupted:
                text = f"{ply // 2 + 1}{'...' if ply % 2 else '.'} {text}"
            yield text
            yield from (f"${nag}" for nag in move.nags)
            yield from map(_comment, move.comments)
            for variation in filter(None, move.variations):
                words = list(words_of(variation, board, ply))
                words[0] = f"({words[0]}"
                words[-1] += ")"
                yield from words
            board, ply, interrupted = after, ply + 1, bool(move.comments or move.variations)

    words = [*map(_comment, record.comments), *words_of(record.moves, board, first_ply)]
    places = {name: place for place, name in enumerate(tags)}
    pairs = sorted([*record.repeated_tags, *tags.items()], key=lambda pair: places[pair[0]])
    head = "".join(f'[{name} "{_escaped(value)}"]\n' for name, value in pairs)
    result = tags["Result"] if tags["Result"] in ("2-0", "1-1", "0-2") else RESULTS[record.score]
    return f"{head}\n{_wrapped([*words, result])}\n\n"


def _escaped(value: str) -> str:
    return " ".join(value.replace("\\", "\\\\").replace('"', '\\"').splitlines())


def _comment(text: str) -> str:
    """Braces cannot hold a closing brace, but a comment to the end of the line can."""
    return f"; {' '.join(text.splitlines())}\n" if "}" in text else f"{{{text}}}"


def _wrapped(words: list[str]) -> str:
    """A comment is never broken, so that it is read back exactly as it was."""
    pieces: list[str] = []
    column = 0
    for word in words:
        if column:
            fits = column + 1 + len(word.partition("\n")[0]) <= _WIDTH
            word = (" " if fits else "\n") + word
        pieces.append(word)
        column = len(word.rpartition("\n")[2]) + (0 if "\n" in word else column)
    return "".join(pieces)
