"""One side's men and what they attack, seen from its own edge of the board."""

from typing import NamedTuple

from plywise import Bits
from plywise.games.chess.attacks import (
    KING_ATTACKS,
    KNIGHT_ATTACKS,
    NOWHERE,
    bishop_attacks,
    bit,
    east,
    rook_attacks,
    west,
)
from plywise.games.chess.board import Board
from plywise.games.chess.pieces import BISHOP, KNIGHT, PAWN, QUEEN, ROOK

MOST_MOVES = {KNIGHT: 8, BISHOP: 13, ROOK: 14, QUEEN: 27}
_KNIGHT_CASES, _BISHOP_CASES, _ROOK_CASES, _QUEEN_CASES = 0, 9, 23, 38
_PRESSURE = [hits + 2 * (hits > 0) for hits in range(65)]

# A king on the edge gets the nine squares of its inner neighbour, so that all zones are as large.
_KING_ZONES = [
    KING_ATTACKS[centre] | bit(centre)
    for centre in (8 * min(max(n // 8, 1), 6) + min(max(n % 8, 1), 6) for n in range(64))
]


def flip(squares: Bits) -> Bits:
    """The same squares seen from the other edge. It compiles to one byte swap."""
    squares = squares >> 8 & 0x00FF00FF00FF00FF | (squares & 0x00FF00FF00FF00FF) << 8
    squares = squares >> 16 & 0x0000FFFF0000FFFF | (squares & 0x0000FFFF0000FFFF) << 16
    return squares >> 32 | squares << 32


def beside(squares: Bits) -> Bits:
    return west(squares) | east(squares)


def and_above(squares: Bits) -> Bits:
    squares |= squares << 8
    squares |= squares << 16
    return squares | squares << 32


def and_below(squares: Bits) -> Bits:
    squares |= squares >> 8
    squares |= squares >> 16
    return squares | squares >> 32


class Camp(NamedTuple):
    """Black's board is flipped, so a term is written once, for pawns that move up the board."""

    pawns: Bits
    knights: Bits
    bishops: Bits
    rooks: Bits
    queens: Bits
    king: int
    own: Bits
    by_knights: Bits
    by_bishops: Bits
    by_rooks: Bits
    by_queens: Bits
    attacked: Bits
    attacked_twice: Bits
    pressure: int
    """On the enemy king's zone: 2 for each piece that attacks it, and 1 for each attack."""
    mobility: list[int]
    """For each piece, its case: the first of its kind, plus its number of useful moves."""
    enemy: Bits
    their_pawns: Bits
    their_king: int
    to_move: bool

    @property
    def occupied(self) -> Bits:
        return self.own | self.enemy

    @property
    def pieces(self) -> Bits:
        """All but the pawns and the king."""
        return self.own ^ self.pawns ^ bit(self.king)

    @property
    def by_pawns(self) -> Bits:
        return beside(self.pawns << 8)

    @property
    def by_their_pawns(self) -> Bits:
        return beside(self.their_pawns >> 8)


def muster(board: Board, side: int) -> Camp:
    def seen(squares: Bits) -> Bits:
        return flip(squares) if side else squares

    def men(kind: int) -> Bits:
        return seen(board.kinds[kind] & board.sides[side])

    own, enemy = seen(board.sides[side]), seen(board.sides[side ^ 1])
    pawns, their_pawns = men(PAWN), seen(board.kinds[PAWN]) & enemy
    knights, bishops, rooks, queens = men(KNIGHT), men(BISHOP), men(ROOK), men(QUEEN)
    king, their_king = board.king(side) ^ 56 * side, board.king(side ^ 1) ^ 56 * side
    occupied, zone = own | enemy, _KING_ZONES[their_king]
    useful = ~(pawns | bit(king) | beside(their_pawns >> 8))

    attacked = beside(pawns << 8) | KING_ATTACKS[king]
    attacked_twice = beside(pawns << 8) & KING_ATTACKS[king]
    pressure, mobility = 0, []

    def note(first_case: int, attacks: Bits) -> Bits:
        nonlocal attacked, attacked_twice, pressure
        attacked_twice |= attacked & attacks
        attacked |= attacks
        pressure += _PRESSURE[(attacks & zone).bit_count()]
        mobility.append(first_case + (attacks & useful).bit_count())
        return attacks

    # A slider sees through the men that may follow it along its line.
    by_knights = by_bishops = by_rooks = by_queens = NOWHERE
    for square in knights.indices():
        by_knights |= note(_KNIGHT_CASES, KNIGHT_ATTACKS[square])
    for square in bishops.indices():
        by_bishops |= note(_BISHOP_CASES, bishop_attacks(square, occupied ^ queens))
    for square in rooks.indices():
        by_rooks |= note(_ROOK_CASES, rook_attacks(square, occupied ^ queens ^ rooks))
    for square in queens.indices():
        attacks = bishop_attacks(square, occupied) | rook_attacks(square, occupied)
        by_queens |= note(_QUEEN_CASES, attacks)

    return Camp(
        *(pawns, knights, bishops, rooks, queens, king, own),
        *(by_knights, by_bishops, by_rooks, by_queens, attacked, attacked_twice),
        *(pressure, mobility, enemy, their_pawns, their_king, board.player == side),
    )
