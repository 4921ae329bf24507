"""9x9 Go against GNU Go at level 10, with komi 7.5. A game takes about a minute of one core.

python benchmarks/go_strength.py --games 40
"""

import argparse
import shutil

from plywise import match


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--player", default="mcts:time=1", help="or, say, mcts:nodes=5000")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--record", help="a file from which an interrupted match goes on")
    parser.add_argument("--sgf", help="a file for the games")
    options = parser.parse_args()

    gnugo = shutil.which("gnugo") or shutil.which("gnugo", path="/usr/games")
    if gnugo is None:
        parser.error("GNU Go is not installed. Debian's package is gnugo.")
    # The limit is on our player alone: on a clock, GNU Go would lower its level.
    result = match(
        "go:size=9,komi=7.5",
        options.player,
        f"gtp:{gnugo} --mode gtp --chinese-rules --level 10",
        games=options.games,
        seed=options.seed,
        adjudicate=True,
        record=options.record,
        sgf=options.sgf,
        workers=1,
        progress=lambda so_far: print(f"+{so_far.wins} -{so_far.losses}", flush=True),
    )
    print(
        f"{options.player} against GNU Go: +{result.wins} ={result.draws} -{result.losses}, "
        f"{result.score:.1%}, Elo {result.elo:+.0f} ({result.elo_low:+.0f} to "
        f"{result.elo_high:+.0f}), forfeits {result.forfeits}"
    )


if __name__ == "__main__":
    main()
