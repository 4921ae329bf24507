"""Rescale a file of chess weights from `tune`'s log-odds to pawns, in place.

The engine's margins, exchange values and UCI's centipawns all take a pawn to be about 1.
"""

import json
import sys
from pathlib import Path
from statistics import mean

from plywise.core.weights import flatten, unflatten
from plywise.core.weights_file import read_weights, write_weights
from plywise.games.chess import Chess

path = Path(sys.argv[1])
weights = read_weights(path, Chess)
pawn = mean(weights["material"][:2])  # in the middle game, and in the ending
in_pawns = unflatten(Chess, (round(weight / pawn, 3) + 0.0 for weight in flatten(Chess, weights)))
about = {"tuned": json.loads(path.read_text()).get("about"), "divided_by": round(pawn, 4)}
write_weights(path, Chess, in_pawns, about)
