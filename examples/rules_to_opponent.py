"""From a game's rules to a tuned opponent, in four steps. It needs the `tune` extra.

    python examples/rules_to_opponent.py

The rules are in ur.py, and so are the features: what a player would look at, with a rough weight
for each. The weights that are learned go to ur.json, for `plywise play ur.py --weights ur.json`.
"""

import random

from ur import Ur

from plywise import CHANCE, Engine, check, match, tune


def main(games=300, depth=3, workers=None, compiled=True):
    options = {"depth": depth, "workers": workers, "compiled": compiled}

    print("1. Look for mistakes in the rules.")
    report = check(Ur, games=3, compiled=compiled)
    print(report)
    if not report.ok:
        raise SystemExit(1)

    print("\n2. Learn the weights by self-play.")
    tuned = tune(Ur, games=games, validation=games // 3, out="ur.json", **options)
    print(f"Against the rough weights: {tuned.verdict}. Saved in {tuned.out}.")

    print("\n3. Measure them again, with other dice.")
    players = f"expectimax:weights={tuned.out}", "expectimax"
    print(match(Ur(), *players, games=games, seed=7, **options))

    print("\n4. Play: the tuned engine is White, and Black moves at random.")
    state, dice = Ur(), random.Random(0)
    engine = Engine(weights=tuned.weights, depth=depth, compiled=compiled)
    while state.outcome() is None:
        if state.player == CHANCE:
            move = dice.choices(*zip(*state.chances()))[0]
        else:
            move = engine(state) if state.player == 0 else dice.choice(state.moves())
        state = state.after(move)
    print("White wins." if state.outcome() > 0 else "Black wins.")


if __name__ == "__main__":  # Worker processes may import this file.
    main()
