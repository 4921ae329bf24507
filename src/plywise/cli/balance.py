"""`plywise balance`."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from plywise.cli import options, output, tables

if TYPE_CHECKING:
    from plywise.analysis.balancing.report import Balance, Share, Spread


def balance(
    designs: Annotated[
        list[str], Argument(metavar="GAME...", help="Games or variants: kalah kalah:seeds=3.")
    ],
    player: Annotated[
        str, Option("--player", metavar="PLAYER", help="Who takes every seat.")
    ] = "auto:level=5",
    games: Annotated[int, Option(metavar="N", help="Games of each design.")] = 400,
    seed: Annotated[int, Option(metavar="N", help="Seed every random choice.")] = 0,
    weaker: Annotated[
        str, Option(metavar="PLAYER", help="Measure skill against this player, or none.")
    ] = "random",
    opening_plies: Annotated[
        int, Option(metavar="N", help="Open with this many random plies.")
    ] = 0,
    max_plies: options.MaxPlies = None,
    plot: options.Plot = None,
    force: options.Force = False,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Find whether a game favours a seat, how long it runs, and how much skill tells."""
    from plywise.analysis.balancing import balance

    with output.json_output(json) as write:
        with output.working("Playing") as show:
            found = balance(
                *designs,
                player=player,
                games=games,
                seed=seed,
                weaker=None if weaker.lower() == "none" else weaker,
                openings=opening_plies,
                max_plies=max_plies,
                plot=plot,
                force=force,
                progress=lambda name, done: show(f"{name}: {output.count(done, 'game')}"),
                workers=workers,
                scheduler=scheduler,
            )
        for design in found if json else ():
            write(asdict(design))
        if not json:
            _print(found)
    for warning in (warning for design in found for warning in design.warnings):
        typer.secho(f"Warning: {warning}", fg="yellow", err=True)


def _print(designs: list[Balance]) -> None:
    first = designs[0]
    typer.echo(f"{output.count(first.games, 'game')} with {first.player} in every seat\n")
    rows = []
    for seat, share in enumerate(max(designs, key=lambda design: len(design.seats)).seats):
        rows.append([f"{share.name} wins", *(_share(d.seats[seat : seat + 1]) for d in designs)])
    for seat, share in enumerate(first.seats if any(d.differences for d in designs) else []):
        changes = (_share((d.differences or [])[seat : seat + 1], "+") for d in designs)
        rows.append([f"Change for {share.name}", *changes])
    rows.append(["Draws", *(f"{design.draws / design.games:.1%}" for design in designs)])
    rows.append(["Plies", *(_spread(design.lengths) for design in designs)])
    rows.append(["Margin", *(_spread(design.margins) for design in designs)])
    if skill := next((design.skill for design in designs if design.skill), None):
        shares = (_share([d.skill] if d.skill else []) for d in designs)
        rows.append([f"Wins against {skill.name}", *shares])
    tables.table(["", *(design.game for design in designs)], rows)
    tables.say(
        "Shares split ties, and have 95% intervals. Means have the middle 80% of the games.\n"
    )
    for design in designs:
        tables.say(f"{design.game}: {_conclusion(design)}")


def _share(shares: list[Share], sign: str = "") -> str:
    ends = [(share.score, share.score_low, share.score_high) for share in shares]
    return "".join("{:{s}.1%} ({:{s}.1%} to {:{s}.1%})".format(*row, s=sign) for row in ends)


def _spread(spread: Spread) -> str:
    return f"{spread.mean:,.4g} ({spread.tenth:,.4g} to {spread.ninetieth:,.4g})"


def _conclusion(design: Balance) -> str:
    if len(design.seats) == 1:
        return f"it is won in {design.seats[0].score:.1%} of the games."
    ahead = [seat.name for seat in design.seats if seat.score_low > 1 / len(design.seats)]
    if not ahead:
        return "these games do not show that any seat has an edge."
    return f"{' and '.join(ahead)} {'has' if len(ahead) == 1 else 'have'} an edge."
