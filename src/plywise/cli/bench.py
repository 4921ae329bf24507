"""`plywise bench`."""

from typing import Annotated

import typer

from plywise.cli import options, output

# Game, opening moves and depth. Together they take extra turns, a wide board and all heuristics.
SUITE = (
    ("connect-four", "", 16),
    ("connect-four", "4 4 5 3", 16),
    ("kalah", "", 16),
    ("kalah", "2 5 10 3", 16),
    ("mnk:m=6,n=6,k=4", "c3 d4", 6),
    ("chess", "e4 c5 Nf3 d6 d4 cxd4", 13),
)
OWN_GAME_DEPTH = 6


def bench(
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="Search this game, not the fixed suite.")
    ] = None,
    depth: options.Depth = None,
    interpret: options.Interpret = False,
    json: options.Json = False,
) -> None:
    """Search fixed positions. The node count is a signature: it changes only if the search does."""
    from plywise.search import search

    settings = options.engine_options(interpret)
    nodes, seconds, compiled = 0, 0.0, True
    with output.json_output(json) as write:
        for spec, moves, usual_depth in SUITE if game is None else [(game, "", OWN_GAME_DEPTH)]:
            state = options.position_from(spec, None, moves)
            result = search(state, depth=usual_depth if depth is None else depth, **settings)
            nodes, seconds = nodes + result.nodes, seconds + result.seconds
            compiled &= result.compiled
            if not json:
                effort = output.effort(result.nodes, result.seconds)
                typer.echo(f"{spec + ' ' + moves:<24} depth {result.depth:<3} {effort}")
        rate = round(nodes / seconds) if seconds else 0
        if json:
            write(
                {"nodes": nodes, "seconds": seconds, "nodes_per_second": rate, "compiled": compiled}
            )
        else:
            typer.echo(f"\nSignature  {nodes}")
            typer.echo(
                f"Speed      {rate:,} nodes a second, {'compiled' if compiled else 'interpreted'}"
            )
