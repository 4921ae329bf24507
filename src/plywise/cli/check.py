"""`plywise check`."""

from typing import Annotated

import typer

from plywise.cli import options, output


def check(
    game: options.GameSpec,
    position: options.Position = None,
    moves: options.Moves = "",
    games: options.SampleGames = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Seed the random games.")] = 0,
    interpret: options.Interpret = False,
    json: options.Json = False,
) -> None:
    """Play random games to find mistakes in a game's rules, and see whether it compiles."""
    from dataclasses import asdict

    from plywise.checks import check as check_rules
    from plywise.games.loading import load

    with output.json_output(json) as write:
        start = load(game, position)
        with output.working("Checking"):
            report = check_rules(start, games=games, seed=seed, moves=moves, compiled=not interpret)
        if json:
            write({"ok": report.ok} | asdict(report))
        else:
            typer.echo(report)
    raise typer.Exit(0 if report.ok else output.FAULTS_FOUND)
