"""Arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from plywise.core.game import Game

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
Time = Annotated[float | None, Option(metavar="SECONDS", help="Stop after this long.")]
Depth = Annotated[int | None, Option(metavar="PLIES", help="Stop at this depth.")]
Nodes = Annotated[int | None, Option(metavar="N", help="Stop after this many positions.")]
_ALGORITHMS = "auto, pvs, alphabeta, minimax, expectimax, maxn, paranoid, mcts, ismcts or cfr."
Algorithm = Annotated[str, Option(metavar="NAME", help=_ALGORITHMS)]
Threads = Annotated[int, Option(metavar="N", help="Search on this many threads.")]
Memory = Annotated[int | None, Option(metavar="MB", help="The size of the table or the tree.")]
Seed = Annotated[int | None, Option(metavar="N", help="Seed every random choice.")]
Weights = Annotated[str | None, Option(metavar="FILE", help="Estimate with these weights.")]
Book = Annotated[str | None, Option(metavar="FILE", help="Play from this opening book.")]
Strategy = Annotated[
    str | None, Option(metavar="FILE", help="Play this strategy, saved by solve --out.")
]
Level = Annotated[int | None, Option(metavar="1-10", help="Play at this strength; 1 is weakest.")]
Opponent = Annotated[
    str | None,
    Option(metavar="MODEL", help="Expect mistakes: random, or the chance of a random move."),
]
Safe = Annotated[bool, Option("--safe", help="With --opponent, set only traps that risk nothing.")]
SampleGames = Annotated[
    int | None,
    Option(metavar="N", help="Play this many games, not a few seconds' worth."),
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


def position_from(spec: str, position: str | None, moves: str) -> Game:
    """The position that GAME, --position and --moves name together."""
    from plywise.games.loading import load

    return load(spec, position, moves=moves)


def engine_options(interpret: bool = False, **options: Any) -> dict[str, Any]:
    """The options that were given, so that the engine's own defaults hold for the rest."""
    given = {name: value for name, value in options.items() if value is not None}
    return given | {"compiled": False} if interpret else given
