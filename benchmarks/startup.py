"""Start-up of a short search, as a multiple of the time that importing LLVM takes."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

BASELINE = [sys.executable, "-c", "import llvmlite.binding"]
SEARCH = [sys.executable, "-m", "plywise", "best", "connect-four", "--depth", "4"]
COLD_ROUNDS, WARM_ROUNDS = 3, 5
COLD_TARGET, WARM_TARGET = 60, 4


def seconds(command: list[str], cache: str) -> float:
    start = time.perf_counter()
    done = subprocess.run(
        command, env=os.environ | {"PLYWISE_CACHE": cache}, capture_output=True, text=True
    )
    elapsed = time.perf_counter() - start
    if done.returncode or (command is SEARCH and "compiled" not in done.stdout):
        sys.exit(f"The run failed or was not compiled:\n{done.stderr}")
    return elapsed


def main() -> None:
    baseline, cold, warm = [], [], []
    for _ in range(COLD_ROUNDS):
        with tempfile.TemporaryDirectory() as cache:
            cold.append(seconds(SEARCH, cache))
            for _ in range(WARM_ROUNDS):  # Taking turns shares out the machine's noise.
                baseline.append(seconds(BASELINE, cache))
                warm.append(seconds(SEARCH, cache))
    unit = statistics.median(baseline)
    print(f"import llvmlite.binding  {unit:6.3f} s")
    for label, times, target in ("empty", cold, COLD_TARGET), ("warm", warm, WARM_TARGET):
        median = statistics.median(times)
        print(f"{label + ' cache':<24} {median:6.3f} s  {median / unit:5.1f}x  (at most {target}x)")


if __name__ == "__main__":
    main()
