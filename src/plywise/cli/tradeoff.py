"""`plywise tradeoff`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from plywise.cli import options, output, tables

if TYPE_CHECKING:
    from plywise.analysis.tradeoff import Bout, Tradeoff

_EVALUATION = "A weights file, a method of the game, `none` or `own`."


def tradeoff(
    game: options.GameSpec,
    cheap: Annotated[str, typer.Argument(metavar="[CHEAP]", help=_EVALUATION)] = "none",
    costly: Annotated[str, typer.Argument(metavar="[COSTLY]", help=_EVALUATION)] = "own",
    position: options.Position = None,
    moves: options.Moves = "",
    depth: Annotated[
        int,
        typer.Option(metavar="PLIES", help="The costly one's depth, and the cheap one's first."),
    ] = 2,
    deepest: Annotated[
        int | None, typer.Option(metavar="PLIES", help="The cheap one's last depth.")
    ] = None,
    time: Annotated[
        list[float] | None,
        typer.Option(metavar="SECONDS", help="An equal time a move. Repeat it for several."),
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(metavar="N", help="Play this many games a row, not a moment's worth."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Seed the games.")] = 0,
    workers: options.Workers = None,
    plot: options.Plot = None,
    force: options.Force = False,
    interpret: options.Interpret = False,
    json: options.Json = False,
) -> None:
    """Play a cheap evaluation searched deep against a costly one searched shallow."""
    from dataclasses import asdict

    from plywise.analysis.tradeoff import tradeoff as compare
    from plywise.analysis.tradeoff.plot import plot_tradeoff
    from plywise.pictures.plots import check_path

    if plot:
        check_path(plot, "tradeoff", force)
    with output.json_output(json) as write:
        start = options.position_from(game, position, moves)
        with output.working("Playing"):
            report = compare(
                start,
                cheap,
                costly,
                depth=depth,
                deepest=deepest,
                times=time or (),
                games=games,
                seed=seed,
                workers=workers,
                compiled=not interpret,
            )
        for warning in report.warnings:
            typer.secho(warning, fg="yellow", err=True)
        if json:
            depth_needed = report.break_even.depth if report.break_even else None
            write(asdict(report) | {"break_even": depth_needed, "winner": report.winner})
        else:
            _print(report)
        if plot:
            plot_tradeoff(report, plot, force)
            typer.echo(f"\nThe plot is in {plot}.")


def _print(report: Tradeoff) -> None:
    def row(label: str, bout: Bout) -> list[str]:
        return [
            label,
            f"{bout.wins}-{bout.draws}-{bout.losses}",
            bout.elo_text,
            bout.elo_interval,
            f"{tables.duration(bout.cheap.seconds)} / {tables.duration(bout.costly.seconds)}",
            bout.depths,
        ]

    columns = ["W-D-L", "Elo", "95% interval", "Time a move", "Depth reached"]
    tables.say(f"{report.game}: {report.cheap} (cheap) against {report.costly} (costly).")
    tables.say("Results are the cheap one's. Times and depths are cheap / costly.")
    tables.heading("Over a range of depths", f"the costly one stays at depth {report.depth}")
    tables.table(["Depth", *columns], [row(str(bout.depth), bout) for bout in report.by_depth])
    tables.say(report.depth_verdict)
    tables.heading("At equal time", "each searches as deep as it can")
    tables.table(
        ["Limit", *columns], [row(tables.duration(b.time or 0), b) for b in report.by_time]
    )
    tables.say(report.time_verdict)
