"""Hold'em: the speed of mccfr, flop hold'em's exploitability, and the shipped strategy.

Figures are in thousandths of a big blind a hand.
"""

import argparse
import time

from plywise import Engine, load, match, solve
from plywise.games.poker import CALL

THOUSANDTHS_A_CHIP = 500
UNIVERSAL_POKER = (
    "universal_poker(betting=limit,numPlayers=2,numRounds=4,blind=1 2,firstPlayer=1 2 2 2,"
    "raiseSize=2 2 4 4,maxRaises=3 4 4 4,numSuits=4,numRanks=13,numHoleCards=2,"
    "numBoardCards=0 3 1 1)"
)


def speed(_):
    """An iteration is a traversal for each player. Both solvers have one thread."""
    import pyspiel

    solver, began = (
        pyspiel.ExternalSamplingMCCFRSolver(pyspiel.load_game(UNIVERSAL_POKER)),
        time.process_time(),
    )
    for _ in range(500):
        solver.run_iteration()
    theirs = 500 / (time.process_time() - began)
    engine = Engine(algorithm="mccfr", nodes=40_000, memory=512)
    engine.prepare(start := load("limit-holdem"))
    began = time.process_time()
    ours = engine.search(start).nodes / (time.process_time() - began)
    print(
        f"{ours:,.0f} iterations a second against OpenSpiel's {theirs:,.0f}: {ours / theirs:.0f}x"
    )


def flop(options):
    result = solve(load("limit-holdem:rounds=2"), time=options.time, threads=options.threads)
    both = 2 * THOUSANDTHS_A_CHIP * result.exploitability
    print(f"After {result.nodes:,} iterations, exploitability summed over both seats is {both:.1f}")


def always_call(seen, moves):
    return CALL


def always_raise(seen, moves):
    return max(moves)


def shipped(options):
    start = load("limit-holdem")
    bound = solve(
        start, strategy=start.strategy_file, time=options.time / 10
    ).exploitability_lower_bound
    print(f"Local best response wins at least {THOUSANDTHS_A_CHIP * bound:.0f}")
    for rival in always_call, always_raise:
        result = match(start, "auto", rival, games=options.games, workers=options.threads)
        figures = result.utility, result.utility_low, result.utility_high
        mean, low, high = (THOUSANDTHS_A_CHIP * figure for figure in figures)
        print(f"Against {result.opponent}: {mean:+,.0f} ({low:+,.0f} to {high:+,.0f})")


def main():
    parts = {"speed": speed, "flop": flop, "shipped": shipped}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--time", type=float, default=600)
    parser.add_argument("--threads", type=int)
    parser.add_argument("--games", type=int, default=4000)
    options = parser.parse_args()
    for part in options.parts:
        parts[part](options)


if __name__ == "__main__":
    main()
