"""FEN and SAN as people write them, read by python-chess."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from plywise.core.errors import IllegalMove, PlywiseError
from plywise.system.extras import require

if TYPE_CHECKING:
    import chess
else:
    chess = require("chess", "chess")

__all__ = ["board_of", "chess", "fen_of", "parse_board", "parse_move"]

_FIGURINES = str.maketrans("♔♕♖♗♘♚♛♜♝♞\u00d7:", "KQRBNKQRBNxx", "♙♟")


def board_of(fen: str) -> chess.Board:
    """Rights by their rooks' files mean Chess960."""
    return chess.Board(fen, chess960=bool(re.match(r"\s*\S+\s+\S+\s+[KQkq]*[A-Ha-h]", fen)))


def fen_of(board: chess.Board) -> str:
    return board.fen(shredder=board.chess960)


def parse_board(fen: str, chess960: bool = False) -> chess.Board:
    """A position, without rights that cannot be used."""
    try:
        board = board_of(fen)
    except ValueError as error:
        raise PlywiseError(f"The FEN cannot be read: {str(error)[:200]}.") from None
    board.chess960 = chess960 or (board.chess960 and board.has_chess960_castling_rights())
    rights = board.clean_castling_rights()
    # Old files often keep a castling right or an en passant square that means nothing any more.
    board.castling_rights = rights
    if board.status() & chess.STATUS_INVALID_EP_SQUARE:
        board.ep_square = None
    # A composed problem may have a check that no move could give, and play from it is well defined.
    if faults := board.status() & ~chess.STATUS_IMPOSSIBLE_CHECK:
        causes = ", ".join(str(fault.name).lower().replace("_", " ") for fault in faults)
        raise PlywiseError(f"The FEN {fen!r} is impossible: {causes}.")
    return board


def parse_move(board: chess.Board, text: str) -> chess.Move:
    """The move that SAN or UCI names. `--` is the null move."""
    try:
        return board.parse_san(text)
    except ValueError as error:
        refusal = error
    for spelling in _respellings(text):
        try:
            return board.parse_san(spelling)
        except ValueError as error:
            if isinstance(refusal, chess.InvalidMoveError):
                refusal = error
    if isinstance(refusal, chess.InvalidMoveError):
        raise IllegalMove("It is not a move in SAN or UCI.")
    kind = "ambiguous" if isinstance(refusal, chess.AmbiguousMoveError) else "illegal"
    raise IllegalMove(f"It is {kind} in {board.fen()}.")


def _respellings(text: str) -> list[str]:
    """The move without its decorations, and then in the usual letter case."""
    text = re.sub(r"(?:e\.?p\.?)?[+#!?]*$", "", text[:40].translate(_FIGURINES))
    text = re.sub(r"^P(?=[a-h])|/(?=[QRBN]$)", "", text)
    text = re.sub(r"([a-h])x([1-8])$", r"x\1\2", text)  # `Bcx3` can only be a slip for `Bxc3`.
    if re.fullmatch(r"[0oO](-?[0oO]){1,2}", text):
        return ["-".join("O" * len(text.replace("-", "")))]
    if text.startswith("B") and len(text) > 2:  # A failed `Bxc3` is not tried as a pawn's capture.
        return [text, text.capitalize()]
    return [text, text.capitalize(), text.lower()]
