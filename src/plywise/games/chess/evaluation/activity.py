"""Terms for where the pieces stand and what they threaten. Each is for `us` alone."""

from collections.abc import Iterator

from plywise import Bits
from plywise.games.chess.attacks import DARK_SQUARES, RANKS
from plywise.games.chess.evaluation.camp import Camp, and_above, and_below, beside, flip
from plywise.games.chess.pieces import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK

_FOLDED = [4 * (square // 8) + min(square % 8, 7 - square % 8) for square in range(64)]
_OUTPOST_RANKS = RANKS[3] | RANKS[4] | RANKS[5]


def placement(us: Camp, them: Camp) -> Iterator[int]:
    """By kind, rank, and distance from the nearer side edge. Men on like squares cancel out."""
    for kind in range(PAWN, KING + 1):
        for square in (us.men[kind] & ~them.men[kind]).indices():
            yield 32 * (kind - PAWN) + _FOLDED[square]


def mobility(us: Camp, them: Camp) -> list[int]:
    return us.mobility


def bishop_pair(us: Camp, them: Camp) -> int:
    return (us.men[BISHOP] & DARK_SQUARES != 0) & (us.men[BISHOP] & ~DARK_SQUARES != 0)


def bishop_pawns(us: Camp, them: Camp) -> int:
    """For each bishop, the pawns of its side that stand on its colour."""
    dark = (us.men[BISHOP] & DARK_SQUARES).bit_count() * (us.pawns & DARK_SQUARES).bit_count()
    light = (us.men[BISHOP] & ~DARK_SQUARES).bit_count() * (us.pawns & ~DARK_SQUARES).bit_count()
    return dark + light


def rooks_on_open_files(us: Camp, them: Camp) -> int:
    return (us.men[ROOK] & ~and_above(and_below(us.pawns | us.their_pawns))).bit_count()


def rooks_on_half_open_files(us: Camp, them: Camp) -> int:
    """Rooks with no pawn of their own ahead, open files included."""
    return (us.men[ROOK] & ~and_below(us.pawns)).bit_count()


def knight_outposts(us: Camp, them: Camp) -> int:
    """Advanced knights that a pawn guards and no pawn can drive off."""
    outposts = _OUTPOST_RANKS & us.by_pawns & ~and_below(us.by_their_pawns)
    return (us.men[KNIGHT] & outposts).bit_count()


def sheltered_minors(us: Camp, them: Camp) -> int:
    """Knights and bishops just behind a pawn."""
    return ((us.men[KNIGHT] | us.men[BISHOP]) << 8 & (us.pawns | us.their_pawns)).bit_count()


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
    targets = them.men[ROOK] & by_minors | them.men[QUEEN] & (by_minors | flip(us.by_rooks))
    return targets.bit_count()


def hanging(us: Camp, them: Camp) -> int:
    """Enemy men that are attacked and not defended."""
    return (them.own & ~them.men[KING] & ~them.attacked & flip(us.attacked)).bit_count()


def _their_pieces(us: Camp) -> Bits:
    return us.occupied ^ us.own ^ us.their_pawns
