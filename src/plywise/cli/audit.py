"""`plywise audit`."""

from __future__ import annotations

import math
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from plywise.cli import options, output, tables
from plywise.core.errors import PlywiseError
from plywise.notation.json_data import as_json

if TYPE_CHECKING:
    from plywise.analysis.audit import Audit
    from plywise.analysis.audit.agreement import Agreement, Example
    from plywise.analysis.audit.calibration import Calibration
    from plywise.analysis.audit.cost import Cost
    from plywise.analysis.audit.verdict import Verdict

_COLOURS = {"pass": "green", "warn": "yellow", "fail": "red", "unknown": "cyan"}
_LONGEST_LINE_SHOWN = 400  # characters


def audit(
    game: options.GameSpec,
    weights: Annotated[
        str | None, typer.Option(metavar="FILE", help="Audit the weights in this file.")
    ] = None,
    network: Annotated[
        str | None, typer.Option(metavar="FILE", help="Audit the network in this file.")
    ] = None,
    evaluate: Annotated[
        str | None, typer.Option(metavar="METHOD", help="Audit this method of the game.")
    ] = None,
    position: options.Position = None,
    moves: options.Moves = "",
    games: options.SampleGames = None,
    depth: Annotated[int, typer.Option(metavar="PLIES", help="The depth of self-play.")] = 2,
    seed: Annotated[int, typer.Option(metavar="N", help="Seed the games.")] = 0,
    plot: options.Plot = None,
    force: options.Force = False,
    interpret: options.Interpret = False,
    json: options.Json = False,
) -> None:
    """Test an evaluation: is it right on finished games, quick, and a guide to who wins?"""
    from plywise.analysis.audit import audit as run_audit
    from plywise.analysis.audit.plot import plot_audit
    from plywise.evaluators.naming import OWN, Evaluation, weights_in
    from plywise.pictures.plots import check_path

    if weights is not None and evaluate is not None:
        raise PlywiseError("Give --weights or --evaluate, not both.")
    if network is not None and (weights, evaluate) != (None, None):
        raise PlywiseError("Give --network without --weights or --evaluate.")
    if plot:
        check_path(plot, "audit", force)
    with output.json_output(json) as write:
        start = options.position_from(game, position, moves)
        named = OWN if evaluate is None else evaluate
        evaluation = named if weights is None else weights_in(type(start), weights)
        if network is not None:
            evaluation = Evaluation(network, network=network)
        with output.working("Auditing"):
            report = run_audit(
                start, evaluation, games=games, depth=depth, seed=seed, compiled=not interpret
            )
        if json:
            write({"ok": report.ok} | as_json(report, _largest_float))
        else:
            _print(report)
        if plot:
            plot_audit(report, plot, force)
            typer.echo(f"\nThe plot is in {plot}.")
    raise typer.Exit(0 if report.ok else output.FAULTS_FOUND)


def _largest_float(infinity: float) -> float:
    return math.copysign(sys.float_info.max, infinity)


def _print(report: Audit) -> None:
    tables.say(f"{report.game}, evaluation: {report.evaluation}. Numbers are from player 0's side.")
    _print_agreement(report.agreement)
    _print_cost(report.cost)
    _print_calibration(report.calibration, report.depth)


def _print_agreement(agreement: Agreement) -> None:
    games = output.count(agreement.games, "different game")
    tables.heading("1. Does it agree with the utility on finished games?", games)
    tallies = {"Sign, in decided games": agreement.sign, "Order, in pairs": agreement.order}
    rows = [
        [label, f"{tally.right:,}", f"{tally.tied:,}", f"{tally.wrong:,}"]
        for label, tally in tallies.items()
        if tally.total
    ]
    tables.table(["", "Right", "Tied", "Wrong"], rows)
    if agreement.wrong_sign:
        typer.echo(f"Wrong sign:  {_example(agreement.wrong_sign)}")
    elif agreement.wrong_order:
        better, worse = map(_example, agreement.wrong_order)
        typer.echo(f"Wrong order: {better}\n    against: {worse}")
    _print_verdict(agreement.verdict)


def _example(example: Example) -> str:
    utility, estimate = _number(example.utility), _number(example.estimate)
    is_long = len(example.moves) > _LONGEST_LINE_SHOWN
    line = "a long game, which --json lists" if is_long else f'"{example.moves}"'
    return f"utility {utility}, estimate {estimate}, after {line}"


def _print_cost(cost: Cost) -> None:
    tables.heading("2. What does it cost a call?", output.count(cost.positions, "position"))
    labels = {
        "estimate": "The estimate",
        "move": "Making a move",
        "outcome": "Testing for the end",
        "listing": "Listing the moves",
    }
    modes = {"Compiled": cost.compiled, "Interpreted": cost.interpreted}
    measured = {mode: costs for mode, costs in modes.items() if costs}
    rows = [
        [label, *(tables.duration(getattr(costs, name)) for costs in measured.values())]
        for name, label in labels.items()
    ]
    tables.table(["", *measured], rows)
    _print_verdict(cost.verdict)


def _print_calibration(calibration: Calibration, depth: int) -> None:
    games = f"{output.count(calibration.games, 'self-play game')} at depth {depth}"
    tables.heading("3. Does it reflect the chance of winning?", games)
    rows = [
        [
            " to ".join(dict.fromkeys(map(_number, (band.lowest, band.highest)))),
            f"{band.positions:,}",
            f"{band.games:,}",
            f"{band.score:.0%}",
            f"{band.score_low:.0%} to {band.score_high:.0%}",
            "-" if band.fitted is None else f"{band.fitted:.0%}",
        ]
        for band in calibration.bands
    ]
    tables.table(["Estimate", "Positions", "Games", "Score", "95% interval", "Fitted"], rows)
    if calibration.utilities:
        worst, best = calibration.utilities
        tables.say(f"A score of 0% is a utility of {worst:g}, and 100% is {best:g}.")
    _print_verdict(calibration.verdict)


def _print_verdict(verdict: Verdict) -> None:
    tables.conclude(verdict.grade.upper(), _COLOURS[verdict.grade], verdict.message)


def _number(value: float) -> str:
    return "0" if not value else f"{value:+,.0f}" if 1e3 <= abs(value) < 1e9 else f"{value:+.3g}"
