"""The curve of strength against time, as a table and as a picture."""

import io
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from plywise.learning.saving import as_csv
from plywise.pictures import plots
from plywise.storage.writing import unless_marked

CURVE_FILES = {
    ".csv": unless_marked(rb"\Aseconds,games,positions,loss,", "a curve from `plywise learn`"),
    ".png": unless_marked(plots.signature("learn").encode(), "a curve from `plywise learn`"),
}


@dataclass(frozen=True)
class Checkpoint:
    seconds: float
    games: int
    positions: int
    loss: float
    """The mean squared error of the latest training, where a large result counts as 1."""
    strength: float
    """At one ply: the Elo gained on each checkpoint in turn, or alone, the mean utility."""


def curve_table(curve: Sequence[Checkpoint]) -> bytes:
    return as_csv([asdict(point) for point in curve])


def curve_picture(curve: Sequence[Checkpoint], game: str, is_alone: bool) -> bytes:
    picture = io.BytesIO()
    with plots.drawing(picture, "png", "learn", panels=1) as (axes,):
        plots.title(axes, f"Learning {game}", "While this still rises, more time will help")
        axes.plot([p.seconds for p in curve], [p.strength for p in curve], ".-", color=plots.BLUE)
        measure = "Mean utility" if is_alone else "Elo gained"
        axes.set(xlabel="Seconds", ylabel=f"{measure}, at one ply of search", xlim=0)
    return picture.getvalue()
