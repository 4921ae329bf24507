"""How long a UCI client waits for `uciok`, `readyok` and the first move, beside Stockfish.

python benchmarks/uci_startup.py
"""

import os
import shutil
import subprocess
import sys
import tempfile
from time import perf_counter

PLYWISE = [sys.executable, "-c", "from plywise.protocols.uci import main; main()"]
STEPS = {
    "uciok": "uci\n",
    "readyok": "isready\n",
    "bestmove": "position startpos\ngo wtime 5000 btime 5000 winc 50 binc 50\n",
}


def waits(command, cache):
    """The seconds from launch to each answer, and the depth that the first move reached."""
    began, seconds, info = perf_counter(), [], ""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | {"PLYWISE_CACHE": cache}, **pipes) as engine:

        def ask(request, answer):
            nonlocal info
            engine.stdin.write(request)
            engine.stdin.flush()
            for line in engine.stdout:
                if line.startswith(answer):
                    return
                info = line if " nodes " in line else info
            sys.exit(f"The engine ended before it said {answer}.")

        for answer, request in STEPS.items():
            ask(request, answer)
            seconds.append(perf_counter() - began)
        depth = int(info.split()[2])
        ask("go depth 1\n", "bestmove")  # So that the cache is full, even after a slow compile.
    return seconds, depth


def main():
    engines = {"Plywise, empty cache": PLYWISE, "Plywise, warm cache": PLYWISE}
    if stockfish := shutil.which("stockfish") or shutil.which("stockfish", path="/usr/games"):
        engines["Stockfish"] = [stockfish]
    print(f"{'':<22}", *(f"{answer:>9}" for answer in STEPS), " depth")
    with tempfile.TemporaryDirectory() as cache:
        for name, command in engines.items():
            seconds, depth = waits(command, cache)
            print(f"{name:<22}", *(f"{wait:>7.2f} s" for wait in seconds), f"{depth:>6}")


if __name__ == "__main__":
    main()
