"""Terms for the safety of kings. Each is for `us` alone; ranks count from 0."""

from collections.abc import Iterator

from plywise import Bits
from plywise.games.chess.attacks import (
    EVERYWHERE,
    FILE_A,
    KING_ATTACKS,
    KNIGHT_ATTACKS,
    bishop_attacks,
    rook_attacks,
)
from plywise.games.chess.evaluation.camp import Camp, flip

NO_PAWN = 5
"""Stands for the rank of a pawn that is absent, or too far up its file to matter to the king."""
STORM, BLOCKED_STORM = 4 * NO_PAWN, 5 * NO_PAWN
"""Where these parts of the table `shelter` start."""
DANGER_LEVELS = 16


def shelter(us: Camp, them: Camp) -> Iterator[tuple[int, int]]:
    """On the three files at the king, the rank of each side's nearest pawn that is not behind it.

    Ours is weighed by its distance from the edge too, and theirs by whether ours blocks it.
    """
    if not them.queens and them.pieces.bit_count() < 3:
        return
    ahead, centre = EVERYWHERE << (us.king & 56), min(max(us.king & 7, 1), 6)
    for file in range(centre - 1, centre + 2):
        squares = FILE_A << file & ahead
        ours = min((us.pawns & squares).lowest() >> 3, NO_PAWN)
        theirs = min((us.their_pawns & squares).lowest() >> 3, NO_PAWN)
        yield NO_PAWN * min(file, 7 - file) + ours - 1, 1
        yield (BLOCKED_STORM if theirs == ours + 1 else STORM) + theirs - 1, 1


def danger(us: Camp, them: Camp) -> Iterator[tuple[int, int]]:
    """The level of our attack on their king, without a queen and then with one.

    Attackers are worth more together than apart, which a table can learn and a sum cannot.
    """
    holes = KING_ATTACKS[us.their_king] & us.attacked & ~flip(them.attacked_twice)
    points = us.pressure + 2 * holes.bit_count() + 4 * safe_checks(us, them)
    yield DANGER_LEVELS * (us.queens != 0) + min(points >> 1, DANGER_LEVELS - 1), 1


def safe_checks(us: Camp, them: Camp) -> int:
    """How many kinds of piece could give check without being taken."""
    king = us.their_king
    diagonal, straight = bishop_attacks(king, us.occupied), rook_attacks(king, us.occupied)
    safe = _safe_squares(us, them)
    return (
        (KNIGHT_ATTACKS[king] & us.by_knights & safe != 0)
        + (diagonal & us.by_bishops & safe != 0)
        + (straight & us.by_rooks & safe != 0)
        + ((diagonal | straight) & us.by_queens & safe != 0)
    )


def _safe_squares(us: Camp, them: Camp) -> Bits:
    """Those that are not defended, or only by a king that could not take there."""
    by_king_alone = KING_ATTACKS[us.their_king] & ~flip(them.attacked_twice)
    return ~us.own & (~flip(them.attacked) | by_king_alone & us.attacked_twice)
