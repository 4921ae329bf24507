"""`plywise best`."""

from __future__ import annotations

import shutil
import textwrap
from typing import TYPE_CHECKING, Annotated, Any

import typer

from plywise.cli import options, output
from plywise.cli.engine_flags import engine_flags
from plywise.cli.terms import print_terms
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.engine.engine import search
from plywise.evaluators.terms import estimate_terms, term_fields
from plywise.evaluators.weights_file import read_weights
from plywise.notation.moves import display_moves
from plywise.pictures.terminal import draw

if TYPE_CHECKING:
    from plywise.core.result import Result

_ROW = "{:>5} {:>9} {:>13} {:>8}  "


@engine_flags()
def best(
    game: options.GameSpec,
    position: options.Position = None,
    moves: options.Moves = "",
    terms: Annotated[
        bool, typer.Option("--terms", help="Also show the position's estimate, term by term.")
    ] = False,
    json: options.Json = False,
    **settings: Any,
) -> None:
    """Find the best move. With no limit, search for one second."""

    finished: list[Result] = []

    def progress(result: Result) -> None:
        if not json:
            _print_iteration(state, result, first=not finished)
        finished.append(result)

    with output.json_output(json) as write:
        state = options.position_from(game, position, moves, settings.get("player"))
        if "weights" in settings:
            settings["weights"] = read_weights(settings["weights"], type(state))
        if terms and "network" in settings:
            raise PlywiseError("A network has no terms, so leave out --terms.")
        rows = estimate_terms(state, settings.get("weights")) if terms else []
        status = 0
        try:
            result = search(state, progress=progress, **settings)
        except KeyboardInterrupt:
            if not finished:
                raise
            result, status = finished[-1], output.INTERRUPTED
        if json:
            write(output.result_fields(state, result) | (term_fields(state, rows) if terms else {}))
        else:
            typer.echo("" if finished else f"{draw(state)}\n")
            output.print_result(state, result)
            if terms:
                print_terms(state, rows)
    raise typer.Exit(status)


def _print_iteration(state: Game, result: Result, first: bool) -> None:
    if first:
        typer.echo(f"{draw(state)}\n")
        typer.secho(_ROW.format("depth", "value", "nodes", "seconds") + "line", dim=True)
    value = output.format_value(result.value)
    row = _ROW.format(result.depth, value, f"{result.nodes:,}", f"{result.seconds:.2f}")
    room = max(20, shutil.get_terminal_size().columns - len(row) - 1)
    line = " ".join(display_moves(state, result.line))
    typer.echo(row + textwrap.shorten(line, room, placeholder=" ..."))
