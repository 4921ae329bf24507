"""A position as SVG, for any game: by its `sketch_board` hook, or else by default."""

from typing import Any

from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import CHANCE, Game
from plywise.core.inheritance import offers
from plywise.core.playing import legal_moves
from plywise.core.simultaneous import Sequenced, sequenced, unsequenced
from plywise.notation.moves import format_move
from plywise.pictures.default import sketch_default, text_svg
from plywise.pictures.markup import tag
from plywise.pictures.pieces import PIECES, SHAPES
from plywise.pictures.sketch import Sketch
from plywise.pictures.terminal import draw_for, player_name

__all__ = ["Sketch", "board_svg", "gestures", "piece_svg", "pieces_on"]

_LONGEST_DESCRIPTION = 2000


def board_svg(
    state: Game,
    *,
    viewer: int | None = None,
    last_move: Any = None,
    flipped: bool = False,
    small: bool = False,
) -> str:
    """One self-contained `<svg>`. A game with secrets shows what `viewer` knows, or else nothing.

    `last_move` is the move that led to `state`. A `small` picture has no spots and no labels.
    """
    if viewer is not None and viewer not in range(state.players):
        raise PlywiseError(f"viewer must be a player, 0 to {state.players - 1}, not {viewer!r}.")
    last_move = None if isinstance(state, Sequenced) else last_move
    is_secret = hasattr(state := unsequenced(state), "observe")
    if is_secret and viewer is None:
        return text_svg("?" if small else "Hidden", f"{type(state).__name__}, hidden", small)
    last_move = None if is_secret else last_move
    sketch = _sketch(state, viewer or 0, last_move, flipped, small)
    canvas = sketch._canvas
    with running_rules(state):
        # A die's face may look like a cell, and only the game can tell which the last move was.
        marks = last_move is not None and canvas.marks_last_move and not hasattr(state, "chances")
        marked = canvas.spots_for(last_move) if marks else []
        label = _describe(state, viewer or 0, sketch)
        return canvas.svg(label, sketch.background, marked=marked, small=small)


def gestures(state: Game) -> dict[str, list[str]]:
    """For each legal move's text, the `data-spot`s to click in order; none if it needs a button."""
    legal = legal_moves(state := sequenced(state))
    if state.player == CHANCE or not legal:
        return {format_move(state, move): [] for move in legal}
    canvas = _sketch(unsequenced(state), state.player, None, False, False)._canvas
    with running_rules(state):
        return {
            format_move(state, move): [spot.name for spot in canvas.spots_for(move)]
            for move in legal
        }


def pieces_on(state: Game) -> dict[str, str]:
    """The stock pieces in an open game's picture, by the spots that they stand on."""
    return _sketch(unsequenced(state), 0, None, False, False)._canvas.occupants()


def piece_svg(name: str) -> str:
    """One of the stock, by itself."""
    shape, fill, edge, detail = PIECES[name]
    paint = {"fill": fill, "stroke": edge, "color": detail, "stroke_linejoin": "round"}
    frame = {"xmlns": "http://www.w3.org/2000/svg", "viewBox": "-50 -50 100 100"}
    return tag("svg", SHAPES[shape], **frame, **paint, stroke_width=3, stroke_linecap="round")


def by_hook(state: Game, sketch: Sketch) -> bool:
    """Let the game draw itself, and say whether the result may be shown.

    A hook that never asks who is looking hides nothing. It may be inherited from an open game.
    """
    with running_rules(state):
        answer: object = state.copy().sketch_board(sketch)
    answer = None if callable(answer) else answer  # `return sketch.grid(...)` does no harm.
    if answer is not None or not sketch._canvas.parts:
        raise RulesError(
            f"{type(state).__name__}.sketch_board(sketch) must draw on the sketch, as in "
            "sketch.grid(self.board), and return nothing. It "
            + ("drew nothing." if answer is None else f"returned {answer!r:.60}.")
        )
    return sketch._asked_for_viewer or not hasattr(state, "observe")


def _sketch(state: Game, viewer: int, last_move: Any, flipped: bool, small: bool) -> Sketch:
    sketch = Sketch(viewer, last_move, flipped, small)
    if not (offers(type(state), "sketch_board") and by_hook(state, sketch)):
        sketch = Sketch(viewer, last_move, flipped, small)
        with running_rules(state):
            sketch_default(state, sketch)
    return sketch


def _describe(state: Game, viewer: int, sketch: Sketch) -> str:
    """The text alternative."""
    heading = type(state).__name__
    if not hasattr(state, "observe"):
        is_over = state.outcome() is not None
        heading += ", game over" if is_over else f", {player_name(state, state.player)} to move"
    if sketch.small:
        return heading
    if sketch._grid:
        places = (f"{look}: {' '.join(cells)}." for look, cells in sketch._canvas.contents.items())
        details = " ".join(places) or "The board is empty."
    else:
        details = " / ".join(
            " ".join(line.split()) for line in draw_for(state, viewer).splitlines()
        )
    return f"{heading}. {details}"[:_LONGEST_DESCRIPTION]
