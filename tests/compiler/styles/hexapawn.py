"""Pawns on named squares: a dict for the board, and strings built for the moves and a trail."""

from plywise import Game

FILES = "abcd"


def square(file, rank):
    return FILES[file] + str(rank)


class Hexapawn(Game):
    board: dict[str, str] = {f + r: pawn for f in FILES for r, pawn in (("1", "P"), ("4", "p"))}
    trail: str = "---"

    def moves(self):
        ahead = 1 if self.player == 0 else -1
        for start, pawn in self.board.items():
            if pawn.isupper() != (self.player == 0):
                continue
            file, rank = FILES.index(start[0]), int(start[1]) + ahead
            if square(file, rank) not in self.board:
                yield f"{start}-{square(file, rank)}"
            for side in (file - 1, file + 1):
                if 0 <= side < 4 and self.board.get(square(side, rank)) == pawn.swapcase():
                    yield f"{start}x{square(side, rank)}"

    def play(self, move):
        start, end = move.split(move[2])
        self.board[end] = self.board.pop(start)
        self.trail = self.trail[1:] + move[2]
        self.player = 1 - self.player

    def outcome(self):
        for name, pawn in self.board.items():
            if name.endswith("4" if pawn == "P" else "1"):
                return 1 if pawn == "P" else -1
        return 0 if self.trail == "xxx" else None

    def stuck(self):
        return -1 if self.player == 0 else 1
