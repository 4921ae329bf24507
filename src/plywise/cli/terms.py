"""The terms of an estimate, as a table."""

import typer

from plywise.cli import output
from plywise.core.game import Game
from plywise.evaluators.terms import Term
from plywise.pictures.terminal import player_name


def print_terms(state: Game, terms: list[Term]) -> None:
    labels = [term.name if term.place is None else f"{term.name}[{term.place}]" for term in terms]
    total = f"Estimate for {player_name(state, 0)}"
    width = max(map(len, [*labels, total]))

    def row(label: str, *cells: str) -> str:
        return label.ljust(width) + "".join(cell.rjust(11) for cell in cells)

    typer.secho("\n" + row("feature", "amount", "weight", "term"), dim=True)
    for label, term in zip(labels, terms):
        typer.echo(row(label, *map(output.format_value, (term.amount, term.weight, term.share))))
    estimate = output.format_value(sum(term.share for term in terms))
    typer.secho(row(total, "", "", estimate), bold=True)
