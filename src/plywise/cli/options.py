"""Arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plywise.core.game import Game
from plywise.core.simultaneous import sequenced

GameSpec = Annotated[
    str,
    Argument(
        metavar="GAME",
        help="A built-in name, file.py or file.py::Name, then options: kalah:pits=4,seeds=3.",
        show_default=False,
    ),
]
Position = Annotated[str | None, Option(metavar="TEXT", help="Start from this position.")]
Moves = Annotated[
    str, Option(metavar='"M1 M2"', help="Play these moves first.", show_default=False)
]
SampleGames = Annotated[
    int | None,
    Option(metavar="N", help="Play this many games, not a few seconds' worth."),
]
MaxPlies = Annotated[
    int | None, Option(metavar="N", help="Stop a game here: 1,000, or 100,000 with chance.")
]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Save a plot: .png, .svg or .pdf.")]
Force = Annotated[bool, Option("--force", help="Replace the output file, whatever it holds.")]
Interpret = Annotated[bool, Option("--interpret", help="Run the rules in Python, uncompiled.")]
Workers = Annotated[
    int | None, Option(metavar="N", help="Use this many processes. By default, one a core.")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line, and nothing else.")]


def position_from(spec: str, position: str | None, moves: str, player: int | None = None) -> Game:
    """The position that GAME, --position, --moves and --player name together."""
    from plywise.games.loading import load

    state: Game = sequenced(load(spec, position, moves=moves), player)
    return state
