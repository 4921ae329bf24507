"""Minimax, alpha-beta, max-n and paranoid search, as the textbooks give them."""
