"""The board as White sees it, bearing off at the bottom right, with the mover's point numbers."""

from plywise import CHANCE
from plywise.games.backgammon import BAR, BLACK, OFF, PLACE_NAMES, WHITE, Backgammon
from plywise.pictures import Sketch
from plywise.pictures.markup import INK

FRAME, FELT, TRAY, CARVING = "#6b4220", "#2b6e4a", "#472a12", "#f5e9cf"
POINT_COLOURS = ("#e8d5a8", "#b5523b")
COLOURS = ("white", "black")

# The middle of the bar is at (0, 0), and a checker is one unit wide.
EDGE = 5.5
TRAY_X = 7.4
MOST_STACKED, MOST_ON_BAR = 5, 3
_PIP_PAIRS = ((1, -1), (1, 1), (1, 0))


def sketch_board(game: Backgammon, sketch: Sketch) -> None:
    sketch.rect(-6.9, -EDGE - 0.7, 15.1, 2 * EDGE + 1.4, radius=0.25, fill=FRAME)
    for x in -6.5, 0.5:
        sketch.rect(x, -EDGE, 6, 2 * EDGE, fill=FELT)
    for point in range(1, BAR):
        _sketch_point(game, sketch, point)
    for player in WHITE, BLACK:
        _sketch_bar_and_tray(game, sketch, player)
    if not sketch.small:
        _sketch_dice(game, sketch)

    def spots(move: tuple[int, int]) -> list[object]:
        return [] if game.player == CHANCE else [_spot(game.turn, place) for place in move]

    sketch.clicks(spots, mark=False)


def _spot(player: int, place: int) -> object:
    if place in (OFF, BAR):
        return f"{COLOURS[player]} {PLACE_NAMES[place]}"
    return place if player == WHITE else BAR - place


def _sketch_point(game: Backgammon, sketch: Sketch, point: int) -> None:
    """`point` is White's number for it."""
    x = (7 - point - (point > 6)) if point <= 12 else (point - 19 + (point > 18))
    side = 1 if (point <= 12) != sketch.flipped else -1
    corners = (x - 0.48, side * EDGE), (x + 0.48, side * EDGE), (x, side * 0.9)
    sketch.line(*corners, fill=POINT_COLOURS[point % 2], stroke=None)
    number = point if game.turn == WHITE else BAR - point
    if not sketch.small:
        sketch.text(number, x, side * (EDGE + 0.35), size=0.4, fill=CARVING)
    owner = WHITE if game.white[point] else BLACK
    count = game.white[point] + game.black[BAR - point]
    _stack(sketch, owner, count, x, side * (EDGE - 0.5), -side * 0.92, MOST_STACKED)
    contents = f"{count} {COLOURS[owner]}" if count else "empty"
    sketch.spot(point, x, side * 3.1, 1, 4.8, label=f"point {number}, {contents}")


def _sketch_bar_and_tray(game: Backgammon, sketch: Sketch, player: int) -> None:
    checkers, colour = game.white if player == WHITE else game.black, COLOURS[player]
    side = 1 if player == sketch.flipped else -1
    # Checkers on the bar wait beside the board that they will enter.
    _stack(sketch, player, checkers[BAR], 0, -side * 1.5, -side * 0.92, MOST_ON_BAR)
    sketch.spot(_spot(player, BAR), 0, -side * 2.4, 1, 3, label=f"bar, {checkers[BAR]} {colour}")

    sketch.rect(TRAY_X - 0.55, side * 3.2 - 2.3, 1.1, 4.6, radius=0.1, fill=TRAY)
    if sketch.small:
        if checkers[OFF]:
            sketch.text(checkers[OFF], TRAY_X, side * 3.2, size=1, fill=CARVING, bold=True)
        return
    fill, rim = ("#fff", INK) if player == WHITE else (INK, "#999")
    for index in range(checkers[OFF]):
        y = side * (EDGE - 0.2 - 0.3 * index) - 0.13
        sketch.rect(TRAY_X - 0.45, y, 0.9, 0.26, radius=0.08, fill=fill, stroke=rim, thickness=0.02)
    label = f"off, {checkers[OFF]} {colour}"
    sketch.spot(_spot(player, OFF), TRAY_X, side * 3.2, 1.1, 4.6, label=label)
    pips = game.white_pips if player == WHITE else game.black_pips
    sketch.text(f"{pips} pips", TRAY_X - 0.05, side * (EDGE + 0.35), size=0.32, fill=CARVING)


def _stack(
    sketch: Sketch, player: int, count: int, x: float, y: float, step: float, most: int
) -> None:
    """A stack of more than `most` has its size written on the last checker."""
    for index in range(min(count, most)):
        sketch.piece(COLOURS[player], x, y + index * step, size=1.08)
    if count > most:
        fill = INK if player == WHITE else "#fff"
        sketch.text(count, x, y + (most - 1) * step, size=0.5, fill=fill, bold=True)


def _sketch_dice(game: Backgammon, sketch: Sketch) -> None:
    """One die for each step left, in the mover's colour and on the mover's right."""
    middle = 3.5 if game.turn == sketch.flipped else -3.5
    fill, ink = ("#fff", INK) if game.turn == WHITE else (INK, "#fff")
    for index in range(game.left):
        face, x = game.low if index else game.high, middle + 1.15 * (index - (game.left - 1) / 2)
        sketch.rect(x - 0.47, -0.47, 0.94, 0.94, radius=0.16, fill=fill, stroke=ink, thickness=0.02)
        offsets = [(sign * a, sign * b) for a, b in _PIP_PAIRS[: face // 2] for sign in (1, -1)]
        pips = [(x + 0.25 * a, 0.25 * b) for a, b in offsets + [(0, 0)] * (face % 2)]
        sketch.dots(pips, 0.09, fill=ink)
