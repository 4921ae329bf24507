"""The weights that tuning starts from: smooth curves through rules of thumb, in pawns."""

from collections.abc import Iterable
from math import sqrt
from typing import Any

from plywise.games.chess.evaluation.camp import MOST_MOVES
from plywise.games.chess.evaluation.kings import DANGER_LEVELS
from plywise.games.chess.evaluation.pawns import FAR
from plywise.games.chess.pieces import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK

Taper = tuple[float, float]
"""A weight in the middle game, and in the ending."""

_PAWN_RANKS = range(1, 7)


def _table(numbers: Iterable[float]) -> list[float]:
    return [round(number, 3) + 0.0 for number in numbers]


def _tapered(cases: Iterable[Taper]) -> list[float]:
    return _table(weight for case in cases for weight in case)


def _placement(kind: int, rank: int, inward: int) -> Taper:
    """`inward` is the distance from the nearer side edge."""
    centrality = (sqrt(inward) + sqrt(min(rank, 7 - rank))) / sqrt(3) - 1.2  # -1.2 to 0.8
    at_home = rank == 0
    if kind == PAWN:
        if rank not in _PAWN_RANKS:
            return 0, 0
        centre = 0.02 * inward**2 * min(rank - 1, 2) / 2
        return 0.02 * inward - 0.06 + centre + 0.03 * max(rank - 3, 0) ** 2, 0.01 * (rank - 2) ** 2
    if kind == KNIGHT:
        return 0.2 * centrality + 0.04 * (min(rank, 5) - 2), 0.22 * centrality
    if kind == BISHOP:
        return 0.06 * centrality + 0.08 * (rank == inward) - 0.08 * at_home, 0.08 * centrality
    if kind == ROOK:
        return 0.04 * inward - 0.06 + 0.15 * (rank == 6), 0.015 * rank - 0.04 + 0.08 * (rank == 6)
    if kind == QUEEN:
        return 0.02 * centrality, 0.18 * centrality + 0.02 * (rank - 2)
    wing = 0.3 - 0.17 * abs(inward - 0.8)
    return wing - 0.2 * min(rank, 4), 0.38 * centrality + 0.04 * (min(rank, 5) - 2)


def _mobility(kind: int, moves: int) -> Taper:
    """Each further move is worth less."""
    usual, middle, ending = {
        KNIGHT: (4.5, 0.22, 0.3),
        BISHOP: (6, 0.22, 0.3),
        ROOK: (7, 0.14, 0.3),
        QUEEN: (12, 0.1, 0.28),
    }[kind]
    surplus = sqrt(moves + 0.5) - sqrt(usual + 0.5)
    return middle * surplus, ending * surplus


def _passed(freedom: int, rank: int) -> Taper:
    progress = ((rank - 1) / 5) ** 2.3
    middle, ending = ((0.5, 0.55), (0.7, 0.85), (0.9, 1.4), (1.1, 2.1), (1.1, 2.1))[freedom]
    sure_queen = 3.5 * (freedom == 4)
    return middle * progress, 0.1 + ending * progress + sure_queen


def _shelter() -> Iterable[float]:
    for importance in (0.8, 1.1, 0.7, 0.3):  # by distance from the edge
        yield from (importance * (0.15 - 0.4 * (1 - 0.62**steps)) for steps in (0, 0.7, 2, 3, 6))
    yield from (-0.1, -0.3, -0.15, -0.05, 0)
    yield from (0, -0.2, 0, 0, 0)


WEIGHTS: dict[str, Any] = {
    "material": _tapered([(0.8, 1.05), (3.5, 3.35), (3.6, 3.55), (4.7, 5.9), (10.2, 11.0)]),
    "placement": _tapered(
        _placement(kind, rank, inward)
        for kind in range(PAWN, KING + 1)
        for rank in range(8)
        for inward in range(4)
    ),
    "mobility": _tapered(
        _mobility(kind, moves) for kind, most in MOST_MOVES.items() for moves in range(most + 1)
    ),
    "bishop_pair": [0.3, 0.55],
    "bishop_pawns": [-0.02, -0.05],
    "rooks_on_open_files": [0.2, 0.0],
    "rooks_on_half_open_files": [0.12, 0.1],
    "knight_outposts": [0.25, 0.15],
    "sheltered_minors": [0.06, 0.04],
    "threats_by_pawns": [0.5, 0.4],
    "threats_by_pushes": [0.14, 0.12],
    "threats_by_lesser_pieces": [0.4, 0.3],
    "hanging": [0.14, 0.2],
    "isolated": [-0.05, -0.1],
    "doubled": [-0.08, -0.2],
    "backward": [-0.04, -0.06],
    "exposed": [-0.1, -0.06],
    "supported": [0.06, 0.04],
    "connected": _tapered(
        (0.02 + 0.004 * rank**2.5, 0.005 * (rank - 1) ** 3) for rank in _PAWN_RANKS
    ),
    "passed": _tapered(_passed(freedom, rank) for freedom in range(5) for rank in _PAWN_RANKS),
    "passer_kings": _table(
        slope * (steps - 3) for slope in (-0.05, 0.1) for steps in range(FAR + 1)
    ),
    "shelter": _table(_shelter()),
    "king_danger": _table(
        steepness * level**2 for steepness in (0.004, 0.013) for level in range(DANGER_LEVELS)
    ),
    "safe_checks": [0.12, 0.0],
    "castling": 0.2,
    "mop_up": [0.15, 0.12, 0.4],
    "tempo": [0.15, 0.1],
}
