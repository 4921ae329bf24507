"""Reversi on 6x6 as a student writes it: character cells, while loops and a "pass" move."""

from plywise import Game

SIZE = 6
EMPTY = "."
DIRECTIONS = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]
CORNERS = {(0, 0), (0, SIZE - 1), (SIZE - 1, 0), (SIZE - 1, SIZE - 1)}


def opposite(colour):
    if colour == "B":
        return "W"
    else:
        return "B"


class Reversi(Game):
    board: list[list[str]] = [
        list(row) for row in ["......", "......", "..WB..", "..BW..", "......", "......"]
    ]
    passes: int = 0

    def colour(self):
        return "BW"[self.player]

    def flips(self, row, col):
        result = []
        if self.board[row][col] != EMPTY:
            return result
        for dr, dc in DIRECTIONS:
            line = []
            r = row + dr
            c = col + dc
            while 0 <= r < SIZE and 0 <= c < SIZE and self.board[r][c] == opposite(self.colour()):
                line.append((r, c))
                r += dr
                c += dc
            if r in range(SIZE) and c in range(SIZE) and self.board[r][c] == self.colour():
                result += line
        return result

    def moves(self):
        legal = []
        for row in range(len(self.board)):
            for col in range(len(self.board[0])):
                if self.flips(row, col) != []:
                    legal.append((row, col))
        if len(legal) == 0:
            legal.append("pass")
        return legal

    def play(self, move):
        if move == "pass":
            self.passes += 1
        else:
            self.passes = 0
            for r, c in self.flips(move[0], move[1]) + [move]:  # noqa: RUF005
                self.board[r][c] = self.colour()
        self.player = (self.player + 1) % 2

    def outcome(self):
        if self.passes < 2:
            return None
        counts = {"B": 0, "W": 0, ".": 0}
        for row in self.board:
            for cell in row:
                counts[cell] += 1
        return counts["B"] - counts["W"]

    def evaluate(self):
        score = 0
        for r, row in enumerate(self.board):
            for c, cell in enumerate(row):
                if cell in "BW":
                    worth = 5 if (r, c) in CORNERS else 0.5
                    score += worth if cell == "B" else -worth
        return score
