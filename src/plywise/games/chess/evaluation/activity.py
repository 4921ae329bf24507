"""Terms for where the pieces stand and what they threaten. Each is for `us` alone."""

from collections.abc import Iterator

from plywise import Bits
from plywise.games.chess.attacks import DARK_SQUARES, RANKS
from plywise.games.chess.board import Board
from plywise.games.chess.evaluation.camp import Camp, and_above, and_below, beside, flip
from plywise.games.chess.pieces import KING, PAWN, WHITE

_PLACES = [
    [
        32 * ((piece & 7) - PAWN) + 4 * (rank ^ 7 * (piece >> 3)) + min(file, 7 - file)
        for rank in range(8)
        for file in range(8)
    ]
    for piece in range(16)
]
"""A piece's case on a square: by kind, rank, and distance from the nearer side edge."""
_OUTPOST_RANKS = RANKS[3] | RANKS[4] | RANKS[5]


def material(board: Board) -> Iterator[tuple[int, int]]:
    """For each kind, White's lead."""
    for kind in range(PAWN, KING):
        men = board.kinds[kind]
        yield kind - PAWN, 2 * (men & board.sides[WHITE]).bit_count() - men.bit_count()


def placement(board: Board, white: Camp, black: Camp) -> Iterator[tuple[int, int]]:
    """For both sides, each man's case and its sign. Men that mirror each other cancel out."""
    alike = white.pawns & black.pawns | white.rooks & black.rooks | white.queens & black.queens
    alike |= white.knights & black.knights | white.bishops & black.bishops
    for square in (board.occupied() ^ alike ^ flip(alike)).indices():
        piece = board.squares[square] & 15
        yield _PLACES[piece][square], 1 - 2 * (piece >> 3)


def mobility(us: Camp, them: Camp) -> list[int]:
    return us.mobility


def bishop_pair(us: Camp, them: Camp) -> int:
    return (us.bishops & DARK_SQUARES != 0) & (us.bishops & ~DARK_SQUARES != 0)


def bishop_pawns(us: Camp, them: Camp) -> int:
    """For each bishop, the pawns of its side that stand on its colour."""
    dark = (us.bishops & DARK_SQUARES).bit_count() * (us.pawns & DARK_SQUARES).bit_count()
    light = (us.bishops & ~DARK_SQUARES).bit_count() * (us.pawns & ~DARK_SQUARES).bit_count()
    return dark + light


def rooks_on_open_files(us: Camp, them: Camp) -> int:
    return (us.rooks & ~and_above(and_below(us.pawns | us.their_pawns))).bit_count()


def rooks_on_half_open_files(us: Camp, them: Camp) -> int:
    """Rooks with no pawn of their own ahead, open files included."""
    return (us.rooks & ~and_below(us.pawns)).bit_count()


def knight_outposts(us: Camp, them: Camp) -> int:
    """Advanced knights that a pawn guards and no pawn can drive off."""
    outposts = _OUTPOST_RANKS & us.by_pawns & ~and_below(us.by_their_pawns)
    return (us.knights & outposts).bit_count()


def sheltered_minors(us: Camp, them: Camp) -> int:
    """Knights and bishops just behind a pawn."""
    return ((us.knights | us.bishops) << 8 & (us.pawns | us.their_pawns)).bit_count()


def threats_by_pawns(us: Camp, them: Camp) -> int:
    return (us.by_pawns & _their_pieces(us)).bit_count()


def threats_by_pushes(us: Camp, them: Camp) -> int:
    """Pieces that a pawn could attack by a safe step."""
    steps = us.pawns << 8 & ~us.occupied
    steps |= (steps & RANKS[2]) << 8 & ~us.occupied
    safe = ~us.by_their_pawns & (us.attacked | ~flip(them.attacked))
    return (beside((steps & safe) << 8) & _their_pieces(us)).bit_count()


def threats_by_lesser_pieces(us: Camp, them: Camp) -> int:
    """Rooks and queens that a cheaper piece attacks."""
    by_minors = flip(us.by_knights | us.by_bishops)
    targets = them.rooks & by_minors | them.queens & (by_minors | flip(us.by_rooks))
    return targets.bit_count()


def hanging(us: Camp, them: Camp) -> int:
    """Enemy men that are attacked and not defended."""
    return ((them.pawns | them.pieces) & ~them.attacked & flip(us.attacked)).bit_count()


def _their_pieces(us: Camp) -> Bits:
    return us.enemy ^ us.their_pawns
