"""What `pvs` remembers of a position, and when that still holds."""

import math
from typing import Final, NamedTuple

from plywise.algorithms.scores import DRAW, Score, delayed
from plywise.compiler import Array, bits_float, float_bits
from plywise.core.bits import Bits
from plywise.runtime.table import Memory, Table

NO_MOVE: Final = 0xFFFF
NO_ESTIMATE: Final = -math.inf

# What a stored score says of the true one.
AT_LEAST: Final = 1
AT_MOST: Final = 2
EXACTLY: Final = AT_LEAST | AT_MOST


class Entry(NamedTuple):
    bound: int
    """0 if the score does not hold at the depth asked for."""
    score: Score
    guessed: bool
    """Whether the score rests on an estimate, or on the path to the position."""
    move: int
    """The best move's place in the list. A colliding entry therefore cannot be illegal."""
    standing: float
    """The position's own estimate, which is dear to compute again."""

    def settles(self, alpha: Score, beta: Score) -> bool:
        return bool(
            (self.bound & AT_LEAST and self.score >= beta)
            or (self.bound & AT_MOST and self.score <= alpha)
        )


class Transpositions(Table):
    """Distances are stored as counted from the position itself, which any path can use."""

    def __init__(self, memory: Memory, halt: Array[int]) -> None:
        super().__init__(memory, halt, wide=True)

    def remember(self, key: int, ply: int, depth: int, entry: Entry) -> None:
        tier, value, haste = delayed(entry.score, -ply)
        payload = entry.bound | entry.guessed << 2 | (tier + 1) << 3 | depth << 5 | entry.move << 16
        words = float_bits(value).signed(), float_bits(entry.standing).signed()
        self.store(key, depth, payload | abs(haste) << 32, words)

    def recall(self, key: int, ply: int, depth: int, exact: bool, plies_left: int) -> Entry:
        """A win is void if it takes more than `plies_left`, when a draw rule might stop it."""
        payload, (value, standing) = self.find(key)
        if not payload:
            return Entry(0, DRAW, True, NO_MOVE, NO_ESTIMATE)
        guessed, tier, searched = bool(payload & 4), (payload >> 3 & 3) - 1, payload >> 5 & 0x7FF
        if exact:  # A deeper search knows more, and so differs from minimax at this depth.
            holds = searched == depth or (searched < depth and not guessed)
        else:
            holds = searched >= depth or not guessed
        distance = payload >> 32
        return Entry(
            payload & EXACTLY if holds and distance <= plies_left else 0,
            delayed((tier, bits_float(Bits(value)), 0), ply + distance),
            guessed,
            payload >> 16 & NO_MOVE,
            bits_float(Bits(standing)),
        )
