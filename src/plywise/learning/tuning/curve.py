"""The learning curve, as a table and as a picture."""

from __future__ import annotations

import io
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from plywise.learning.saving import as_csv
from plywise.pictures import plots
from plywise.storage.writing import unless_marked

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The first release did not sign its pictures. They are Matplotlib's, 735 (0x2df) pixels high.
_OUR_PICTURE = plots.signature("tune").encode() + rb"|(?s:\A.PNG.{16}\0\0\x02\xdf.{,40}Matplotlib)"
CURVE_FILES = {
    ".csv": unless_marked(rb"\Agames,positions,held_out_positions,", "a learning curve"),
    ".png": unless_marked(_OUR_PICTURE, "a learning curve"),
}

_MOST_WEIGHTS_DRAWN = 10


@dataclass(frozen=True)
class Round:
    """One fit. A loss is a mean error in predicting results, and None if no game was held out."""

    games: int
    """Played or read so far."""
    positions: int
    held_out_positions: int
    training_loss: float
    held_out_loss: float | None
    starting_loss: float | None
    """That of the starting weights at their best scale, on the same held-out positions."""
    weights: dict[str, float]
    """Those that are not tables."""
    final_test_loss: float | None = None
    """On the last round's held-out positions. Rounds differ in their games, so compare this."""


def curve_table(curve: Sequence[Round]) -> bytes:
    rows = []
    for fit in curve:
        row = asdict(fit)
        row |= {f"weight:{name}": weight for name, weight in row.pop("weights").items()}
        rows.append(row)
    return as_csv(rows)


def curve_picture(curve: Sequence[Round], game: str) -> bytes:
    """A PNG of the losses and, beside them, the largest weights."""
    last, games = curve[-1].weights, [fit.games for fit in curve]
    names = sorted(last, key=lambda name: -abs(last[name]))[:_MOST_WEIGHTS_DRAWN]
    marks = [step * 10**power for power in range(9) for step in (1, 2, 5)]
    ticks = [mark for mark in marks if games[0] <= mark <= games[-1]] or games
    ticks = ticks[:: 1 + len(ticks) // 9]
    picture = io.BytesIO()
    with plots.drawing(picture, "png", "tune", panels=2 if names else 1) as panels:
        _draw_losses(panels[0], curve, game)
        if names:
            _draw_weights(panels[1], curve, names)
        for axes in panels:
            axes.set(xlabel="Games", xscale="log")
            axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
            axes.minorticks_off()
    return picture.getvalue()


def _draw_losses(axes: Axes, curve: Sequence[Round], game: str) -> None:
    plots.title(axes, f"Tuning {game}", "Error in predicting results; lower is better")
    games, last = [fit.games for fit in curve], curve[-1]
    training = [fit.training_loss for fit in curve]
    axes.plot(games, training, ".:", label="each round's training games", color=plots.ORANGE)
    if last.starting_loss is not None:
        held_out: list[Any] = [fit.final_test_loss for fit in curve]
        axes.plot(games, held_out, ".-", label="the held-out games", color=plots.BLUE)
        axes.axhline(last.starting_loss, label="starting weights, held out", color=plots.GREY)
    axes.set_ylabel("Loss")
    axes.legend()


def _draw_weights(axes: Axes, curve: Sequence[Round], names: list[str]) -> None:
    plots.title(axes, "Weights", "Level lines mean that tuning has settled")
    for name in names:
        axes.plot([fit.games for fit in curve], [fit.weights[name] for fit in curve], ".-")
    axes.legend(axes.lines, names, loc="center left", bbox_to_anchor=(1, 0.5))
