"""Counts in English."""


def count(number: int, singular: str, plural: str = "") -> str:
    """`1 node`, `2,000 nodes`, or with a `plural` of its own, `3 plies`."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"
