"""A search traced step by step, and its text and pictures."""
