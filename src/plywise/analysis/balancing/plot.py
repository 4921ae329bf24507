"""A picture of some designs' balance."""

from typing import Any

from plywise.analysis.balancing.report import Balance, Share, Spread
from plywise.pictures import plots
from plywise.storage.text import FilePath

_COLOURS = plots.BLUE, plots.ORANGE, "#2f9e6b", "#8b5cf6", plots.GREY
_ROW = 0.7  # Of the room between two rows, that their designs share.


def plot_balance(designs: list[Balance], path: FilePath, force: bool) -> None:
    with plots.figure(path, "balance", 3, force) as (wins, lengths, margins):
        seats = max((design.seats for design in designs), key=len)
        has_skill = any(design.skill for design in designs)
        for number, design in enumerate(designs):
            colour, shift = _COLOURS[number % len(_COLOURS)], (number + 0.5) / len(designs) - 0.5
            shares = [*enumerate(design.seats), *[(len(seats), design.skill)] * has_skill]
            for row, share in shares:
                if share:
                    _share(wins, row + _ROW * shift, share, colour, design.game * (row == 0))
            wins.axvline(100 / len(design.seats), color=plots.GREY, linestyle=":")
            _spread(lengths, number, design.lengths, colour)
            _spread(margins, number, design.margins, colour)
        rows = [seat.name for seat in seats] + ["Skill"] * has_skill
        _frame(wins, rows, "Share of wins", "95% intervals. The dotted line is a fair share.", "%")
        names, note = [d.game for d in designs], "Median, middle 80% of the games, and range"
        _frame(lengths, names, "Length", note, "plies")
        _frame(margins, [""] * len(designs), "Margin", note, "utility")
        wins.set_xlim(-2, 102)
        plots.legend(wins)


def _share(axes: Any, y: float, share: Share, colour: str, label: str) -> None:
    axes.plot([100 * share.score_low, 100 * share.score_high], [y, y], color=colour, linewidth=2)
    axes.plot(100 * share.score, y, "o", color=colour, label=label)


def _spread(axes: Any, y: float, spread: Spread, colour: str) -> None:
    axes.plot([spread.least, spread.most], [y, y], color=colour, linewidth=1)
    axes.plot([spread.tenth, spread.ninetieth], [y, y], color=colour, linewidth=7)
    axes.plot(spread.median, y, "o", color="white", markeredgecolor=colour, markersize=9)


def _frame(axes: Any, rows: list[str], heading: str, note: str, unit: str) -> None:
    axes.set_yticks(range(len(rows)), rows)
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=unit)
    axes.grid(False, axis="y")
    axes.grid(True, axis="x")
    plots.title(axes, heading, note)
