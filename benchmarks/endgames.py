"""Building endgame databases, and what they are worth.

Usage: endgames.py PART..., from: checkers4 checkers5 chess morris unnumbered kalah.
Each build is a process of its own, so its time includes starting and any compiling.
"""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from common import shared

from plywise import Bits, DrawRules, Engine, load

CELLS = 56


class Fox(DrawRules):
    """Four hounds and a fox step along the lines of a 7x8 board. The fox must not be shut in."""

    hounds: list[bool] = [cell in (0, 2, 4, 6) for cell in range(CELLS)]
    fox: int = 52

    def key(self):
        return (
            Bits(sum(1 << c for c in range(CELLS) if self.hounds[c])) << 7
            | 2 * self.fox + self.player
        )

    def moves(self):
        for cell in [self.fox] if self.player else [c for c in range(CELLS) if self.hounds[c]]:
            for goal in (cell - 7, cell + 7, cell - 1, cell + 1):
                is_near = 0 <= goal < CELLS and (goal % 7 == cell % 7 or goal // 7 == cell // 7)
                if is_near and not self.hounds[goal] and goal != self.fox:
                    yield cell, goal

    def play(self, move):
        before = self.key()
        if self.player:
            self.fox = move[1]
        else:
            self.hounds[move[0]], self.hounds[move[1]] = False, True
        self.player = 1 - self.player
        self.note(before, self.key(), progress=False)

    def outcome(self):
        return 0 if self.is_drawn() else None

    def stuck(self):
        return 1 if self.player else -1


def run(*arguments):
    """A command's JSON lines. Its time and peak memory are printed."""
    start = perf_counter()
    command = [sys.executable, "-m", "plywise", *map(str, arguments), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        lines = [json.loads(line) for line in process.stdout]
        peak = os.wait4(process.pid, 0)[2].ru_maxrss / 1024
    print(f"{' '.join(command[3:7])}: {perf_counter() - start:.1f} s, {peak:,.0f} MB", flush=True)
    return lines


def build(out, *arguments):
    tables = run("endgames", *arguments, "--out", out, "--force")
    positions = sum(table["positions"] for table in tables)
    print(f"  {positions:,} positions, at {8 * out.stat().st_size / positions:.1f} bits each")
    return tables


def checkers4(out):
    names = "wins", "losses", "draws", "longest_win", "longest_loss"
    tables = build(out, "checkers", "--pieces", 4)
    ours = {(*table["slice"], *(table[name] or 0 for name in names)) for table in tables}
    with open(shared("data/checkers/endings.csv")) as file:
        theirs = {tuple(map(int, row)) for row in list(csv.reader(file))[1:]}
    print(f"  {len(ours & theirs)} of {len(theirs)} slices agree with the reference")


def checkers5(out):
    tables = build(out, "checkers", "--pieces", 5)
    print(f"  {sum(t['positions'] for t in tables if sum(t['slice']) == 5):,} have five pieces")


def chess(out):
    import chess
    import chess.engine
    import chess.syzygy

    syzygy, dice = chess.syzygy.open_tablebase(shared("data/syzygy")), random.Random(0)
    for fen in "8/8/8/4k3/8/8/8/KBN5 w", "8/8/3rk3/8/8/8/8/KQ6 w":
        build(out, "chess", "--position", fen)
        engine, board, tried, agreed = Engine(endgames=out, time=1), chess.Board(fen), 0, 0
        while tried < 2000:
            sample = chess.Board(None)
            sample.turn = dice.random() < 0.5
            sample.set_piece_map(dict(zip(dice.sample(range(64), 4), board.piece_map().values())))
            if sample.is_valid():
                result = engine.search(sample)
                tried += 1
                agreed += result.proven and 2 * result.value == syzygy.probe_wdl(sample)
        plies = engine.search(board).plies
        with chess.engine.SimpleEngine.popen_uci("stockfish") as stockfish:
            while not board.is_game_over(claim_draw=True):
                theirs = not board.turn and stockfish.play(board, chess.engine.Limit(0.1)).move
                board.push(theirs or engine(board))
        print(f"  {agreed} of {tried} agree with Syzygy")
        print(f"  {board.result()} against Stockfish in {board.ply()} plies, of at most {plies}")


def morris(out):
    print(" ", *build(out, Path(__file__).parents[1] / "examples/morris.py", "--pieces", 6))


def unnumbered(out):
    build(out, f"{__file__}::Fox")
    print(" ", Engine(endgames=out).search(load(f"{__file__}::Fox")).plies, "plies from the start")


def kalah(out):
    build(out, "kalah", "--pieces", 15)
    (result,) = run("solve", "kalah", "--memory", 1024, "--threads", 2, "--endgames", out)
    print(f"  {result['value']:+}, proven: {result['proven']}, in {result['nodes']:,} nodes")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for part in sys.argv[1:]:
            globals()[part](Path(folder) / "endgames")
