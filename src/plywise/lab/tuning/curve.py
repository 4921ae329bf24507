"""The learning curve, as a table and as a picture."""

import csv
import io
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from plywise.lab import plots

_MOST_WEIGHTS_DRAWN = 10


@dataclass(frozen=True)
class Round:
    """One fit. A loss is a mean cross-entropy of results, and None if no game was held out."""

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


def curve_table(curve: Sequence[Round]) -> bytes:
    rows = []
    for fit in curve:
        row = asdict(fit)
        row |= {f"weight:{name}": weight for name, weight in row.pop("weights").items()}
        rows.append({name: f"{v:.6g}" if isinstance(v, float) else v for name, v in row.items()})
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def curve_picture(curve: Sequence[Round], game: str) -> bytes:
    """A PNG of the losses and, beside them, the largest weights."""
    last, games = curve[-1].weights, [fit.games for fit in curve]
    names = sorted(last, key=lambda name: -abs(last[name]))[:_MOST_WEIGHTS_DRAWN]
    losses = (
        ("starting_loss", "starting weights, held out", plots.GREY),
        ("training_loss", "new weights, training", plots.ORANGE),
        ("held_out_loss", "new weights, held out", plots.BLUE),
    )
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "curve.png")
        with plots.figure(file, panels=1 + bool(names)) as (_, panels):
            plots.title(panels[0], f"Tuning {game}", "Error in predicting results; lower is better")
            for field, label, colour in losses:
                values = [getattr(fit, field) for fit in curve]
                panels[0].plot(games, values, "o-", markersize=3, label=label, color=colour)
            panels[0].set_ylabel("Cross-entropy")
            panels[0].legend()
            for name in names:
                values = [fit.weights[name] for fit in curve]
                panels[1].plot(games, values, "o-", markersize=3)
            if names:
                plots.title(panels[1], "Weights", "Level lines mean that tuning has settled")
                panels[1].legend(panels[1].lines, names, loc="center left", bbox_to_anchor=(1, 0.5))
            for axes in panels:
                axes.set(xlabel="Games", xscale="log")
                axes.xaxis.set_major_formatter("{x:,.0f}")
                axes.tick_params(which="minor", labelbottom=games[-1] < 100)
                axes.xaxis.set_minor_formatter("{x:,.0f}")
        return file.read_bytes()
