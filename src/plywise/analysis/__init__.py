"""Analysing games, positions and evaluations."""
