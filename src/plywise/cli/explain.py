"""`plywise explain`."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from plywise.cli import options, output
from plywise.cli.engine_flags import engine_flags
from plywise.core.errors import PlywiseError


@engine_flags("depth", "evaluate", "weights", "network")
def explain(
    game: Annotated[
        str | None,
        Argument(metavar="[GAME]", help="A built-in name or file.py.", show_default=False),
    ] = None,
    tree: Annotated[
        str | None, Option(metavar="TEXT", help="Explain this tree: [[3,12,8],[2,4,6]].")
    ] = None,
    file: Annotated[
        Path | None, Option("--file", metavar="FILE", help="Explain the tree in this file.")
    ] = None,
    position: options.Position = None,
    moves: options.Moves = "",
    algorithm: Annotated[
        str, Option(metavar="NAME", help="auto, alphabeta, minimax, expectimax or maxn.")
    ] = "auto",
    first: Annotated[
        str | None, Option(metavar="WHO", help="Who starts in a tree: max, min or a number.")
    ] = None,
    out: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Save as .svg, .html, .dot, .json or .txt. May be repeated."),
    ] = None,
    force: options.Force = False,
    show: Annotated[int, Option(metavar="N", help="Fold a tree of more nodes than this.")] = 2000,
    boards: Annotated[bool, Option(help="Draw a small board at each node of a picture.")] = True,
    steps: Annotated[bool, Option("--steps", help="Also tell each step in a sentence.")] = False,
    ascii: Annotated[bool, Option("--ascii", help="Print nothing but ASCII.")] = False,
    json: options.Json = False,
    **settings: Any,
) -> None:
    """Show how minimax, alpha-beta, expectiminimax or max-n searches a tree or a position."""
    from plywise.explanations import explain as trace
    from plywise.explanations.explanation import check_explanation_output

    if sum(source is not None for source in (game, tree, file)) != 1:
        raise PlywiseError('Give one of GAME, --tree "[[3,12,8],[2,4,6]]" and --file FILE.')
    if game is None and (position is not None or moves):
        raise PlywiseError("--position and --moves are for a GAME, not a tree.")
    if game is not None and game.lstrip().startswith(("[", "(")):
        raise PlywiseError("That looks like a tree. Put --tree before it.")
    if tree is not None and os.path.isfile(tree) and not tree.isdigit():
        raise PlywiseError(f"--tree takes the tree's text. To read {tree}, use --file.")
    for path in out or []:
        check_explanation_output(
            path, force, inputs=[file, *map(settings.get, ("weights", "network"))]
        )
    with output.json_output(json) as write, output.working("Searching"):
        subject = file or tree if game is None else options.position_from(game, position, moves)
        found = trace(
            subject, algorithm=algorithm, first=first, show=show, boards=boards, **settings
        )
        for path in out or []:
            found.save(path, force=force)
        answer = found.to_json(picture=False)
    if json:
        write(answer)
        return
    colour, ascii = not os.environ.get("NO_COLOR"), ascii or not _can_print("▲├≤∞…→")
    typer.echo(found.text(colour=colour, ascii=ascii, tree=not out, steps=steps))
    for path in out or []:
        typer.echo(f"Saved {path}.")


def _can_print(text: str) -> bool:
    try:
        text.encode(sys.stdout.encoding or "ascii")
    except UnicodeEncodeError:
        return False
    return True
