"""A library on disk: a line of JSON about it, then one for each example game and each position."""

import json
import os
from contextlib import suppress
from typing import Any

from plywise.books.book import BookMove, Example
from plywise.books.library import Library, rules_of, weight_of
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.storage.documents import json_lines, parse_first_line
from plywise.storage.text import FilePath, held
from plywise.storage.writing import write_atomically

FORMAT, VERSION = "plywise-book", 1


def write_library(path: FilePath, library: Library) -> None:
    numbers: dict[str, int] = {}

    def number(example: Example) -> int:
        return numbers.setdefault(_json(example._asdict()), len(numbers))

    def row(entry: BookMove) -> list[Any]:
        examples = [number(example) for example in entry.examples]
        return [entry.move, entry.games, entry.wins, entry.draws, entry.losses, examples]

    positions = [
        _json({"position": key, "moves": [row(entry) for entry in entries]})
        for key, entries in library.positions.items()
    ]
    header = {
        "format": FORMAT,
        "version": VERSION,
        "game": rules_of(library.game),
        "games": library.games,
        "positions": len(positions),
    }
    with write_atomically(path) as file:
        file.writelines(f"{line}\n" for line in (_json(header), *numbers, *positions))


def read_library(path: FilePath, game: type[Game]) -> Library:
    name = os.fspath(path)
    lines = json_lines(held(path))
    header = _header(name, next(lines, (1, ""))[1], game)
    library = Library(game, header["games"])
    examples: dict[int, Example] = {}
    for number, line in lines:
        try:
            fields = json.loads(line)
            if "position" in fields:
                moves = [_book_move(row, examples) for row in fields["moves"]]
                library.positions[fields["position"]] = moves
            else:
                examples[len(examples)] = _example(fields)
        except (ValueError, TypeError, LookupError, RecursionError):
            raise PlywiseError(f"{name}:{number}: This line of the book is damaged.") from None
    if len(library.positions) != header["positions"]:
        raise PlywiseError(
            f"{name}: The book has {len(library.positions):,} positions, and its first line says "
            f"{header['positions']:,}. It may have been cut short; build it again."
        )
    return library


def library_loss(path: FilePath, game: type[Game], new: Library | None) -> str | None:
    """Why a file should not give way to a new library, or to any if none is built yet."""
    header = _header(os.fspath(path), next(json_lines(path), (1, ""))[1], game)
    if header["game"] != rules_of(game):
        return f"holds a book for {header['game']}"
    if new is None:
        return None
    sizes = {
        "games": (header["games"], new.games),
        "positions": (header["positions"], len(new.positions)),
    }
    with suppress(PlywiseError):  # A damaged book may be built again.
        sizes["moves"] = read_library(path, game).count_moves(), new.count_moves()
    for unit, (before, after) in sizes.items():
        if before > after:
            return f"holds a bigger book, with {before:,} {unit} against {after:,}"
    return None


def _header(name: str, line: str, game: type[Game]) -> dict[str, Any]:
    if (header := parse_first_line(line, name, FORMAT, VERSION)) is None:
        raise PlywiseError(f"{name} is not a book. Make one from games with `plywise book build`.")
    # A subclass may use the book of the game that it extends, if it keeps the options.
    _, colon, options = rules_of(game).partition(":")
    if header.get("game") not in [base.__name__ + colon + options for base in game.__mro__]:
        raise PlywiseError(f"{name} is a book for {header.get('game')}, not {rules_of(game)}.")
    if not all(type(header.get(count)) is int for count in ("games", "positions")):
        raise PlywiseError(f"{name}:1: This line of the book is damaged.")
    return header


def _book_move(row: list[Any], examples: dict[int, Example]) -> BookMove:
    move, games, wins, draws, losses, numbers = row
    counted = all(type(count) is int and 0 <= count < 1 << 53 for count in row[1:5])
    if not (isinstance(move, str) and counted and wins + draws + losses <= games):
        raise ValueError(row)
    shown = tuple(examples[number] for number in numbers)
    return BookMove(move, weight_of(games, wins, losses), games, wins, draws, losses, shown)


def _example(fields: dict[str, Any]) -> Example:
    example = Example(**fields)
    named = all(isinstance(text, str) for text in (example.event, *example.players))
    if not (named and isinstance(example.year, int | None) and example.score in (0, 0.5, 1, None)):
        raise ValueError(fields)
    return example


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
