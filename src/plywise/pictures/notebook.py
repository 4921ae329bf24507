"""Positions and results in Jupyter. A fault in a game's drawing never hides its text."""

from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.result import Result
from plywise.notation.moves import display_move, display_moves
from plywise.notation.words import count
from plywise.pictures import board_svg
from plywise.pictures.default import text_svg
from plywise.pictures.markup import escaped, tag
from plywise.pictures.terminal import player_name

PIXELS_A_CELL, WIDEST, NARROWEST = 48, 440, 180
LONGEST_LINE = 24


def position_svg(state: Game) -> str:
    """A game with secrets is shown as its mover sees it, or player 0 if chance is to move."""
    try:
        viewer = state.player if state.player in range(state.players) else 0
        svg = board_svg(state, viewer=viewer)
    except PlywiseError as error:
        text = f"This position cannot be drawn.\n{error}"
        svg = text_svg(text, text)
    # A notebook gives a picture with no size the whole width of the page.
    width, height = map(int, svg.partition('viewBox="')[2].partition('"')[0].split()[2:])
    longer = max(width, height)
    scale = min(max(longer * PIXELS_A_CELL / 100, NARROWEST), WIDEST) / longer
    size = f'width="{round(width * scale)}" height="{round(height * scale)}"'
    return svg.replace("<svg ", f"<svg {size} ", 1)


def result_html(result: Result, state: Game | None) -> str:
    """A table of what was found, beside the position where that is known."""
    rows = {"Move": _spell(state, result.line[:1]) if result.line else "none"}
    whose = "" if state is None else f" for {player_name(state, max(state.player, 0))}"
    rows["Value"] = f"{result.value:g}{whose}, {'proven' if result.proven else 'estimated'}"
    is_zero_sum_pair = len(result.values) == 2 and not sum(result.values)
    if len(result.values) > 1 and not is_zero_sum_pair:
        rows["Each player"] = ", ".join(f"{value:g}" for value in result.values)
    if result.plies:
        rows["Ends in"] = count(result.plies, "ply", "plies")
    if len(result.line) > 1:
        rows["Line"] = _spell(state, result.line)
    if result.probabilities:
        odds = (f"{_spell(state, [move])} {share:.0%}" for move, share in result.probabilities)
        rows["Strategy"] = ", ".join(odds)
    if result.exploitability is not None:
        rows["Exploitability"] = f"{result.exploitability:.3g}"
    for rank, other in enumerate(result.alternatives, start=2):
        rows[f"Choice {rank}"] = f"{other.value:g}: {_spell(state, other.line)}"
    effort = f"depth {result.depth}, {result.nodes:,} nodes, {result.seconds:.2g} s"
    rows["Search"] = f"{result.algorithm}, {effort}"
    cells = "".join(
        tag(
            "tr",
            tag("th", name, scope="row") + tag("td", escaped(text) or " ", style="text-align:left"),
        )
        for name, text in rows.items()
    )
    board = "" if state is None else position_svg(state)
    layout = "display:flex;flex-wrap:wrap;gap:1em;align-items:center"
    return tag("div", board + tag("table", cells), style=layout)


def _spell(state: Game | None, line: list[Any]) -> str:
    shown = line[:LONGEST_LINE]
    try:
        if state is None:
            words = list(map(repr, shown))
        elif hasattr(state, "observe"):  # What follows may rest on cards that the mover cannot see.
            words = [display_move(state, move) for move in shown[:1]]
        else:
            words = display_moves(state, shown)
    except PlywiseError:
        words = list(map(repr, shown))
    return " ".join([*words, "…"] if len(line) > len(words) else words)
