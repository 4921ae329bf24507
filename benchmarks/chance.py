"""How long Pig takes to solve from a cold start, and how often 2048 reaches its tile.

Usage: chance.py [pig | 2048 [GAMES [SECONDS_A_MOVE]]]
"""

import json
import os
import random
import subprocess
import sys
import tempfile

from common import timed

from plywise import CHANCE, Engine, load


def solve_pig():
    command = [sys.executable, "-m", "plywise", "solve", "pig", "--json"]
    with tempfile.TemporaryDirectory() as cache:
        settings = os.environ | {"PLYWISE_CACHE": cache}
        for start in ("empty", "warm"):
            before = sum(os.times()[2:4])
            answer, seconds = timed(subprocess.check_output, command, env=settings)
            chance = (1 + json.loads(answer)["value"]) / 2
            print(
                f"Pig, {start} cache: the first player wins {chance:.7f}, in {seconds:.1f} s "
                f"({sum(os.times()[2:4]) - before:.1f} s of processor time)",
                flush=True,
            )


def reaches_the_tile(engine, dice, searches):
    state = load("2048")
    while state.outcome() is None:
        if state.player == CHANCE:
            (move,) = dice.choices(*zip(*state.chances()))
        else:
            searches.append(engine.search(state))
            move = searches[-1].move
        state.play(move)
        if any(2048 in row for row in state.tiles()):
            return True
    return False


def play_2048(games=30, seconds=0.005):
    engine, searches = Engine(time=float(seconds)), []
    wins = sum(reaches_the_tile(engine, random.Random(n), searches) for n in range(int(games)))
    depth, nodes, spent = (
        sum(getattr(result, name) for result in searches) / len(searches)
        for name in ("depth", "nodes", "seconds")
    )
    print(
        f"2048: the tile in {wins} of {games} games. "
        f"A mean move: {1000 * spent:.1f} ms, {depth:.1f} plies, {nodes:,.0f} nodes. "
        f"Moves that saw under 3 plies: {sum(result.depth < 3 for result in searches)}"
    )


if __name__ == "__main__":
    if sys.argv[1:2] != ["2048"]:
        solve_pig()
    if sys.argv[1:2] != ["pig"]:
        play_2048(*sys.argv[2:])
