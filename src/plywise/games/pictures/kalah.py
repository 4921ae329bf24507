"""A wooden board of pits, each with its seeds and their count. Seeds go anticlockwise."""

import math

from plywise.games.kalah import Kalah
from plywise.pictures import Sketch
from plywise.pictures.markup import FAINT

WOOD, HOLLOW, CARVING = "#c08a4f", "#6b4220", "#2e1a08"
SEED_COLOURS = ("#f5e9cf", "#e8c574", "#b9d8c2")
MOST_SEEDS_DRAWN = 48
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
HEIGHT = 3.1


def sketch_board(game: Kalah, sketch: Sketch) -> None:
    if game.outcome() is not None:
        _gather(game)
    if sketch.small:
        _sketch_counts(game, sketch)
        return
    width = game.pits + 2.3
    sketch.rect(0, 0, width, HEIGHT, radius=0.5, fill=WOOD)
    for player, name in enumerate(game.player_names):
        # +1 for the side that sits at the bottom, whose store is on the right.
        side = 1 if player == sketch.flipped else -1
        for place, pit in enumerate(game.row(player)):
            x, y = width / 2 + side * (place - (game.pits - 1) / 2), HEIGHT / 2 + side * 0.53
            seeds, rim = game.board[pit], "#fd4" if pit == sketch.last_move else None
            sketch.circle(x, y, 0.45, fill=HOLLOW, stroke=rim, thickness=0.07)
            _scatter(sketch, seeds, x, y, stretch=1)
            sketch.text(seeds, x, y + side * 0.74, size=0.36, fill=CARVING, bold=True)
            sketch.text(pit, x, y + side * 1.22, size=0.22, fill=FAINT)
            sketch.spot(pit, x, y, label=f"pit {pit}, {name}, {seeds} seeds")
        x, y, seeds = (
            width / 2 + side * (width / 2 - 0.6),
            HEIGHT / 2,
            game.board[game.store(player)],
        )
        sketch.rect(x - 0.45, y - 0.98, 0.9, 1.96, radius=0.45, fill=HOLLOW)
        _scatter(sketch, seeds, x, y, stretch=2.2)
        sketch.text(seeds, x, y + side * 1.25, size=0.42, fill=CARVING, bold=True)
        sketch.text(name, x, y + side * 1.78, size=0.28, bold=True)
    sketch.clicks(lambda pit: [pit], mark=False)


def _gather(game: Kalah) -> None:
    """At the end, each side's seeds go to its store."""
    for player in 0, 1:
        game.board[game.store(player)] += game.seeds_in_row(player)
        for pit in game.row(player):
            game.board[pit] = 0


def _sketch_counts(game: Kalah, sketch: Sketch) -> None:
    """The stores go above and below the rows, since a thumbnail is short of width."""
    sketch.background = WOOD
    sketch.rect(-game.pits / 2, -1.3, game.pits, 2.6, radius=0.3, fill=HOLLOW)
    for player in 0, 1:
        side = 1 if player == sketch.flipped else -1
        for place, pit in enumerate(game.row(player)):
            x, size = side * (place - (game.pits - 1) / 2), 1.1 if game.board[pit] < 10 else 0.8
            sketch.text(game.board[pit], x, side * 0.6, size=size, fill="#fff")
        x = side * max(game.pits / 2 - 1, 0)
        sketch.text(game.board[game.store(player)], x, side * 2.1, size=1.4, bold=True)


def _scatter(sketch: Sketch, seeds: int, x: float, y: float, stretch: float) -> None:
    """Seeds lie as in a sunflower, so that any number of them looks evenly spread."""
    drawn = min(seeds, MOST_SEEDS_DRAWN)
    spacing = min(0.115 / math.sqrt(stretch), 0.35 / math.sqrt(drawn or 1))
    places = []
    for index in range(drawn):
        reach, angle = spacing * math.sqrt(index + 0.5) * (drawn > 1), index * GOLDEN_ANGLE
        places.append((x + reach * math.cos(angle), y + stretch * reach * math.sin(angle)))
    radius = min(0.085, 0.8 * spacing * math.sqrt(stretch))
    for index, colour in enumerate(SEED_COLOURS):
        sketch.dots(places[index :: len(SEED_COLOURS)], radius, fill=colour)
