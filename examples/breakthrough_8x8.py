"""Breakthrough on the full board, with nothing but its rules.

A pawn steps straight or diagonally forward, and captures diagonally. Reaching the far row wins, and
so does taking every enemy pawn. Cells are counted along the rows, from White's left corner.
"""

from plywise import Game

SIZE = 8
EMPTY, WHITE, BLACK = 0, 1, 2


class Breakthrough(Game):
    board: list[int] = [WHITE] * 2 * SIZE + [EMPTY] * (SIZE - 4) * SIZE + [BLACK] * 2 * SIZE

    def moves(self):
        own, forward = (WHITE, SIZE) if self.player == 0 else (BLACK, -SIZE)
        for cell, pawn in enumerate(self.board):
            if pawn == own:
                ahead = cell + forward
                if cell % SIZE > 0 and self.board[ahead - 1] != own:
                    yield cell, ahead - 1
                if self.board[ahead] == EMPTY:
                    yield cell, ahead
                if cell % SIZE < SIZE - 1 and self.board[ahead + 1] != own:
                    yield cell, ahead + 1

    def play(self, move):
        cell, target = move
        self.board[target], self.board[cell] = self.board[cell], EMPTY
        self.player = 1 - self.player

    def outcome(self):
        if WHITE in self.board[-SIZE:] or BLACK not in self.board:
            return 1
        if BLACK in self.board[:SIZE] or WHITE not in self.board:
            return -1
