"""MCTS: simulations a second beside OpenSpiel's C++, two threads' rate, and peak memory.

Name the parts to run (memory, rates, threads), or give none for all. The first is for Unix only.
"""

import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from time import process_time

from plywise import Engine, load

ROUNDS = 5
MEMORY = 16  # MB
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
    import pyspiel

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
    """Two separate searches at once show what the machine's cores allow."""
    for game in ("connect-four", "go"):

        def rate(threads, game=game):
            result = Engine(algorithm="mcts", threads=threads).search(load(game), time=0.5)
            return result.nodes / result.seconds

        one = two = apart = 0.0
        for _ in range(3):
            one, two = one + rate(1), two + rate(2)
            with ThreadPoolExecutor(2) as pool:
                apart += sum(pool.map(rate, (1, 1)))
        print(
            f"{game}: {two / one:.2f}x on two threads (two separate searches: {apart / one:.2f}x)"
        )


def memory():
    """A child's peak counts its parent's size, so this runs while the parent is small."""

    def peak(simulations):
        return int(subprocess.check_output([sys.executable, "-c", PEAK, str(simulations)]))

    peak(1)  # The compiler's own memory is not what is measured.
    for simulations in (1, 300_000, 3_000_000):
        print(f"{simulations:,} simulations within {MEMORY} MB: a peak of {peak(simulations)} MB")


if __name__ == "__main__":
    for part in (memory, rates, threads):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
