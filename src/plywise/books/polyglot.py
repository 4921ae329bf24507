"""Chess books in Polyglot's format: entries of 16 bytes, sorted by a hash of the position."""

import os
import struct
from typing import TYPE_CHECKING

from plywise.books.book import Book, BookMove
from plywise.books.library import Library, book_key
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.storage.text import FilePath
from plywise.storage.writing import write_atomically
from plywise.system.extras import require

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

    def __init__(self, path: FilePath) -> None:
        self._path = os.path.abspath(path)
        if os.path.exists(path) and not os.path.isfile(path):
            raise PlywiseError(f"Cannot read {os.fspath(path)}: it is not a file.")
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
                for board in _boards(book_key(state)):
                    for entry in reader.find_all(board, minimum_weight=0):
                        weights.setdefault(entry.move.uci(), entry.weight)
        except OSError as error:
            raise PlywiseError(f"Cannot read {self._path}: {error.strerror or error}.") from None
        return [BookMove(move, weight) for move, weight in weights.items()]


def write_polyglot(path: FilePath, library: Library) -> None:
    """Only moves and weights are kept."""
    with write_atomically(path) as file:
        file.buffer.writelines(_ENTRY.pack(*row) for row in _rows(library))


def polyglot_loss(path: FilePath, new: Library | None) -> str | None:
    """The format does not say who wrote a file, so a new book must hold all that the old does."""
    PolyglotBook(path)  # It refuses any other kind of file.
    if new is None:
        return None
    weights = {(position, move): weight for position, move, weight, _ in _rows(new)}
    with polyglot.open_reader(path) as old:
        if any(e.learn or e.weight > weights.get((e.key, e.raw_move), -1) for e in old):
            return "holds a book with moves or weights that the new one lacks"
    return None


def _rows(library: Library) -> list[tuple[int, int, int, int]]:
    rows = []
    for key, entries in library.positions.items():
        boards = _boards(key)
        hashes = [polyglot.zobrist_hash(board) for board in boards]
        heaviest = max(_HEAVIEST, *(entry.weight for entry in entries))
        for entry in entries:
            weight = -(-entry.weight * _HEAVIEST // heaviest)  # Rounded up, so none becomes 0.
            move = _encoded(boards[0], chess.Move.from_uci(entry.move))
            rows += [(position, move, weight, 0) for position in hashes]
    return sorted(rows, key=lambda row: (row[0], -row[2], row[1]))


def _boards(key: str) -> list[chess.Board]:
    """A position in each form that Polyglot hashes differently.

    It counts an en passant square that only a pinned pawn attacks, and our keys leave that out.
    """
    board = chess.Board(key)
    boards = [board]
    if board.ep_square is None:
        rank, step = (chess.BB_RANK_5, 8) if board.turn else (chess.BB_RANK_4, -8)
        for pawn in board.pieces(chess.PAWN, not board.turn) & rank:
            twin = board.copy()
            twin.ep_square = pawn + step
            if twin.has_pseudo_legal_en_passant() and not twin.has_legal_en_passant():
                boards.append(twin)
    return boards


def _encoded(board: chess.Board, move: chess.Move) -> int:
    """Castling is written as the king's taking its own rook, and promotions count from a knight."""
    target = move.to_square
    if board.is_castling(move):
        target = chess.square(7 if board.is_kingside_castling(move) else 0, target // 8)
    promotion = move.promotion - chess.PAWN if move.promotion else 0
    return promotion << 12 | move.from_square << 6 | target
