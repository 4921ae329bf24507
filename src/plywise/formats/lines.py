"""What all files with one item a line have in common: blank lines, comments and bad lines."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.notation.literals import (
    LONGEST_TEXT,
    check_size,
    is_cell_error,
    plain,
    without_comments,
)
from plywise.notation.positions import format_position
from plywise.storage.text import FilePath, numbered_lines

T = TypeVar("T")

CHESS_BOARD = re.compile(r"\w+(/\w+){7}\s")

_COMMENT_MARKS = ("#", "//", "%", "```")
# What a spreadsheet puts above its rows.
_HEADING = re.compile(r'sep=.?$|"?(position|fen|move|opening)s?"?\s*($|[,;\t|]|\s\w+$)', re.I)


def parse_lines(
    lines: Iterable[tuple[int, str]], game: type[Game], parse: Callable[[str], T]
) -> Iterator[tuple[int, T | PlywiseError]]:
    """Each numbered line that is not blank or a comment, as its value or its error."""
    with running_rules():
        has_walls = hasattr(game, "format_position") and "#" in format_position(game())
    # A position may begin with #, as a wall does, so a line is first tried as one.
    marks = tuple(mark for mark in _COMMENT_MARKS if not (has_walls and mark == "#"))
    is_first = True
    for number, line in lines:
        value: T | PlywiseError
        try:
            check_size(line)
            text = plain(_before_words(line) if has_walls else without_comments(line))
            if not text.strip(',;|" \t'):
                continue
            value = parse(text)
        except PlywiseError as error:
            value, start = error, plain(line[:100])
            if is_cell_error(start):
                value = PlywiseError(f"{start[:40]!r} begins with a spreadsheet's error.")
            elif start.startswith(marks) or (is_first and _HEADING.match(start)):
                continue
        is_first = False
        yield number, value


def epd_lines(path: FilePath) -> Iterator[tuple[int, str]]:
    """Each line of EPD and its number. One that was wrapped inside quotes is joined again."""
    first, text, quotes = 0, "", 0
    for number, line in numbered_lines(path):
        line = plain(line)
        if text and line and not CHESS_BOARD.match(line) and len(text) < LONGEST_TEXT:
            text += f" {line}"
        else:
            if text:
                yield first, text
            is_comment = line.startswith((";", *_COMMENT_MARKS)) and not is_cell_error(line)
            first, text, quotes = number, "" if is_comment else line, 0
        quotes += line.count('"') - line.count('\\"')
        if text and quotes % 2 == 0:
            yield first, text
            text = ""
    if text:
        yield first, text


def _before_words(line: str) -> str:
    """Where `#` is part of the board, it takes a space and a word to begin a comment."""
    return re.sub(r"(?<!\S)# [^\W\d_]{2}.*", "", line)
