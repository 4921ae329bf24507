"""Reports made of headings, tables and conclusions."""

from collections.abc import Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from plywise.cli.output import console

_WIDEST = 100


class Page:
    """Standard output."""

    def __init__(self) -> None:
        self._console = console()
        self._console.width = min(self._console.width, _WIDEST)

    def say(self, text: str, *, wrap: bool = True) -> None:
        """Text that is not wrapped can be copied as one line."""
        self._console.print(text, soft_wrap=not wrap)

    def heading(self, text: str, note: str) -> None:
        self._console.print(Text.assemble("\n", (text, "bold"), (f"  ({note})", "dim")))

    def table(self, headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        """A label and then numbers in each row. A table without rows is left out."""
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="none")
        for index, header in enumerate(headers):
            table.add_column(header, justify="right" if index else "left", overflow="fold")
        for row in rows:
            table.add_row(*row)
        if rows:
            self._console.print("", table, "")

    def conclude(self, label: str, colour: str, message: str) -> None:
        self._console.print(Text.assemble((label, f"bold {colour}"), " ", message))


def duration(seconds: float) -> str:
    """A time to three figures or so, in the unit that suits it."""
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)):  # noqa: B007
        if seconds >= 0.9995 * size:
            break
    return f"{seconds / size:,.{0 if seconds >= 99.95 * size else 1}f} {unit}"
