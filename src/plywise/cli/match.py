"""`plywise match`."""

from __future__ import annotations

import math
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from plywise.cli import options, output, tables
from plywise.cli.engine_flags import engine_flags
from plywise.core.errors import PlywiseError
from plywise.notation.literals import plain

if TYPE_CHECKING:
    from plywise.matches.result import MatchResult, Score

_LOG_SECONDS = 10.0

Players = Annotated[
    list[str],
    Argument(
        metavar="PLAYER PLAYER...",
        help="An algorithm with options (pvs:depth=3), an engine (uci:stockfish), or random.",
        show_default=False,
    ),
]
Games = Annotated[
    int | None,
    Option(metavar="N", help="Games for each line-up: by default 100, or as --sprt needs."),
]
Clock = Annotated[
    str | None, Option(metavar="BASE+INC", help="Seconds for the game and for each move: 5+0.05.")
]
Openings = Annotated[
    str | None, Option(metavar="FILE", help="Openings, one a line: moves, a position, or EPD.")
]
OpeningPlies = Annotated[
    int | None, Option(metavar="N", help="Open with this many random plies. By default, enough.")
]
Adjudicate = Annotated[
    bool, Option("--adjudicate", help="End a game when both players see it as won, or as level.")
]
Sprt = Annotated[
    str | None,
    Option(metavar="ELO0,ELO1", help="Stop when it is clear which is nearer the truth: 0,10."),
]
Record = Annotated[
    str | None, Option(metavar="FILE", help="Save each game here, and resume from what is there.")
]
Pgn = Annotated[str | None, Option(metavar="FILE", help="Add the games of chess to this file.")]
Sgf = Annotated[str | None, Option(metavar="FILE", help="Add the games of Go to this file.")]


@engine_flags("seed", "time", "depth", "nodes", "compiled")
def match(
    game: options.GameSpec,
    players: Players,
    games: Games = None,
    clock: Clock = None,
    position: options.Position = None,
    moves: options.Moves = "",
    openings: Openings = None,
    opening_plies: OpeningPlies = None,
    max_plies: options.MaxPlies = None,
    adjudicate: Adjudicate = False,
    sprt: Sprt = None,
    record: Record = None,
    pgn: Pgn = None,
    sgf: Sgf = None,
    force: Annotated[
        bool, Option("--force", help="Begin --record, --pgn and --sgf anew, whatever they hold.")
    ] = False,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
    **settings: Any,
) -> None:
    """Measure one player against another, or play a round robin. Limits apply to each move."""
    from plywise.matches import MatchWarning
    from plywise.matches import match as play_match

    if openings is not None and opening_plies is not None:
        raise PlywiseError("Give --openings or --opening-plies, not both.")
    bounds = None if sprt is None else _numbers(sprt)
    with output.json_output(json) as write:
        with _progress(open_ended=bool(bounds and not games)) as show, warnings.catch_warnings():
            warnings.simplefilter("ignore", MatchWarning)  # They come after the result instead.
            result = play_match(
                options.position_from(game, position, moves),
                *players,
                games=games,
                clock=clock,
                openings=opening_plies if openings is None else openings,
                max_plies=max_plies,
                adjudicate=adjudicate,
                sprt=bounds,
                record=record,
                pgn=pgn,
                sgf=sgf,
                force=force,
                progress=show,
                workers=workers,
                scheduler=scheduler,
                **settings,
            )
        if json:
            write(asdict(result))
        else:
            _print_result(result, bounds)
    for warning in result.warnings:
        typer.secho(f"Warning: {warning}", fg="yellow", err=True)
    if result.interrupted:
        again = "Run it without --force" if force else "Run the same command"
        advice = f"{again} to resume." if record else "With --record it could resume."
        typer.echo(f"The match was interrupted. {advice}", err=True)
        raise typer.Exit(output.INTERRUPTED)


def _numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in re.split(r"[\s,;:]+", plain(text).strip("[]() "))]
    except ValueError:
        raise PlywiseError(f"--sprt takes two Elo bounds, such as 0,10, not {text!r}.") from None


@contextmanager
def _progress(open_ended: bool) -> Iterator[Callable[[MatchResult], None]]:
    """On standard error: a bar for a person, and a line now and then for a log."""
    if not sys.stderr.isatty():
        due = _LOG_SECONDS

        def log(result: MatchResult) -> None:
            nonlocal due
            if result.seconds >= due:
                due = result.seconds + _LOG_SECONDS
                typer.echo(_status(result), err=True)

        yield log
        return

    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    status = TextColumn("{task.description}", markup=False)
    columns = BarColumn(bar_width=16), TimeRemainingColumn(), status
    console = output.console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda result: bar.update(
            task,
            description=_status(result),
            completed=result.played,
            total=None if open_ended else result.planned,
        )


def _status(result: MatchResult) -> str:
    llr = "" if result.llr is None else f", LLR {result.llr:+.2f}"
    if result.measure == "utility":
        mean = _mean(result.utility, result.utility_low, result.utility_high)
        return f"{output.count(result.played, 'game')}: mean utility {mean}{llr}"
    tally = f"+{result.wins} ={result.draws} -{result.losses}"
    elo = f"Elo {result.elo_text} ({result.elo_interval})"
    return f"{output.count(result.played, 'game')}: {tally}, {elo}{llr}"


def _mean(mean: float | None, low: float | None, high: float | None) -> str:
    """`0.412 (0.371 to 0.453)`, to as many places as the interval warrants."""
    if mean is None:
        return "unknown"
    if low is None or high is None:
        return f"{mean:,.6g} (no spread seen)"
    places = max(0, 1 - math.floor(math.log10((high - low) / 2)))
    return f"{mean:,.{places}f} ({low:,.{places}f} to {high:,.{places}f})"


def _print_result(result: MatchResult, bounds: list[float] | None) -> None:
    resumed = f", with {result.resumed:,} from the record" if result.resumed else ""
    typer.echo(f"{output.count(result.played, 'game')} in {result.seconds:.1f} s{resumed}\n")
    if result.measure == "utility":
        _print_utilities(result, bounds)
        return
    if result.opponent is None:
        ranking = sorted(result.standings, key=lambda standing: -standing.score)
        _print_table("Against the rest", [(score.player, score) for score in ranking])
        _print_table("Pairing", [(f"{s.player} v {s.opponent}", s) for s in result.pairings])
        return
    counts = (result.wins, "win"), (result.draws, "draw"), (result.losses, "loss", "losses")
    rows = {
        "Players": f"{result.player} against {result.opponent}",
        "Result": f"{', '.join(output.count(*one) for one in counts)}: {result.score:.1%}",
        "Pairs": f"{' '.join(map(str, result.pairs))} with 0, 0.5, 1, 1.5 and 2 points",
        "Elo": f"{result.elo_text} (logistic), 95% interval {result.elo_interval}",
        "Utility": _mean(result.utility, result.utility_low, result.utility_high),
    }
    if result.adjudicated:
        rows["Result"] += f" ({result.adjudicated:,} adjudicated)"
    if result.llr is not None and result.llr_bounds:
        rows["SPRT"] = "LLR {:+.2f}, between bounds of {:+.2f} and {:+.2f}".format(
            result.llr, *result.llr_bounds
        )
    output.print_labelled(rows)
    typer.secho(f"\n{_conclusion(result, bounds)}", bold=True)


def _print_utilities(result: MatchResult, bounds: list[float] | None) -> None:
    ranking = sorted(result.standings, key=lambda s: math.inf if s.utility is None else -s.utility)
    tallies = ["wins", "draws", "losses"] if result.pairings else []
    rows = [
        [
            score.player,
            *(str(getattr(score, tally)) for tally in tallies),
            _mean(score.utility, score.utility_low, score.utility_high),
        ]
        for score in ranking
    ]
    tables.table(["Player", *tallies, "mean utility (95% interval)"], rows)
    for score in result.pairings:
        lead = _mean(score.lead, score.lead_low, score.lead_high)
        typer.echo(f"The lead of {score.player} over {score.opponent} is {lead}.")
    if result.opponent is not None:
        typer.secho(f"\n{_conclusion(result, bounds)}", bold=True)


def _conclusion(result: MatchResult, bounds: list[float] | None) -> str:
    if bounds and result.verdict:
        nearer, further = bounds[1::-1] if result.verdict == "H1" else bounds[:2]
        return (
            f"{result.verdict} is accepted: the lead of {result.player} is nearer "
            f"{nearer:+g} Elo than {further:+g}."
        )
    if bounds:
        return "The test is undecided: it needs more games."
    if result.comparison == "not shown":
        return "These games do not show that either is stronger."
    return f"{result.player if result.comparison == 'better' else result.opponent} is stronger."


def _print_table(heading: str, scores: list[tuple[str, Score]]) -> None:
    rows = []
    for name, score in scores:
        counts = map(str, (score.wins, score.draws, score.losses))
        rows.append([name, *counts, f"{score.score:.1%}", score.elo_text, score.elo_interval])
    titles = "wins", "draws", "losses", "score", "logistic Elo", "95% interval"
    tables.table([heading, *titles], rows)
