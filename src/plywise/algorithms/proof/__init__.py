"""The exact value of a game for minimax."""
