"""Exact expected values, for any game that hides nothing and whose positions fit in memory."""
