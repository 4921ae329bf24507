"""Breakthrough, with three features whose weights are left for `tune` to learn:

    plywise tune examples/breakthrough.py --time 15 --out breakthrough.json
    plywise play examples/breakthrough.py --weights breakthrough.json

A pawn steps straight or diagonally forward, and captures diagonally. Reaching the far row wins, and
so does leaving the other side without a move.
"""

from plywise import Game

SIZE = 6
EMPTY, WHITE, BLACK = 0, 1, -1


class Breakthrough(Game):
    board: list[int] = [WHITE] * 2 * SIZE + [EMPTY] * (SIZE - 4) * SIZE + [BLACK] * 2 * SIZE

    weights = {"pawns": 0, "advance": 0, "home": 0}

    def features(self):
        """White's lead in pawns, in rows advanced, and in pawns that still guard the home row."""
        advance = 0
        for cell, pawn in enumerate(self.board):
            if pawn == WHITE:
                advance += cell // SIZE
            elif pawn == BLACK:
                advance -= SIZE - 1 - cell // SIZE
        home = self.board[:SIZE].count(WHITE) - self.board[-SIZE:].count(BLACK)
        return sum(self.board), advance, home

    def moves(self):
        own = WHITE if self.player == 0 else BLACK
        for cell, pawn in enumerate(self.board):
            if pawn == own:
                for sideways in (-1, 0, 1):
                    target = cell + own * SIZE + sideways
                    if 0 <= cell % SIZE + sideways < SIZE:
                        there = self.board[target]
                        if there == EMPTY or (sideways and there != own):
                            yield cell, target

    def play(self, move):
        cell, target = move
        self.board[target], self.board[cell] = self.board[cell], EMPTY
        self.player = 1 - self.player

    def outcome(self):
        if WHITE in self.board[-SIZE:]:
            return 1
        if BLACK in self.board[:SIZE]:
            return -1

    def stuck(self):
        return -1 if self.player == 0 else 1

    def format_move(self, move):
        return "".join(f"{chr(ord('a') + cell % SIZE)}{cell // SIZE + 1}" for cell in move)

    def sketch_board(self, sketch):
        pawns = {WHITE: "white pawn", BLACK: "black pawn"}
        labels = "abcdefghij"[:SIZE], range(1, SIZE + 1)
        sketch.grid(self.board, pawns, style="chequered", upwards=True, labels=labels)

    def __str__(self):
        marks = [{EMPTY: ".", WHITE: "w", BLACK: "b"}[pawn] for pawn in self.board]
        rows = [[str(row + 1), *marks[row * SIZE : (row + 1) * SIZE]] for row in range(SIZE)]
        files = [" ", *(chr(ord("a") + column) for column in range(SIZE))]
        return "\n".join(" ".join(row) for row in [*reversed(rows), files])
