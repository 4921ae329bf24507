"""Tic-tac-toe."""

from plywise.games.mnk import MNK


class TicTacToe(MNK):
    """X and O take turns to mark a cell. The first with three in a line wins."""

    m = n = k = 3
