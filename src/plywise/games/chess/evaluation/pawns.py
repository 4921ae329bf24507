"""Terms for pawn structure and passed pawns. Each is for `us` alone; ranks count from 0."""

from collections.abc import Iterator

from plywise import Bits
from plywise.games.chess.attacks import EVERYWHERE, FILE_A, bit, distance
from plywise.games.chess.evaluation.camp import Camp, and_above, and_below, beside, flip

BLOCKED, CONTESTED, FREE_STEP, FREE_PATH, UNSTOPPABLE = range(5)
ADVANCED = EVERYWHERE << 24
FAR = 5
"""Kings this far from a passed pawn, or further, are weighed alike."""


def isolated(us: Camp, them: Camp) -> int:
    return (us.pawns & ~beside(and_above(and_below(us.pawns)))).bit_count()


def doubled(us: Camp, them: Camp) -> int:
    return (us.pawns & and_below(us.pawns) >> 8).bit_count()


def backward(us: Camp, them: Camp) -> int:
    """Pawns that no neighbour can come to guard, and that an enemy pawn holds back."""
    return (_unguardable(us) & (us.by_their_pawns | us.their_pawns) >> 8).bit_count()


def exposed(us: Camp, them: Camp) -> int:
    """Pawns that no neighbour can come to guard, on a file that is open to the enemy's rooks."""
    return (_unguardable(us) & ~and_below(us.their_pawns)).bit_count()


def supported(us: Camp, them: Camp) -> int:
    return (us.pawns & us.by_pawns).bit_count()


def connected(us: Camp, them: Camp) -> Iterator[int]:
    """By rank, the pawns that have a neighbour beside or just behind them. Like ones cancel."""
    for square in (_linked(us) & ~_linked(them)).indices():
        yield (square >> 3) - 1


def passed(us: Camp, them: Camp) -> Iterator[int]:
    """By how free its way is, and then by rank."""
    for square in _passers(us).indices():
        yield 6 * _freedom(us, them, square) + (square >> 3) - 1


def passer_kings(us: Camp, them: Camp) -> Iterator[tuple[int, int]]:
    """By each king's distance from the square ahead of a passed pawn; more as it advances."""
    for square in (_passers(us) & ADVANCED).indices():
        urgency = (square >> 3) - 2
        yield min(distance(us.king, square + 8), FAR), urgency
        yield FAR + 1 + min(distance(us.their_king, square + 8), FAR), urgency


def _passers(us: Camp) -> Bits:
    return us.pawns & ~(and_below(us.their_pawns | beside(us.their_pawns) | us.pawns) >> 8)


def _unguardable(us: Camp) -> Bits:
    return us.pawns & ~beside(and_above(us.pawns))


def _linked(camp: Camp) -> Bits:
    return camp.pawns & (camp.by_pawns | beside(camp.pawns))


def _freedom(us: Camp, them: Camp, square: int) -> int:
    step, path = bit(square) << 8, FILE_A << square << 8
    if step & us.occupied:
        return BLOCKED
    if not them.pieces and not path & us.occupied:
        moves_to_queen = min(7 - (square >> 3), 5)
        if distance(us.their_king, square | 56) - them.to_move > moves_to_queen:
            return UNSTOPPABLE
    hazards = flip(them.attacked) & ~us.by_pawns | us.enemy
    if step & hazards:
        return CONTESTED
    return FREE_STEP if path & hazards else FREE_PATH
