"""`plywise tune`."""

from __future__ import annotations

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from plywise.cli import options, output, tables
from plywise.cli.verdicts import print_saved, print_verdict, telling_what_was_saved

if TYPE_CHECKING:
    from plywise.learning.tuning import Round, TuneResult


def tune(
    game: options.GameSpec,
    time: Annotated[
        float | None,
        Option(
            metavar="SECONDS", help="For everything but compiling; 15 without --games or --data."
        ),
    ] = None,
    games: Annotated[
        int | None, Option(metavar="N", help="Learn from this many games, repeatably.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Seed every random choice.")] = 0,
    out: Annotated[str, Option(metavar="FILE", help="Save the weights here.")] = "weights.json",
    method: Annotated[
        str | None, Option(metavar="NAME", help="td, or results: the default with --data.")
    ] = None,
    weights: Annotated[
        str | None, Option(metavar="FILE", help="Begin with these weights, not the game's own.")
    ] = None,
    zero: Annotated[bool, Option("--zero", help="Begin with all weights at zero.")] = False,
    data: Annotated[
        str | None, Option(metavar="FILE", help="Learn from these positions with results.")
    ] = None,
    for_mover: Annotated[
        bool, Option("--for-mover", help="The results are the mover's, not the first player's.")
    ] = False,
    depth: Annotated[
        int | None, Option(metavar="PLIES", help="Of self-play and validation; 3 without --nodes.")
    ] = None,
    nodes: Annotated[
        int | None, Option(metavar="N", help="The most that each of their searches may visit.")
    ] = None,
    ridge: Annotated[
        float, Option(metavar="X", help="How strongly weights are drawn to the starting ones.")
    ] = 10.0,
    validation: Annotated[
        int, Option(metavar="N", help="The most games in a validation match.")
    ] = 1000,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    force: options.Force = False,
    interpret: options.Interpret = False,
    json: options.Json = False,
) -> None:
    """Learn the weights of a game's features, and test them in a match."""
    from plywise.learning.tuning import tune
    from plywise.learning.tuning.settings import Settings

    with output.json_output(json) as write:
        with telling_what_was_saved(), output.working("Tuning"):
            result = tune(
                game,
                time=time,
                games=games,
                seed=seed,
                out=out,
                method=method,
                weights=weights,
                zero=zero,
                data=data,
                for_mover=for_mover,
                depth=depth,
                nodes=nodes,
                ridge=ridge,
                validation=validation,
                workers=workers,
                scheduler=scheduler,
                force=force,
                compiled=not interpret,
                progress=None if json else _print_round,
            )
        if json:
            write(_fields(result))
        else:
            _print_result(result, out, Settings(depth=depth, nodes=nodes).effort())


def _print_round(fit: Round) -> None:
    line = f"{fit.games:>7,} games {fit.positions:>9,} positions   loss {fit.training_loss:.4f}"
    if fit.held_out_loss is not None:
        line += f"   held out {fit.held_out_loss:.4f} (at the start {fit.starting_loss:.4f})"
    print(line, file=sys.stderr, flush=True)  # Through sys.stderr, which the spinner replaces.


def _fields(result: TuneResult) -> dict[str, Any]:
    fields, last = asdict(result), result.curve[-1]
    del fields["curve"], fields["validation"]
    losses = {"held_out_loss": last.held_out_loss, "starting_loss": last.starting_loss}
    return {**asdict(result.validation), **fields, "training_games": last.games, **losses}


def _print_result(result: TuneResult, out: str, effort: str) -> None:
    typer.echo()
    tables.table(["Feature", "Weight"], [[name, _spell(w)] for name, w in result.weights.items()])
    trials = ("the starting weights", result.validation), (f"those in {out}", result.against_file)
    for opponent, trial in trials:
        if trial is not None:
            print_verdict(trial, "weights", "are", opponent, effort)
    print_saved("weights", result.out, result.kept, result.curve_files)


def _spell(weight: float | list[float]) -> str:
    if isinstance(weight, list):
        return f"{len(weight):,} from {min(weight, default=0):+g} to {max(weight, default=0):+g}"
    return f"{weight:+g}"
