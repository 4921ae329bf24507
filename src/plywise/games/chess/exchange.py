"""Static exchange evaluation: what a move wins once all captures on its square are played out."""

from plywise.games.chess.attacks import BACK_RANKS, bishop_attacks, bit, rook_attacks
from plywise.games.chess.board import Board
from plywise.games.chess.pieces import (
    KING,
    PAWN,
    QUEEN,
    VALUES,
    mover_of,
    origin_of,
    promotion_of,
    target_of,
    victim_of,
)

_UNBOUNDED = 100


def exchange_gain(board: Board, move: int) -> int:
    """In pawns, for the mover. Each side takes with its least piece, or stops; pins are ignored."""
    target, kind = target_of(move), promotion_of(move) or mover_of(move)
    occupied = board.occupied() ^ bit(origin_of(move))
    if victim_of(move) and not board.squares[target]:
        occupied ^= bit(target ^ 8)
    gain = VALUES[victim_of(move)] + VALUES[kind] - VALUES[mover_of(move)]

    # Alpha-beta on a tree with one branch. From the view of the side that took last, it has
    # `gain` now, can be held to `most`, and is sure of `least` by having stopped earlier.
    side, sign, least, most = board.player & 1, 1, -_UNBOUNDED, gain
    attackers = board.attackers(side ^ 1, target, occupied)
    if not attackers:
        return gain
    attackers |= board.attackers(side, target, occupied)
    while least < most:
        side ^= 1
        takers = attackers & occupied & board.sides[side]
        if not takers:
            break
        taker = PAWN
        while not takers & board.kinds[taker]:
            taker += 1
        occupied ^= bit((takers & board.kinds[taker]).lowest())
        attackers |= bishop_attacks(target, occupied) & board.diagonal_sliders()
        attackers |= rook_attacks(target, occupied) & board.straight_sliders()
        if taker == KING and attackers & occupied & board.sides[side ^ 1]:
            break
        gain = VALUES[kind] - gain
        kind = QUEEN if taker == PAWN and BACK_RANKS & bit(target) else taker
        gain += VALUES[kind] - VALUES[taker]
        sign, least, most = -sign, -most, min(-least, gain)
    return sign * max(least, most)
