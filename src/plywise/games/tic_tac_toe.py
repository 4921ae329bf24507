"""Tic-tac-toe."""

from plywise.games.mnk import MNK


class TicTacToe(MNK):
    """The m,n,k game with three of each."""

    m = n = k = 3
