"""The map: its hexes, the corners where villages stand, and the paths between those."""

import math
from itertools import product
from typing import Final

from plywise import Bits

GOODS: Final = ("wood", "clay", "wool", "grain", "stone")
WOOD, CLAY, WOOL, GRAIN, STONE = range(5)
WASTE: Final = 5
ANY_GOOD: Final = 5

# Row by row: what each hex yields, and on which roll. No two of the likeliest rolls are neighbours.
YIELDS: Final = (
    *(WOOL, STONE, WOOD),
    *(GRAIN, CLAY, WOOL, GRAIN),
    *(WOOD, WOOL, WASTE, STONE, CLAY),
    *(CLAY, GRAIN, WOOD, WOOL),
    *(STONE, WOOD, GRAIN),
)
NUMBERS: Final = (5, 8, 4, 9, 10, 3, 6, 6, 11, 0, 9, 12, 4, 5, 10, 8, 3, 2, 11)
ODDS: Final = tuple(6 - abs(7 - number) if number else 0 for number in NUMBERS)
"""In 36 rolls."""
HEXES_OF_ROLL: Final = tuple(
    tuple(place for place, number in enumerate(NUMBERS) if number == roll) for roll in range(13)
)

# Lengths are in halves of a hex's width across, and in quarters of its height down.
_CENTRES = [(2 * q + r, 3 * r) for r, q in product(range(-2, 3), repeat=2) if abs(q + r) <= 2]
_AROUND = (0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)
_RINGS = [[(x + across, y + down) for across, down in _AROUND] for x, y in _CENTRES]
_POINTS = sorted({point for ring in _RINGS for point in ring}, key=lambda point: point[::-1])

CENTRES: Final = [(x * math.sqrt(0.75), y / 2) for x, y in _CENTRES]
CORNERS: Final = [(x * math.sqrt(0.75), y / 2) for x, y in _POINTS]
RINGS: Final = [[_POINTS.index(point) for point in ring] for ring in _RINGS]
PATHS: Final = sorted(
    {(min(pair), max(pair)) for ring in RINGS for pair in zip(ring, ring[1:] + ring[:1])}
)

ALL_CORNERS: Final = (Bits(1) << len(CORNERS)) - 1
CORNERS_OF_HEX: Final = [Bits(sum(1 << corner for corner in ring)) for ring in RINGS]
HEXES_AT: Final = [
    [place for place, ring in enumerate(RINGS) if corner in ring] for corner in range(len(CORNERS))
]
WAYS_FROM: Final = [
    [(path, sum(ends) - corner) for path, ends in enumerate(PATHS) if corner in ends]
    for corner in range(len(CORNERS))
]
"""For each corner, each of its paths with the corner at the other end."""
CROWDED_BY: Final = [
    Bits(1 << corner | sum(1 << other for _, other in ways))
    for corner, ways in enumerate(WAYS_FROM)
]
ODDS_AT: Final = [sum(ODDS[place] for place in places) for places in HEXES_AT]


def _bearing(ends: tuple[int, int]) -> float:
    (x, y), (other_x, other_y) = CORNERS[ends[0]], CORNERS[ends[1]]
    return math.atan2(y + other_y, x + other_x)


_COAST = sorted(
    (ends for ends in PATHS if sum(set(ends) <= set(ring) for ring in RINGS) == 1), key=_bearing
)
_TRADED = ANY_GOOD, GRAIN, ANY_GOOD, CLAY, WOOL, ANY_GOOD, STONE, ANY_GOOD, WOOD
PORTS: Final = [(_COAST[1 + 10 * place // 3], good) for place, good in enumerate(_TRADED)]
"""Each one's two corners, and the good that it takes."""
PORT_AT: Final = [
    next((good for ends, good in PORTS if corner in ends), -1) for corner in range(len(CORNERS))
]
