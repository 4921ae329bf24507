"""Green baize, with a ring on each legal square and the count of discs below."""

from plywise.games.othello import Othello
from plywise.pictures import Sketch

COLOURS = ("black", "white")


def sketch_board(game: Othello, sketch: Sketch) -> None:
    black, white = discs = game.black_and_white()
    board = ["black" if black >> at & 1 else "white" if white >> at & 1 else "" for at in range(64)]
    centre = sketch.grid(board, fill="#2e8555", labels=("abcdefgh", "12345678"))
    if sketch.small:
        return
    sketch.dots([(x, y) for x in (2, 6) for y in (2, 6)], 0.07, fill="#17452b")
    for square in game.legal.indices():
        sketch.circle(*centre(square), 0.12, stroke="#fff9", thickness=0.03)
    for player, colour in enumerate(COLOURS):
        x = 1.2 + 3.6 * player
        sketch.piece(colour, x, 8.45, size=0.55)
        own, theirs = discs[player].bit_count(), discs[1 - player].bit_count()
        won = 64 - own - theirs if own > theirs and game.outcome() is not None else 0
        count = f"{game.player_names[player]} {own}" + f" + {won}" * bool(won)
        sketch.text(count, x + 1.15 + 0.4 * bool(won), 8.45, size=0.34, bold=True)
