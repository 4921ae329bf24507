"""Checkers on 6x6: a move is a tuple of squares of any length, from a recursive generator."""

from itertools import pairwise

from plywise import Game

N = 6


def setup():
    def piece(r, c):
        if (r + c) % 2 == 0:
            return 0
        return -1 if r < 2 else 1 if r >= N - 2 else 0

    return [[piece(r, c) for c in range(N)] for r in range(N)]


class Checkers(Game):
    grid: list[list[int]] = setup()
    quiet: int = 0

    @property
    def sign(self):
        return -1 if self.player else 1

    @staticmethod
    def inside(r, c):
        return 0 <= r < N and 0 <= c < N

    def directions(self, piece):
        forward = [(-self.sign, -1), (-self.sign, 1)]
        if abs(piece) == 2:
            return forward + [(-dr, dc) for dr, dc in forward]
        return forward

    def jumps(self, piece, path, taken=()):
        r, c = path[-1]
        extended = False
        for dr, dc in self.directions(piece):
            over, land = (r + dr, c + dc), (r + 2 * dr, c + 2 * dc)
            if not self.inside(*land) or over in taken:
                continue
            free = self.grid[land[0]][land[1]] == 0 or land == path[0]
            if free and self.grid[over[0]][over[1]] * piece < 0:
                extended = True
                yield from self.jumps(piece, (*path, land), taken + (over,))  # noqa: RUF005
        if not extended and len(path) > 1:
            yield path

    def moves(self):
        mine = [
            (r, c, piece)
            for r, row in enumerate(self.grid)
            for c, piece in enumerate(row)
            if piece * self.sign > 0
        ]
        captures = [path for r, c, piece in mine for path in self.jumps(piece, ((r, c),))]
        return captures or [
            ((r, c), (r + dr, c + dc))
            for r, c, piece in mine
            for dr, dc in self.directions(piece)
            if self.inside(r + dr, c + dc) and not self.grid[r + dr][c + dc]
        ]

    def play(self, move):
        (r0, c0), *_, (r1, c1) = move
        piece, self.grid[r0][c0] = self.grid[r0][c0], 0
        self.quiet += 1
        for (ra, ca), (rb, cb) in pairwise(move):
            if abs(ra - rb) == 2:
                self.grid[(ra + rb) // 2][(ca + cb) // 2] = 0
                self.quiet = 0
        if r1 == (0, N - 1)[self.player]:
            piece = 2 * self.sign
        self.grid[r1][c1] = piece
        self.player ^= 1

    def outcome(self):
        return 0 if self.quiet >= 20 else None

    def stuck(self):
        return -self.sign

    def evaluate(self):
        return sum(map(sum, self.grid))
