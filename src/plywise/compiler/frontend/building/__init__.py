"""Appending to a function of the IR: instructions, guards, control flow and variables."""
