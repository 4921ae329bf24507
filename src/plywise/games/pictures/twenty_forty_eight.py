"""Tiles that deepen in colour as they grow, and an arrow to click on each side."""

from plywise import CHANCE
from plywise.games.twenty_forty_eight import DIRECTIONS, TwentyFortyEight
from plywise.pictures import Sketch
from plywise.pictures.markup import ACCENT, INK

TILES = (
    *("#cfc4b0", "#faf5ea", "#f3e5c0", "#f5c98a", "#f2a866", "#cf5f2c", "#bb3f2e"),
    *("#a3305c", "#7d3a86", "#54449b", "#2d5aa0", "#14707a", "#1f6b43", "#33402c", "#222", "#000"),
)
FIRST_DARK_TILE = 5
HEADINGS = ((-1, 0), (1, 0), (0, -1), (0, 1))


def sketch_board(game: TwentyFortyEight, sketch: Sketch) -> None:
    sketch.rect(-0.05, -0.05, 4.1, 4.1, radius=0.12, fill="#a39680")
    for row, tiles in enumerate(game.tiles()):
        for column, tile in enumerate(tiles):
            rank = max(tile.bit_length() - 1, 0)
            if tile or not sketch.small:
                sketch.rect(column + 0.05, row + 0.05, 0.9, 0.9, radius=0.08, fill=TILES[rank])
            if tile:
                size = min(0.66 if sketch.small else 0.46, 1.15 / len(str(tile)))
                ink = INK if rank < FIRST_DARK_TILE else "#fff"
                sketch.text(tile, column + 0.5, row + 0.5, size=size, fill=ink, bold=True)
    if sketch.last_move is not None and sketch.last_move >= len(DIRECTIONS):
        row, column = divmod(sketch.last_move & 15, 4)
        sketch.rect(column + 0.05, row + 0.05, 0.9, 0.9, radius=0.08, stroke=ACCENT)
    if sketch.small:
        return
    sketch.text(f"{game.points:,} points", 2, -1, size=0.3, bold=True)
    legal = [] if game.player == CHANCE else list(game.moves())
    for move, (across, down) in enumerate(HEADINGS):
        x, y = 2 + 2.4 * across, 2 + 2.4 * down
        tip, back = (x + 0.15 * across, y + 0.15 * down), (x - 0.13 * across, y - 0.13 * down)
        wings = [(back[0] + side * down, back[1] + side * across) for side in (-0.28, 0.28)]
        fill = "#5c5140" if move in legal else "#0000"
        sketch.line(tip, *wings, fill=fill, stroke="#a39680", thickness=0.025)
        width, height = (0.62, 4) if across else (4, 0.62)
        sketch.spot(DIRECTIONS[move], x, y, width, height, label=f"slide {DIRECTIONS[move]}")
    sketch.clicks(lambda move: [DIRECTIONS[move]])
