"""Chess books in Polyglot's format: entries of 16 bytes, sorted by a hash of the position."""

import os
import struct
from typing import TYPE_CHECKING

from plywise.books.book import Book, BookMove
from plywise.books.library import Library, book_key
from plywise.core.errors import PlywiseError
from plywise.core.extras import require
from plywise.core.game import Game
from plywise.core.text import write_atomically

if TYPE_CHECKING:
    import chess
    from chess import polyglot
else:
    chess, polyglot = require("chess", "chess"), require("chess.polyglot", "chess")

_ENTRY = struct.Struct(">QHHI")  # hash, move, weight, and a field that is unused here
_HEAVIEST = 0xFFFF
_ENTRIES_CHECKED = 1000


class PolyglotBook(Book):
    """The file is opened for each position, so that a book of any size is ready at once."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = os.path.abspath(path)
        try:
            with open(path, "rb") as file:
                start, size = file.read(_ENTRIES_CHECKED * _ENTRY.size), file.seek(0, os.SEEK_END)
        except OSError as error:
            raise PlywiseError(f"Cannot read {os.fspath(path)}: {error.strerror}.") from None
        refusal = f"{os.fspath(path)} is not a Polyglot book"
        if size % _ENTRY.size:
            raise PlywiseError(f"{refusal}: its size is not a multiple of {_ENTRY.size} bytes.")
        hashes = [entry[0] for entry in _ENTRY.iter_unpack(start)]
        if hashes != sorted(hashes):
            raise PlywiseError(f"{refusal}: its entries are not in order.")

    def entries(self, state: Game) -> list[BookMove]:
        weights: dict[str, int] = {}
        try:
            with polyglot.open_reader(self._path) as reader:
                for entry in reader.find_all(chess.Board(book_key(state)), minimum_weight=0):
                    weights[entry.move.uci()] = weights.get(entry.move.uci(), 0) + entry.weight
        except OSError as error:
            raise PlywiseError(f"Cannot read {self._path}: {error.strerror or error}.") from None
        return [BookMove(move, weight) for move, weight in weights.items()]


def write_polyglot(path: str | os.PathLike[str], library: Library) -> None:
    """Only moves and weights are kept."""
    rows = []
    for key, entries in library.positions.items():
        board = chess.Board(key)
        position = polyglot.zobrist_hash(board)
        heaviest = max(_HEAVIEST, *(entry.weight for entry in entries))
        for entry in entries:
            weight = -(-entry.weight * _HEAVIEST // heaviest)  # Rounded up, so none becomes 0.
            rows.append((position, _encoded(board, chess.Move.from_uci(entry.move)), weight, 0))
    rows.sort(key=lambda row: (row[0], -row[2], row[1]))
    with write_atomically(path) as file:
        file.buffer.writelines(_ENTRY.pack(*row) for row in rows)


def _encoded(board: chess.Board, move: chess.Move) -> int:
    """Castling is written as the king's taking its own rook, and promotions count from a knight."""
    target = move.to_square
    if board.is_castling(move):
        target = chess.square(7 if board.is_kingside_castling(move) else 0, target // 8)
    promotion = move.promotion - chess.PAWN if move.promotion else 0
    return promotion << 12 | move.from_square << 6 | target
