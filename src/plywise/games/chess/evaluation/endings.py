"""What counting cannot see in an ending: leads that do not win, and how to mate a bare king."""

from collections.abc import Iterator

from plywise.games.chess.attacks import DARK_SQUARES, FILE_A, FILE_H, bit, distance
from plywise.games.chess.evaluation.camp import Camp, flip
from plywise.games.chess.pieces import BISHOP, QUEEN, ROOK, VALUES

DEAD, DRAWISH, DOUBTFUL, FULL = 1 / 16, 1 / 8, 1 / 2, 1.0
_MINOR = VALUES[BISHOP]


def winning_chances(white: Camp, black: Camp) -> float:
    """The share of its usual worth that any advantage has with this material."""
    lead = _force(white) + white.pawns.bit_count() - _force(black) - black.pawns.bit_count()
    strong, weak = (white, black) if lead > 0 else (black, white)
    return _chances(strong, weak) if lead else FULL


def mop_up(us: Camp, them: Camp) -> Iterator[tuple[int, int]]:
    """Against a king with no pawns and too little help: drive it out, and come close.

    A bishop and a knight can mate only in a corner of the bishop's colour.
    """
    if them.pawns or _force(us) - _force(them) <= _MINOR:
        return
    file, rank = us.their_king & 7, us.their_king >> 3
    yield 0, max(3 - file, file - 4) + max(3 - rank, rank - 4)
    yield 1, 14 - abs(file - (us.king & 7)) - abs(rank - (us.king >> 3))
    if not us.pawns and _force(us) == 2 * _MINOR and us.bishops and us.knights:
        yield 2, abs(7 - file - rank if us.bishops & DARK_SQUARES else file - rank)


def _force(camp: Camp) -> int:
    majors = VALUES[ROOK] * camp.rooks.bit_count() + VALUES[QUEEN] * camp.queens.bit_count()
    return majors + _MINOR * (camp.knights | camp.bishops).bit_count()


def _chances(strong: Camp, weak: Camp) -> float:
    ours, theirs = _force(strong), _force(weak)
    if not strong.pawns:
        if ours <= _MINOR or (ours == 2 * _MINOR and not strong.bishops):
            return DEAD
        return DRAWISH if ours - theirs <= _MINOR else FULL
    if ours > _MINOR:
        # The defender may give up a minor piece for the last pawn.
        can_buy_off = strong.pawns.bit_count() == 1 and weak.knights | weak.bishops
        return DOUBTFUL if can_buy_off and ours <= theirs else FULL
    if _holds_the_corner(strong) or (not ours and _holds_the_file(strong)):
        return DEAD
    if theirs == _MINOR and strong.pawns.bit_count() == 1:
        return DRAWISH
    bishops = strong.bishops | flip(weak.bishops)
    are_opposite = theirs == _MINOR and bishops & DARK_SQUARES and bishops & ~DARK_SQUARES
    return DOUBTFUL if are_opposite else FULL


def _holds_the_corner(strong: Camp) -> bool:
    """Pawns on one edge file cannot queen if nothing can drive the enemy king from the corner."""
    if strong.knights or (strong.pawns & ~FILE_A and strong.pawns & ~FILE_H):
        return False
    corner = strong.pawns.lowest() | 56
    colour = DARK_SQUARES if bit(corner) & DARK_SQUARES else ~DARK_SQUARES
    return not strong.bishops & colour and distance(strong.their_king, corner) <= 1


def _holds_the_file(strong: Camp) -> bool:
    """A king just ahead of a lone pawn draws, unless it has been pushed to the last rank."""
    pawn, king = strong.pawns.lowest(), strong.their_king
    is_alone = strong.pawns == bit(pawn)
    return is_alone and king < 56 and (king == pawn + 8 or king == pawn + 16)
