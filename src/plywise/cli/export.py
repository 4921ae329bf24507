"""`plywise export`."""

from typing import Annotated, Any

import typer
from typer import Option

from plywise.cli import options, output
from plywise.cli.engine_flags import engine_flags


@engine_flags("network", "weights", "strategy", "algorithm", "evaluate", "memory")
def export(
    game: options.GameSpec,
    out: Annotated[str, Option(metavar="FOLDER", help="Write the engine and a page here.")],
    force: options.Force = False,
    json: options.Json = False,
    **settings: Any,
) -> None:
    """Write a game's rules and engine as WebAssembly, for browsers and Node."""
    from plywise.export import export_engine
    from plywise.games.loading import load

    with output.json_output(json) as write:
        with output.working("Exporting"):
            sizes = export_engine(load(game), out, force=force, **settings)
        if json:
            write({"out": out, "files": sizes, "bytes": sum(sizes.values())})
            return
        for name, size in sizes.items():
            typer.echo(f"{name:<13}{size / 1000:>9,.1f} KB")
        typer.echo(f"To play, run `python -m http.server` in {out}, and open the address it gives.")
