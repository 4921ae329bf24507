"""Two threads against one in Connect Four: node rate, and time to a depth and to a proof."""

from concurrent.futures import ThreadPoolExecutor

from common import pons_positions, pons_score

from plywise.engine.engine import search, solve
from plywise.games.connect_four import ConnectFour

SECONDS = 3
ROUNDS = 3


def rate(result):
    return result.nodes / result.seconds


def compare_rates(title, run):
    """Two separate searches at once show what the machine's cores allow."""
    one = two = apart = 0.0
    for _ in range(ROUNDS):
        one += rate(run(ConnectFour(), time=SECONDS))
        two += rate(run(ConnectFour(), time=SECONDS, threads=2))
        with ThreadPoolExecutor(2) as pool:
            apart += sum(map(rate, pool.map(lambda _: run(ConnectFour(), time=SECONDS), range(2))))
    print(
        f"{title}: {one / ROUNDS:,.0f} nodes/s on one thread, {two / one:.2f}x on two "
        f"(two separate searches: {apart / one:.2f}x)"
    )


def compare_times(title, run, positions):
    seconds = {1: 0.0, 2: 0.0}
    for position in positions:
        for threads in seconds:
            seconds[threads] += run(*position, threads).seconds
    print(
        f"{title}: {seconds[1]:.2f} s on one thread, {seconds[1] / seconds[2]:.2f}x as fast on two"
    )


def deepen(columns, _, threads):
    return search(ConnectFour.parse_position(columns), depth=18, threads=threads)


def prove(columns, score, threads):
    result = solve(ConnectFour.parse_position(columns), fastest=True, threads=threads)
    assert pons_score(columns, result) == score
    return result


if __name__ == "__main__":
    compare_rates("pvs", search)
    compare_rates("solve", solve)
    compare_times("pvs to depth 18", deepen, pons_positions("L1_R3", 8))
    compare_times("solve", prove, pons_positions("L1_R3", 8))
