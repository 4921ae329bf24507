"""Noughts and crosses, with a stroke through a finished line."""

from string import ascii_lowercase

from plywise.games.grid import EMPTY, GridGame, O, X
from plywise.pictures import Sketch


def sketch_board(game: GridGame, sketch: Sketch) -> None:
    labels = ascii_lowercase[: game.m], range(game.n, 0, -1)
    centre = sketch.grid(game.cells, {X: "x", O: "o"}, columns=game.m, style="lines", labels=labels)
    for line in game.lines:
        marks = {game.cells[cell] for cell in line}
        if len(marks) == 1 and EMPTY not in marks:
            sketch.line(centre(line[0]), centre(line[-1]), stroke="#222c", thickness=0.07)
