"""`plywise gtp`."""

import os
import sys
from contextlib import suppress
from typing import Annotated, Any

from typer import Option

from plywise.cli.engine_flags import engine_flags


@engine_flags("level", "threads", "memory", "seed", "compiled")
def gtp(
    time: Annotated[
        float | None,
        Option(metavar="SECONDS", help="The most for a move. By default the clock's share, or 1."),
    ] = None,
    nodes: Annotated[
        int | None, Option(metavar="N", help="The most simulations for a move.")
    ] = None,
    resign: Annotated[bool, Option(help="Give up a hopeless game.")] = True,
    **settings: Any,
) -> None:
    """Be a Go engine for a GUI or a server, speaking GTP on standard input and output."""
    from plywise.engine.options import Options
    from plywise.protocols.gtp import serve
    from plywise.system.waiting import take_stdin

    given = {"time": time, "nodes": nodes, **settings}
    Options.of(given)  # A bad one is refused now, and not at the first move.
    source, sink = take_stdin(), open(1, "wb", 0, closefd=False)  # noqa: SIM115
    sys.stdout = sys.stderr  # Only the protocol may reach the client.
    with suppress(KeyboardInterrupt):
        serve(source, sink, resign=resign, **given)
    os._exit(0)  # A compile cannot be interrupted, and may have seconds to run.
