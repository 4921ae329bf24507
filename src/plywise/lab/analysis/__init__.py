"""Judging the moves of recorded games, and scoring test suites."""
