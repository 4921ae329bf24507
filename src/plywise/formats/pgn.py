"""Chess games in PGN. python-chess reads and writes each position and move.

Its own `read_game` passes over what it cannot parse, and ends a game at a blank line, so it can
lose moves without a word. The text is therefore divided by the reader that PDN also uses.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from plywise.core.errors import IllegalMove, PlywiseError
from plywise.formats import portable_reading, portable_writing
from plywise.formats.chess_text import board_of, chess, fen_of, parse_board, parse_move
from plywise.formats.records import Entry, GameRecord, Ply
from plywise.notation.move_lists import RESULTS
from plywise.storage.text import FilePath

_ROSTER = {
    "Event": "?",
    "Site": "?",
    "Date": "????.??.??",
    "Round": "?",
    "White": "?",
    "Black": "?",
}
_STANDARD = {"", "?", "from position", *(name.lower() for name in chess.Board.aliases)}
_CHESS960 = re.compile(r"(?:chess)?\W*960|fischer?\W*random(?: chess)?|freestyle(?: chess)?")


def read_games(path: FilePath) -> Iterator[Entry]:
    """Stream a file's games, with their moves in UCI."""
    return portable_reading.read_games(path, RESULTS, _replay)


def format_game(record: GameRecord) -> str:
    """A game whose moves are in UCI, as PGN that ends in a blank line."""
    tags = _ROSTER | {"Result": portable_writing.RESULTS[record.score]} | record.tags
    if record.start not in (None, chess.STARTING_FEN) and "FEN" not in tags:
        tags |= {"SetUp": "1", "FEN": record.start}
    board = board_of(record.start or chess.STARTING_FEN)
    if board.chess960:
        tags.setdefault("Variant", "Chess960")
    return portable_writing.format_game(record, tags, board, board.ply(), _spell)


def _spell(board: chess.Board, move: str) -> tuple[str, chess.Board]:
    after = board.copy(stack=False)
    return after.san_and_push(chess.Move.from_uci(move)), after


def _replay(record: GameRecord) -> None:
    variant = record.tags.get("Variant", "")
    chess960 = bool(_CHESS960.fullmatch(variant.strip().lower()))
    if not chess960 and variant.strip().lower() not in _STANDARD:
        raise PlywiseError(f"Its Variant is {variant!r}. Only chess and Chess960 are read.")
    board = parse_board(record.start or chess.STARTING_FEN, chess960)
    record.start = fen_of(board) if record.start or chess960 else None
    _replay_line(record.moves, board, in_variation=False)


def _replay_line(line: list[Ply], board: chess.Board, in_variation: bool) -> None:
    for ply in line:
        try:
            move = parse_move(board, ply.move)
            if not move and not in_variation and board.is_check():
                raise IllegalMove("A null move cannot answer a check.")
        except IllegalMove as error:
            raise portable_reading.bad_move(board.ply(), ply.move, error, in_variation) from None
        for variation in ply.variations:
            _replay_line(variation, board.copy(stack=False), in_variation=True)
        ply.move = move.uci()
        board.push(move)
