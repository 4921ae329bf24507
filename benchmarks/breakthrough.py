"""8x8 Breakthrough, from its rules alone, against Fairy-Stockfish at equal time on one thread.

python benchmarks/breakthrough.py --network breakthrough.net --games 200

Each random opening of 2 to 4 plies is played from both sides.
"""

import argparse
import random
import shutil
import subprocess
from pathlib import Path

from plywise import Engine, load
from plywise.matches.statistics import estimate, expected_score, format_elo

RULES = Path(__file__).resolve().parents[1] / "examples" / "breakthrough_8x8.py"


def uci(move):
    return "".join(f"{'abcdefgh'[cell % 8]}{cell // 8 + 1}" for cell in move)


def ask(peer, *commands, until):
    """The words of the first line of the reply that starts with `until`."""
    print(*commands, sep="\n", file=peer.stdin, flush=True)
    for line in peer.stdout:
        if line.startswith(until):
            return line.split()
    raise SystemExit("Fairy-Stockfish has stopped.")


def random_opening(state, rng):
    line = []
    for _ in range(rng.randint(2, 4)):
        line.append(rng.choice(list(state.moves())))
        state = state.after(line[-1])
    return state, line


def wins(engine, peer, seat, state, opening, seconds):
    engine.clear()
    ask(peer, "ucinewgame", "isready", until="readyok")
    played = [uci(move) for move in opening]
    while state.outcome() is None:
        if state.player == seat:
            move = engine(state)
        else:
            position = f"position startpos moves {' '.join(played)}"
            go = f"go movetime {max(1, round(1000 * seconds))}"
            reply = ask(peer, position, go, until="bestmove")[1]
            move = {uci(move): move for move in state.moves()}[reply]
        played.append(uci(move))
        state = state.after(move)
    return (state.outcome() > 0) == (seat == 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--network", metavar="FILE")
    parser.add_argument("--games", type=int, default=200, help="rounded up to whole pairs")
    parser.add_argument("--time", type=float, default=0.02, help="seconds a move, for both")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.games < 1:
        parser.error("--games must be at least 1.")
    program = shutil.which("fairy-stockfish") or shutil.which("fairy-stockfish", path="/usr/games")
    if program is None:
        parser.error("Fairy-Stockfish is not installed. Debian's package is fairy-stockfish.")

    network = {"network": options.network} if options.network else {}
    engine, start = Engine(time=options.time, seed=options.seed, **network), load(RULES)
    engine.prepare(start)
    rng, pairs = random.Random(options.seed), [0, 0, 0]  # in which we won 0, 1 and 2 games
    with subprocess.Popen(
        program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:
        ask(peer, "uci", until="uciok")
        settings = "UCI_Variant value breakthrough", "Threads value 1"
        ask(peer, *(f"setoption name {text}" for text in settings), "isready", until="readyok")
        for _ in range((options.games + 1) // 2):
            state, opening = random_opening(start, rng)
            pairs[sum(wins(engine, peer, s, state, opening, options.time) for s in (0, 1))] += 1
            won, games = pairs[1] + 2 * pairs[2], 2 * sum(pairs)
            if games % 20 == 0:
                print(f"+{won} -{games - won}", flush=True)
    elo, low, high = estimate(pairs)
    print(
        f"Against Fairy-Stockfish: +{won} -{games - won}, {won / games:.1%} "
        f"({expected_score(low):.1%} to {expected_score(high):.1%}), Elo {format_elo(elo)}"
    )


if __name__ == "__main__":
    main()
