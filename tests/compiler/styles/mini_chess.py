"""Gardner's 5x5 chess: letters for pieces, NamedTuple moves, copy() and make/unmake."""

from typing import NamedTuple

from plywise import Game

ROOK = ((0, 1), (1, 0), (0, -1), (-1, 0))
BISHOP = ((1, 1), (1, -1), (-1, 1), (-1, -1))
KNIGHT = tuple((a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a) != abs(b))
STEPS = {"R": ROOK, "B": BISHOP, "Q": ROOK + BISHOP, "K": ROOK + BISHOP, "N": KNIGHT}
VALUES = {"P": 100, "N": 300, "B": 310, "R": 500, "Q": 900}


class Move(NamedTuple):
    source: int
    target: int
    promotion: str | None = None


class MiniChess(Game):
    squares: list[str] = list("rnbqkppppp.....PPPPPRNBQK")
    clock: int = 0

    def owner(self, square):
        piece = self.squares[square]
        if piece == ".":
            return None
        return 0 if piece.isupper() else 1

    def pawn_moves(self, source, side):
        row, col = divmod(source, 5)
        row += 1 if side else -1
        for dc in (0, -1, 1):
            target = row * 5 + col + dc
            if 0 <= col + dc < 5 and self.owner(target) == (1 - side if dc else None):
                if row in (0, 4):
                    for piece in "QN":
                        yield Move(source, target, promotion=piece)
                else:
                    yield Move(source, target)

    def pseudo_legal(self, side):
        for source, piece in enumerate(self.squares):
            if self.owner(source) != side:
                continue
            kind = piece.upper()
            if kind == "P":
                yield from self.pawn_moves(source, side)
                continue
            for dr, dc in STEPS[kind]:
                row, col = divmod(source, 5)
                while 0 <= (row := row + dr) < 5 and 0 <= (col := col + dc) < 5:
                    owner = self.owner(row * 5 + col)
                    if owner != side:
                        yield Move(source, row * 5 + col)
                    if owner is not None or kind in ("K", "N"):
                        break

    def in_check(self, side):
        king = self.squares.index("k" if side else "K")
        return any(move.target == king for move in self.pseudo_legal(1 - side))

    def is_legal(self, move):
        trial = self.copy()
        trial.play(move)
        return not trial.in_check(self.player)

    def moves(self):
        return list(filter(self.is_legal, self.pseudo_legal(self.player)))

    def play(self, move):
        piece = self.squares[move.source]
        if move.promotion:
            piece = move.promotion.lower() if self.player else move.promotion
        self.squares[move.source], self.squares[move.target] = ".", piece
        self.clock += 1
        self.player = 1 - self.player

    def outcome(self):
        if self.clock >= 60:
            return 0

    def stuck(self):
        return [-1, 1][self.player] if self.in_check(self.player) else 0

    def move_priority(self, move):
        source, target, _ = move
        saved = self.squares[source], self.squares[target]
        self.squares[source], self.squares[target] = ".", saved[0]
        try:
            return self.evaluate() * (-1) ** self.player
        finally:
            self.squares[source], self.squares[target] = saved

    def evaluate(self):
        return sum(VALUES.get(p.upper(), 0) * (-1 if p.islower() else 1) for p in self.squares)
