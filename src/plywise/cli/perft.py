"""`plywise perft`."""

from typing import Annotated, Any

import typer

from plywise.cli import options, output
from plywise.cli.engine_flags import engine_flags
from plywise.core.errors import PlywiseError
from plywise.core.playing import after, legal_moves
from plywise.notation.moves import format_move


@engine_flags("compiled")
def perft(
    game: options.GameSpec,
    depth: Annotated[int, typer.Argument(metavar="DEPTH", help="The length of the sequences.")],
    position: options.Position = None,
    moves: options.Moves = "",
    divide: Annotated[bool, typer.Option("--divide", help="Count for each first move.")] = False,
    json: options.Json = False,
    **settings: Any,
) -> None:
    """Count the move sequences of exactly DEPTH moves."""
    from plywise.algorithms.perft import perft as count_sequences

    if divide and depth < 1:
        raise PlywiseError("--divide needs a depth of at least 1.")
    with output.json_output(json) as write:
        state = options.position_from(game, position, moves)
        with output.working("Counting"):
            parts = {
                format_move(state, move): count_sequences(after(state, move), depth - 1, **settings)
                for move in (legal_moves(state) if divide else [])
            }
            nodes = sum(parts.values()) if divide else count_sequences(state, depth, **settings)
        if json:
            write({"nodes": nodes, "depth": depth} | ({"moves": parts} if divide else {}))
            return
        for text, part in parts.items():
            typer.echo(f"{text}: {part}")
        typer.echo(nodes)
