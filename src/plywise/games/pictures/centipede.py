"""The textbook's centipede: a segment for each turn, with a leg down to what taking pays."""

from plywise.games.centipede import PASS, TAKE, Centipede
from plywise.pictures import Sketch
from plywise.pictures.markup import ACCENT, FAINT, INK, PAPER

MOST_SEGMENTS = 6
AHEAD = "#b3a68a"


def sketch_board(game: Centipede, sketch: Sketch) -> None:
    now, is_over = game.passes, game.outcome() is not None
    mover = (game.player - game.taken) % game.players
    if sketch.small:
        sketch.circle(0, 0, 0.5, fill=INK if is_over else "#fff", stroke=INK)
        sketch.text(now, 0, 0, size=0.55, fill="#fff" if is_over else INK, bold=True)
        return
    first = max(0, min(now - 2, game.turns + 1 - MOST_SEGMENTS))
    turns = range(first, min(first + MOST_SEGMENTS, game.turns + 1))
    foot = 1.2 + 0.36 * game.players
    for x, turn in enumerate(turns):
        if turn == game.turns:
            _payoffs(sketch, [turn] * game.players, x, -0.18 * game.players - 0.1, turn == now)
            continue
        seat, is_now = (mover + turn - now) % game.players, turn == now
        passed, took = turn < now, is_now and game.taken
        reach = x + (0.5 if turn == turns[-1] else 1)
        sketch.line(
            (x, 0), (reach, 0), stroke=INK if passed else AHEAD, thickness=0.04 + 0.05 * passed
        )
        sketch.line((x, 0), (x, 1), stroke=INK if took else AHEAD, thickness=0.04 + 0.05 * took)
        fill = ACCENT if is_now else INK if passed else PAPER
        sketch.circle(
            x, 0, 0.36 if is_now else 0.27, fill=fill, stroke=fill if turn <= now else AHEAD
        )
        sketch.text(f"P{seat}", x, 0, size=0.24, fill="#fff" if turn <= now else INK, bold=True)
        sketch.text(turn + 1, x, -0.58, size=0.2, fill=FAINT)
        points = [turn + game.bonus * (other == seat) for other in range(game.players)]
        _payoffs(sketch, points, x, 1, took)
    middle = (len(turns) - 1) / 2
    sketch.rect(-0.5, -1.2, len(turns), foot + 1.7)
    sketch.text("Pass to go right, or take to go down", middle, -1, size=0.22, fill=FAINT)
    sketch.text("Points, with player 0's on top", middle, foot + 0.3, size=0.22, fill=FAINT)
    if not is_over:
        sketch.spot(TAKE, now - first, (1 + foot) / 2, 0.8, foot - 1, label="take the pot")
        sketch.spot(PASS, now - first + 1, 0, 0.8, 0.8, label="pass the pot on")
    sketch.clicks(lambda move: [move], mark=False)


def _payoffs(sketch: Sketch, points: list[int], x: float, top: float, is_reached: bool) -> None:
    fill, ink = (INK, "#fff") if is_reached else ("#fff", INK)
    height = 0.2 + 0.36 * len(points)
    sketch.rect(x - 0.34, top, 0.68, height, radius=0.1, fill=fill, stroke=AHEAD, thickness=0.025)
    for seat, amount in enumerate(points):
        size = min(0.28, 0.9 / len(str(amount)))
        sketch.text(amount, x, top + 0.28 + 0.36 * seat, size=size, fill=ink, bold=True)
