"""What networks from `plywise learn` are worth."""

import argparse
import sys
import time
from importlib import import_module
from pathlib import Path

from common import pons_positions, shared

from plywise import Engine, load, match


def connect_four_mistakes(engine, count=None):
    """The share of Test_L1_R3 in which the engine's move lowers the result, by BitBully's book."""
    import bitbully

    judge, positions, mistakes = bitbully.BitBully(), pons_positions("L1_R3", count), 0
    for columns, score in positions:
        engine.clear()
        state = load("connect-four", columns)
        played = columns + state.format_move(engine.search(state).move)
        left = -judge.mtdf(bitbully.Board([int(column) - 1 for column in played]))
        mistakes += (left > 0) - (left < 0) < (score > 0) - (score < 0)
    return mistakes / len(positions)


def connect_four(options):
    for network in None, options.network:
        share = connect_four_mistakes(Engine(nodes=20_000, network=network))
        print(f"{network or 'The built-in estimate'}: {share:.1%} mistakes")


def odds(options):
    """Against the engine without a network, which gets ten times the time."""
    players = Engine(network=options.network, time=0.002), Engine(time=0.02)
    result = match(options.game, *players, games=options.games, seed=1)
    print(f"{options.game}: {result.score:.0%} of {result.games} games")


def greedy(options):
    """Against the hand-set player of a full-size sample game, at 20 ms a move."""
    sys.path.insert(0, str(shared("full-games")))
    rival = getattr(import_module("greedy"), name := Path(options.game).stem)
    ours = Engine(network=options.network, time=0.02)
    start = load(str(shared(f"full-games/{name}.py")))
    result = match(start, ours, rival, games=options.games, seed=1)
    print(f"{name}: {result.score:.0%} of {result.games} games")


def speed(options):
    """Nodes a second of `pvs`, beside one whose estimate costs nothing."""
    state, rates = load(options.game), []
    for estimate in {"network": options.network}, {"evaluate": lambda state: state.player}:
        engine = Engine(algorithm="pvs", nodes=2_000_000, **estimate)
        engine.prepare(state)
        began = time.process_time()
        rates.append(engine.search(state).nodes / (time.process_time() - began))
    print(f"{options.game}: {rates[0]:,.0f} against {rates[1]:,.0f}, or {rates[0] / rates[1]:.0%}")


def main():
    parts = {part.__name__.replace("_", "-"): part for part in (connect_four, odds, greedy, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("network")
    parser.add_argument("--game", default="connect-four")
    parser.add_argument("--games", type=int, default=40)
    options = parser.parse_args()
    parts[options.part](options)


if __name__ == "__main__":
    main()
