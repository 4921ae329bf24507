"""The trade-off plot."""

from __future__ import annotations

import math
import os
from typing import TYPE_CHECKING

from plywise.analysis.tradeoff.report import Bout, Tradeoff
from plywise.matches.statistics import ELO_LIMIT
from plywise.pictures import plots

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_TICKS = 9
_COLOURS = {"cheap": plots.BLUE, "costly": plots.ORANGE, None: plots.GREY}


def plot_tradeoff(tradeoff: Tradeoff, path: str | os.PathLike[str], force: bool = False) -> None:
    """The cheap evaluation's Elo against its depth, and against the time that both have."""
    cheap, costly = os.path.basename(tradeoff.cheap), os.path.basename(tradeoff.costly)
    extent = _extent(tradeoff.by_depth + tradeoff.by_time)
    with plots.figure(path, "tradeoff", force=force, panels=2) as (by_depth, by_time):
        ticks = [f"{bout.depth}\n{_ms(bout.cheap.seconds)}" for bout in tradeoff.by_depth]
        stride = math.ceil(len(ticks) / _MOST_TICKS)
        ticks = [tick if place % stride == 0 else "" for place, tick in enumerate(ticks)]
        _draw(by_depth, tradeoff.by_depth, ticks, extent)
        pace = _ms(tradeoff.by_depth[0].costly.seconds)
        note = f"The costly one stays at depth {tradeoff.depth}, and takes {pace} ms a move"
        plots.title(by_depth, "Over a range of depths", note)
        by_depth.set_xlabel("The cheap one's depth, and its milliseconds a move")
        by_depth.set_ylabel("Cheap minus costly, Elo (95% interval)")

        ticks = [f"{_ms(bout.time or 0)} ms\n{bout.depths}" for bout in tradeoff.by_time]
        _draw(by_time, tradeoff.by_time, ticks, extent)
        plots.title(by_time, "At equal time", "Each searches as deep as it can")
        by_time.set_xlabel("Time a move, and the depths reached (cheap / costly)")
        heading = f"{tradeoff.game}: {cheap} (cheap) against {costly} (costly)"
        by_time.figure.suptitle(heading, size=13)


def _ms(seconds: float) -> str:
    return f"{float(f'{seconds * 1000:.2g}'):,g}"


def _extent(bouts: list[Bout]) -> tuple[float, float]:
    """The range of Elo to show: every bounded value, and room on both sides of 0."""
    values = [value for bout in bouts for value in (bout.elo_low, bout.elo, bout.elo_high)]
    shown = [-50.0, 50.0, *(value for value in values if abs(value) < ELO_LIMIT)]
    margin = (max(shown) - min(shown)) / 7
    return min(shown) - margin, max(shown) + margin


def _draw(axes: Axes, bouts: list[Bout], ticks: list[str], extent: tuple[float, float]) -> None:
    bottom, top = extent
    axes.axhline(0, color=plots.GREY, linewidth=0.9)
    places = [bout.depth or index for index, bout in enumerate(bouts)]
    for place, bout in zip(places, bouts):
        colour = _COLOURS[bout.winner]
        low, elo, high = (max(bottom, min(x, top)) for x in (bout.elo_low, bout.elo, bout.elo_high))
        axes.vlines(place, low, high, color=colour, linewidth=1.6)
        if bottom < elo < top:
            axes.plot(place, elo, "o", color=colour, markersize=7)
        # After a clean sweep the interval has an open end, so an arrow points off the scale.
        for end, arrow in ((low, "v"), (high, "^")):
            if end in extent:
                axes.plot(place, end, arrow, color=colour, markersize=6, clip_on=False, zorder=3)
    for side, height, anchor in (("cheap", 0.985, "top"), ("costly", 0.015, "bottom")):
        label = axes.text(0.015, height, f"{side.title()} is stronger", transform=axes.transAxes)
        label.set(color=_COLOURS[side], size=9, va=anchor, zorder=1)
        label.set_bbox({"facecolor": "white", "edgecolor": "none", "pad": 1})
    axes.set_xticks(places, ticks)
    axes.set(xlim=(places[0] - 0.7, places[-1] + 0.7), ylim=extent)
