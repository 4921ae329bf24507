"""`plywise serve`."""

import threading
from typing import Annotated

import typer

from plywise.cli import output
from plywise.system.extras import require


def serve(
    games: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[GAME]...",
            help="Files, or games with options, to offer besides the built-in games.",
            show_default=False,
        ),
    ] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="Listen here; 0 takes any free port.")
    ] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Listen on this address.")
    ] = "127.0.0.1",
    weights: Annotated[
        str | None, typer.Option(metavar="FILE", help="Estimate the first GAME with these weights.")
    ] = None,
    endgames: Annotated[
        str | None, typer.Option(metavar="FILE", help="Give the first GAME this database.")
    ] = None,
    network: Annotated[
        str | None, typer.Option(metavar="FILE", help="Estimate the first GAME with this network.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")] = False,
) -> None:
    """Play, analyse and explore game trees in a browser."""
    require("starlette", "web")
    require("uvicorn", "web")
    import webbrowser

    from plywise.web.app import create_app
    from plywise.web.bounds import limit_memory
    from plywise.web.guards import is_loopback
    from plywise.web.server import Server, listen, url_of

    app = create_app(games or (), host, weights, network, endgames)
    with listen(host, port) as listener:
        url = url_of(listener)
        typer.echo(f"Plywise is at {url} (Ctrl-C ends it)")
        if not is_loopback(host):
            typer.secho("Anyone who can reach this address can use it.", fg="yellow", err=True)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        limit_memory()
        try:
            Server(app).run([listener])
        except KeyboardInterrupt:
            raise typer.Exit(output.INTERRUPTED) from None
