"""One side's men and what they attack, seen from its own edge of the board."""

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
from plywise.games.chess.pieces import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK

MOST_MOVES = {KNIGHT: 8, BISHOP: 13, ROOK: 14, QUEEN: 27}
_KNIGHT_CASES, _BISHOP_CASES, _ROOK_CASES, _QUEEN_CASES = 0, 9, 23, 38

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


class Camp:
    """Black's board is flipped, so a term is written once, for pawns that move up the board."""

    def __init__(self, board: Board, side: int) -> None:
        def seen(squares: Bits) -> Bits:
            return flip(squares) if side else squares

        own, enemy = board.sides[side], board.sides[side ^ 1]
        self.own, self.occupied = seen(own), seen(own | enemy)
        self.men = [seen(men & own) for men in board.kinds]
        self.pawns, self.their_pawns = self.men[PAWN], seen(board.kinds[PAWN] & enemy)
        self.king = self.men[KING].lowest() & 63
        self.their_king = seen(board.kinds[KING] & enemy).lowest() & 63
        self.castling = int(board.castling >> 2 * side & 3 != 0)
        self.to_move = board.player == side

        self.by_pawns = beside(self.pawns << 8)
        self.by_their_pawns = beside(self.their_pawns >> 8)
        self.by_knights = self.by_bishops = self.by_rooks = self.by_queens = NOWHERE
        self.attacked = self.by_pawns | KING_ATTACKS[self.king]
        self.attacked_twice = self.by_pawns & KING_ATTACKS[self.king]
        self.their_zone = _KING_ZONES[self.their_king]
        self.besiegers = self.zone_attacks = 0
        """The pieces that attack the enemy king's zone, and their attacks on it."""
        self.mobility: list[int] = []
        """For each piece, its case: the first of its kind, plus its number of useful moves."""
        self._survey_pieces()

        stoppers = and_below(self.their_pawns | beside(self.their_pawns) | self.pawns) >> 8
        self.passers = self.pawns & ~stoppers

    def _survey_pieces(self) -> None:
        """A slider sees through the men that may follow it along its line."""
        men, occupied = self.men, self.occupied
        for square in men[KNIGHT].indices():
            self.by_knights |= self._note(_KNIGHT_CASES, KNIGHT_ATTACKS[square])
        for square in men[BISHOP].indices():
            attacks = bishop_attacks(square, occupied ^ men[QUEEN])
            self.by_bishops |= self._note(_BISHOP_CASES, attacks)
        for square in men[ROOK].indices():
            attacks = rook_attacks(square, occupied ^ men[QUEEN] ^ men[ROOK])
            self.by_rooks |= self._note(_ROOK_CASES, attacks)
        for square in men[QUEEN].indices():
            attacks = bishop_attacks(square, occupied) | rook_attacks(square, occupied)
            self.by_queens |= self._note(_QUEEN_CASES, attacks)

    def _note(self, first_case: int, attacks: Bits) -> Bits:
        self.attacked_twice |= self.attacked & attacks
        self.attacked |= attacks
        hits = (attacks & self.their_zone).bit_count()
        self.besiegers += hits > 0
        self.zone_attacks += hits
        useless = self.pawns | self.men[KING] | self.by_their_pawns
        self.mobility.append(first_case + (attacks & ~useless).bit_count())
        return attacks
