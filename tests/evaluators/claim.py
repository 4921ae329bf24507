"""A tiny game with plain features and a table."""

from plywise import Game


class Claim(Game):
    """Take turns to claim five cells. It is always a draw, so only the estimate matters."""

    weights = {"lead": 1, "cells": [1, 2, 4, 8, 16], "to_move": 0.5}

    cells: list[int] = [0] * 5

    def moves(self):
        return [cell for cell, owner in enumerate(self.cells) if not owner]

    def play(self, move):
        self.cells[move] = 1 - 2 * self.player
        self.player = 1 - self.player

    def outcome(self):
        return None if 0 in self.cells else 0

    def features(self):
        claimed = ((cell, owner) for cell, owner in enumerate(self.cells) if owner)
        return sum(self.cells), claimed, self.player == 0


def answering(answer):
    """A position whose `features` gives this."""
    return type("Claim", (Claim,), {"features": lambda self: answer})()
