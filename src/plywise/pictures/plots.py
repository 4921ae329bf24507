"""The look that all plots share, and saving them. Matplotlib loads only when it is needed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from plywise.core.errors import PlywiseError
from plywise.storage.text import FilePath
from plywise.storage.writing import check_output, unless_marked, write_atomically
from plywise.system.extras import require

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Blue and orange stay apart under every common kind of colour blindness.
BLUE, ORANGE, GREY, INK = "#1f6fb2", "#d9730d", "#6b7280", "#1f2328"
FORMATS = (".png", ".svg", ".pdf")

_STYLE: dict[Any, Any] = {
    "font.size": 10,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": "#b6bcc4",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "grid.color": "#e8eaed",
    "xtick.color": GREY,
    "ytick.color": GREY,
    "legend.frameon": False,
    "figure.constrained_layout.w_pad": 0.15,
    "figure.constrained_layout.h_pad": 0.12,
    "savefig.dpi": 150,
    "text.parse_math": False,  # A file's name may hold a dollar sign.
}


def check_path(path: FilePath, command: str, force: bool) -> None:
    """Refuse now, before any long work, a plot that could not or should not be saved."""
    if Path(path).suffix.lower() not in FORMATS:
        raise PlywiseError(f"{path}: a plot's name must end in one of {', '.join(FORMATS)}.")
    objection = unless_marked(signature(command).encode(), f"a plot from `plywise {command}`")
    check_output(path, objection, force=force)
    require("matplotlib", "plot")


def signature(command: str) -> str:
    """What a plot gives as its creator, which every format keeps as plain text."""
    return f"Drawn by plywise {command}"


@contextmanager
def figure(
    path: FilePath, command: str, panels: int = 1, force: bool = False
) -> Iterator[list[Axes]]:
    """So many panels side by side, saved when the block ends without an error."""
    check_path(path, command, force)
    form = Path(path).suffix[1:].lower()
    with write_atomically(path) as file, drawing(file.buffer, form, command, panels) as axes:
        yield axes


@contextmanager
def drawing(stream: IO[bytes], form: str, command: str, panels: int) -> Iterator[list[Axes]]:
    matplotlib = require("matplotlib", "plot")
    from matplotlib.figure import Figure  # Not pyplot, which wants a display and keeps figures.

    with matplotlib.rc_context(_STYLE):
        canvas = Figure(figsize=(2.2 + 4.6 * panels, 4.9), layout="constrained")
        yield list(canvas.subplots(1, panels, squeeze=False)[0])
        canvas.savefig(stream, format=form, metadata={"Creator": signature(command)})


def title(axes: Axes, heading: str, note: str) -> None:
    """A panel's heading, with a quieter line under it."""
    axes.set_title(heading, loc="left", fontsize=12, fontweight="bold", pad=24)
    axes.annotate(note, (0, 1), (0, 9), "axes fraction", "offset points", color=GREY, fontsize=9)


def legend(axes: Axes) -> None:
    """A legend in one row under the panel, where it can hide no data."""
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=3, fontsize=9)
