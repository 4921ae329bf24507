"""`plywise analyse`."""

from pathlib import Path
from typing import Annotated

import typer

from plywise.cli import options
from plywise.core.errors import PlywiseError


def analyse(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Games in PGN, PDN or SGF, or a suite in EPD.")
    ],
    time: options.Time = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    threads: options.Threads = 1,
    memory: options.Memory = None,
    weights: options.Weights = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the annotated games here, not to the screen."),
    ] = None,
    force: options.Force = False,
    interpret: options.Interpret = False,
    json: options.Json = False,
) -> None:
    """Annotate games, or score a test suite. Limits are for each search; by default, one second."""
    from plywise.engine.engine import Engine
    from plywise.formats import detection
    from plywise.storage.text import rereadable

    kind = detection.detect(source := rereadable(file))
    if kind == "sgf":
        from plywise.analysis.go_annotation import simulations

        depth, nodes = None, simulations(depth, nodes)
    engine = Engine(
        threads=threads,
        **options.engine_options(
            interpret, time=time, depth=depth, nodes=nodes, memory=memory, weights=weights
        ),
    )
    if kind in detection.GAMES:
        from plywise.cli.analyse_games import Analysis

        given = {"time": time, "depth": depth, "nodes": nodes}
        limits = {name: value for name, value in given.items() if value is not None} or {"time": 1}
        analysis = Analysis(source, detection.record_format(kind), engine, limits)
        if out is not None:
            analysis.check_output(out, force, weights)
        raise typer.Exit(analysis.run(out, json))
    if kind != detection.EPD:
        raise PlywiseError(
            f"{file} does not look like PGN, PDN, SGF or EPD. If it is, give its name that suffix."
        )
    if out is not None:
        raise PlywiseError("--out is for annotated games. To save a suite's results, use --json.")
    from plywise.cli.analyse_suite import score_suite

    raise typer.Exit(score_suite(source, engine, json))
