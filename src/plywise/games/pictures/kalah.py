"""A wooden board of pits, each with its seeds and their count. Seeds go anticlockwise."""

import math

from plywise.core.pictures import Sketch
from plywise.core.pictures.markup import FAINT
from plywise.games.kalah import Kalah

WOOD, HOLLOW, CARVING = "#c08a4f", "#6b4220", "#2e1a08"
SEED_COLOURS = ("#f5e9cf", "#e8c574", "#b9d8c2")
MOST_SEEDS_DRAWN = 48
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
HEIGHT = 3.1


def sketch_board(game: Kalah, sketch: Sketch) -> None:
    width = game.pits + 2.3
    height = 2.3 if sketch.small else HEIGHT
    sketch.rect(0, 0, width, height, radius=0.5, fill=WOOD)
    for player, name in enumerate(game.player_names):
        # +1 for the side that sits at the bottom, whose store is on the right.
        side = 1 if player == sketch.flipped else -1
        for place, pit in enumerate(game.row(player)):
            x, y = width / 2 + side * (place - (game.pits - 1) / 2), height / 2 + side * 0.53
            seeds = game.board[pit]
            sketch.circle(x, y, 0.45, fill=HOLLOW)
            _fill(sketch, seeds, x, y, (x, y + side * 0.72), stretch=1)
            sketch.spot(pit, x, y, 0.98, 0.98, label=f"pit {pit}, {name}, {seeds} seeds")
            if not sketch.small:
                sketch.text(pit, x, y + side * 1.22, size=0.2, fill=FAINT)
        x, y = width / 2 + side * (width / 2 - 0.6), height / 2
        sketch.rect(x - 0.45, y - 0.98, 0.9, 1.96, radius=0.45, fill=HOLLOW)
        _fill(sketch, game.board[game.store(player)], x, y, (x, y + side * 1.25), stretch=2.2)
        if not sketch.small:
            sketch.text(name, x, y + side * 1.78, size=0.26, bold=True)


def _fill(
    sketch: Sketch, seeds: int, x: float, y: float, count_at: tuple[float, float], stretch: float
) -> None:
    """Seeds lie as in a sunflower, so that any number of them looks evenly spread."""
    if sketch.small:
        if seeds:
            sketch.text(seeds, x, y, size=0.68, fill="#fff", bold=True)
        return
    sketch.text(seeds, *count_at, size=0.32, fill=CARVING, bold=True)
    drawn = min(seeds, MOST_SEEDS_DRAWN)
    spacing = min(0.115 / math.sqrt(stretch), 0.35 / math.sqrt(drawn or 1))
    places = []
    for index in range(drawn):
        reach, angle = spacing * math.sqrt(index + 0.5) * (drawn > 1), index * GOLDEN_ANGLE
        places.append((x + reach * math.cos(angle), y + stretch * reach * math.sin(angle)))
    radius = min(0.085, 0.8 * spacing * math.sqrt(stretch))
    for index, colour in enumerate(SEED_COLOURS):
        sketch.dots(places[index :: len(SEED_COLOURS)], radius, fill=colour)
