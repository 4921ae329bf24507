"""Reports made of headings, tables and conclusions."""

from collections.abc import Sequence

from plywise.cli.output import console

_WIDEST_PROSE, _WIDEST_TABLE = 100, 10_000


def say(text: str) -> None:
    """Prose, which is wrapped. Text that people may copy should be printed as it is."""
    console().print(text, width=_WIDEST_PROSE)


def heading(text: str, note: str) -> None:
    from rich.text import Text

    console().print(Text.assemble("\n", (text, "bold"), (f"  ({note})", "dim"), "\n"))


def conclude(label: str, colour: str, message: str) -> None:
    from rich.text import Text

    text = Text.assemble((label, f"bold {colour}"), " ", message)
    console().print(text, width=_WIDEST_PROSE)


def table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """A label and then numbers in each row, on one line. A table without rows is left out."""
    from rich import box
    from rich.table import Table

    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="none")
    for index, header in enumerate(headers):
        grid.add_column(header, justify="right" if index else "left")
    for row in rows:
        grid.add_row(*row)
    if rows:
        screen = console()
        screen.width = _WIDEST_TABLE
        screen.print(grid, "")


def duration(seconds: float) -> str:
    """A time to three figures or so, in the unit that suits it."""
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)):  # noqa: B007
        if seconds >= 0.9995 * size:
            break
    return f"{seconds / size:,.{0 if seconds >= 99.95 * size else 1}f} {unit}"
