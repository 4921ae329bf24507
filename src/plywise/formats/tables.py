"""Positions in a table, whose header names its columns."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.formats.lines import CHESS_BOARD, parse_lines
from plywise.notation.literals import LONGEST_TEXT, plain

T = TypeVar("T")

DELIMITERS = ",;\t|"
LINES_ABOVE_HEADER = 20

Names = Mapping[str, str]
"""What each heading stands for: `position`, `result`, or something else."""

_RULE = re.compile(r"\|?\s*:?-{3,}:?\s*\|[-:|\s]*")  # Markdown's, under the header


class Header(NamedTuple):
    delimiter: str
    headings: list[str]
    line: int = 0

    def cells(self, line: str) -> list[str]:
        """One for each heading, and more if the line has more."""
        cells = _cells(line, self.delimiter)
        while len(cells) > len(self.headings) and not cells[-1]:
            cells.pop()
        return cells

    def mismatch(self, cells: list[str]) -> PlywiseError:
        counts = f"The header has {len(self.headings)} columns, and this line has {len(cells)}."
        if len(cells) < len(self.headings):
            return PlywiseError(counts)
        return PlywiseError(f"{counts} Put a position that holds {self.delimiter!r} in quotes.")


def parse_header(line: str, names: Names) -> Header | None:
    line = plain(_with_first_cell(line)).lower()
    is_comment, line = line.startswith("#"), re.sub(r"^#+(?![,;\t|]) *", "", line)
    if len(line) > LONGEST_TEXT or not any(name in line for name in names):
        return None
    if CHESS_BOARD.match(line):  # The operations of EPD may have the names of columns.
        return None
    for delimiter in DELIMITERS + " ":
        headings = _cells(line, delimiter)
        meanings = [names.get(heading) for heading in headings]
        # A title or a comment may have the word "position" in it too.
        if delimiter == " ":
            is_sure = "result" in meanings and (len(headings) == 2 or not is_comment)
        else:
            is_sure = "result" in meanings or (len(headings) > 1 and not is_comment)
        if "position" in meanings and is_sure:
            return Header(delimiter, headings)
    return None


def parse_rows(
    lines: Iterable[tuple[int, str]],
    game: type[Game],
    names: Names,
    parse: Callable[[str, Header | None], T],
) -> Iterator[tuple[int, T | PlywiseError]]:
    """As `parse_lines`, but `parse` also gets the last header, if there has been one."""
    lines = iter(lines)
    top = list(islice(lines, LINES_ABOVE_HEADER))
    first_header = next((number for number, line in top if parse_header(line, names)), 0)
    header = None

    def rows() -> Iterator[tuple[int, str]]:
        nonlocal header
        for number, line in chain(top, lines):
            if found := parse_header(line, names):
                header = found._replace(line=number)
            elif header is None:
                yield number, line
            elif not _RULE.fullmatch(line):
                yield number, _with_first_cell(line) if header.delimiter == "\t" else line

    for number, row in parse_lines(rows(), game, lambda text: parse(text, header)):
        is_title = number < first_header and isinstance(row, PlywiseError)
        if not is_title:
            yield number, row


def _with_first_cell(line: str) -> str:
    """An empty cell before a tab would be lost with the line's outer space."""
    return f'""{line}' if line.startswith("\t") else line


def _cells(line: str, delimiter: str) -> list[str]:
    (cells,) = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    return [plain(cell) for cell in cells]
