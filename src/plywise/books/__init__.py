"""Opening books: what was played in a position before, and how it scored."""

import os
from collections.abc import Iterable

from plywise.books.book import Book, BookMove, Example
from plywise.books.library import Library
from plywise.books.library_file import library_loss, read_library, write_library
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.storage.text import FilePath
from plywise.storage.writing import check_output

__all__ = ["Book", "BookMove", "Example", "Library", "check_book_output", "open_book", "save_book"]


def open_book(path: FilePath, game: type[Game]) -> Book:
    """The book in a file: Polyglot if its name ends in `.bin`, and else a Plywise library."""
    _check_suits(path, game)
    if _is_polyglot(path):
        from plywise.books.polyglot import PolyglotBook

        return PolyglotBook(path)
    return read_library(path, game)


def save_book(path: FilePath, library: Library, *, force: bool = False) -> None:
    """Write a library, whole or not at all, in the format that `open_book` expects of its name."""
    check_book_output(path, library.game, library, force=force)
    if _is_polyglot(path):
        from plywise.books.polyglot import write_polyglot

        write_polyglot(path, library)
    else:
        write_library(path, library)


def check_book_output(
    path: FilePath,
    game: type[Game],
    library: Library | None = None,
    *,
    force: bool,
    inputs: Iterable[FilePath] = (),
) -> None:
    """Refuse to replace all but a book for this game, and once `library` is built, a bigger one."""
    _check_suits(path, game)

    def objection(path: FilePath) -> str | None:
        if _is_polyglot(path):
            from plywise.books.polyglot import polyglot_loss

            return polyglot_loss(path, library)
        return library_loss(path, game, library)

    check_output(path, objection, force=force, inputs=inputs)


def _check_suits(path: FilePath, game: type[Game]) -> None:
    """Refuse a name that stands for a format which cannot hold this game."""
    if not isinstance(path, str | os.PathLike):
        raise PlywiseError(f"A book is named by the path of its file, not by {path!r}.")
    if _is_polyglot(path) and "Chess" not in (base.__name__ for base in game.__mro__):
        raise PlywiseError(
            f"{os.fspath(path)}: A .bin file is a Polyglot book, which holds only chess, "
            f"not {game.__name__}."
        )


def _is_polyglot(path: FilePath) -> bool:
    return os.fspath(path).lower().endswith(".bin")
