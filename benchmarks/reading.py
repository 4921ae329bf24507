"""Time and peak memory to read Tal.pgn, and ten copies of it, beside python-chess. Unix only."""

import subprocess
import sys
import tempfile
from pathlib import Path

from common import shared

READERS = {
    "Plywise": "from plywise.formats.pgn import read_games; games = read_games(sys.argv[1])",
    "python-chess": (
        "import chess.pgn; file = open(sys.argv[1], encoding='latin-1'); "
        "games = iter(lambda: chess.pgn.read_game(file), None)"
    ),
}
PROGRAM = """
import resource, sys, time
{}
start = time.process_time()
count = sum(1 for _ in games)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(count, time.process_time() - start, peak / 2 ** (20 if sys.platform == "darwin" else 10))
"""


def measure(reader, copies, folder):
    path, text = Path(folder, "games.pgn"), shared("data/chess/Tal.pgn").read_bytes()
    with path.open("wb") as file:
        file.writelines([text, b"\n\n"] * copies)
    command = [sys.executable, "-c", PROGRAM.format(READERS[reader]), path]
    games, seconds, megabytes = map(float, subprocess.check_output(command).split())
    print(f"{reader}, {copies}x: {games:,.0f} games, {seconds:.1f} CPU s, {megabytes:.1f} MB")
    return seconds, megabytes


def main():
    with tempfile.TemporaryDirectory() as folder:
        peer, _ = measure("python-chess", 1, folder)
        (short, small), (long, large) = (measure("Plywise", n, folder) for n in (1, 10))
    print(f"Ten times the file: {long / short:.1f}x the time, {large / small:.2f}x the memory")
    print(f"Plywise takes {short / peer:.2f}x the time of python-chess")


if __name__ == "__main__":
    main()
