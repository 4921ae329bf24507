"""The positional estimate, as features whose weights `tune` learns.

Most tables are tapered: entry `2 * n` weighs case `n` in the middle game and `2 * n + 1` weighs it
in the ending, and a position's amount is shared between the two by the pieces that are left.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from plywise.games.chess.board import Board
from plywise.games.chess.evaluation import activity, endings, kings, pawns
from plywise.games.chess.evaluation.camp import Camp, muster
from plywise.games.chess.pieces import (
    BISHOP,
    BLACK,
    KNIGHT,
    QUEEN,
    ROOK,
    WHITE,
)

Pairs = Iterable[tuple[int, float]]
Cases = Callable[[Camp, Camp], Iterable[int]]
Amounts = Callable[[Camp, Camp], Iterable[tuple[int, int]]]
Count = Callable[[Camp, Camp], int]

FULL_PHASE = 24
"""What the pieces of the starting position add up to in `phase`."""


def features(board: Board) -> Iterator[Any]:
    """White's lead in each respect, in the order of `untuned.WEIGHTS`."""
    white, black = muster(board, WHITE), muster(board, BLACK)
    scale = endings.winning_chances(white, black)
    middle = scale * phase(board) / FULL_PHASE
    scales = Scales(white, black, middle, scale - middle)

    yield scales.shared(activity.material(board))
    yield scales.shared(activity.placement(board, white, black))
    yield scales.tapered(activity.mobility)
    yield scales.counted(activity.bishop_pair)
    yield scales.counted(activity.bishop_pawns)
    yield scales.counted(activity.rooks_on_open_files)
    yield scales.counted(activity.rooks_on_half_open_files)
    yield scales.counted(activity.knight_outposts)
    yield scales.counted(activity.sheltered_minors)
    yield scales.counted(activity.threats_by_pawns)
    yield scales.counted(activity.threats_by_pushes)
    yield scales.counted(activity.threats_by_lesser_pieces)
    yield scales.counted(activity.hanging)
    yield scales.counted(pawns.isolated)
    yield scales.counted(pawns.doubled)
    yield scales.counted(pawns.backward)
    yield scales.counted(pawns.exposed)
    yield scales.counted(pawns.supported)
    yield scales.tapered(pawns.connected)
    yield scales.tapered(pawns.passed)
    yield scales.one_phase(pawns.passer_kings, scales.ending)
    yield scales.one_phase(kings.shelter, scales.middle)
    yield scales.one_phase(kings.danger, scales.middle / 2 + scale / 2)
    yield scales.counted(kings.safe_checks)
    yield scales.middle * ((board.castling & 3 != 0) - (board.castling & 12 != 0))
    yield scales.one_phase(endings.mop_up, scale)
    yield scales.split(0, 1 - 2 * board.player)


def phase(board: Board) -> int:
    minors = (board.kinds[KNIGHT] | board.kinds[BISHOP]).bit_count()
    majors = 2 * board.kinds[ROOK].bit_count() + 4 * board.kinds[QUEEN].bit_count()
    return min(minors + majors, FULL_PHASE)


class Scales(NamedTuple):
    """Turns a term, which is written for one side, into White's amounts less Black's."""

    white: Camp
    black: Camp
    middle: float
    ending: float

    def split(self, case: int, amount: int) -> Pairs:
        return (2 * case, amount * self.middle), (2 * case + 1, amount * self.ending)

    def shared(self, amounts: Iterable[tuple[int, int]]) -> Pairs:
        for case, amount in amounts:
            yield from self.split(case, amount)

    def counted(self, count: Count) -> Pairs:
        return self.split(0, count(self.white, self.black) - count(self.black, self.white))

    def tapered(self, cases: Cases) -> Pairs:
        us, them = self.white, self.black
        for sign in range(1, -2, -2):
            for case in cases(us, them):
                yield from self.split(case, sign)
            us, them = them, us

    def one_phase(self, amounts: Amounts, share: float) -> Pairs:
        us, them = self.white, self.black
        for sign in range(1, -2, -2):
            for index, amount in amounts(us, them):
                yield index, sign * amount * share
            us, them = them, us
