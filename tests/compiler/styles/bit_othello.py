"""Othello by a bit twiddler: Bits for boards, masks, shifts and lowest set bits."""

from plywise import Bits, Game

NOT_A = Bits(0xFEFEFEFEFEFEFEFE)
NOT_H = Bits(0x7F7F7F7F7F7F7F7F)
SHIFTS = (
    lambda b: b << 8,
    lambda b: b >> 8,
    lambda b: (b << 1) & NOT_A,
    lambda b: (b >> 1) & NOT_H,
    lambda b: (b << 9) & NOT_A,
    lambda b: (b >> 9) & NOT_H,
    lambda b: (b << 7) & NOT_H,
    lambda b: (b >> 7) & NOT_A,
)


def mobility(us, them):
    found = 0
    for shift in SHIFTS:
        run = shift(us) & them
        for _ in range(5):
            run |= shift(run) & them
        found |= shift(run)
    return found & ~(us | them)


class BitOthello(Game):
    us: Bits = Bits(1 << 28 | 1 << 35)
    them: Bits = Bits(1 << 27 | 1 << 36)

    def moves(self):
        legal = mobility(self.us, self.them)
        if not legal:
            yield -1
        while legal:
            yield (legal & -legal).bit_length() - 1
            legal &= legal - 1

    def play(self, square):
        flips = disc = Bits(0)
        if square >= 0:
            disc = Bits(1) << square
            for shift in SHIFTS:
                run, probe = 0, shift(disc)
                while probe & self.them:
                    run |= probe
                    probe = shift(probe)
                if probe & self.us:
                    flips |= run
        self.us, self.them = self.them ^ flips, self.us ^ flips ^ disc
        self.player ^= 1

    def evaluate(self):
        return (self.us.bit_count() - self.them.bit_count()) * (1 - 2 * self.player)

    def outcome(self):
        if not (mobility(self.us, self.them) or mobility(self.them, self.us)):
            return self.evaluate()
