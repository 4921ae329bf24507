"""The fixed cost of a call to an `Engine`, which matters in matches of shallow searches."""

from common import timed

from plywise.engine.engine import Engine
from plywise.games.connect_four import ConnectFour

CALLS = 2000


def main():
    state = ConnectFour.parse_position("4453")
    for limits in ({"nodes": 1}, {"nodes": 1, "time": 1}, {"depth": 4}):
        engine = Engine(**limits)
        engine(state)
        total = 0.0
        for _ in range(CALLS):
            engine.clear()
            total += timed(engine, state)[1]
        print(f"{limits}: {total / CALLS * 1e6:.0f} microseconds a call")


if __name__ == "__main__":
    main()
