"""`plywise learn`."""

from __future__ import annotations

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from plywise.cli import options, output
from plywise.cli.verdicts import print_saved, print_verdict, telling_what_was_saved

if TYPE_CHECKING:
    from plywise.learning.network import Checkpoint, LearnResult


def learn(
    game: options.GameSpec,
    time: Annotated[
        float | None,
        Option(metavar="SECONDS", help="For everything but compiling; 60 without --games."),
    ] = None,
    games: Annotated[int | None, Option(metavar="N", help="Learn from this many games.")] = None,
    seed: Annotated[int, Option(metavar="N", help="Seed every random choice.")] = 0,
    out: Annotated[str, Option(metavar="FILE", help="Save the network here.")] = "network.net",
    network: Annotated[str | None, Option(metavar="FILE", help="Go on from this network.")] = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    force: options.Force = False,
    json: options.Json = False,
) -> None:
    """Learn a network from the rules alone, by self-play, and test it in a match."""
    from plywise.learning.network import learn

    with output.json_output(json) as write:
        with telling_what_was_saved(), output.working("Learning"):
            result = learn(
                game,
                time=time,
                games=games,
                seed=seed,
                out=out,
                network=network,
                workers=workers,
                scheduler=scheduler,
                force=force,
                progress=None if json else _print_checkpoint,
            )
        if json:
            write(_fields(result))
            return
        typer.echo()
        effort = f"{result.move_seconds * 1000:g} ms a move"
        print_verdict(
            result.validation, "network", "is", f"the {result.validation.opponent}", effort
        )
        typer.echo(f"It plays best with {result.network.search}.")
        print_saved("network", result.out, result.kept, result.curve_files)


def _print_checkpoint(point: Checkpoint) -> None:
    line = f"{point.seconds:>6,.0f} s {point.games:>9,} games {point.positions:>13,} positions"
    line += f"   loss {point.loss:.4f}   strength {point.strength:+,.0f}"
    print(line, file=sys.stderr, flush=True)  # Through sys.stderr, which the spinner replaces.


def _fields(result: LearnResult) -> dict[str, Any]:
    names = "out", "kept", "curve_files", "seconds", "move_seconds"
    return asdict(result.validation) | {
        "search": result.network.search,
        "training_games": result.curve[-1].games,
        **{name: getattr(result, name) for name in names},
    }
