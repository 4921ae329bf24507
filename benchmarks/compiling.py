"""What compiling costs the sample games, and whether moves then come on time."""

import os
import subprocess
import sys
import tempfile
import time

from common import shared

from plywise import Engine, load

LIMIT = 0.1
PREPARE = """
import sys, time, plywise
engine, began = plywise.Engine(), time.process_time()
engine.prepare(plywise.load(sys.argv[1]))
print(time.process_time() - began)
"""


def start_up(path, cache):
    """Processor seconds, in a new process."""
    command, environment = [sys.executable, "-c", PREPARE, path], {"PLYWISE_CACHE": cache}
    return float(subprocess.check_output(command, env=os.environ | environment))


def whole_game(path):
    engine, state, slowest, interpreted = Engine(time=LIMIT), load(path), 0.0, 0
    engine.prepare(state)
    while state.outcome() is None:
        began = time.perf_counter()
        result = engine.search(state)
        slowest = max(slowest, time.perf_counter() - began)
        state, interpreted = state.after(result.move), interpreted + (not result.compiled)
    print(f"A game of {path.stem}: the slowest move took {slowest:.3f} s of {LIMIT} s.")
    print(f"{interpreted} moves were interpreted.")


def main():
    print(f"{'game':20}{'cold':>8}{'warm':>8}")
    for folder in "natural-styles", "full-games":
        for path in sorted(shared(folder).glob("*.py")):
            if path.stem != "greedy":
                with tempfile.TemporaryDirectory() as cache:
                    cold, warm = start_up(path, cache), start_up(path, cache)
                print(f"{path.stem:20}{cold:8.2f}{warm:8.2f}", flush=True)
    whole_game(shared("full-games/hive.py"))


if __name__ == "__main__":
    main()
