"""A wooden board with star points. A ring marks the last stone, and a hollow square a ko.

At the end, each point of territory and each dead stone has a small square in its owner's colour.
"""

from plywise.games.go import Go
from plywise.games.go.board import BLACK, PASS, WHITE
from plywise.games.go.counting import final_count
from plywise.games.go.rules import COLUMNS
from plywise.pictures import Sketch

LINES = "#4a3618"


def sketch_board(game: Go, sketch: Sketch) -> None:
    size, cell_of = game.size, {point: cell for cell, point in enumerate(game.points)}
    stones = [game.colours[point] for point in game.points]
    sketch.background = "#e3b967"
    centre = sketch.grid(
        stones,
        {BLACK: "black", WHITE: "white"},
        style="points",
        upwards=True,
        labels=(COLUMNS[:size], range(1, size + 1)),
    )
    sketch.clicks(lambda move: [] if move == PASS else [cell_of[move]], mark=False)
    count = 9 if size > 13 and size % 2 else 5 if size > 7 and size % 2 else 4
    stars = game.handicap_points(count) if size >= 7 else []
    bare = [cell_of[star] for star in stars if game.colours[star] not in (BLACK, WHITE)]
    sketch.dots(map(centre, bare), 0.11, fill=LINES)
    if game.last_move != PASS:
        ink = "#fff" if game.colours[game.last_move] == BLACK else "#222"
        sketch.circle(*centre(cell_of[game.last_move]), 0.24, stroke=ink, thickness=0.08)
    if sketch.small:
        return
    if game.outcome() is not None:
        tally = final_count(game)
        for point in tally.dead:
            sketch.circle(*centre(cell_of[point]), 0.49, fill=f"{sketch.background}99")
        for point, owner in tally.owners.items():
            if game.colours[point] != owner or point in tally.dead:
                (x, y), fill = centre(cell_of[point]), "#111" if owner == BLACK else "#fff"
                sketch.rect(x - 0.18, y - 0.18, 0.36, 0.36, fill=fill, stroke=LINES, thickness=0.02)
        return
    for point in game.ko_points():
        x, y = centre(cell_of[point])
        sketch.rect(x - 0.22, y - 0.22, 0.44, 0.44, stroke=LINES, thickness=0.06)
