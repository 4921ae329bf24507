"""Compiled against interpreted, on the sample games: perft, and the node rate of pvs."""

from statistics import geometric_mean

from common import shared, timed

from plywise import CHANCE, load
from plywise.algorithms.perft import perft
from plywise.engine.engine import Engine

DEPTHS = {
    "breakthrough": 4,
    "domineering": 4,
    "hex": 4,
    "kalah": 8,
    "three_player_race": 11,
    "ultimate_tic_tac_toe": 5,
}
REPEATS = 3


def lean_perft(start, depth):
    """Copy and play with no checks, and with a copy written for these very fields."""

    def copier(name, value):
        if not isinstance(value, list):
            return f"state.{name}"
        if isinstance(value[0], list):
            return f"[row[:] for row in state.{name}]"
        return f"state.{name}[:]"

    fields = "; ".join(f"twin.{name} = {copier(name, v)}" for name, v in vars(start).items())
    scope = {"new": object.__new__, "game": type(start)}
    exec(f"def copy(state): twin = new(game); {fields}; return twin", scope)
    copy = scope["copy"]

    def count(state, depth):
        if state.outcome() is not None:
            return 0
        total = 0
        for move in [m for m, _ in state.chances()] if state.player == CHANCE else state.moves():
            child = copy(state)
            child.play(move)
            total += 1 if depth == 1 else count(child, depth - 1)
        return total

    return count(start, depth)


def best_rate(count, state, depth):
    runs = [timed(count, state, depth) for _ in range(REPEATS)]
    return runs[0][0], max(leaves / seconds for leaves, seconds in runs)


def node_rate(state, compiled):
    results = [Engine(time=0.5, compiled=compiled).search(state) for _ in range(REPEATS)]
    assert all(result.compiled == compiled for result in results)
    return max(result.nodes / result.seconds for result in results)


def main():
    perft_ratios, pvs_ratios = [], []
    print(f"{'game':22}{'perft leaves/s':>16}{'ratio':>8}{'pvs nodes/s':>14}{'ratio':>8}")
    for name, depth in DEPTHS.items():
        state = load(str(shared(f"user-games/{name}.py")))
        leaves, slow = best_rate(lean_perft, state, depth)
        assert perft(state, depth) == leaves
        # Two plies more, so that the fixed cost of a call does not count.
        _, fast = best_rate(perft, state, depth + 2)
        perft_ratios.append(fast / slow)
        row = f"{name:22}{fast:16,.0f}{fast / slow:7.0f}x"
        if state.players == 2:
            fast, slow = node_rate(state, True), node_rate(state, False)
            pvs_ratios.append(fast / slow)
            row += f"{fast:14,.0f}{fast / slow:7.0f}x"
        print(row, flush=True)
    means = geometric_mean(perft_ratios), geometric_mean(pvs_ratios)
    print(f"{'geometric mean':38}{means[0]:7.0f}x{means[1]:21.0f}x")


if __name__ == "__main__":
    main()
