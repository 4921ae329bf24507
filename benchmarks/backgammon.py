"""Backgammon against GNU Backgammon at 0-ply: cubeless money play, with no noise.

python benchmarks/backgammon.py --network backgammon.net --games 1000

Each sequence of dice is played twice, with the sides swapped.
"""

import argparse
import json
import random
import shutil
import subprocess
import tempfile
from pathlib import Path

from plywise import CHANCE, Engine, load
from plywise.matches.statistics import Mean

# This runs in gnubg's own Python. The Jacoby rule would make it ignore gammons.
SERVER = """
import json, sys, gnubg
gnubg.command("set jacoby off")
money = gnubg.cubeinfo(1, -1, 1, 0, (0, 0), 0, 0)
cubeless_0_ply = gnubg.evalcontext(0, 0, 1, 0, 0.0)
for line in sys.stdin:
    board, dice = json.loads(line)
    steps = gnubg.findbestmove(board, money, cubeless_0_ply, tuple(dice))
    print("steps", json.dumps(steps), flush=True)
"""


def their_steps(gnubg, state):
    """A whole turn. gnubg takes the mover's checkers last, and none that are off."""
    sides = state.white[1:], state.black[1:]
    board = sides[1 - state.turn], sides[state.turn]
    print(json.dumps([board, [state.high, state.low]]), file=gnubg.stdin, flush=True)
    for line in gnubg.stdout:
        if line.startswith("steps "):
            places = json.loads(line.removeprefix("steps "))
            return list(zip(places[::2], places[1::2]))
    raise SystemExit("gnubg has stopped. It must be built with Python.")


def play(engine, gnubg, seat, dice):
    """The points that we win from this seat."""
    engine.clear()
    state, plan = load("backgammon"), []
    while state.outcome() is None:
        if state.player == CHANCE:
            rolls, odds = zip(*state.chances())
            state, plan = state.after(dice.choices(rolls, odds)[0]), []
            continue
        legal = list(state.moves())
        if not plan:
            if state.player != seat:
                plan = their_steps(gnubg, state)
            elif len(legal) == 1:
                plan = legal[:]
            else:
                result = engine.search(state)
                plan = list(result.line) or [result.move]
        step = plan.pop(0)
        assert step in legal, f"{step} is illegal in {state.format_position()}"
        state = state.after(step)
    return state.outcome() if seat == 0 else -state.outcome()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--network", metavar="FILE")
    parser.add_argument("--games", type=int, default=1000, help="rounded up to whole pairs")
    parser.add_argument("--time", type=float, default=0.05, help="seconds for a turn's first step")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.games < 1:
        parser.error("--games must be at least 1.")
    program = shutil.which("gnubg") or shutil.which("gnubg", path="/usr/games")
    if program is None:
        parser.error("GNU Backgammon is not installed. Debian's package is gnubg.")

    network = {"network": options.network} if options.network else {}
    engine = Engine(time=options.time, seed=options.seed, **network)
    engine.prepare(load("backgammon").after((3, 1)))
    points = Mean()  # of pairs, since the two games of one are not independent
    with tempfile.TemporaryDirectory() as folder:
        (server := Path(folder, "server.py")).write_text(SERVER)
        command = [program, "--tty", "--quiet", "--no-rc", "--python", server]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, **pipes) as gnubg:
            for pair in range(1, (options.games + 1) // 2 + 1):
                seed = f"{options.seed} {pair}"
                points.add(sum(play(engine, gnubg, s, random.Random(seed)) for s in (0, 1)) / 2)
                if pair % 25 == 0:
                    print(f"{2 * pair} games: {points.estimate()[0]:+.3f}", flush=True)
    mean, low, high = points.estimate()
    interval = "too few games for an interval" if low is None else f"{low:+.3f} to {high:+.3f}"
    print(f"Against gnubg at 0-ply, {2 * pair} games: {mean:+.3f} points a game ({interval})")


if __name__ == "__main__":
    main()
