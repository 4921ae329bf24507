"""What the search benchmarks share."""

import sys
from pathlib import Path
from time import perf_counter

SHARED = Path(__file__).resolve().parents[2] / "shared"

# Without a screen Chromium emulates a GPU, which takes most of its time.
_NO_GPU = ("gpu", "gpu-rasterization", "gpu-compositing", "software-rasterizer")
CHROMIUM_FLAGS = ["--no-sandbox", *(f"--disable-{name}" for name in _NO_GPU)]


def shared(name):
    """A file or folder of reference data, which lies beside the checkout."""
    if not (SHARED / name).exists():
        sys.exit(f"This benchmark needs {SHARED / name}.")
    return SHARED / name


def timed(function, *arguments, **keywords):
    """The function's result, and the seconds that it took."""
    start = perf_counter()
    result = function(*arguments, **keywords)
    return result, perf_counter() - start


def pons_positions(name, count=None):
    """The columns played and the score, for the first lines of one of Pascal Pons's test sets."""
    lines = shared(f"data/connect-four/Test_{name}").read_text().splitlines()[:count]
    return [(columns, int(score)) for columns, score in map(str.split, lines)]


def pons_score(columns, result):
    """22 less the winner's discs, signed for the player to move."""
    return result.value and result.value * (22 - (len(columns) + result.plies + 1) // 2)
