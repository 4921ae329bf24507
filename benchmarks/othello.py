"""Exact scores of the FForum endings, or with `match`, the tuned estimate against the cheap one.

Solving is timed in processor seconds, on one thread.
"""

import os
import resource
import subprocess
import sys
import tempfile
from time import process_time

from common import shared

from plywise import Engine, match
from plywise.formats.positions import read_positions
from plywise.games.othello import Othello


def whole_command():
    """Positions 1 to 19 as a user would run them: first with an empty cache, then again."""
    path = shared("data/othello/fforum-1-19.obf")
    command = [sys.executable, "-m", "plywise", "solve", "othello", "--file", str(path)]
    with tempfile.TemporaryDirectory() as cache:
        for name in ("empty", "warm"):
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            environment = os.environ | {"PLYWISE_CACHE": cache}
            subprocess.run(command, env=environment, check=True, capture_output=True)
            seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
            print(f"The command for 1 to 19, {name} cache: {seconds:.1f} s", flush=True)


def solve_all(label, entries):
    engine = Engine()
    engine.solve(Othello(), nodes=1)
    began = process_time()
    results = [engine.solve(entry.state) for entry in entries]
    seconds, nodes = process_time() - began, sum(result.nodes for result in results)
    right = sum(r.proven and r.value == entry.score for r, entry in zip(results, entries))
    print(f"{label}: {right} of {len(entries)} right, {nodes:,} nodes, {seconds:.1f} s", flush=True)
    return right == len(entries)


def endings():
    whole_command()
    short, long = (
        list(read_positions(shared(f"data/othello/fforum-{numbers}.obf"), Othello))
        for numbers in ("1-19", "40-59")
    )
    right = [solve_all("1 to 19", short)]
    right += [solve_all(number, [entry]) for number, entry in zip(range(40, 45), long)]
    raise SystemExit(not all(right))


def tuned_against_cheap():
    result = match("othello", "pvs", "pvs:evaluate=cheap", time=0.015, games=80, seed=1, workers=1)
    print(
        f"+{result.wins} ={result.draws} -{result.losses} at 15 ms a move: "
        f"{result.elo:+.0f} Elo ({result.elo_low:+.0f} to {result.elo_high:+.0f})"
    )


if __name__ == "__main__":
    if sys.argv[1:] == ["match"]:
        tuned_against_cheap()
    else:
        endings()
