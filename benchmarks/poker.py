"""Leduc poker to an exploitability of 0.001, beside OpenSpiel's CFR+ in C++. Times are CPU's."""

from statistics import median
from time import process_time

import pyspiel

from plywise import Engine, load, search

TARGET = 0.001


def open_spiel():
    """Its iterations and their seconds. Measuring its exploitability is not charged to it."""
    game = pyspiel.load_game("leduc_poker")
    solver, iterations, seconds = pyspiel.CFRPlusSolver(game), 0, 0.0
    while pyspiel.exploitability(game, solver.average_policy()) >= TARGET:
        start = process_time()
        for _ in range(20):
            solver.evaluate_and_update_policy()
        iterations, seconds = iterations + 20, seconds + process_time() - start
    return iterations, seconds


def plywise(nodes=None, listed=False):
    """A warm `solve` on a new engine, which lists the tree unless that is done beforehand."""
    times = []
    for _ in range(5):
        engine = Engine()
        if listed:
            engine.solve(load("leduc-poker"), nodes=1)
        start = process_time()
        result = engine.solve(load("leduc-poker"), nodes=nodes)
        times.append(process_time() - start)
    return result, median(times)


def main():
    reports = []
    Engine(progress=reports.append).solve(load("leduc-poker"))
    enough = next(result.nodes for result in reports if result.exploitability < TARGET)
    iterations, peer = open_spiel()
    print(f"{'OpenSpiel CFR+':<24} {iterations:>5} iterations {peer:7.3f} s")
    for label, (result, seconds) in {
        "Iterations alone": plywise(enough, listed=True),
        "With listing the tree": plywise(enough),
        "A plain solve": plywise(),
    }.items():
        print(
            f"{label:<24} {result.nodes:>5} iterations {seconds:7.3f} s {peer / seconds:5.0f}x  "
            f"value {result.value:.6f}, exploitability {result.exploitability:.5f}"
        )
    sampled = search(load("leduc-poker", "Qs Kh"), algorithm="ismcts", nodes=500_000)
    print(f"ismcts: {sampled.nodes / sampled.seconds:,.0f} simulations a second")


if __name__ == "__main__":
    main()
