"""Amazons on 4x4 in a functional style: a tuple for a board, itertools, reduce and partial."""

import operator
from functools import partial, reduce
from itertools import chain, count, product, starmap, takewhile

from plywise import Game

N = 4
FREE, ARROW = 0, 3
HEADINGS = [d for d in product((-1, 0, 1), repeat=2) if any(d)]


def put(board, change):
    square, value = change
    return board[:square] + (value,) + board[square + 1 :]  # noqa: RUF005


def ray(board, square, dr, dc):
    row, col = divmod(square, N)
    cells = ((row + k * dr, col + k * dc) for k in count(1))
    inside = takewhile(lambda cell: all(0 <= x < N for x in cell), cells)
    return takewhile(lambda s: board[s] == FREE, starmap(lambda r, c: r * N + c, inside))


def reach(board, square):
    return chain.from_iterable(starmap(partial(ray, board, square), HEADINGS))


def queens(board, side):
    return filter(lambda square: board[square] == side + 1, range(N * N))


def mobility(board, side):
    return sum(1 for queen in queens(board, side) for _ in reach(board, queen))


class Amazons(Game):
    board: tuple[int, ...] = (0, 1, 0, 0, 0, 0, 0, 2, 1, 0, 0, 0, 0, 0, 2, 0)

    def moves(self):
        return (
            (queen, target, arrow)
            for queen in queens(self.board, self.player)
            for target in reach(self.board, queen)
            for arrow in reach(put(self.board, (queen, FREE)), target)
        )

    def play(self, move):
        self.board = reduce(put, zip(move, (FREE, self.player + 1, ARROW)), self.board)
        self.player = 1 - self.player

    def outcome(self):
        return None if next(self.moves(), None) is not None else 2 * self.player - 1

    def evaluate(self):
        return operator.sub(*map(partial(mobility, self.board), (0, 1)))
