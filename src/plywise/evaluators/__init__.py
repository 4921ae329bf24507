"""Estimates of a position: handwritten, or a weighted sum of features."""
