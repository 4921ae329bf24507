"""Retrograde analysis: list positions and their moves, then work back from the finished ones.

Play that never ends is worth 0. No path is ever followed, so a repetition cannot mislead it. Moves
are made once, forwards, and then turned round, so a game needs no way to take one back.
"""
