"""Expectiminimax, for games of chance."""
