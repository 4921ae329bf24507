"""Cutting a file into its games as it streams, so that a bad one spoils no other."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plywise.core.errors import PlywiseError
from plywise.storage.text import FilePath, numbered_lines, rereadable

LONGEST_GAME = 10_000_000  # characters
MOST_LINES = 1_000_000  # in a game
DEEPEST_VARIATION = 10_000  # Some servers put each move in a variation of the one before.

VALUE = r"\[(?:[^\\\]]++|\\.)*+\]"
_SIGNS = re.compile(r"\\.|[][()]", re.DOTALL)
_START = re.compile(r"\((?=\s*(?:;|[A-Za-z]{1,2}\[|$))")
# A node with a property that only a game's first node has.
_ROOT = re.compile(rf"\(\s*;(?=(?:\s*[A-Za-z]*\s*{VALUE}){{0,30}}?\s*(?:GM|FF|SZ)\s*\[)", re.DOTALL)
_TORN_MOVE = re.compile(r";[BW]\[[a-t]{0,2}\s*\(\s*;")


class Piece(NamedTuple):
    """A game, or the text between two."""

    line: int
    text: str
    is_game: bool


def split_games(path: FilePath) -> Iterator[Piece]:
    parts: list[str] = []
    first_line, length, depth, in_value = 0, 0, 0, False
    # A pipe is copied first, so that all of it shows what its encoding is.
    for number, line in numbered_lines(rereadable(path), keep_ends=True):
        first_line, cut = first_line or number, 0
        for sign in _SIGNS.finditer(line):
            if in_value:
                in_value = sign[0] != "]"
            elif depth:
                in_value = sign[0] == "["
                depth += (sign[0] == "(") - (sign[0] == ")")
                if depth > DEEPEST_VARIATION:
                    raise PlywiseError(
                        f"{path}:{number}: Variations nest over {DEEPEST_VARIATION:,} deep."
                    )
                if not depth:
                    _check_length(length + sign.end() - cut, path, first_line)
                    game = Piece(first_line, "".join([*parts, line[cut : sign.end()]]), True)
                    yield from _torn_apart(game) if _TORN_MOVE.search(game.text) else [game]
                    parts, first_line, length, cut = [], number, 0, sign.end()
            elif _START.match(line, sign.start()):
                yield Piece(first_line, "".join([*parts, line[cut : sign.start()]]), False)
                parts, first_line, length, cut, depth = [], number, 0, sign.start(), 1
        parts.append(line[cut:])
        length += len(parts[-1])
        _check_length(length, path, first_line)
        if len(parts) > MOST_LINES:
            raise PlywiseError(f"{path}:{first_line}: No game ends within {MOST_LINES:,} lines.")
    rest = Piece(first_line, "".join(parts), bool(depth))
    yield from _torn_apart(rest) if depth else [rest]


def _check_length(length: int, path: FilePath, line: int) -> None:
    if length > LONGEST_GAME:
        raise PlywiseError(f"{path}:{line}: No game ends within {LONGEST_GAME:,} characters.")


def _torn_apart(piece: Piece) -> Iterator[Piece]:
    """A game that was never closed has swallowed what follows it."""
    starts = [0, *(root.start() for root in _ROOT.finditer(piece.text, 1))]
    line = piece.line
    for start, end in zip(starts, [*starts[1:], None]):
        yield Piece(line, piece.text[start:end], True)
        line += piece.text.count("\n", start, end)
