"""`plywise analyse`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from plywise.cli import options
from plywise.cli.engine_flags import engine_flags
from plywise.core.errors import PlywiseError


@engine_flags(
    "time", "depth", "nodes", "threads", "memory", "weights", "network", "endgames", "compiled"
)
def analyse(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Games in PGN, PDN or SGF, or a suite in EPD.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the annotated games here, not to the screen."),
    ] = None,
    force: options.Force = False,
    json: options.Json = False,
    **settings: Any,
) -> None:
    """Annotate games, or score a test suite. Limits are for each search; by default, one second."""
    from plywise.engine.engine import Engine
    from plywise.formats import detection
    from plywise.storage.text import rereadable

    kind = detection.detect(source := rereadable(file))
    if kind == "sgf":
        from plywise.analysis.go_annotation import simulations

        if nodes := simulations(settings.pop("depth", None), settings.get("nodes")):
            settings["nodes"] = nodes
    engine = Engine(**settings)
    if kind in detection.GAMES:
        from plywise.cli.analyse_games import Analysis

        limits: dict[str, float] = {
            name: settings[name] for name in ("time", "depth", "nodes") if name in settings
        }
        analysis = Analysis(source, detection.record_format(kind), engine, limits or {"time": 1})
        if out is not None:
            analysis.check_output(out, force, settings.get("weights") or settings.get("network"))
        raise typer.Exit(analysis.run(out, json))
    if kind != detection.EPD:
        raise PlywiseError(
            f"{file} does not look like PGN, PDN, SGF or EPD. If it is, give its name that suffix."
        )
    if out is not None:
        raise PlywiseError("--out is for annotated games. To save a suite's results, use --json.")
    from plywise.cli.analyse_suite import score_suite

    raise typer.Exit(score_suite(source, engine, json))
