"""The match runner's overhead, its gain from a second worker, and its memory. Unix only.

Both players are `pvs:depth=4` in Connect Four, and each game is saved in a record.

"Search" is the sum of `Result.seconds`: the engine's own clock, which runs from just inside
`Engine.search` until its result is built. It includes passing the position to compiled code. All
else is "outside": playing each move in Python, openings, clearing tables, the record, statistics.

Name `speed` or `memory` to run only that part. Each takes about half a minute.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import warnings

from common import timed

import plywise

SETTINGS = "connect-four", "pvs:depth=4", "pvs:depth=4"
GAMES, REPEATS = 2000, 2

# A fresh process for the memory, with two workers. It reads its own peak and its workers'.
PROGRAM = f"""
import resource, sys
from plywise import match
match(*{SETTINGS}, games=int(sys.argv[1]), workers=2, record=sys.argv[2])
for who in resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN:
    print(resource.getrusage(who).ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10))
"""


def play(games, workers):
    with tempfile.TemporaryDirectory() as folder:
        record = os.path.join(folder, "match.jsonl")
        return timed(plywise.match, *SETTINGS, games=games, workers=workers, record=record)


def speed():
    play(2, 1)  # Compiling is not what is measured. Starting the workers is.
    shares, gains = [], []
    for _ in range(REPEATS):
        (result, alone), (_, together) = play(GAMES, 1), play(GAMES, 2)
        shares.append(1 - sum(effort.seconds for effort in result.effort) / alone)
        gains.append(alone / together)
        print(
            f"{GAMES:,} games: {alone:.2f} s on one worker, {shares[-1]:.0%} of it outside the "
            f"search; {together:.2f} s on two, {gains[-1]:.2f}x"
        )
    print(f"Outside the search: {statistics.mean(shares):.0%} (mean; target under 50%)")
    print(f"Two workers: {statistics.mean(gains):.2f}x (mean; target 1.6x)")


def memory():
    for games in 2, 1_000, 10_000:  # The first run fills the cache of compiled code.
        with tempfile.TemporaryDirectory() as folder:
            arguments = str(games), os.path.join(folder, "match.jsonl")
            peaks = subprocess.check_output(
                [sys.executable, "-W", "ignore", "-c", PROGRAM, *arguments]
            )
        runner, worker = map(float, peaks.split())
        if games > 2:
            print(f"{games:,} games: runner's peak {runner:.1f} MB, a worker's {worker:.1f} MB")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    # Memory comes first, since on Linux a child's peak starts at the size of its parent.
    parts = {"memory": memory, "speed": speed}
    for name in sys.argv[1:] or parts:
        parts[name]()
