"""Heads-up limit Texas hold'em."""

from plywise.games.holdem.rules import LimitHoldem

__all__ = ["LimitHoldem"]
