"""Chess test suites in EPD, as people write them.

A line is divided here, since python-chess refuses many published files. It reads the position and
the moves.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plywise.core.errors import IllegalMove, PlywiseError
from plywise.formats.chess_text import chess, fen_of, parse_board, parse_move
from plywise.formats.lines import epd_lines
from plywise.notation.literals import LONGEST_TEXT
from plywise.storage.text import FilePath

_POSITION = re.compile(
    r"(\S+)\s+([wWbB])\s+([A-Za-z]+(?=\s)|-)\s*([a-hA-H]\d|-)(?:\s*(\d{1,6})(?:\s+(\d{1,6}))?\b)?"
)
_WORD = re.compile(r'"((?:\\.|[^"\\])*+)"?|(;)|([^\s;,"]+)', re.DOTALL)
_END_COMMENT = re.compile(r'("(?:\\.|[^"\\])*+"?)|\s(?://|#(?=[A-Za-z]|\s++[A-Za-z]{2,}+(?!\S))).*')
_MATE = re.compile(r"[#M]?([-+]?[1-9]\d{0,3})")
_JUDGED = ("bm", "am", "dm")


class Problem(NamedTuple):
    """A position and what is known of it. Moves are in UCI."""

    line: int
    fen: str
    name: str | None
    best: list[str]
    """Any of these solves it."""
    avoid: list[str]
    mate: int | None
    """The quickest known mate in moves, negative if it is the mover who is mated."""


def read_epd(path: FilePath) -> Iterator[Problem | PlywiseError]:
    """Stream a suite. A bad line yields its error, so that the rest are still read."""
    for number, text in epd_lines(path):
        try:
            yield parse_problem(number, text)
        except PlywiseError as error:
            yield PlywiseError(f"{path}:{number}: {error}")


def parse_problem(number: int, text: str) -> Problem:
    """One line of EPD, whose `number` is kept for messages."""
    if len(text) > LONGEST_TEXT:
        raise PlywiseError(f"The line has more than {LONGEST_TEXT:,} characters.")
    found = _POSITION.match(text)
    if found is None:
        raise PlywiseError(
            f"{text[:60]!r} does not begin with a position: the pieces, the side to move, "
            "castling and en passant."
        )
    pieces, turn, castling, passant, clock, move_number = found.groups()
    operations = _operations(_END_COMMENT.sub(r"\1", text[found.end() :]))
    clock = clock or "".join(operations.get("hmvc", [])) or "0"
    move_number = move_number or "".join(operations.get("fmvn", [])) or "1"
    fen = f"{pieces} {turn.lower()} {castling} {passant.lower()} {clock} {move_number}"
    board = parse_board(fen)

    mates = [word for word in operations.get("bm", []) if re.match(r"#[-+\d]|M-?\d", word)]
    best = [word for word in operations.get("bm", []) if word not in mates]
    return Problem(
        number,
        fen_of(board),
        " ".join(operations.get("id", [])) or None,
        _moves(board, "bm", best),
        _moves(board, "am", operations.get("am", [])),
        _mate(operations.get("dm", mates)),
    )


def _operations(text: str) -> dict[str, list[str]]:
    operations: dict[str, list[str]] = {}
    name = None
    for quoted, semicolon, word in _WORD.findall(text):
        # After moves, a known name begins an operation even if the semicolon was left out.
        if semicolon:
            name = None
        elif name is None or (name in _JUDGED and word.lower() in (*_JUDGED, "id")):
            name = word.lower()
            operations.setdefault(name, [])
        else:
            operations[name].append(word or re.sub(r'\\(["\\])', r"\1", quoted))
    for name in _JUDGED:
        if operations.get(name) == []:
            raise PlywiseError(f"Nothing follows {name}.")
    return operations


def _moves(board: chess.Board, name: str, words: list[str]) -> list[str]:
    moves = []
    for written in " ".join(words).split():
        word = re.sub(r"^\(?(\d*\.+)?|\)$", "", written)
        if not word.strip("+#!?"):
            continue
        try:
            meant = [parse_move(board, word)]
        except IllegalMove as error:
            # To avoid `Ne5` where two knights can go there is to avoid both.
            meant = _by_any_piece(board, word) if name == "am" else []
            if not meant:
                raise IllegalMove(f"{name} {word[:40]}: {error}") from None
        if not all(meant):
            raise IllegalMove(f"{name} {word}: A null move cannot be played.")
        moves += [move.uci() for move in meant]
    return moves


def _by_any_piece(board: chess.Board, word: str) -> list[chess.Move]:
    found = re.fullmatch(r"([NBRQ])x?([a-h][1-8])[+#!?]*", word)
    return [
        move
        for move in board.legal_moves
        if found and found.groups() == (board.san(move)[0], chess.square_name(move.to_square))
    ]


def _mate(words: list[str]) -> int | None:
    if not words:
        return None
    if found := _MATE.fullmatch(" ".join(words)):
        return int(found[1])
    raise PlywiseError(f"{' '.join(words)[:40]!r} is not a number of moves to mate.")
