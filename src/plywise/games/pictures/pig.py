"""The die, the stake, and each player's track to the goal."""

from plywise import CHANCE
from plywise.games.pig import BUST, Pig
from plywise.pictures import Sketch
from plywise.pictures.markup import ACCENT, FAINT, INK

WIDTH = 5
BANKED, TRACK = "#1d4e89", "#e2d8c3"
_PAIRS = ((1, -1), (1, 1), (1, 0))
"""Pips come in opposite pairs, with one in the middle of an odd face."""


def sketch_board(game: Pig, sketch: Sketch) -> None:
    if sketch.small:
        _sketch_scores(game, sketch)
        return
    face = sketch.last_move if isinstance(sketch.last_move, int) else None
    sketch.rect(0, 0, WIDTH, 2, radius=0.15, fill="#2b6e4a")
    sketch.rect(0.7, 0.35, 1.3, 1.3, radius=0.22, fill="#fff" if face else "#fff3", stroke="#fff")
    if face:
        offsets = [(sign * x, sign * y) for x, y in _PAIRS[: face // 2] for sign in (1, -1)]
        pips = [(1.35 + 0.34 * x, 1 + 0.34 * y) for x, y in offsets + [(0, 0)] * (face % 2)]
        sketch.dots(pips, 0.12, fill=ACCENT if face == BUST else INK)
    else:
        sketch.text("?", 1.35, 1, size=0.7, fill="#fff", bold=True)
    sketch.text("Bust" if face == BUST else game.stake, 3.5, 0.85, size=0.8, fill="#fff", bold=True)
    note = "the stake is lost" if face == BUST else "at stake"
    sketch.text(note + ", rolling" * (game.player == CHANCE), 3.5, 1.5, size=0.24, fill="#fff")

    for seat, score in enumerate(game.scores):
        y, is_rolling = 2.45 + 0.85 * seat, seat == game.roller
        stake = game.stake * is_rolling
        if is_rolling:
            sketch.line((0.02, y - 0.11), (0.2, y), (0.02, y + 0.11), fill=ACCENT, stroke=None)
        sketch.text(f"Player {seat}", 0.88, y, size=0.26, bold=is_rolling)
        sketch.text(f"{score} + {stake}" if stake else score, WIDTH / 2, y, size=0.3, bold=True)
        sketch.text(f"of {game.goal}", WIDTH - 0.55, y, size=0.2, fill=FAINT)
        sketch.rect(0, y + 0.22, WIDTH, 0.2, radius=0.1, fill=TRACK)
        if stake:
            reach = WIDTH * min(1, (score + stake) / game.goal)
            sketch.rect(
                0, y + 0.23, reach, 0.18, radius=0.09, fill="#fff", stroke=ACCENT, thickness=0.025
            )
        if score:
            sketch.rect(
                0, y + 0.22, WIDTH * min(1, score / game.goal), 0.2, radius=0.1, fill=BANKED
            )


def _sketch_scores(game: Pig, sketch: Sketch) -> None:
    sketch.rect(-1, -0.45, 2, 0.9 * game.players)
    for seat, score in enumerate(game.scores):
        is_rolling = seat == game.roller
        text = f"{score}+{game.stake}" if is_rolling else score
        sketch.text(text, 0, 0.9 * seat, size=0.62, fill=ACCENT if is_rolling else INK, bold=True)
