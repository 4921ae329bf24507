"""`solve(fastest=True)` against BitBully on Pascal Pons's test sets: one thread, no book.

The two take turns on each position, so that a noisy machine slows both alike.
"""

import argparse

from common import pons_positions, pons_score, timed

from plywise.games.connect_four import ConnectFour
from plywise.search import Engine


def compare(name, count, fresh, alone):
    engine = Engine()
    engine.solve(ConnectFour(), nodes=1)
    if not alone:
        import bitbully

        peer = bitbully.BitBully(opening_book=None)
    positions = pons_positions(name, count)
    ours = theirs = nodes = right = 0
    for columns, score in positions:
        if fresh:
            engine.clear()
        result, seconds = timed(engine.solve, ConnectFour.parse_position(columns), fastest=True)
        ours, nodes = ours + seconds, nodes + result.nodes
        right += pons_score(columns, result) == score
        if not alone:
            if fresh:
                peer.reset_transposition_table()
            answer, seconds = timed(peer.mtdf, bitbully.Board([int(c) - 1 for c in columns]))
            assert answer == score
            theirs += seconds
    row = f"{name}: {right} of {len(positions)} right, {nodes:,} nodes, {ours:.2f} s"
    print(row if alone else f"{row}; BitBully {theirs:.2f} s, {theirs / ours:.2f}x ours")
    return right == len(positions)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=["L2_R2", "L1_R2"])
    parser.add_argument("--count", type=int, help="positions from each set (default: all)")
    parser.add_argument("--fresh", action="store_true", help="clear both tables, off the clock")
    parser.add_argument("--alone", action="store_true", help="only check the scores")
    options = parser.parse_args()
    right = [compare(name, options.count, options.fresh, options.alone) for name in options.sets]
    raise SystemExit(not all(right))


if __name__ == "__main__":
    main()
