"""Calls: of functions, of classes, and of Python's own library."""
