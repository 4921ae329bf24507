"""Each level against the one below it. The games are seeded, so every run gives these scores.

python benchmarks/levels.py [FACTOR]    FACTOR times as many games
"""

import sys

from plywise import match

# Fewer games where each costs more.
GAMES = {2: 200, 3: 200, 4: 200, 5: 200, 6: 150, 7: 150, 8: 100, 9: 80, 10: 40}


def main(factor=1.0):
    print(f"{'game':<13} {'level':>5} {'games':>6} {'score':>6}  Elo over the level below (95%)")
    for name in ("connect-four", "kalah"):
        for level, games in GAMES.items():
            players = f"pvs:level={level}", f"pvs:level={level - 1}"
            result = match(name, *players, games=round(games * factor), seed=1)
            print(
                f"{name:<13} {level:>5} {result.games:>6} {result.score:>6.1%}  "
                f"{result.elo:+.0f} ({result.elo_low:+.0f} to {result.elo_high:+.0f})",
                flush=True,
            )


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
