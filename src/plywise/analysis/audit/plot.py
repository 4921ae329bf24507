"""The calibration plot."""

from __future__ import annotations

import math
import os
from typing import TYPE_CHECKING

from plywise.analysis.audit import Audit
from plywise.analysis.audit.calibration import Band
from plywise.pictures import plots

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CURVE_POINTS = 100


def plot_audit(audit: Audit, path: str | os.PathLike[str], force: bool = False) -> None:
    """Score against estimate; with two players, also apart for each player to move."""
    calibration = audit.calibration
    is_pair = len(calibration.bands_by_player) == 2
    with plots.figure(path, "audit", force=force, panels=2 if is_pair else 1) as panels:
        whole = panels[0]
        _draw_bands(whole, calibration.bands, plots.INK, "o", "Observed, with 95% interval")
        medians = [band.median for band in calibration.bands if math.isfinite(band.median)]
        if len(medians) == 1:
            whole.set_xticks(medians)
        if calibration.curve and len(medians) > 1:
            span = medians[-1] - medians[0]
            xs = [medians[0] + span * n / _CURVE_POINTS for n in range(-4, _CURVE_POINTS + 5)]
            scores = [calibration.curve.score(x) for x in xs]
            whole.plot(xs, scores, color=plots.GREY, linewidth=1.2, label="Logistic fit", zorder=1)
        plots.title(
            whole,
            f"{audit.game}: score by estimate",
            f"Evaluation: {os.path.basename(audit.evaluation)}; "
            f"{calibration.games:,} self-play games at depth {audit.depth}",
        )
        if calibration.utilities:
            worst, best = calibration.utilities
            whole.set_ylabel(f"Final utility, from {worst:g} (0%) to {best:g} (100%)")
        else:
            whole.set_ylabel("Player 0's score (a draw is half)")
        for apart in panels[1:]:
            styles = (plots.BLUE, "o"), (plots.ORANGE, "s")
            for player, (bands, style) in enumerate(zip(calibration.bands_by_player, styles)):
                _draw_bands(apart, bands, *style, f"Player {player} to move", joined=True)
            plots.title(apart, "By player to move", "Both lines should rise")
            apart.sharex(whole)
        for panel in panels:
            _frame(panel)


def _draw_bands(
    axes: Axes, bands: list[Band], colour: str, marker: str, label: str, joined: bool = False
) -> None:
    bands = [band for band in bands if math.isfinite(band.median)]
    axes.errorbar(
        [band.median for band in bands],
        [band.score for band in bands],
        [[b.score - b.score_low for b in bands], [b.score_high - b.score for b in bands]],
        fmt=f"{marker}-" if joined else marker,
        color=colour,
        markersize=6,
        markerfacecolor="none" if marker == "s" else colour,  # So that it hides no circle.
        linewidth=1.2,
        label=label,
    )


def _frame(axes: Axes) -> None:
    axes.axhline(0.5, color=plots.GREY, linewidth=0.8, linestyle=(0, (4, 3)), zorder=0.8)
    axes.set_ylim(-0.03, 1.03)
    axes.set_yticks([0, 0.25, 0.5, 0.75, 1], ["0%", "25%", "50%", "75%", "100%"])
    axes.set_xlabel("Estimate for player 0")
    plots.legend(axes)
