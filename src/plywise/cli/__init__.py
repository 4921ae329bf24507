"""The command line. Each command has a module, which imports what it needs only when it runs."""

import sys
import warnings
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from plywise.cli import (
    analyse,
    audit,
    bench,
    best,
    book,
    check,
    explain,
    games,
    gtp,
    match,
    perft,
    play,
    serve,
    solve,
    tradeoff,
    tune,
    uci,
)
from plywise.cli.output import BAD_INPUT, complain
from plywise.core.errors import PlywiseError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
app.command()(games.games)
app.command()(play.play)
app.command()(best.best)
app.command()(solve.solve)
# A negative depth is not an option, and gets a message of its own.
app.command(context_settings={"ignore_unknown_options": True})(perft.perft)
app.command()(explain.explain)
app.command()(check.check)
app.command()(match.match)
app.command()(tune.tune)
app.command()(analyse.analyse)
app.add_typer(book.app, name="book")
app.command()(audit.audit)
app.command()(tradeoff.tradeoff)
app.command()(bench.bench)
app.command()(serve.serve)
app.command()(uci.uci)
app.command()(gtp.gtp)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"plywise {version('plywise')}")
        raise typer.Exit


@app.callback()
def _plywise(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Search, solve and play games whose rules are plain Python."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command and exit with its status."""
    if hasattr(sys.stdout, "reconfigure"):  # A game may draw what the terminal cannot encode.
        sys.stdout.reconfigure(errors="replace")
    with warnings.catch_warnings():
        warnings.showwarning = _show_warning
        try:
            app(arguments, prog_name="plywise")
        except PlywiseError as error:
            complain(error)
            sys.exit(BAD_INPUT)


def _show_warning(message: Warning | str, *origin: Any, **details: Any) -> None:
    # Through sys.stderr itself, which a spinner replaces so as to keep out of the way.
    print(typer.style(message, fg="yellow") if sys.stderr.isatty() else message, file=sys.stderr)
