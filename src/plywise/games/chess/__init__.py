"""Chess, as an ordinary game: it uses nothing that a game of your own cannot."""

from plywise.games.chess.game import Chess

__all__ = ["Chess"]
