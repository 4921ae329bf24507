"""Go, as an ordinary game: it uses nothing that a game of your own cannot."""

from plywise.games.go.game import Go

__all__ = ["Go"]
