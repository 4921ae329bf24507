"""Othello: the game, its bitboards, and the patterns of its evaluation."""

from plywise.games.othello.game import PASS, Othello

__all__ = ["PASS", "Othello"]
