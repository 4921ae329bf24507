"""What the tuned evaluation and each heuristic are worth in checkers, at 2 ms a move.

Usage: checkers.py [GAMES [RIVAL ...]], where a rival is `cheap` or a heuristic to do without.
"""

import sys

from plywise import match

RIVALS = ("cheap", "reductions", "quiescence", "quiescence+extensions")


def measure(rival, games):
    player = "pvs:evaluate=cheap" if rival == "cheap" else f"pvs:without={rival}"
    result = match("checkers", "pvs", player, time=0.002, games=games, seed=2, workers=1)
    print(
        f"Against {player}: +{result.wins} ={result.draws} -{result.losses}, "
        f"{result.elo:+.0f} Elo ({result.elo_low:+.0f} to {result.elo_high:+.0f})",
        flush=True,
    )


if __name__ == "__main__":
    for name in sys.argv[2:] or RIVALS:
        measure(name, games=int(sys.argv[1]) if sys.argv[1:] else 160)
