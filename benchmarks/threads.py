"""Two threads against one in Connect Four: node rate, and time to a depth and to a proof."""

from common import pons_positions, pons_score

from plywise.games.connect_four import ConnectFour
from plywise.search import search, solve


def compare(title, run, positions):
    seconds, nodes = {1: 0.0, 2: 0.0}, {1: 0, 2: 0}
    for position in positions:
        for threads in (1, 2):
            result = run(*position, threads)
            seconds[threads] += result.seconds
            nodes[threads] += result.nodes
    rates = {threads: nodes[threads] / seconds[threads] for threads in (1, 2)}
    print(
        f"{title}: {rates[1]:,.0f} nodes/s and {seconds[1]:.2f} s on one thread; on two, "
        f"{rates[2] / rates[1]:.2f}x the rate and {seconds[1] / seconds[2]:.2f}x as fast"
    )


def deepen(columns, _, threads):
    return search(ConnectFour.parse_position(columns), depth=18, threads=threads)


def prove(columns, score, threads):
    result = solve(ConnectFour.parse_position(columns), fastest=True, threads=threads)
    assert pons_score(columns, result) == score
    return result


if __name__ == "__main__":
    compare("pvs to depth 18", deepen, pons_positions("L1_R3", 8))
    compare("solve", prove, pons_positions("L1_R3", 8))
