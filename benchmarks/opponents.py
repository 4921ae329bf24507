"""Tic-tac-toe against a random player: plain minimax, and search with a model of the opponent."""

import warnings

from plywise import match
from plywise.matches import MatchWarning

GAMES = 1000
PLAYERS = {
    "minimax, first best move": "pvs:exact=true",
    "minimax, any best move": "pvs:seed=1",
    "safe traps": "pvs:opponent=random,safe=true",
    "any traps": "pvs:opponent=random",
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", MatchWarning)  # So small a game repeats itself.
    for label, player in PLAYERS.items():
        result = match("tic-tac-toe", player, "random", depth=9, games=GAMES, openings=0, workers=1)
        print(
            f"{label:<26} wins {result.wins / GAMES:.1%}, loses {result.losses / GAMES:.1%}; "
            f"utility {result.utility:.3f} ({result.utility_low:.3f} to {result.utility_high:.3f})"
        )
