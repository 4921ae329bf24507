"""`plywise best`."""

from __future__ import annotations

import shutil
import textwrap
from typing import TYPE_CHECKING, Annotated

import typer

from plywise.cli import options, output
from plywise.cli.terms import print_terms
from plywise.core.game import Game
from plywise.evaluators.terms import estimate_terms, term_fields
from plywise.evaluators.weights_file import read_weights
from plywise.notation.moves import display_moves
from plywise.pictures.terminal import draw

if TYPE_CHECKING:
    from plywise.core.result import Result

_ROW = "{:>5} {:>9} {:>13} {:>8}  "


def best(
    game: options.GameSpec,
    position: options.Position = None,
    moves: options.Moves = "",
    time: options.Time = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    algorithm: options.Algorithm = "auto",
    exact: Annotated[bool, typer.Option("--exact", help="Give minimax's value and move.")] = False,
    threads: options.Threads = 1,
    memory: options.Memory = None,
    seed: options.Seed = None,
    weights: options.Weights = None,
    book: options.Book = None,
    strategy: options.Strategy = None,
    evaluate: Annotated[
        str | None, typer.Option(metavar="METHOD", help="Estimate with this method of the game.")
    ] = None,
    lines: Annotated[int, typer.Option(metavar="N", help="Find this many best moves.")] = 1,
    without: Annotated[
        str | None, typer.Option(metavar="NAMES", help="Switch heuristics off: quiescence, ...")
    ] = None,
    exploration: Annotated[
        float | None, typer.Option(metavar="C", help="How widely mcts looks.")
    ] = None,
    playout: Annotated[
        float | None, typer.Option(metavar="PLIES", help="How far mcts plays before it estimates.")
    ] = None,
    level: options.Level = None,
    opponent: options.Opponent = None,
    safe: options.Safe = False,
    terms: Annotated[
        bool, typer.Option("--terms", help="Also show the position's estimate, term by term.")
    ] = False,
    interpret: options.Interpret = False,
    json: options.Json = False,
) -> None:
    """Find the best move. With no limit, search for one second."""
    from plywise.engine.engine import search

    limits = options.engine_options(
        interpret, time=time, depth=depth, nodes=nodes, memory=memory, seed=seed, level=level
    )
    finished: list[Result] = []

    def progress(result: Result) -> None:
        if not json:
            _print_iteration(state, result, first=not finished)
        finished.append(result)

    with output.json_output(json) as write:
        state = options.position_from(game, position, moves)
        chosen = None if weights is None else read_weights(weights, type(state))
        rows = estimate_terms(state, chosen) if terms else []
        status = 0
        try:
            result = search(
                state,
                algorithm=algorithm,
                exact=exact,
                threads=threads,
                progress=progress,
                weights=chosen,
                book=book,
                strategy=strategy,
                evaluate=evaluate,
                lines=lines,
                without=without,
                exploration=exploration,
                playout=playout,
                opponent=opponent,
                safe=safe,
                **limits,
            )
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
