"""Clobber on plain ints, with the usual idioms: bin().count, packed moves and a Zobrist key."""

import random

from plywise import Game

W, H = 5, 4
FULL = 2 ** (W * H) - 1
EVEN = sum(1 << i for i in range(0, W * H, 2))
LEFT = sum(1 << W * r for r in range(H))
_random = random.Random(1)
ZOBRIST = [[_random.getrandbits(64) for _ in range(W * H)] for _ in range(2)]


def popcount(x):
    return bin(x).count("1")


def bits(x):
    while x:
        low = x & -x
        yield low.bit_length() - 1
        x ^= low


class Clobber(Game):
    bb: list[int] = [EVEN, FULL & ~EVEN]

    def attackers(self, side):
        me, you = self.bb[side], self.bb[~side]
        return {
            +W: me & you >> W,
            -W: me & you << W,
            +1: me & (you & ~LEFT) >> 1,
            -1: me & ~LEFT & you << 1,
        }

    def moves(self):
        return [s << 8 | s + d for d, m in self.attackers(self.player).items() for s in bits(m)]

    def play(self, m):
        src, dst = 1 << (m >> 8), 1 << (m & 0xFF)
        self.bb[self.player] ^= src | dst
        self.bb[not self.player] &= ~dst
        self.player ^= 1

    def outcome(self):
        return None

    def stuck(self):
        return (self.player << 1) - 1

    def evaluate(self):
        a, b, c, d = self.attackers(0).values()
        return 2 * popcount(a | b | c | d) - popcount(self.bb[1])

    def table_key(self):
        key = self.player
        for side in 0, 1:
            for s in bits(self.bb[side]):
                key ^= ZOBRIST[side][s]
        return key
