"""`plywise endgames`."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from plywise.cli import options, output
from plywise.core.errors import PlywiseError

if TYPE_CHECKING:
    from plywise.analysis.endgames import Size
    from plywise.runtime.endgames.file import Summary

_ROW = "{:<16} {:>13} {:>13} {:>13} {:>8}"


def endgames(
    game: options.GameSpec,
    out: Annotated[str, Option(metavar="FILE", help="Save the database here, or add to it.")],
    pieces: Annotated[
        int | None, Option(metavar="N", help="Build all endings with up to this many pieces.")
    ] = None,
    position: Annotated[
        str | None, Option(metavar="TEXT", help="Build this ending, and all that it leads to.")
    ] = None,
    moves: options.Moves = "",
    memory: Annotated[
        float | None, Option(metavar="MB", help="Build within this; 2,048 by default.")
    ] = None,
    workers: Annotated[
        int | None, Option(metavar="N", help="Use this many threads. By default, one a core.")
    ] = None,
    scheduler: options.Scheduler = None,
    force: options.Force = False,
    json: options.Json = False,
) -> None:
    """Build a database of endings, in which searches can then look positions up."""
    from plywise.analysis.endgames import Listener, build_endgames

    if pieces is not None and (position is not None or moves):
        raise PlywiseError("Give --pieces or --position, not both.")
    rows: list[Summary] = []

    def print_table(summary: Summary) -> None:
        lines = [line for line in (summary.longest_win, summary.longest_loss) if line is not None]
        if json:
            fields = {name: v for name, v in summary._asdict().items() if name != "keys"}
            write(fields | {"positions": _positions(summary), "longest": max(lines, default=None)})
            return
        if not rows:
            typer.echo(_ROW.format("For the mover", "Wins", "Draws", "Losses", "Longest"))
        rows.append(summary)
        counts = (f"{count:,}" for count in (summary.wins, summary.draws, summary.losses))
        name = summary.name if summary.slice is not None else "all reachable"
        typer.echo(_ROW.format(name, *counts, max(lines, default="-")))

    with output.json_output(json) as write:
        state = options.position_from(game, position, moves)
        with output.working("Building") as show:
            try:
                tables = build_endgames(
                    state,
                    out,
                    pieces=pieces,
                    memory=memory,
                    workers=workers,
                    scheduler=scheduler,
                    force=force,
                    listener=Listener(_print_size, show, print_table),
                )
            except KeyboardInterrupt:
                typer.echo("Stopped. The same command goes on from the last whole slice.", err=True)
                raise
        total = output.count(sum(map(_positions, tables)), "position")
        typer.echo(f"Saved {total} in {out} ({os.path.getsize(out) / 2**20:,.1f} MB).", err=json)


def _positions(summary: Summary) -> int:
    return summary.wins + summary.draws + summary.losses


def _print_size(size: Size) -> None:
    print(
        f"To build: {output.count(size.slices, 'slice')} of up to {size.positions:,} positions, "
        f"in about {size.memory:,.0f} MB of memory and {size.disk:,.0f} MB of disk.",
        file=sys.stderr,  # Which the spinner replaces.
        flush=True,
    )
