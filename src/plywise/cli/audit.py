"""`plywise audit`."""

from __future__ import annotations

import math
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from plywise.cli import options, output
from plywise.core.errors import PlywiseError

if TYPE_CHECKING:
    from plywise.analysis.audit import Audit
    from plywise.analysis.audit.agreement import Agreement, Example
    from plywise.analysis.audit.calibration import Calibration
    from plywise.analysis.audit.cost import Cost
    from plywise.analysis.audit.verdict import Verdict
    from plywise.cli.tables import Page

_COLOURS = {"pass": "green", "warn": "yellow", "fail": "red", "unknown": "cyan"}
_LONGEST_LINE_SHOWN = 400  # characters


def audit(
    game: options.GameSpec,
    weights: Annotated[
        str | None, typer.Option(metavar="FILE", help="Audit the weights in this file.")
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
    from dataclasses import asdict

    from plywise.analysis.audit import audit as run_audit
    from plywise.analysis.audit.plot import plot_audit
    from plywise.evaluators.naming import OWN, weights_in
    from plywise.pictures.plots import check_path

    if weights is not None and evaluate is not None:
        raise PlywiseError("Give --weights or --evaluate, not both.")
    if plot:
        check_path(plot, "audit", force)
    with output.json_output(json) as write:
        start = options.position_from(game, position, moves)
        named = OWN if evaluate is None else evaluate
        evaluation = named if weights is None else weights_in(type(start), weights)
        with output.working("Auditing"):
            report = run_audit(
                start, evaluation, games=games, depth=depth, seed=seed, compiled=not interpret
            )
        if json:
            write(_finite({"ok": report.ok} | asdict(report)))
        else:
            _print(report)
        if plot:
            plot_audit(report, plot, force)
            typer.echo(f"\nThe plot is in {plot}.")
    raise typer.Exit(0 if report.ok else output.FAULTS_FOUND)


def _finite(value: Any) -> Any:
    """JSON has no infinity, so an infinite estimate becomes the largest number that it has."""
    if isinstance(value, dict):
        return {name: _finite(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    if isinstance(value, float) and math.isinf(value):
        return math.copysign(sys.float_info.max, value)
    return value


def _print(report: Audit) -> None:
    from plywise.cli.tables import Page

    page = Page()
    page.say(f"{report.game}, evaluation: {report.evaluation}. Numbers are from player 0's side.")
    _print_agreement(page, report.agreement)
    _print_cost(page, report.cost)
    _print_calibration(page, report.calibration, report.depth)


def _print_agreement(page: Page, agreement: Agreement) -> None:
    games = output.count(agreement.games, "different game")
    page.heading("1. Does it agree with the utility on finished games?", games)
    tallies = {"Sign, in decided games": agreement.sign, "Order, in pairs": agreement.order}
    rows = [
        [label, f"{tally.right:,}", f"{tally.tied:,}", f"{tally.wrong:,}"]
        for label, tally in tallies.items()
        if tally.total
    ]
    page.table(["", "Right", "Tied", "Wrong"], rows)
    if agreement.wrong_sign:
        page.say(f"Wrong sign:  {_example(agreement.wrong_sign)}", wrap=False)
    elif agreement.wrong_order:
        better, worse = map(_example, agreement.wrong_order)
        page.say(f"Wrong order: {better}\n    against: {worse}", wrap=False)
    _print_verdict(page, agreement.verdict)


def _example(example: Example) -> str:
    utility, estimate = _number(example.utility), _number(example.estimate)
    is_long = len(example.moves) > _LONGEST_LINE_SHOWN
    line = "a long game, which --json lists" if is_long else f'"{example.moves}"'
    return f"utility {utility}, estimate {estimate}, after {line}"


def _print_cost(page: Page, cost: Cost) -> None:
    from plywise.cli.tables import duration

    page.heading("2. What does it cost a call?", output.count(cost.positions, "position"))
    labels = {
        "estimate": "The estimate",
        "move": "Making a move",
        "outcome": "Testing for the end",
        "listing": "Listing the moves",
    }
    modes = {"Compiled": cost.compiled, "Interpreted": cost.interpreted}
    measured = {mode: costs for mode, costs in modes.items() if costs}
    rows = [
        [label, *(duration(getattr(costs, name)) for costs in measured.values())]
        for name, label in labels.items()
    ]
    page.table(["", *measured], rows)
    _print_verdict(page, cost.verdict)


def _print_calibration(page: Page, calibration: Calibration, depth: int) -> None:
    games = f"{output.count(calibration.games, 'self-play game')} at depth {depth}"
    page.heading("3. Does it reflect the chance of winning?", games)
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
    page.table(["Estimate", "Positions", "Games", "Score", "95% interval", "Fitted"], rows)
    if calibration.utilities:
        worst, best = calibration.utilities
        page.say(f"A score of 0% is a utility of {worst:g}, and 100% is {best:g}.")
    _print_verdict(page, calibration.verdict)


def _print_verdict(page: Page, verdict: Verdict) -> None:
    page.conclude(verdict.grade.upper(), _COLOURS[verdict.grade], verdict.message)


def _number(value: float) -> str:
    return "0" if not value else f"{value:+,.0f}" if 1e3 <= abs(value) < 1e9 else f"{value:+.3g}"
