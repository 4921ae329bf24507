"""Chess games in PGN. python-chess reads and writes each position and move.

Its own `read_game` passes over what it cannot parse, and ends a game at a blank line, so it can
lose moves without a word. The text is therefore divided by the reader that PDN also uses.
"""

from __future__ import annotations

from collections.abc import Iterator

from plywise.core.errors import IllegalMove, PlywiseError
from plywise.formats import portable_reading, portable_writing
from plywise.formats.chess_text import chess, parse_board, parse_move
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


def read_games(path: FilePath) -> Iterator[Entry]:
    """Stream a file's games, with their moves in UCI."""
    return portable_reading.read_games(path, RESULTS, _replay)


def format_game(record: GameRecord) -> str:
    """A game whose moves are in UCI, as PGN that ends in a blank line."""
    tags = _ROSTER | {"Result": portable_writing.RESULTS[record.score]} | record.tags
    if record.start not in (None, chess.STARTING_FEN) and "FEN" not in tags:
        tags |= {"SetUp": "1", "FEN": record.start}
    board = chess.Board(record.start or chess.STARTING_FEN)
    return portable_writing.format_game(record, tags, board, board.ply(), _spell)


def _spell(board: chess.Board, move: str) -> tuple[str, chess.Board]:
    after = board.copy(stack=False)
    return after.san_and_push(chess.Move.from_uci(move)), after


def _replay(record: GameRecord) -> None:
    if (variant := record.tags.get("Variant", "")).strip().lower() not in _STANDARD:
        raise PlywiseError(f"Its Variant is {variant!r}. Only standard chess is read.")
    board = parse_board(record.start) if record.start else chess.Board()
    record.start = record.start and board.fen()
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
