"""What `tune` gains: from zero weights in 15 s, or with `shipped`, over the weights set by hand."""

import sys
from importlib.resources import files
from pathlib import Path

from common import shared, timed

from plywise import load, match, search, tune
from plywise.matches.players import Player

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


def domineering():
    """A sample game, given three features."""

    class Domineering(type(load(shared("user-games/domineering.py")))):
        weights = {"mobility": 0, "reserved": 0, "to_move": 0}

        def features(self):
            down, across = self.placements(0), self.placements(1)
            reserved = self.reserved(down, across, 1, 0) - self.reserved(across, down, 0, 1)
            return len(down) - len(across), reserved, 1 - 2 * self.player

        def reserved(self, own, other, dr, dc):
            """The placements that no domino of the opponent's can spoil."""

            def contested(r, c):
                return (r, c) in other or (r - dc, c - dr) in other

            return sum(1 for r, c in own if not (contested(r, c) or contested(r + dr, c + dc)))

    return Domineering()


def describe(result):
    return (
        f"{result.elo:+.0f} Elo ({result.elo_low:+.0f} to {result.elo_high:+.0f}) "
        f"in {result.games:,} games"
    )


def from_zero(start):
    search(start, depth=1)  # Compiling is off the clock.
    result, seconds = timed(tune, start, time=15, seed=1, zero=True, depth=3)
    print(
        f"{type(start).__name__}: {result.curve[-1].games:,} games of self-play; "
        f"{describe(result.validation)} at depth 3; {seconds:.1f} s in all"
    )


def shipped(name):
    untuned = Player(
        "pvs", {"weights": str(files("plywise.games") / f"weights/{name}-untuned.json")}
    )
    result = match(name, "pvs", untuned, time=0.002, sprt=(0, 20), games=4000, seed=1)
    print(f"{name} at 2 ms a move: SPRT(0, 20) gives {result.verdict}; {describe(result)}")


if __name__ == "__main__":
    if sys.argv[1:] == ["shipped"]:
        shipped("connect-four")
        shipped("kalah")
    else:
        from_zero(load(EXAMPLES / "breakthrough.py"))
        from_zero(domineering())
