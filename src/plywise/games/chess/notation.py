"""Moves as text: UCI's coordinates for programs, and standard algebraic notation for people."""

import re

from plywise import IllegalMove
from plywise.games.chess.board import Board
from plywise.games.chess.fen import SQUARE_NAMES
from plywise.games.chess.pieces import (
    LETTERS,
    ONTO_ROOK,
    PAWN,
    is_castling,
    mover_of,
    origin_of,
    promotion_of,
    target_of,
    victim_of,
)

_FIGURINES = str.maketrans("♙♘♗♖♕♔♟♞♝♜♛♚\N{MULTIPLICATION SIGN}", "PNBRQKPNBRQKx")
_REMARKS = re.compile(r"(?: ?e\.?p\.?|[+#!?])+$", re.IGNORECASE)
_CASTLING = re.compile(r"[o0]-?[o0](?P<long>-?[o0])?", re.IGNORECASE)
_MOVE = re.compile(
    r"(?P<piece>[PNBRQK])?(?P<file>[a-h])?(?P<rank>[1-8])?(?P<link>[-x:])?"
    r"(?P<target>[a-h][1-8])(?:[=/(]?(?P<promotion>[NBRQKPnbrqkp])\)?)?"
)


def format_uci(move: int) -> str:
    promotion = LETTERS[promotion_of(move)].lower() if promotion_of(move) else ""
    return SQUARE_NAMES[origin_of(move)] + SQUARE_NAMES[target_of(move)] + promotion


def format_san(board: Board, move: int) -> str:
    child = board.copy()
    child.play(move)
    check = ("+" if child.can_move() else "#") if child.checkers else ""
    if is_castling(move):
        return ("O-O" if target_of(move) > origin_of(move) else "O-O-O") + check
    arrival = "x" * bool(victim_of(move)) + SQUARE_NAMES[target_of(move)]
    if mover_of(move) != PAWN:
        return LETTERS[mover_of(move)] + _distinction(board, move) + arrival + check
    file = SQUARE_NAMES[origin_of(move)][0] if victim_of(move) else ""
    promotion = f"={LETTERS[promotion_of(move)]}" if promotion_of(move) else ""
    return file + arrival + promotion + check


def parse_move(board: Board, text: str) -> int:
    """Read UCI, SAN or long algebraic. Marks of capture, check and promotion are optional."""
    text = text.strip()
    bare, legal = _REMARKS.sub("", text.translate(_FIGURINES)), list(board.moves())
    if castling := _CASTLING.fullmatch(bare):
        is_long, castles = bool(castling["long"]), filter(is_castling, legal)
        matches = [move for move in castles if (target_of(move) < origin_of(move)) == is_long]
    elif readings := _readings(bare):
        matches = []
        for parts in readings:
            # In capitals throughout, a B is no likelier a bishop than a file.
            if not matches or bare.isupper():
                matches += [move for move in legal if _fits(move, parts)]
    else:
        raise IllegalMove(f"{text!r} is invalid: write a move as in Nf3, exd5, O-O or e7e8q.")
    if not matches:
        reason = ": the king is in check" if board.checkers else " in this position"
        raise IllegalMove(f"{text!r} is illegal{reason}.")
    if len(matches) > 1:
        choices = " or ".join(format_san(board, move) for move in matches)
        raise IllegalMove(f"{text!r} is ambiguous: it may be {choices}.")
    return matches[0]


def _distinction(board: Board, move: int) -> str:
    """As much of the origin as tells a piece from the others of its kind that could go there."""
    kind, target, origin = mover_of(move), target_of(move), origin_of(move)
    if (
        board.attackers(board.player, target, board.occupied()) & board.kinds[kind]
    ).bit_count() < 2:
        return ""
    rivals = [
        SQUARE_NAMES[origin_of(other)]
        for other in board.moves()
        if other != move and (mover_of(other), target_of(other)) == (kind, target)
    ]
    name = SQUARE_NAMES[origin]
    return next(part for part in ("", *name, name) if not any(part in rival for rival in rivals))


def _readings(text: str) -> list[re.Match[str]]:
    """The ways to read a move, likeliest first. Only `b` can be both a file and a piece."""
    spellings = [text]
    if text.isupper():
        spellings.append(text.lower())
    if not re.match("[a-h][1-8]", text.lower()):
        spellings.append(text.capitalize())
    return [parts for parts in map(_MOVE.fullmatch, spellings) if parts]


def _fits(move: int, parts: re.Match[str]) -> bool:
    (file, rank), target = tuple(SQUARE_NAMES[origin_of(move)]), parts["target"]
    has_origin = parts["file"] and parts["rank"]
    if parts["file"] not in (None, file) or parts["rank"] not in (None, rank):
        return False
    if parts["promotion"] and parts["promotion"].upper() != LETTERS[promotion_of(move)]:
        return False
    letter = LETTERS[mover_of(move)]
    if letter != (parts["piece"] or (letter if has_origin else "P")):
        return False
    if move & ONTO_ROOK:
        return bool(has_origin) and target == SQUARE_NAMES[target_of(move)]
    if is_castling(move):  # Some programs write it as the king taking its own rook.
        files = "gh" if target_of(move) > origin_of(move) else "ca"
        return bool(has_origin) and target[0] in files and target[1] == rank
    if letter == "P" and victim_of(move) and not (parts["file"] or parts["link"]):
        return False
    return target == SQUARE_NAMES[target_of(move)]
