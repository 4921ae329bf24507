"""MCTS: simulations a second beside OpenSpiel's C++, two threads' rate, and peak memory.

Name the parts to run (rates, threads, memory), or give none for all. The last is for Unix only.
"""

import math
import subprocess
import sys
from statistics import median
from time import process_time

import pyspiel

from plywise import Engine, load

ROUNDS = 5
MEMORY = 32  # MB
PEAK = f"""
import resource, sys
import plywise
plywise.search(
    plywise.load("connect-four"), algorithm="mcts", nodes=int(sys.argv[1]), memory={MEMORY}
)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(peak >> (20 if sys.platform == "darwin" else 10))
"""


def ours(game, simulations, **options):
    """Simulations in a second of processor time, from an empty tree."""
    state, engine = load(game), Engine(algorithm="mcts", **options)
    engine.search(state, nodes=1)
    engine.clear()
    start = process_time()
    return engine.search(state, nodes=simulations).nodes / (process_time() - start)


def theirs(name, simulations):
    game = pyspiel.load_game(name)
    rollouts = pyspiel.RandomRolloutEvaluator(1, 0)
    bot = pyspiel.MCTSBot(game, rollouts, 2.0, simulations, 1000, True, 0, False)
    start = process_time()
    root = bot.mcts_search(game.new_initial_state())
    return root.explore_count / (process_time() - start)


def compare(game, their_game, simulations, ways):
    rows = [
        [theirs(their_game, simulations)]
        + [ours(game, simulations, **way) for way in ways.values()]
        for _ in range(ROUNDS)
    ]
    print(f"{game}, {simulations:,} simulations: OpenSpiel {median(r[0] for r in rows):,.0f}/s")
    for column, name in enumerate(ways, 1):
        rate, ratio = median(r[column] for r in rows), median(r[column] / r[0] for r in rows)
        print(f"  {name}: {rate:,.0f}/s, {ratio:.1f}x")


def rates():
    ways = {"random playouts": {"playout": math.inf}, "the estimate": {}}
    compare("connect-four", "connect_four", 100_000, ways)
    compare("go", "go(board_size=9,komi=7.5)", 5_000, {"its own playouts, priors and RAVE": {}})


def threads():
    for game in ("connect-four", "go"):
        state, ratios = load(game), []
        for _ in range(3):
            one, two = (Engine(algorithm="mcts", threads=n).search(state, time=0.5) for n in (1, 2))
            ratios.append(two.nodes / two.seconds / (one.nodes / one.seconds))
        print(f"{game}: {median(ratios):.2f}x on two threads")


def memory():
    ours("connect-four", 1)  # The compiler's own memory is not what is measured.
    for simulations in (1, 1_000_000, 10_000_000):
        peak = int(subprocess.check_output([sys.executable, "-c", PEAK, str(simulations)]))
        print(f"{simulations:,} simulations within {MEMORY} MB: the process peaks at {peak} MB")


if __name__ == "__main__":
    for part in (rates, threads, memory):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
