"""`plywise gtp`."""

import os
import sys
from contextlib import suppress
from typing import Annotated

from typer import Option

from plywise.cli import options


def gtp(
    time: Annotated[
        float | None,
        Option(metavar="SECONDS", help="The most for a move. By default the clock's share, or 1."),
    ] = None,
    nodes: Annotated[
        int | None, Option(metavar="N", help="The most simulations for a move.")
    ] = None,
    level: options.Level = None,
    threads: options.Threads = 1,
    memory: options.Memory = None,
    seed: options.Seed = None,
    resign: Annotated[bool, Option(help="Give up a hopeless game.")] = True,
    interpret: options.Interpret = False,
) -> None:
    """Be a Go engine for a GUI or a server, speaking GTP on standard input and output."""
    from plywise.engine.options import Options
    from plywise.protocols.gtp import serve
    from plywise.system.waiting import take_stdin

    given = options.engine_options(
        interpret, time=time, nodes=nodes, level=level, threads=threads, memory=memory, seed=seed
    )
    Options.of(given)  # A bad one is refused now, and not at the first move.
    source, sink = take_stdin(), open(1, "wb", 0, closefd=False)  # noqa: SIM115
    sys.stdout = sys.stderr  # Only the protocol may reach the client.
    with suppress(KeyboardInterrupt):
        serve(source, sink, resign=resign, **given)
    os._exit(0)  # A compile cannot be interrupted, and may have seconds to run.
