"""`solve(fastest=True)` against BitBully on Pascal Pons's test sets: one thread, no book.

BitBully has two drivers, and both are timed. All take turns on each position, so that a noisy
machine slows them alike.
"""

import argparse

from common import pons_positions, pons_score, timed

from plywise.engine.engine import Engine
from plywise.games.connect_four import ConnectFour

PEER_METHODS = ("mtdf", "null_window")


def compare(name, count, fresh, alone):
    engine, peers = Engine(), {}
    engine.solve(ConnectFour(), nodes=1)
    if not alone:
        import bitbully

        peers = {method: bitbully.BitBully(opening_book=None) for method in PEER_METHODS}
    positions = pons_positions(name, count)
    ours = nodes = right = 0
    theirs = dict.fromkeys(peers, 0.0)
    for columns, score in positions:
        if fresh:
            engine.clear()
        result, seconds = timed(engine.solve, ConnectFour.parse_position(columns), fastest=True)
        ours, nodes = ours + seconds, nodes + result.nodes
        right += pons_score(columns, result) == score
        for method, peer in peers.items():
            if fresh:
                peer.reset_transposition_table()
            board = bitbully.Board([int(column) - 1 for column in columns])
            answer, seconds = timed(getattr(peer, method), board)
            assert answer == score
            theirs[method] += seconds
    print(f"{name}: {right} of {len(positions)} right, {nodes:,} nodes, {ours:.2f} s", flush=True)
    for method, seconds in theirs.items():
        print(f"  BitBully's {method}: {seconds:.2f} s, {seconds / ours:.2f}x ours", flush=True)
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
