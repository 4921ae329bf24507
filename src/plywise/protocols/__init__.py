"""Speaking the protocols that board-game GUIs use, on streams that are handed in."""
